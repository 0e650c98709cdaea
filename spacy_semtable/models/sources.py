"""Groups a sentence's marks and scalars into the sources of reasons, and words them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..document.layout import Offsets
from ..document.sections import Section
from ..search.article import Role
from ..srl.frames import stored_names
from ..tables.cells import RoleTables
from ..tables.features import Hit, Mark, Phrase, ScalarGroup
from ..tables.wording import in_role, quoted
from ..text.words import Word, find_terms
from .base import Source
from .rivals import RIVALS


def find_sources(
    tables: RoleTables, row: int, scores: Sequence[float], rivals: np.ndarray
) -> Iterator[Source]:
    for marks in _phrases(tables, row):
        yield _from_marks(tables, row, marks, scores)
    sentence = tables.lines[row].sentence
    index, unit = sentence.index - sentence.section.first, _unit(tables, sentence.section)
    yield from _from_scalars("scalars", tables.scalars[row], tables.features.groups, index, unit)
    yield from _from_scalars("rivals", rivals, [RIVALS], index, unit)


def _from_scalars(
    name: str, values: np.ndarray, groups: Sequence[ScalarGroup], index: int, unit: str
) -> Iterator[Source]:
    """`name` is the network's input that holds the `values`."""
    numbered = enumerate(values.tolist())
    for group in groups:
        own = {scalar.name: next(numbered) for scalar in group.scalars}
        known = {key: value for key, (_, value) in own.items()} | {"index": index}
        for statement in group.statements:
            found = (own[scalar.name] for scalar in statement.scalars)
            parts: list = [(name, (i,), value) for i, value in found if value]
            if parts and (reason := statement.reason) is not None:
                line = reason if isinstance(reason, str) else reason(known)
                yield Source(group.name, line.replace("passage", unit), parts, tone=statement.tone)


def _unit(tables: RoleTables, section: Section) -> str:
    length = len(tables.article.layout.passages[section.passage].sentences)
    return "passage" if section.stop - section.first == length else "section"


def _phrases(tables: RoleTables, row: int) -> list[list[Mark]]:
    """Marks of one table belong together if they share a role and no content word parts them."""
    sentence, text, declared = tables.sentences[row], tables.article.text, tables.features.tables
    groups: list[list[Mark]] = []

    def word_of(mark: Mark) -> Word | None:
        return mark.hit.asked if declared[mark.table].on_question else mark.hit.word

    def place(mark: Mark) -> tuple[tuple, int]:
        word = word_of(mark)
        return (mark.table, mark.hit.partner or (), mark.hit.claim), word.start if word else -1

    def continues(last: Mark, mark: Mark) -> bool:
        before, word = word_of(last), word_of(mark)
        if place(last)[0] != place(mark)[0]:
            return False
        if before is None or word is None:
            return before is word
        between = find_terms(text, before.end, max(before.end, word.start))
        close = len(between) < 3 and not any(term.key for term in between)
        line = sentence.question if declared[mark.table].on_question else sentence.line
        return close and line.role(before) == line.role(word)

    for mark in sorted((mark for mark in tables.marks[row] if any(mark.values)), key=place):
        if groups and continues(groups[-1][-1], mark):
            groups[-1].append(mark)
        else:
            groups.append([mark])
    return groups


def _from_marks(tables: RoleTables, row: int, marks: list[Mark], scores: Sequence[float]) -> Source:
    name, hits, line = marks[0].table, [mark.hit for mark in marks], tables.lines[row]
    totals = [float(sum(values)) for values in zip(*(mark.values for mark in marks), strict=True)]
    columns, offset = tables.columns_of(row, marks[0]), tables.features.slices[name].start
    cells = [(i, column) for i, total in enumerate(totals) if total for column in columns]
    parts = [("cells", (column, offset + i), totals[i]) for i, column in cells]
    source = Source(name, "", parts, cells)  # type: ignore[arg-type]
    role = None
    if hits[0].word is not None and hits[-1].word is not None:
        source.span = hits[0].word.start, hits[-1].word.end
        role = line.role(hits[0].word)
        source.role = role and role.name
    if asked := [hit.asked for hit in hits if hit.asked is not None]:
        source.matched_span = min(word.start for word in asked), max(word.end for word in asked)
        other = tables.sentences[row].question.role(asked[0])
        source.matched_role = other and other.name
    if hits[0].partner is not None:
        _link(tables, source, hits, scores)
    phrase = _phrase(tables, source, role, line.sentence.section, hits[0].partner)
    source.tone = tables.features.tables[name].tone
    source.line = tables.features.tables[name].word(phrase, totals)
    return source


def _link(tables: RoleTables, source: Source, hits: list[Hit], scores: Sequence[float]) -> None:
    """Point a bridge at the other passage's best sentence, preferably a fact with these words."""
    keys = [hit.word.term.key for hit in hits if hit.word]
    lines = [line for line in tables.lines if line.sentence.section == hits[0].partner]
    if not lines:
        return
    best = max(lines, key=lambda line: scores[line.row] * (1 + any(k in line.first for k in keys)))
    source.linked = best.sentence.passage, best.sentence.index
    for line in (best, *lines):
        if words := [line.words[line.first[key]] for key in keys if key in line.first]:
            source.matched_span = min(word.start for word in words), max(word.end for word in words)
            role = line.role(words[0])
            source.matched_role = role and role.name
            return


def _phrase(
    tables: RoleTables,
    source: Source,
    role: Role | None,
    section: Section,
    partner: Section | None,
) -> Phrase:
    text = tables.article.text

    def words(span: Offsets | None) -> str:
        return quoted(text[slice(*span)]) if span else ""

    own, other, where = words(source.span), words(source.matched_span), ""
    if role is not None and source.span is not None:
        spare = find_terms(text, role.start, source.span[0]) + find_terms(
            text, source.span[1], role.end
        )
        where = in_role(text, role, stored_names(tables.article.doc), not any(t.key for t in spare))
    subject = f"{own}, {where} here," if where else f"{own} here"
    link = "" if partner is None else _linked(tables, source, section, partner)
    return Phrase(own, other, where, subject, _unit(tables, section), link)


def _linked(tables: RoleTables, source: Source, section: Section, partner: Section) -> str:
    place = tables.article.layout.passages[partner.passage]
    name = f"the passage {quoted(place.title)}" if place.title else "another passage"
    if partner.passage == section.passage:
        name = "another section"
    if source.linked is None:
        return f"{name}."
    said = tables.article.text[slice(*place.sentences[source.linked[1]])]
    return f"{name}, which says {quoted(said)}"
