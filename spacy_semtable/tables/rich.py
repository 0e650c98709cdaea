"""The default model's tables and scalars for the sentences of an article."""

import math
import unicodedata
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ..srl.names import base_role
from .article import Article, Role
from .channels import (
    CHANNEL_COUNT,
    CHANNEL_SLICES,
    CHANNELS,
    PLAIN_COLUMNS,
    ROLE_COLUMNS,
    SCALAR_COUNT,
    SCALARS,
)
from .context import Context, Field, Line, part_of
from .extension import Axes
from .gist import gist_scalars, sense_marks
from .marks import Mark, find_marks

_SHARE = CHANNEL_SLICES["match"].start + CHANNELS["match"].index("beyond_topic")


def _column(role: Role | None) -> int:
    name = "outside" if role is None else base_role(role.name)
    if name not in ROLE_COLUMNS:
        name = "ARGM" if name.startswith("ARGM") else "ARG3-5"
    return ROLE_COLUMNS.index(name)


class RichTables:
    """`cells` is (sentences, columns, channels), with the tables' channels side by side.

    `scalars` is (sentences, scalars). Without `roles`, the role columns are merged into one.
    """

    def __init__(self, article: Article, field: Field, roles: bool) -> None:
        self.article, self.field, self.roles = article, field, roles
        self.columns = ROLE_COLUMNS * roles + PLAIN_COLUMNS
        self.question = Line(article.text, article.whole_question(), -1)
        self.lines = [Line(article.text, each, row) for row, each in enumerate(article.sentences)]
        contexts = [
            Context(field, field.standings[section], list(lines))
            for section, lines in groupby(self.lines, lambda line: line.sentence.section)
        ]
        self.marks = [
            find_marks(line, context, self.question)
            for context in contexts
            for line in context.lines
        ]
        self._gists = np.zeros((len(self.lines), len(SCALARS["gist"])))
        if field.senses and contexts:
            self._gists = gist_scalars(self.question, contexts)
            for row, mark in sense_marks(self.question, self.lines, field):
                self.marks[row].append(mark)
        self.cells = self._add_up()
        self.scalars = np.zeros((len(self.lines), SCALAR_COUNT), "float32")
        if contexts:
            self.scalars[:] = list(self._scalars(contexts))

    @property
    def axes(self) -> Axes:
        return {name: (channels, self.columns) for name, channels in CHANNELS.items()}

    def tables(self, row: int) -> dict[str, np.ndarray]:
        """Each table as (channels, columns)."""
        return {name: self.cells[row, :, part].T for name, part in CHANNEL_SLICES.items()}

    def columns_of(self, row: int, mark: Mark) -> list[int]:
        """The columns that a mark adds to."""
        last = len(self.columns) - 1
        if mark.word is None:
            return [last - 1]
        return [_column(self.lines[row].role(mark.word)), last] if self.roles else [last]

    def _add_up(self) -> np.ndarray:
        width = len(self.columns)
        cells: np.ndarray = np.zeros((len(self.lines) * width, CHANNEL_COUNT), "float32")
        found: dict[str, tuple[list, list]] = {name: ([], []) for name in CHANNELS}
        for row, marks in enumerate(self.marks):
            for mark in marks:
                places, values = found[mark.table]
                places.append(row * width + self.columns_of(row, mark)[0])
                values.append(mark.values)
        for name, (places, values) in found.items():
            if places:
                np.add.at(cells[:, CHANNEL_SLICES[name]], places, np.array(values, "float32"))
        cells = cells.reshape(-1, width, CHANNEL_COUNT)
        if self.roles:
            cells[:, -1] = cells[:, : len(ROLE_COLUMNS)].sum(1)
        return cells

    def _scalars(self, contexts: list[Context]) -> Iterator[list[float]]:
        query, text = self.field.query, self.article.text
        gists, asked = np.concatenate([c.gists for c in contexts]), query.share @ query.vectors
        norms = np.linalg.norm(gists, axis=1) * np.linalg.norm(asked)
        similar = (gists @ asked / norms.clip(min=1e-6)).tolist()
        shares = self.cells[:, -1, _SHARE].tolist()
        chances = [c.standing.chance for c in contexts for _ in c.lines]
        best_similar, best_share = (
            max(value * chance for value, chance in zip(values, chances, strict=True))
            for values in (similar, shares)
        )
        question = [*query.kinds.values(), math.log((query.length + 1) / 16)]
        for context in contexts:
            lines, passage = context.lines, _passage_scalars(context)
            rows = slice(lines[0].row, lines[-1].row + 1)
            most_similar, most_share = max(similar[rows]), max(shares[rows])
            for i, line in enumerate(lines):
                row, last = line.row, line is lines[-1]
                length = math.log((len(line.words) + 1) / 20)
                opening, closing = text[line.sentence.start], text[line.sentence.end - 1]
                unclosed = closing.isalnum() or unicodedata.combining(closing) > 0
                cut_off = (not i and opening.islower()) or (last and unclosed and opening.isalpha())
                yield [
                    i > 0, math.log1p(min(i, 12)), i > 1, last and i > 0,
                    max(0.0, -length), min(2.0, max(0.0, length)), cut_off,
                    opening == "#", closing == "?",
                    *passage, *question,
                    similar[row], most_similar - similar[row],
                    max(0.0, best_similar - similar[row]),
                    *self._gists[row],
                    most_share - shares[row], max(0.0, best_share - shares[row]),
                    shares[row - 1] if i else 0.0, 0.0 if last else shares[row + 1],
                    not last and lines[i + 1].pronoun is not None,
                ]  # fmt: skip


def _passage_scalars(context: Context) -> list[float]:
    standing, query, share = context.standing, context.field.query, context.field.share
    own = standing.profile.keys - context.topic.keys()
    missed = [w * lacked for w, lacked in zip(share, context.lacked, strict=True)]
    return [
        1 - standing.chance,
        -math.log(max(standing.chance, 1e-5)) / 4,
        standing.alone,
        not standing.profile.titled,
        math.log(min(len(context.lines), 16) / 3),
        1 - part_of(context.topic, query.index),
        sum(p.chance * (1 - part_of(p.topic, query.index)) for p in context.partners),
        sum(p.chance * part_of(p.topic, own) ** 2 for p in context.partners),
        sum(context.named_by),
        sum(missed),
        sum(w * lacks for w, lacks in zip(missed, context.partner_lacks, strict=True)),
    ]
