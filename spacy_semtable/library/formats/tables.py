"""Reads a table whose cells hold blocks: as data, or as its content if it only lays them out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...document.blocks import Block
from ...document.grid import table
from .budget import Budget
from .outline import BOLD

_TABLE_KINDS = ("caption", "header", "row")
_LONGEST_CELL, _LONGEST_LABEL = 3_000, 120


class Cell(NamedTuple):
    """`header` says that the file marks it as one. It spans `rows` and `columns`."""

    blocks: Sequence[Block]
    header: bool = False
    rows: int = 1
    columns: int = 1


class Row(NamedTuple):
    """`cells` are those that start in it."""

    place: int
    cells: list[Cell]


def _text(cell: Cell) -> str:
    text = ""
    for block in cell.blocks:
        if block.kind not in _TABLE_KINDS:
            gap = "; " if block.kind == "item" and text[-1:].isalnum() else " "
            text += gap + (block.text if block.marker in "-" else f"{block.marker} {block.text}")
    return text.strip()


def _grid(rows: Sequence[Row], budget: Budget) -> list[list[str]]:
    slots: list[dict[int, str]] = [{} for _ in rows]
    starts = set[int]()  # Word adds columns wherever the borders of two rows do not meet
    for y, row in enumerate(rows):
        x = 0
        for cell in row.cells:
            while x in slots[y]:
                x += 1
            text, covered = _text(cell), slots[y : y + cell.rows]
            starts.update([x] if text else [])
            copies = len(covered) * cell.columns - 1
            budget.spend(cells=copies, characters=copies * len(text))
            for each in covered:
                each.update(dict.fromkeys(range(x, x + cell.columns), text))
    budget.spend(cells=len(starts) * len(rows))
    columns = sorted(starts) or [0]
    return [[each.get(x, "") for x in columns] for each in slots]


def _count_headers(rows: Sequence[Row]) -> int | None:
    """Those that are marked or bold. Where only the first column is, it has the names."""

    def stands_out(cell: Cell) -> bool:
        return cell.header or cell.blocks[0].kind == "heading"

    flags = [[stands_out(cell) for cell in row.cells if cell.blocks] for row in rows]
    top = flags[: next((i for i, row in enumerate(flags) if not all(row)), 0)]
    if count := max((i for i, row in enumerate(top, 1) if len(row) > 1), default=0):
        return count
    pairs = [row for row in flags if len(row) > 1]
    named = all(len(row) == 2 and row[0] for row in pairs) and pairs[:1] == [[True, False]]
    return 0 if named and all(cell.blocks for cell in rows[0].cells[:1]) else None


def _is_prose(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell.blocks]
    if len(cells) != 1 or cells[0] is not row.cells[0] or cells[0].rows > 1:
        return False
    return len(cells[0].blocks) > 1 or len(_text(cells[0])) > _LONGEST_LABEL


def _is_layout(rows: Sequence[Row]) -> bool:
    cells = [cell for row in rows for cell in row.cells]
    if len(rows) < 2 or all(sum(bool(c.blocks) for c in row.cells) < 2 for row in rows):
        return True
    return not any(cell.header for cell in cells) and any(
        sum(len(block.text) for block in cell.blocks) > _LONGEST_CELL
        or any(block.kind == "heading" and block.level < BOLD for block in cell.blocks[:-1])
        for cell in cells
    )


def _content(rows: Sequence[Row]) -> Iterator[Block]:
    for row in rows:
        cells = [cell for cell in row.cells if cell.blocks]
        short = all(len(c.blocks) == 1 and len(c.blocks[0].text) < _LONGEST_LABEL for c in cells)
        if len(cells) == 2 and len(cells[0].blocks) == 1 and len(_text(cells[0])) < 9:
            short = len(cells[1].blocks) == 1  # a number or bullet beside its text
        if len(cells) > 1 and short:
            yield Block("paragraph", " ".join(map(_text, cells)), [row.place])
        else:
            yield from (block for cell in cells for block in cell.blocks)


def table_blocks(rows: Sequence[Row], budget: Budget, layout: bool = False) -> Iterator[Block]:
    """A table inside a cell follows the outer one, under the name of its row."""
    if layout or _is_layout(rows):
        yield from _content(rows)
        return
    start = next(i for i, row in enumerate(rows) if not _is_prose(row))
    stop = max(i for i, row in enumerate(rows) if not _is_prose(row)) + 1
    yield from _content(rows[:start])
    grid = _grid(body := rows[start:stop], budget)
    yield from table(grid, [row.place for row in body], _count_headers(body))
    for row, texts in zip(body, grid, strict=True):
        for cell in row.cells:
            if inner := [block for block in cell.blocks if block.kind in _TABLE_KINDS]:
                yield from [Block("caption", texts[0], inner[0].places)] if texts[0] else []
                yield from inner
    yield from _content(rows[stop:])
