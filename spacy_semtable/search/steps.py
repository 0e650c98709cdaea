"""The search's costly steps. Each runs a public model on what is still likely, best first."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..document.context import own_words, path_of, spell_out
from ..document.layout import Offsets
from ..document.structure import Structure
from ..pretrained.embedder import Embedder
from ..pretrained.pairs import Ranker
from .field import LONGEST, Entry, Field

_TITLE_WEIGHT = 0.5  # in closeness, beside the sentence's own vector
_LONGEST_ROW, _WINDOW = 400, 700  # characters
_BESIDE = 120  # characters of the question and the path, which the ranker reads each time
_WORTH_A_LOOK = 0.1  # a chance, by the shortlist
_FEWEST, _MOST = 4, 200  # sentences of one step


class Models(NamedTuple):
    embedder: Embedder | None
    ranker: Ranker


class Step(NamedTuple):
    """It takes the likeliest until they hold `enough` of the chance, or have used its `budget`."""

    name: str
    measure: Callable[[Field, Sequence[int], Models], None]
    enough: float
    budget: int  # characters
    cost: Callable[[Entry], int]
    by_section: bool = False

    def take(self, field: Field, chances: np.ndarray, models: Models) -> None:
        self.measure(field, self.choose(field, chances), models)

    def choose(self, field: Field, chances: np.ndarray) -> list[int]:
        owed = _owed(field, chances)
        chances = best_of_sections(field, chances) if self.by_section else chances
        rows = likeliest(chances, self.enough, 1 if self.by_section else _FEWEST, _MOST)
        spent = accumulate(self.cost(field.entries[row]) for row in rows)
        rows = [row for row, total in zip(rows, spent, strict=True) if total <= self.budget]
        units = field.sections if self.by_section else np.arange(len(chances))
        return [*rows, *(row for row in owed if units[row] not in units[rows])]


def _owed(field: Field, chances: np.ndarray) -> list[int]:
    """What looks unlikely until it is measured, and so would never be.

    That is a row that matches by its columns' names, and a passage that the best one links to.
    """
    entries, most = field.entries, max(each.by_words[0] for each in field.entries)
    matching = (i for i, each in enumerate(entries) if each.by_words[0] == most)
    groups = [[i for i in matching if field.structure.kind(entries[i].at) == "row"]]
    for linked in field.shortlisted[:2]:
        if linked.chance > _WORTH_A_LOOK:
            groups.append([i for i, each in enumerate(entries) if each.candidate is linked])
    return list(dict.fromkeys(max(own, key=chances.__getitem__) for own in groups if own))


def likeliest(chances: np.ndarray, enough: float, fewest: int, most: int) -> list[int]:
    order = np.argsort(-chances, kind="stable")[:most]
    count = 1 + np.searchsorted(chances[order].cumsum(), enough * chances.sum())
    return [row for row in order[: max(fewest, int(count))].tolist() if chances[row]]


def best_of_sections(field: Field, chances: np.ndarray) -> np.ndarray:
    """Each section's whole chance, given to its likeliest entry."""
    order = np.argsort(-chances, kind="stable")
    sections, firsts = np.unique(field.sections[order], return_index=True)
    summed = np.zeros(len(chances))
    summed[order[firsts]] = np.bincount(field.sections, chances)[sections]
    return summed


def _embed(field: Field, rows: Sequence[int], models: Models) -> None:
    """A title counts too, since manuals name their subject once. A clear pair needs no encoder."""
    if models.embedder is None or field.paired:
        return
    structure, entries = field.structure, [field.entries[row] for row in rows]
    texts = [
        own_words(structure, each.at, _LONGEST_ROW).text
        if structure.header(each.at)
        else field.text[slice(*each.at)]
        for each in entries
    ]
    titles = [path_of(structure, each.at) for each in entries]
    distinct = list(dict.fromkeys([field.restated.text, *texts, *filter(None, titles)]))
    read = dict(zip(distinct, models.embedder.read(distinct), strict=True))
    asked = read[field.restated.text]
    words = asked.words[field.query.places]
    for row, text, title in zip(rows, texts, titles, strict=True):
        both = read[text].whole + (_TITLE_WEIGHT * read[title].whole if title else 0)
        field.closeness[row] = both @ asked.whole / max(1e-9, float(np.linalg.norm(both)))
        field.echo[row] = (words @ read[text].words.T).max(1, initial=0) @ field.query.share


def _ranked(field: Field, texts: Sequence[str], ranker: Ranker) -> list[float]:
    new = [text for text in dict.fromkeys(texts) if text not in field.ranks]
    field.ranks.update(zip(new, ranker.rank(field.question, new), strict=True))
    return [field.ranks[text] for text in texts]


def _window(field: Field, entry: Entry) -> list[int]:
    """The sentences around one, as far as they fit. A row's cells come with their names."""
    filled, size, taken = entry.terms.filled, 0, list[int]()
    for i in sorted(range(len(filled)), key=lambda i: (abs(i - entry.number), i)):
        if field.structure.kind(filled[i]) not in ("rule", "header") or i == entry.number:
            size += len(own_words(field.structure, filled[i], LONGEST).text)
            if taken and size > _WINDOW:
                break
            taken.append(i)
    return sorted(taken)


def _rank_passages(field: Field, rows: Sequence[int], models: Models) -> None:
    entries = [field.entries[row] for row in rows]
    windows = [[each.terms.filled[i] for i in _window(field, each)] for each in entries]
    texts = [spell_out(field.structure, window, LONGEST, ": ").text for window in windows]
    for row, window, value in zip(rows, windows, _ranked(field, texts, models.ranker), strict=True):
        for other in np.flatnonzero(field.sections == field.sections[row]):
            field.in_passage[other] = value
            field.in_window[other] = field.entries[other].at in window


def as_ranked(structure: Structure, at: Offsets) -> str:
    return spell_out(structure, [at], LONGEST, ": ").text


def _rank_sentences(field: Field, rows: Sequence[int], models: Models) -> None:
    """One that follows a question or a heading is ranked with that, which may be what matches."""
    rows = list(dict.fromkeys([*rows, *(lead for lead in field.leads[rows] if lead >= 0)]))
    texts = [as_ranked(field.structure, field.entries[row].at) for row in rows]
    field.relevance[rows] = _ranked(field, texts, models.ranker)


def _size(longest: int, more: int, entry: Entry) -> int:
    return more + min(entry.at[1] - entry.at[0], longest)


def _section_size(entry: Entry) -> int:
    return _BESIDE + min(entry.terms.filled[-1][1] - entry.terms.filled[0][0], _WINDOW)


STEPS = (
    Step("meaning", _embed, 0.995, 9000, partial(_size, 500, 15)),
    Step("passages", _rank_passages, 0.97, 6500, _section_size, by_section=True),
    Step("sentences", _rank_sentences, 0.97, 3200, partial(_size, 900, _BESIDE)),
)
