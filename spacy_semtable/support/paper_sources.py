"""Groups the cells of the paper's tables into the sources of reasons, and words them."""

from collections.abc import Iterator, Mapping

import numpy as np

from ..srl.frames import stored_names
from ..tables.article import Role
from ..tables.paper import TABLES, Cell, PaperTables, Side
from .base import Source
from .wording import in_role, quoted

_SIDES = {"q": "the question", "sent": "this sentence", "a": "the passages"}


def paper_sources(
    paper: PaperTables, row: int, tables: Mapping[str, np.ndarray]
) -> Iterator[Source]:
    """One source for each role of the question or the sentence, and one for each article table."""
    for name, table in tables.items():
        groups: dict[tuple[int, ...], list[tuple[int, ...]]] = {}
        own, other = TABLES.get(name, (None, None))
        for index in map(tuple, np.argwhere(table).tolist()):
            groups.setdefault(index[-2:] if own in ("q", "sent") else (), []).append(index)
        for place, cells in groups.items():
            source = Source(name, "", [(name, cell, float(table[cell])) for cell in cells], cells)
            if own is None:
                source.line = f"The table {quoted(name)} has {len(cells)} filled cells."
            elif own == "a":
                matching = f" that match {_SIDES[other]}" if other else ""
                source.line = f"The passages have {len(cells)} filled roles{matching}."
            else:
                side, against = paper.pairs(row, name)[cells[0][0] if other == "a" else 0]
                _describe(paper, source, place, side, against, merged=table.shape[-1] == 1)
            yield source


def _describe(
    paper: PaperTables,
    source: Source,
    place: tuple[int, ...],
    side: Side,
    against: Side | None,
    merged: bool,
) -> None:
    text, names = paper.article.text, stored_names(paper.article.doc)
    own, other = TABLES[source.table]

    def fits(cell: Cell) -> bool:
        here = cell.row == place[0] and (merged or cell.column == place[1])
        return here and (against is None or not cell.keys.isdisjoint(against.keys))

    def said(role: Role, where: str) -> str:
        return f"{quoted(text[role.start : role.end])}, {in_role(text, role, names)} in {_SIDES[where]},"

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
        ending = f"shares words with {len(source.cells)} of the passages' sentences"
    else:
        ending = f"matches {said(match, other)[:-1] if match else _SIDES[other]}"
    source.line = f"{said(cell.role, own)} {ending}."
