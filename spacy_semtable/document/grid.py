"""Tells a table's titles, column names and rows apart."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..text.sentences import trimmed
from .blocks import Block

Cells = Sequence[str]
_FIGURE = re.compile(r"[(\[]?[-+−–<>~≈]?\s?[$€£¥]?\s?[(-]?\d[\d.,:/'\s-]*\)?\s?[%a-zA-Z€£]{0,3}\)?")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\s?[-/]\s?\d{2,4}|\s?\(\w\))?")
_TERM = re.compile(rf"(?:{_YEAR.pattern}|(?:FY|[QH][1-4]) ?(?:FY)?'?\d*)[*†]*")
_PERIOD = re.compile(r"(?i)\b(?:end(?:ed|ing)|as (?:of|at))\b[^()]*$")  # of the years beside it
_ADDRESS = re.compile(r"\w@\w[\w-]*\.\w|://")
_THOUSANDS = re.compile(r"\W{1,3}000s?\W?$")
_UNIT = re.compile(r"(?i)\(.*\)|.{0,12}\b(?:millions?|thousands?|billions?|000s?)\b.*|[$€£]m?")
_UNIT_ALONE = re.compile(r"(?i)\(\D*\bin (?:millions|thousands|billions)\b\D*\)")
_MOST_TITLES, _MOST_HEADERS, _LONGEST_NAME = 8, 4, 120
_LONGEST_FORM, _LONGEST_BILL = 15, 4  # rows of any values, and of figures alone
# These name a column, and are hardly ever a value.
_COLUMN_WORDS = frozenset(
    "name value note notes description definition meaning answer detail details comment comments "
    "price cost rate amount total count quantity number date status type role owner title".split()
)


class Shape(NamedTuple):
    """The first `titles` rows are a caption, and the next `headers` give the `columns`."""

    titles: int
    headers: int
    columns: Cells


def find_cells(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The cells of a row that is written out, with bars or with tabs."""
    row = text[start:end]
    mark = "|" if row.startswith("|") or " | " in row else "\t"
    cuts = [-1, *(m.start() for m in re.finditer(rf"(?<!\\)[{mark}]", row)), len(row)]
    cells = [trimmed(text, start + i + 1, start + j) for i, j in pairwise(cuts)]
    return cells[cuts[1] == 0 : len(cells) - (cuts[-2] == len(row) - 1 and mark == "|")]


def cells_of(row: str) -> list[str]:
    return [row[start:end].replace("\\|", "|") for start, end in find_cells(row, 0, len(row))]


def written_row(cells: Cells) -> str:
    escaped = [cell.replace("|", "\\|") for cell in cells] if "|" in "".join(cells) else cells
    return f"| {' | '.join(escaped)} |"


def is_figure(cell: str) -> bool:
    """A year may as well name a column."""
    return (
        bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell) and not _THOUSANDS.match(cell)
    )


def is_label(row: Cells) -> bool:
    """Whether it has one text alone, at its start: a title, or the name of the rows below."""
    return len(row) > 1 and bool(row[0]) and set(row[1:]) <= {"", row[0]}


def _filled(row: Cells) -> int:
    return len(set(row) - {""})


def _count_titles(rows: Sequence[Cells]) -> int:
    """Above a wide table, a line such as "Exported on: 3 May" has two cells."""
    top = rows[: _MOST_TITLES + 4]
    widest = max(sum(map(bool, row)) for row in top)
    for i, row in enumerate(top[: _MOST_TITLES + 1]):
        note = _filled(row) == 2 and not any(row[2:]) and (widest > 3 or row[0].endswith(":"))
        if widest < 2 or not (is_label(row) or (note and widest > 2)):
            return i
    return 0


def _names_columns(row: Cells, below: Sequence[Cells]) -> bool:
    """For a table whose file does not say. Two columns of words may be names and their values."""
    named = row[0].endswith(":") and not any(map(_TERM.fullmatch, row[2:]))
    if not below or named or any(map(_ADDRESS.search, row)) or max(map(len, row)) > _LONGEST_NAME:
        return False
    figures = sum(map(is_figure, row))
    if figures and row[0] and (len(row) < 4 or is_figure(row[0]) or 2 * figures < len(row) - 1):
        return False
    if figures and row[0]:  # "Size, 10, 20, 30" counts up, as no row of data is likely to
        numbers = [int(cell) for cell in row[1:] if cell.isdecimal() and len(cell) < 9]
        steps = {b - a for a, b in pairwise(numbers)}
        return len(numbers) == len(row) - 1 and len(steps) == 1 and min(steps) > 0
    if len(row) != 2 or not row[0]:
        return True
    values = [each[1] for each in below if each[1]]
    words = re.findall(r"[a-z]+", row[1].lower())
    if len(words) < 5 and row[1][-1:] != "." and not _COLUMN_WORDS.isdisjoint(words[-2:]):
        return True
    dated = all(re.search(r"\d", each[0]) for each in below) and not re.search(r"\d", row[0])
    if len(values) > 1 and all(map(is_figure, values)) and (dated or len(values) > _LONGEST_BILL):
        return True
    counted = all(re.search(r"\d", value) for value in values) and not re.search(r"\d", row[1])
    named = " " in row[1] and row[1].istitle()
    return not named and (counted or len(values) > _LONGEST_FORM)


