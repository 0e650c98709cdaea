"""Turns a sentence's role tables into heat maps whose cells know their words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..document.layout import Key, Layout, Offsets
from ..paper.matchers import content_words
from ..paper.tables import TABLES, PaperTables
from ..search.article import Article
from ..srl.frames import read_records
from ..support.facts import Fact, Reason
from ..tables.extension import SentenceTables
from ..tables.roles import ROLES
from ..text.words import find_words

_SIDES = {"q": "the question", "sent": "this sentence", "a": "the passages"}


class Row(NamedTuple):
    label: str
    cells: dict[str, tuple[float, list[Offsets]]]  # column -> its value and words


class HeatMap(NamedTuple):
    name: str
    caption: str
    rows: list[Row]  # only those with a filled cell
    columns: list[str]


def reason_words(reason: Reason, title: Offsets | None = None) -> list[Offsets]:
    """A reason that has no words in its sentence, but some in the question, is about the title."""
    found = [
        (span.start_char, span.end_char) for span in (reason.span, reason.matched_span) if span
    ]
    in_title = reason.matched_span and not reason.span and reason.table == "match"
    return [title, *found] if title and in_title else found


class HeatMaps:
    """The heat maps of one Doc's scored sentences."""

    def __init__(self, doc: Doc, text: str, layout: Layout, tables: Mapping[Key, SentenceTables]):
        self._tables, self._paper = tables, None
        self._article = article = Article.of(doc, text, layout)
        article.sentences = [s for s in article.sentences if (s.passage, s.index) in tables]
        self._rows = article.rows()
        if tables and "a_feature" in (first := next(iter(tables.values()))):
            for sentence in article.question + article.sentences:
                sentence.set_frames(read_records(doc, sentence.start, sentence.end) or ())
            self._paper = PaperTables(article, content_words, *first["a_feature"].shape[:2])

    def draw(self, fact: Fact, title: Offsets) -> tuple[list[HeatMap], list[HeatMap]]:
        """The rich tables, and the paper's, which share their columns as in its figures."""
        tables = self._tables[fact.passage_index, fact.sentence_index]
        rich = [_rich_map(tables, fact, title, name) for name in tables if tables.channels(name)]
        paper = {n: list(self._paper_rows(fact, n)) for n in tables if not tables.channels(n)}
        columns = _filled(ROLES, [row for rows in paper.values() for row in rows])
        return rich, [HeatMap(name, _caption(name), rows, columns) for name, rows in paper.items()]

    def _paper_rows(self, fact: Fact, name: str) -> Iterator[Row]:
        assert self._paper is not None
        text, p, i = self._article.text, fact.passage_index, fact.sentence_index
        table = self._tables[p, i][name]
        # A user's own table has this sentence's frames as its rows.
        shaped_as = name if name in TABLES else "sent_feature"
        pairs = self._paper.pairs(self._rows[f"{p}:{i}"], shaped_as)
        layers = table.reshape(-1, *table.shape[-2:])
        for layer, (side, against) in zip(layers, pairs, strict=False):
            words = (
                find_words(text, against.sentence.start, against.sentence.end) if against else []
            )
            about = (against if against and TABLES[name][1] == "a" else side).sentence
            prefix = f"{about.passage + 1}.{about.index + 1} " if table.ndim == 3 else ""
            for row in np.flatnonzero(layer.any(1)).tolist():
                cells = {}
                for column in np.flatnonzero(layer[row]).tolist():
                    held = [cell for cell in side.cells if cell[:2] == (row, column)]
                    found = [(cell.role.start, cell.role.end) for cell in held]
                    found += [w[:2] for w in words if any(w.term.key in c.keys for c in held)]
                    cells[ROLES[column]] = float(layer[row, column]), found
                last = row == len(layer) - 1  # it holds all further frames too
                frames = side.sentence.frames[row : None if last else row + 1]
                yield Row(prefix + ", ".join(text[f.start : f.end] for f in frames), cells)


def _rich_map(tables: SentenceTables, fact: Fact, title: Offsets, name: str) -> HeatMap:
    words: dict[tuple[int, ...], list[Offsets]] = {}
    for reason in fact.reasons:
        for cell in reason.cells if reason.table == name else ():
            words.setdefault(cell, []).extend(reason_words(reason, title))
    rows, columns = [], tables.columns(name)
    for row, (channel, values) in enumerate(zip(tables.channels(name), tables[name], strict=True)):
        filled = np.flatnonzero(values).tolist()
        if cells := {columns[c]: (float(values[c]), words.get((row, c), [])) for c in filled}:
            rows.append(Row(channel.replace("_", " "), cells))
    return HeatMap(name, "", rows, _filled(columns, rows))


def _filled(columns: Sequence[str], rows: Sequence[Row]) -> list[str]:
    return [column for column in columns if any(column in row.cells for row in rows)]


def _caption(name: str) -> str:
    if name not in TABLES:
        return ""
    own, other = TABLES[name]
    return f"Roles of {_SIDES[own]}" + (f" that match {_SIDES[other]}" if other else "")
