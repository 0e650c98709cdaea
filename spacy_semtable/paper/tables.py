"""The paper's nine binary tables."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..document.layout import span_at
from ..search.article import Article, Role, Sentence
from ..tables.extension import Tabulated
from ..tables.roles import ROLES, role_column
from .matchers import Matcher, content_keys, content_words

# Each table's name, whose roles it marks, and whose words they must match.
TABLES = {
    "q_feature": ("q", None),
    "sent_feature": ("sent", None),
    "q_feature_sent": ("q", "sent"),
    "sent_feature_q": ("sent", "q"),
    "a_feature": ("a", None),
    "sent_feature_a": ("sent", "a"),
    "a_feature_sent": ("a", "sent"),
    "q_feature_a": ("q", "a"),
    "a_feature_q": ("a", "q"),
}


class Cell(NamedTuple):
    row: int
    column: int
    role: Role
    keys: frozenset[Hashable]


class SentenceCells(NamedTuple):
    """A sentence's filled cells, and the keys of all its words."""

    sentence: Sentence
    cells: list[Cell]
    keys: frozenset[Hashable]


class PaperTables:
    """Frames past `v` share the last row. An article past `s` is the `s` sentences up to the
    target, or the first `s` where the target is among them."""

    def __init__(self, article: Article, matcher: Matcher, s: int, v: int) -> None:
        self.article, self.matcher, self.s, self.v = article, matcher, s, v
        self.axes: dict[str, Any] = {}
        self.question = self._side(article.whole_question())
        self._sides = [self._side(sentence) for sentence in article.sentences]
        self._order = sorted(range(len(self._sides)), key=lambda r: article.sentences[r].start)
        self._place = {row: place for place, row in enumerate(self._order)}

    def _side(self, sentence: Sentence) -> SentenceCells:
        cells = []
        rows = {frame.start: min(i, self.v - 1) for i, frame in enumerate(sentence.frames)}
        for role in sentence.roles():
            column = role_column(role.name)
            if column is not None and (words := self._words(role)):
                cells.append(Cell(rows[role.frame.start], column, role, self._keys(role, words)))
        return SentenceCells(sentence, cells, self._keys(sentence, self._words(sentence)))

    def _words(self, part: Role | Sentence) -> frozenset[int]:
        return content_keys(self.article.text, part.start, part.end)

    def _keys(self, part: Role | Sentence, words: frozenset[int]) -> frozenset[Hashable]:
        if self.matcher is content_words:  # building a Span would take most of the time
            return words
        return frozenset(self.matcher(span_at(self.article.doc, part.start, part.end)))

    def pairs(self, row: int, name: str) -> list[tuple[SentenceCells, SentenceCells | None]]:
        """For each layer of a table: the side whose roles it marks, and the side they match."""
        first = max(0, self._place[row] - self.s + 1)
        window = [self._sides[r] for r in self._order[first : first + self.s]]
        own, other = TABLES[name]
        sides = {"q": self.question, "sent": self._sides[row]}
        layers = window if "a" in (own, other) else [self.question]
        return [(sides.get(own, a), None if other is None else sides.get(other, a)) for a in layers]

    def stack(self, name: str, rows: Sequence[int]) -> np.ndarray:
        """(rows, v, roles), or (rows, s, v, roles) for a table about the article."""
        deep = "a" in TABLES[name]
        layers = self.s if deep else 1
        stacked = np.zeros((len(rows), layers, self.v, len(ROLES)), "uint8")
        filled = [
            ((at * layers + layer) * self.v + cell.row) * len(ROLES) + cell.column
            for at, row in enumerate(rows)
            for layer, (own, other) in enumerate(self.pairs(row, name))
            for cell in own.cells
            if other is None or not cell.keys.isdisjoint(other.keys)
        ]
        stacked.put(filled, 1)
        return stacked if deep else stacked[:, 0]

    def tables(self, row: int) -> dict[str, np.ndarray]:
        return {name: self.stack(name, [row])[0] for name in TABLES}


def check_size(s: int, v: int) -> None:
    if s < 1 or v < 1:
        raise ValueError(f"s and v must be at least 1, not {s} and {v}.")


class WithPaperTables:
    """Users of a model with roles also get the paper's tables, which its network does not read."""

    def __init__(self, article: Article, own: Tabulated) -> None:
        self._article, self._own, self.axes = article, own, own.axes

    @cached_property
    def _paper(self) -> PaperTables:
        return PaperTables(self._article, content_words, s=10, v=4)

    def tables(self, row: int) -> dict[str, np.ndarray]:
        return {**self._paper.tables(row), **self._own.tables(row)}
