"""What the search weighs a sentence by: first its words and place, then each step's findings."""

import math
from collections.abc import Callable

import numpy as np

from .._features import Feature
from .field import Entry, Field

_Static = Callable[[Field, Entry], float]


def _kind(name: str) -> _Static:
    return lambda f, e: f.structure.kind(e.at) == name


def _asks(name: str) -> _Static:
    return lambda f, e: f.query.kinds[name]


def _answers(f: Field, e: Entry) -> bool:
    kinds, new = f.query.kinds, [t for t in e.terms.terms[e.number] if t.key not in f.query.index]
    return any((t.date and kinds["time"]) or (t.number and kinds["number"]) for t in new)


def _names_partner(f: Field, e: Entry) -> float:
    total = 0.0
    for section, chance in e.candidate.partners.items():
        topic, own = f.candidates[section].terms.topic, e.keys
        total += chance * (sum(key in own for key in topic) / max(1, len(topic))) ** 2
    return total


def _pairs(f: Field, e: Entry) -> float:
    keys = e.keys
    shared = f.query.bigrams.intersection(zip(keys, keys[1:], strict=False))
    return len(shared) / max(1, len(f.query.bigrams))


def _behind_index(f: Field, e: Entry) -> float:
    return min(2.0, (f.best_indexed - (e.terms.place.score or 0)) / 15)


def _codes(value: Callable[..., float]) -> _Static:
    return lambda f, e: min(1.0, sum(map(value, f.scope.held(e.terms, e.at))))


def _behind(values: np.ndarray) -> np.ndarray:
    return np.fmax.reduce(values, initial=-np.inf) - values


def _of_section(f: Field, values: np.ndarray) -> np.ndarray:
    best = np.full(len(values), np.nan)
    np.fmax.at(best, f.sections, values)
    return best[f.sections]


def _of_lead(f: Field, values: np.ndarray) -> np.ndarray:
    return np.append(values, np.nan)[f.leads]


# fmt: off
_OWN: dict[str, _Static] = {
    "words": lambda f, e: e.by_words[0],
    "words_with_title": lambda f, e: e.by_words[1],
    "words_of_section": lambda f, e: e.by_words[2],
    "rare_words": lambda f, e: f.keywords.share(e.keys),
    "rare_words_with_title": lambda f, e: f.keywords.share(e.keys, e.terms.title),
    "word_pairs": _pairs,
    "bm25": lambda f, e: f.keywords.scores[e.terms.section] / max(1e-9, f.keywords.best),
    "behind_index": _behind_index,
    "indexed": lambda f, e: e.terms.place.score is not None,
    "shortlist": lambda f, e: e.candidate.chance,
    "shortlist_doubt": lambda f, e: -math.log(max(e.candidate.chance, 1e-4)) / 5,
    "paired": lambda f, e: f.paired,
    "names_partner": _names_partner,
    "named_title": lambda f, e: f.scope.in_title(e.terms),
    "other_title": lambda f, e: f.scope.in_other_title(e.terms),
    "named_document": lambda f, e: f.scope.document(e.terms),
    "has_code": _codes(lambda held: held.here),
    "code_missing": _codes(lambda held: held.anywhere - held.in_section),
    "rival_code": _codes(lambda held: held.rival),
    "asked_kind": _answers,
    "first": lambda f, e: not e.number,
    "depth": lambda f, e: math.log1p(e.number) / 2,
    "length": lambda f, e: math.log(min(e.at[1] - e.at[0] + 5, 900) / 120),
    "section_length": lambda f, e: math.log(len(e.terms.filled) / 3) / 2,
    "question": lambda f, e: f.text[e.at[1] - 1] == "?",
    "opens": lambda f, e: f.text[e.at[1] - 1] == ":",
    **{name: _kind(name) for name in ("heading", "header", "rule", "row", "item", "code")},
    **{f"asks_{name}": _asks(name) for name in ("yes_no", "personal")},
    "question_length": lambda f, e: math.log((f.query.length + 1) / 10),
    "size": lambda f, e: min(2.0, math.log(len(f.entries) / 40) / 2),
}

_FOUND: list[Feature[Field]] = [
    Feature("embedded", "The encoder read it", lambda f: ~np.isnan(f.closeness)),
    Feature("closeness", "Its closeness, with its title", lambda f: 3 * f.closeness),
    Feature("less_close", "How far the best is ahead", lambda f: 5 * _behind(f.closeness)),
    Feature("section_closeness", "Its section's best", lambda f: 3 * _of_section(f, f.closeness)),
    Feature("lead_closeness", "Its lead-in's", lambda f: 3 * _of_lead(f, f.closeness)),
    Feature("echo", "How close its words are in context", lambda f: 3 * f.echo),
    Feature("less_echo", "How far the best is ahead", lambda f: 5 * _behind(f.echo)),
    Feature("passage_ranked", "The ranker read its passage", lambda f: ~np.isnan(f.in_passage)),
    Feature("in_window", "And saw it there", lambda f: f.in_window),
    Feature("passage", "The passage's relevance", lambda f: f.in_passage / 5),
    Feature("passage_behind", "How far the best is ahead", lambda f: _behind(f.in_passage) / 5),
    Feature("ranked", "The ranker read it alone", lambda f: ~np.isnan(f.relevance)),
    Feature("relevance", "Its relevance", lambda f: f.relevance / 5),
    Feature("behind", "How far the best is ahead", lambda f: _behind(f.relevance) / 5),
    Feature("behind_section", "How far its section's best is ahead",
            lambda f: (_of_section(f, f.relevance) - f.relevance) / 5),
    Feature("lead", "Its lead-in's relevance", lambda f: (_of_lead(f, f.relevance) + 11) / 10),
]
# fmt: on

CLUES = [*_OWN, *(each.name for each in _FOUND)]


def own_clues(field: Field) -> np.ndarray:
    """(entries, clues): those that no step changes."""
    rows = [[clue(field, entry) for clue in _OWN.values()] for entry in field.entries]
    return np.array(rows, "float32").reshape(-1, len(_OWN))


def all_clues(field: Field, own: np.ndarray) -> np.ndarray:
    found = np.stack([each.compute(field) for each in _FOUND], 1).astype("float32")
    return np.concatenate([own, np.nan_to_num(found)], 1)