def _goes_on(above: Cells, row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row names the columns further: it parts what the one above has merged."""
    if not below or is_label(row) or any(map(is_figure, row)) or not any(row[1:]):
        return False
    pairs = zip(above, above[1:], row, row[1:], strict=False)
    parts = any(c and d and c != d and (a == b or not b) and (a or b) for a, b, c, d in pairs)
    figures = any(is_figure(cell) for each in below[:6] for cell in each[1:])
    if row[0] in ("", above[0]):
        return parts or figures
    dated = all(_YEAR.search(cell) or not re.search(r"\d", cell) for cell in row[1:])
    years = all(_YEAR.fullmatch(cell) for cell in filter(None, row[1:]))
    return figures and bool(
        _UNIT.fullmatch(row[0]) or (parts and dated) or (years and not above[0])
    )


def column_names(headers: Sequence[Cells]) -> list[str]:
    """An empty cell of an upper row belongs to the name on its left, or to the only name.

    That holds over short names, such as years. A long one is whole, or goes on from above itself.
    """
    short = [len(cell.split()) < 3 or bool(_YEAR.search(cell)) for cell in headers[-1]]
    spread = []
    for i, row in enumerate(headers, 1):
        names = {cell for cell in row[1:] if cell}
        last = min(names) if len(names) == 1 else ""
        if i == len(headers) and not (i > 1 and _UNIT_ALONE.fullmatch(last)):
            spread.append(list(row))
            continue
        if row[0] and not row[1] and i < len(headers) and headers[-1][0] not in ("", row[0]):
            last = last if _UNIT.fullmatch(row[0]) else row[0]
        spread.append([row[0]])
        for cell, part in zip(row[1:], short[1:], strict=True):
            last = cell or last
            spread[-1].append(cell or last * (part or i == len(headers)))
    stacks = zip(*spread, strict=True)
    corner, *rest = (" ".join(dict.fromkeys(filter(None, stack))) for stack in stacks)
    if rest and _PERIOD.search(corner) and all(map(_YEAR.fullmatch, rest)):
        return ["", *(f"{corner} {year}" for year in rest)]
    return [corner, *rest]


def find_shape(rows: Sequence[Cells], declared: int | None) -> Shape:
    """The rows are of one width. `declared` is how many the file marks as its header, if it can."""
    titles = _count_titles(rows)
    if declared and titles and titles + 1 >= len(rows):
        titles = 0
    first, marked = titles, (declared or 0) - titles
    if marked < 1 and (declared == 0 or not _names_columns(rows[first], rows[first + 1 :][:50])):
        return Shape(titles, 0, ())
    stop = min(len(rows), first + max(1, marked))
    while stop - first < _MOST_HEADERS and stop < len(rows):
        if not _goes_on(rows[stop - 1], rows[stop], rows[stop + 1 : stop + 7]):
            break
        stop += 1
    return Shape(titles, stop - first, column_names(rows[first:stop]))


def table(
    rows: Sequence[Cells], places: Sequence[int], declared: int | None = None
) -> Iterator[Block]:
    """The blocks of a grid, in which a merged cell's text stands in every slot that it covers."""
    grid = [[" ".join(cell.split()) for cell in row] for row in rows]
    used = sorted({i for row in grid for i, cell in enumerate(row) if cell})
    if declared:
        declared = sum(map(any, grid[:declared]))
    numbers = [place for place, row in zip(places, grid, strict=True) if any(row)]
    grid = [[row[i] if i < len(row) else "" for i in used] for row in grid if any(row)]
    if len(used) < 2:
        yield from (Block("paragraph", row[0], [n]) for row, n in zip(grid, numbers, strict=True))
        return
    titles, headers, columns = find_shape(grid, declared)
    for row, number in zip(grid[:titles], numbers, strict=False):
        yield Block("caption", " ".join(dict.fromkeys(filter(None, row))), [number])
    yield Block("header", "", [numbers[titles]], cells=columns)
    for row, number in zip(grid[titles + headers :], numbers[titles + headers :], strict=True):
        said = list(dict.fromkeys(filter(None, row)))
        if row[0] and len(said) < 3 and all(map(_UNIT_ALONE.fullmatch, said[1:])):
            row = [" ".join(said), *[""] * (len(row) - 1)]
        yield Block("row", "", [number], 0, "", row)
