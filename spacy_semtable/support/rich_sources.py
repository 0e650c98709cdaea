"""Groups the rich tables' marks into the sources of reasons, and words them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..document.layout import Offsets
from ..srl.frames import stored_names
from ..tables.article import Role
from ..tables.channels import CHANNEL_SLICES, CHANNELS
from ..tables.marks import Mark
from ..tables.rich import RichTables
from ..tables.sections import Section
from ..tables.words import find_terms
from .base import Source
from .scalar_sources import scalar_sources
from .wording import in_role, quoted

_ANSWERS = {
    "asked_time": "time",
    "asked_number": "number",
    "asked_place": "place",
    "asked_person": "name",
}


def rich_sources(
    rich: RichTables, row: int, scores: Sequence[float], rivals: np.ndarray
) -> Iterator[Source]:
    for marks in _phrases(rich, row):
        yield _from_marks(rich, row, marks, scores)
    sentence = rich.lines[row].sentence
    index, unit = sentence.index - sentence.section.first, _unit(rich, sentence.section)
    yield from scalar_sources(rich.scalars[row], rivals, index, unit)


def _unit(rich: RichTables, section: Section) -> str:
    length = len(rich.article.layout.passages[section.passage].sentences)
    return "passage" if section.stop - section.first == length else "section"


def _phrases(rich: RichTables, row: int) -> list[list[Mark]]:
    """Marks of one table belong together if they share a role and no content word parts them."""
    line, text = rich.lines[row], rich.article.text
    groups: list[list[Mark]] = []

    def place(mark: Mark) -> tuple[str, tuple[int, ...], int]:
        return mark.table, mark.partner or (), mark.word.start if mark.word else -1

    def continues(last: Mark, mark: Mark) -> bool:
        if (last.table, last.partner) != (mark.table, mark.partner):
            return False
        if last.word is None or mark.word is None:
            return last.word is mark.word
        between = find_terms(text, last.word.end, max(last.word.end, mark.word.start))
        close = len(between) < 3 and not any(term.key for term in between)
        return close and line.role(last.word) == line.role(mark.word)

    for mark in sorted((mark for mark in rich.marks[row] if any(mark.values)), key=place):
        if groups and continues(groups[-1][-1], mark):
            groups[-1].append(mark)
        else:
            groups.append([mark])
    return groups


def _from_marks(rich: RichTables, row: int, marks: list[Mark], scores: Sequence[float]) -> Source:
    first = marks[0]
    totals = [float(sum(values)) for values in zip(*(mark.values for mark in marks), strict=True)]
    cells = [
        (i, column) for i, v in enumerate(totals) if v for column in rich.columns_of(row, first)
    ]
    offset = CHANNEL_SLICES[first.table].start
    parts = [("cells", (column, offset + i), totals[i]) for i, column in cells]
    source = Source(first.table, "", parts, cells)  # type: ignore[arg-type]
    role = None
    if first.word is not None and marks[-1].word is not None:
        source.span = first.word.start, marks[-1].word.end
        role = rich.lines[row].role(first.word)
        source.role = role and role.name
    if asked := [mark.asked for mark in marks if mark.asked is not None]:
        source.matched_span = min(word.start for word in asked), max(word.end for word in asked)
        other = rich.question.role(asked[0])
        source.matched_role = other and other.name
    if first.partner is not None:
        _link(rich, source, marks, scores)
    filled = {name for name, value in zip(CHANNELS[first.table], totals, strict=True) if value}
    source.line = _line(rich, source, role, filled, rich.lines[row].sentence.section, first.partner)
    return source


def _link(rich: RichTables, source: Source, marks: list[Mark], scores: Sequence[float]) -> None:
    """Point a bridge at the other passage's best sentence, preferably a fact with these words."""
    keys = [mark.word.term.key for mark in marks if mark.word]
    lines = [line for line in rich.lines if line.sentence.section == marks[0].partner]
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


def _line(
    rich: RichTables,
    source: Source,
    role: Role | None,
    filled: set[str],
    section: Section,
    partner: Section | None,
) -> str:
    text = rich.article.text

    def words(span: Offsets | None) -> str:
        return quoted(text[slice(*span)]) if span else ""

    own, other, where = words(source.span), words(source.matched_span), ""
    if role is not None and source.span is not None:
        spare = find_terms(text, role.start, source.span[0]) + find_terms(
            text, source.span[1], role.end
        )
        where = in_role(text, role, stored_names(rich.article.doc), not any(t.key for t in spare))
    subject = f"{own}, {where} here," if where else f"{own} here"
    if source.table == "match":
        if source.span is None:
            return f"{other} in the question is in this passage's title."
        if own.lower() != other.lower():
            return f"{other} in the question matches {subject.removesuffix(',')}."
        return f"{other} in the question {f'is {where}' if where else 'also appears'} here."
    if source.table == "sense" and "same_word" in filled:
        return f"{subject} is used much as {other} is in the question."
    if source.table in ("near", "sense"):
        return f"{subject} is close in meaning to {other} in the question."
    if source.table == "topic":
        does = "names" if "name" in filled else "stands for"
        return f"{subject} {does} this {_unit(rich, section)}'s topic."
    if source.table == "answer":
        kind = next((kind for name, kind in _ANSWERS.items() if name in filled), None)
        if kind is None:
            return f"{subject} is a name or number that the question does not give."
        return f"{subject} could be the {kind} that the question asks for."
    assert partner is not None
    place = rich.article.layout.passages[partner.passage]
    name = f"the passage {quoted(place.title)}" if place.title else "another passage"
    if partner.passage == section.passage:
        name = "another section"
    says = f", which says {words(place.sentences[source.linked[1]])}" if source.linked else "."
    return f"{subject} links to {name}{says}"
