"""HotpotQA's supporting-fact metrics, per-sentence accuracy, and calibration error."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..document.layout import Key, Layout, find_layout, read_layout
from ..search.copies import identity
from .facts import in_range, labelled_by_title, read_keys

_BINS = 10


class Outcome(NamedTuple):
    """One question. A sentence is anything that names it; `scores` may be empty."""

    predicted: frozenset[Hashable]
    gold: frozenset[Hashable]
    scores: dict[Hashable, float]  # of every sentence that is not blank

    def measures(self) -> tuple[float, float, float, float]:
        """F1, exact match, precision and recall, as the official script has them."""
        right = len(self.predicted & self.gold)
        precision, recall = right / max(1, len(self.predicted)), right / max(1, len(self.gold))
        f1 = 2 * right / max(1, len(self.predicted) + len(self.gold))
        return f1, float(self.predicted == self.gold), precision, recall

    def merit(self) -> float:
        """F1, which silence earns in full where there is no answer."""
        return self.measures()[0] if self.gold else float(not self.predicted)

    def at(self, threshold: float) -> "Outcome":
        chosen = frozenset(name for name, score in self.scores.items() if score >= threshold)
        return self._replace(predicted=chosen)


def sentence_namer(text: str, layout: Layout, by_title: bool) -> Callable[[Key], Hashable]:
    """HotpotQA names a sentence by title and index. Otherwise a repeat counts as its original."""
    firsts: dict[Hashable, Key] = {}

    def name(key: Key) -> Hashable:
        p, i = key
        if by_title and p >= 0:
            return layout.passages[p].title, i
        if not in_range(layout, key):
            return key
        place = layout.passages[p]
        return firsts.setdefault(identity(text, place, place.sentences[i]), key)

    return name


def outcome(
    doc: Doc, gold: Iterable[Key], by_title: bool, keys: Iterable[Key] | None = None
) -> Outcome:
    """How a processed Doc did, or how `keys` would have done."""
    layout = read_layout(doc)
    assert layout is not None
    name, found = sentence_namer(doc.text, layout, by_title), doc._.sentence_scores
    scores: dict[Hashable, float] = {}
    for p, place in enumerate(layout.passages):
        for i, (start, end) in enumerate(place.sentences):
            if start < end:
                known = name((p, i))
                scores[known] = max(scores.get(known, 0.0), found[p][i] if found else 0.0)
    predicted = (read_keys(doc) or ()) if keys is None else keys
    return Outcome(frozenset(map(name, predicted)), frozenset(map(name, gold)), scores)


def summarise(outcomes: Sequence[Outcome]) -> dict[str, float]:
    means = np.mean([each.measures() for each in outcomes] or [(0, 0, 0, 0)], 0).tolist()
    rows = [(s, k in o.predicted, k in o.gold) for o in outcomes for k, s in o.scores.items()]
    scores, chosen, gold = np.array(rows, "float64").reshape(-1, 3).T
    gaps = np.bincount((scores * _BINS).astype(int).clip(max=_BINS - 1), scores - gold)
    return dict(zip(("f1", "em", "precision", "recall"), means, strict=True)) | {
        "accuracy": float((chosen == gold).sum() / max(1, len(rows))),
        "sentence_f1": float(2 * chosen @ gold / max(1, chosen.sum() + gold.sum())),
        "calibration_error": float(np.abs(gaps).sum() / max(1, len(rows))),
        "questions": len(outcomes),
    }


def example_outcomes(examples: Iterable[Example]) -> list[Outcome]:
    found = []
    for example in examples:
        if (gold := read_keys(example.reference)) is None:
            continue
        own, wanted = find_layout(example.predicted), find_layout(example.reference)
        if (
            own is None
            or wanted is None
            or own.sentences() != wanted.sentences()
            or ([p.title for p in own.passages] != [p.title for p in wanted.passages])
        ):
            raise ValueError(
                "The predicted Doc has lost its question and passages, as happens in `spacy "
                "evaluate` and spacy.Corpus.v1. Use `semtable evaluate`, or the reader "
                "semtable.QuestionCorpus.v1."
            )
        found.append(outcome(example.predicted, gold, labelled_by_title(example.reference)))
    return found


def score_support(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    outcomes = example_outcomes(examples)
    names = ("f1", "em", "precision", "recall", "accuracy")
    scores = summarise(outcomes)
    return {f"facts_{name}": scores[name] if outcomes else None for name in names}


@registry.scorers("semtable.SupportScorer.v1")
def make_support_scorer() -> Callable[..., dict[str, Any]]:
    return score_support
