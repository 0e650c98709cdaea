"""Finds the tables and notes on a sheet of cells."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from ...document.blocks import Block
from ...document.grid import is_figure, table
from .budget import Budget

_DEFAULT_NAME = re.compile(r"(?i)(sheet|tabelle|feuil(le)?|hoja|foglio|blad|planilha|table) ?\d*")
_MOST_CAPTIONS = 3
Numbers = list[int]  # of rows or columns


@dataclass
class Sheet:
    """`rows` has the texts that can be seen, by row and column. `bold` rows are so throughout."""

    rows: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    bold: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def merge(self, down: range, across: range, budget: Budget) -> None:
        if text := self.rows.get(down.start, {}).get(across.start):
            budget.spend(cells=len(down) * len(across))
            for y in filter(self.rows.__contains__, down):
                self.rows[y].update(dict.fromkeys(across, text))

    def columns(self, rows: Numbers) -> set[int]:
        return set().union(*map(self.rows.__getitem__, rows))

    def is_lone(self, row: int) -> bool:
        return len(set(self.rows[row].values())) < 2


def _runs(used: set[int], hidden: set[int]) -> list[Numbers]:
    """What is hidden leaves no gap."""
    runs = groupby(enumerate(sorted(used | hidden)), lambda pair: pair[1] - pair[0])
    return [own for _, run in runs if (own := [number for _, number in run if number in used])]


def _goes_on(sheet: Sheet, above: Numbers, run: Numbers) -> bool:
    """Whether the rows after an empty one fit under the table above, and name no columns."""
    above = [row for row in (*above[:9], *above[9:][-9:]) if not sheet.is_lone(row)]
    below = [row for row in run[:50] if not sheet.is_lone(row)] or run
    columns, used, first = sheet.columns(above), sheet.columns(below), sheet.rows[below[0]]
    if len(above) < 2:  # a header alone, whose corner may be empty
        return used - {min(used)} <= columns and min(used) <= min(columns, default=0)
    if not used <= columns or len(below) < 2 or any(map(is_figure, first.values())):
        return used <= columns
    figures = any(is_figure(text) for row in above[1:] for text in sheet.rows[row].values())
    return used == columns and not figures and below[0] not in sheet.bold


def _bands(sheet: Sheet) -> Iterator[tuple[Numbers, Numbers]]:
    """The rows of each table, after those above it that have a single text."""
    notes, band, lone = Numbers(), Numbers(), Numbers()
    for run in _runs(set(sheet.rows), sheet.hidden_rows):
        titles = list(takewhile(sheet.is_lone, run))
        if titles == run:
            lone += run
            continue
        if band and _goes_on(sheet, band, run[len(titles) :]):
            band += lone + run
        else:
            yield notes, band
            own = max(0, len(titles) - 1)  # the last may be the top row of the header
            notes, band = lone + run[:own], run[own:]
        lone = []
    yield notes, band
    yield lone, []


def _sides(sheet: Sheet, band: Numbers) -> list[Numbers]:
    """The columns of tables side by side. An empty column may also be a gap inside a table."""

    def ends(columns: Numbers) -> tuple[list[str], int]:
        rows = [row for row in band if not sheet.rows[row].keys().isdisjoint(columns)]
        top = next((row for row in rows if columns[-1] in sheet.rows[row]), rows[0])
        return [sheet.rows[top].get(column, "") for column in columns], rows[-1]

    sides: list[Numbers] = []
    for run in _runs(sheet.columns(band), sheet.hidden_columns):
        if sides and len(sides[-1]) > 1 and len(run) > 1:
            names = [text for row in band[:50] if (text := sheet.rows[row].get(run[0]))]
            (left, end), (right, other_end) = ends(sides[-1][:50]), ends(run)
            named = 2 * sum(any(map(str.isalpha, text)) for text in names) > len(names)
            sides += [[]] if named and (end != other_end or left[0] == right[0]) else []
        sides = sides or [[]]
        sides[-1] += run
    return sides


def grid_blocks(sheet: Sheet, budget: Budget) -> Iterator[Block]:
    for notes, band in _bands(sheet):
        budget.spend(len(notes))
        for i, row in enumerate(notes, -len(notes)):
            text = " ".join(max(sheet.rows[row].values()).split())
            yield Block("caption" if band and i >= -_MOST_CAPTIONS else "paragraph", text, [row])
        budget.spend(len(band), len(band) * len(sheet.columns(band)))
        top = list(takewhile(lambda row: row in sheet.bold or sheet.is_lone(row), band[:6]))
        marked = [i for i, row in enumerate(top, 1) if not sheet.is_lone(row)]
        declared = marked[-1] if marked and len(top) < len(band[:6]) else None
        for columns in _sides(sheet, band):
            grid = [[sheet.rows[row].get(column, "") for column in columns] for row in band]
            yield from table(grid, band, declared)


def sheet_blocks(name: str, sheet: Sheet, budget: Budget) -> list[Block]:
    for y, row in list(sheet.rows.items()):
        for x in sheet.hidden_columns.intersection(row):
            del row[x]
        if y in sheet.hidden_rows or not row:
            del sheet.rows[y]
    budget.spend(characters=sum(sum(map(len, row.values())) for row in sheet.rows.values()))
    found = [block._replace(sheet=name) for block in grid_blocks(sheet, budget)]
    if found and not _DEFAULT_NAME.fullmatch(name):
        found.insert(0, Block("heading", name, found[0].places, 1, sheet=name))
    return found
