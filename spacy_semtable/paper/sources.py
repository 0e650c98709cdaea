"""Groups the cells of the paper's tables into the sources of reasons, and words them."""

from collections.abc import Iterator

import numpy as np

from ..models.base import Arrays, Source
from ..search.article import Role
from ..srl.frames import stored_names
from ..tables.wording import in_role, quoted
from .tables import TABLES, Cell, PaperTables, SentenceCells

_SIDES = {"q": "the question", "sent": "this sentence", "a": "the passages"}


def paper_sources(paper: PaperTables, row: int, inputs: Arrays, tables: Arrays) -> Iterator[Source]:
    """One source for each role of the question or the sentence, and one for each article table.

    The network's `inputs` are the sentence's `tables`, whose role columns may have been merged.
    """
    for name, table in inputs.items():
        groups: dict[tuple[int, ...], dict[tuple[int, ...], list[tuple[int, ...]]]] = {}
        own, other = TABLES.get(name, (None, None))
        merged = table.shape[-1] == 1
        for cell in map(tuple, np.argwhere(tables[name]).tolist()):
            index = (*cell[:-1], 0) if merged else cell
            place = index[-2:] if own in ("q", "sent") else ()
            groups.setdefault(place, {}).setdefault(index, []).append(cell)
        for group in groups.values():
            cells = [cell for each in group.values() for cell in each]
            source = Source(name, "", [(name, i, float(table[i])) for i in group], cells)
            if own is None:
                source.line = f"The table {quoted(name)} has {len(cells)} filled cells."
            elif own == "a":
                matching = f" that match {_SIDES[other]}" if other else ""
                source.line = f"The passages have {len(cells)} filled roles{matching}."
            else:
                side, against = paper.pairs(row, name)[cells[0][0] if other == "a" else 0]
                _describe(paper, source, side, against)
            yield source


def _describe(
    paper: PaperTables, source: Source, side: SentenceCells, against: SentenceCells | None
) -> None:
    text, names = paper.article.text, stored_names(paper.article.doc)
    own, other = TABLES[source.table]

    def fits(cell: Cell) -> bool:
        here = (cell.row, cell.column) == source.cells[0][-2:]
        return here and (against is None or not cell.keys.isdisjoint(against.keys))

    def said(role: Role, where: str) -> str:
        words = quoted(text[role.start : role.end])
        return f"{words}, {in_role(text, role, names)} in {_SIDES[where]}"

    cell = next(filter(fits, side.cells))
    partners = [each.role for each in against.cells if each.keys & cell.keys] if against else []
    match = partners[0] if partners and other != "a" else None
    in_fact, elsewhere = (cell.role, match) if own == "sent" else (match, cell.role)
    if in_fact is not None:
        source.role, source.span = in_fact.name, (in_fact.start, in_fact.end)
    if elsewhere is not None:
        source.matched_role, source.matched_span = elsewhere.name, (elsewhere.start, elsewhere.end)
    if other is None:
        ending = "fills that role"
    elif other == "a":
        ending = f"shares words with {len(source.parts)} of the passages' sentences"
    else:
        ending = f"matches {said(match, other) if match else _SIDES[other]}"
    source.line = f"{said(cell.role, own)}, {ending}."
