"""Tells a table's titles, column names and rows apart."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .blocks import Block

Cells = Sequence[str]
_FIGURE = re.compile(r"[(\[]?[-+−–<>~≈]?\s?[$€£¥]?\s?[(-]?\d[\d.,:/'\s-]*\)?\s?[%a-zA-Z€£]{0,3}\)?")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\s?[-/]\s?\d{2,4}|\s?\(\w\))?")
_MOST_TITLES, _MOST_HEADERS, _LONGEST_NAME = 8, 4, 120


class Shape(NamedTuple):
    """The first `titles` rows are a caption, and the next `headers` give the `columns`."""

    titles: int
    headers: int
    columns: Cells


def is_figure(cell: str) -> bool:
    """A year may as well name a column."""
    return bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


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
    if not below or row[0].endswith(":") or max(map(len, row)) > _LONGEST_NAME:
        return False
    figures = sum(map(is_figure, row))
    if figures and row[0] and (len(row) < 4 or is_figure(row[0]) or 2 * figures < len(row) - 1):
        return False
    if figures and row[0]:  # "Size, 10, 20, 30" counts up, as no row of data is likely to
        numbers = [int(cell) for cell in row[1:] if cell.isdecimal() and len(cell) < 9]
        steps = {b - a for a, b in zip(numbers, numbers[1:], strict=False)}
        return len(numbers) == len(row) - 1 and len(steps) == 1 and min(steps) > 0
    if len(row) != 2 or not row[0]:
        return True
    values = [each[1] for each in below[:50] if each[1]]
    counted = [value for value in values if re.search(r"\d", value)]
    return len(values) > 15 or (len(counted) == len(values) and not re.search(r"\d", row[1]))


def _goes_on(above: Cells, row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row names the columns further: it parts what the one above has merged."""
    if not below or is_label(row) or any(map(is_figure, row)) or not any(row[1:]):
        return False
    pairs = zip(above, above[1:], row, row[1:], strict=False)
    parts = any(c and d and c != d and (a == b or not b) and (a or b) for a, b, c, d in pairs)
    figures = any(is_figure(cell) for each in below[:6] for cell in each[1:])
    if row[0] in ("", above[0]):
        return parts or figures
    return figures and (not above[0] or parts) and all(_YEAR.fullmatch(c) or not any(
        map(str.isdigit, c)) for c in row[1:]) and (not above[0] or not all(above))  # fmt: skip


def _columns(headers: Sequence[Cells]) -> list[str]:
    """An empty cell in an upper row belongs to the name on its left, or to the only name."""
    spread = []
    for row in headers[:-1]:
        names = [cell for cell in row[1:] if cell]
        last, own = names[0] if len(set(names)) == 1 else "", [row[0]]
        for cell in row[1:]:
            own.append(last := cell or last)
        spread.append(own)
    stacks = zip(*spread, headers[-1], strict=True)
    return [" ".join(dict.fromkeys(filter(None, stack))) for stack in stacks]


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
    return Shape(titles, stop - first, _columns(rows[first:stop]))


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
        cells = [row[0], *[""] * (len(row) - 1)] if is_label(row) else row
        yield Block("row", "", [number], cells=cells)
