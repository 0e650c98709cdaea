"""Adds a model's marks up into cells, by the role that each word lies in."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from ..search.article import Article, Role, Sentence
from ..search.lexical.terms import PRONOUNS
from ..srl.names import base_role
from ..text.words import Word, find_words
from .extension import Axes
from .features import PLAIN_COLUMNS, ROLE_COLUMNS, Features, Mark


class SentenceWords:
    """A sentence's words, and the role that each lies in."""

    def __init__(self, text: str, sentence: Sentence, row: int) -> None:
        self.sentence, self.row = sentence, row
        self.words = find_words(text, sentence.start, sentence.end)
        self.first: dict[int, int] = {}  # each content word's first place among the words
        for place, word in enumerate(self.words):
            self.first.setdefault(word.term.key, place)
        self.first.pop(0, None)
        self.pronoun = next((w for w in self.words[:6] if w.term.plain in PRONOUNS), None)
        self._text, self._roles = text, sentence.roles()

    @cached_property
    def shouted(self) -> bool:
        return self._text[self.sentence.start : self.sentence.end].isupper()

    @cached_property
    def acronyms(self) -> dict[str, Word]:
        """Those that are spelt as stop words are, such as "US" and "IT"."""
        stops = (word for word in self.words if word.term.capital and not word.term.key)
        spelt = {self._text[word.start : word.end]: word for word in stops}
        return {k: w for k, w in spelt.items() if len(k) > 1 and k.isupper() and not self.shouted}

    def role(self, word: Word) -> Role | None:
        for role in self._roles:
            if role.start <= word.start < role.end:
                return role
        return None


class HasWords(Protocol):
    line: SentenceWords
    question: SentenceWords
    cells: np.ndarray  # of all the sentences; set before the scalars are computed


def column_of(role: Role | None) -> int:
    name = "outside" if role is None else base_role(role.name)
    if name not in ROLE_COLUMNS:
        name = "ARGM" if name.startswith("ARGM") else "ARG3-5"
    return ROLE_COLUMNS.index(name)


class RoleTables:
    """`cells` is (sentences, columns, channels), with the tables' channels side by side.

    `scalars` is (sentences, scalars). Without `roles`, the role columns are merged into one.
    """

    def __init__(
        self, article: Article, features: Features, sentences: Sequence[HasWords], roles: bool
    ) -> None:
        self.article, self.features, self.roles = article, features, roles
        self.sentences, self.lines = sentences, [each.line for each in sentences]
        self.columns = ROLE_COLUMNS * roles + PLAIN_COLUMNS
        tables, scalars = features.tables.values(), features.scalars
        self.marks = [[m for table in tables for m in table.marks(each)] for each in sentences]
        self.cells = self._add_up()
        self.scalars = np.zeros((len(sentences), len(scalars)), "float32")
        for row, each in enumerate(sentences):
            each.cells = self.cells
            self.scalars[row] = [scalar.compute(each) for scalar in scalars]

    @property
    def axes(self) -> Axes:
        tables = self.features.tables.values()
        return {t.name: (tuple(c.name for c in t.channels), self.columns) for t in tables}

    def tables(self, row: int) -> dict[str, np.ndarray]:
        """Each table as (channels, columns)."""
        return {name: self.cells[row, :, part].T for name, part in self.features.slices.items()}

    def columns_of(self, row: int, mark: Mark) -> list[int]:
        """The columns that a mark adds to."""
        last, word = len(self.columns) - 1, mark.hit.word
        line = self.lines[row]
        if self.features.tables[mark.table].on_question:
            line, word = self.sentences[row].question, mark.hit.asked
        if word is None:
            return [last - 1]
        return [column_of(line.role(word)), last] if self.roles else [last]

    def _add_up(self) -> np.ndarray:
        width, slices, depth = len(self.columns), self.features.slices, self.features.channel_count
        cells: np.ndarray = np.zeros((len(self.lines) * width, depth), "float32")
        found: dict[str, tuple[list, list]] = {name: ([], []) for name in slices}
        for row, marks in enumerate(self.marks):
            for mark in marks:
                places, values = found[mark.table]
                places.append(row * width + self.columns_of(row, mark)[0])
                values.append(mark.values)
        for name, (places, values) in found.items():
            if places:
                np.add.at(cells[:, slices[name]], places, np.array(values, "float32"))
        cells = cells.reshape(-1, width, depth)
        if self.roles:
            cells[:, -1] = cells[:, : len(ROLE_COLUMNS)].sum(1)
        return cells
