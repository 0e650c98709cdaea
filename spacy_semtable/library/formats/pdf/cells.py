"""Parts a table's lines into columns, rows and cells."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ....document import grid
from ....document.blocks import Block
from .names import count_heads, is_figure, share_groups, units_of, with_periods
from .page import Line, Span, first_word
from .ruling import is_boxed, is_ruled, sides, underlines

Join = Callable[[Sequence[str]], str]
_LONGEST_VALUE = 30


class _Cell(NamedTuple):
    """A span and the stretch that it stands for. A `boxed` one has ruled lines on both sides."""

    span: Span
    left: float
    right: float
    boxed: bool


class _Row(NamedTuple):
    lines: list[Line]
    cells: list[list[Span]]


def _bands(lines: Sequence[Line]) -> list[int]:
    """A number for each line. Lines share one where the file goes back and forth between them.

    Most files finish a cell before they begin the next, so that a band is all or part of a row.
    """
    turns = [[(line.page.number, span.order) for span in line.spans] for line in lines]
    latest = accumulate(map(max, turns), max)
    earliest = list(accumulate(map(min, turns[::-1]), min))[::-1]
    return list(accumulate((a < b for a, b in zip(latest, earliest[1:], strict=False)), initial=0))


def _cells(line: Line, heads: bool) -> Iterator[_Cell]:
    """A span reaches to the sides of its box, and a name as far as the line under it."""
    boxes = [*pairwise(sides(line)), *(underlines(line) if heads else ())]
    for span in line.spans:
        for left, right in boxes:
            if span.left < left - 2 or right + 2 < span.right:
                continue
            inside = [own for own in line.spans if own.left < right - 1 and left + 1 < own.right]
            framed = len(line.spans) == 1 and left < line.start + 1 and not is_boxed(line)
            # A merged figure is centred or flush left. Any other is of a column without sides.
            aside = span.left > left + 8 and abs(span.left + span.right - left - right) > 4
            if len(inside) == 1 and not framed and not (aside and is_figure(span.text)):
                yield _Cell(span, min(span.left, left + 2), max(span.right, right - 2), True)
                break
        else:
            yield _Cell(span, span.left, span.right, False)


def _under(cell: _Cell, columns: Sequence[Sequence[float]]) -> list[int]:
    return [i for i, (left, right) in enumerate(columns) if cell.left < right and left < cell.right]


def _columns(lines: Sequence[Sequence[_Cell]], bands: Sequence[int]) -> list[list[float]]:
    """The fullest lines set the columns. Two that no band uses together are one."""
    columns: list[list[float]] = []
    for cells in reversed(sorted(lines, key=len)):  # noqa: C413 (the lowest first)
        for cell in cells:
            under = _under(cell, columns)
            if not under:
                columns = sorted([*columns, [cell.left, cell.right]])
            elif len(under) == 1 and len(cells) > 1:
                column = columns[under[0]]
                if sum(bool(_under(other, [column])) for other in cells) == 1:
                    column[:] = min(column[0], cell.left), max(column[1], cell.right)
    used = [set[int]() for _ in range(bands[-1] + 1)]
    for cells, band in zip(lines, bands, strict=True):
        used[band].update(own[0] for cell in cells if (own := _under(cell, columns)))
    for i in range(len(columns) - 1, 0, -1):
        rare = min(sum(j in own for own in used) for j in (i - 1, i)) < 2
        near = rare or columns[i][0] - columns[i - 1][1] < 40
        if near and not any({i - 1, i} <= own for own in used):
            columns[i - 1][1] = columns.pop(i)[1]
            used = [{i - 1 if j == i else j for j in own} for own in used]
    return columns


def _places(cell: _Cell, columns: list[list[float]], heads: bool, alone: bool) -> Sequence[int]:
    """The columns that a cell fills. A name alone on its line may be centred over all of them."""
    under, span = _under(cell, columns), cell.span
    if heads and alone and under[0] and under[1:]:
        centre = (columns[1][0] + columns[-1][1] - span.left - span.right) / 2
        if abs(centre) < 1.5 * span.style.size:
            return range(1, len(columns))
    if cell.boxed or (heads and under[0]):
        return under
    if is_figure(span.text):
        return [min(under, key=lambda i: abs(columns[i][1] - span.right))]
    return under[:1]


def _row(line: Line, cells: Sequence[_Cell], columns: list[list[float]], heads: bool) -> _Row:
    row = _Row([line], [[] for _ in columns])
    for cell in cells:
        span = cell.span._replace(text=re.sub(r"(?<=\d) (?=[)%]+$)", "", cell.span.text))
        for i in _places(cell, columns, heads, len(cells) == 1):
            row.cells[i].append(span)
    return row


def _has_figures(row: _Row) -> bool:
    return any(is_figure(span.text) for cell in row.cells[1:] for span in cell)


def _is_field(name: Sequence[Span], value: Sequence[Span]) -> bool:
    """A form's name ends in a colon, or is bold beside a short, plain value."""
    if not name or name[-1].text.endswith(":"):
        return bool(name)
    plain = bool(value) and not value[-1].style.bold and len(value[-1].text) < _LONGEST_VALUE
    return plain and name[0].style.bold and name[0].text[0].isupper()


def _fields(row: _Row) -> set[int]:
    return {i for i, pair in enumerate(pairwise(row.cells)) if not i % 2 and _is_field(*pair)}


def _is_parted(row: _Row, new: _Row) -> bool:
    """Whether a ruled line, or a column's second figure or field, shows a new row."""
    above, line = row.lines[-1], new.lines[0]
    if any(is_ruled(above, line, (span.left + span.right) / 2) for span in line.spans):
        return True
    if any(new.cells[i + 1] for i in _fields(row) & _fields(new)):
        return True
    pairs = zip(row.cells, new.cells, strict=True)
    return any(a and b and is_figure(a[-1].text) and is_figure(b[0].text) for a, b in pairs)


def _wraps(row: _Row, new: _Row, edge: float) -> bool:
    """Whether its place and words make a line the rest of a row. Column two begins at `edge`."""
    above, line = row.lines[-1], new.lines[0]
    gap = (line.y - above.y) / line.style.size
    if row.cells[0] and new.cells[0] and row.cells[0][-1].text[-1] == ":":
        return False
    pairs = [a[-1] for a, b in zip(row.cells, new.cells, strict=True) if a and b]
    latest = max(span.order for cell in row.cells for span in cell)
    last = len(line.spans) == 1 and bool(pairs) and pairs[0].order == latest
    if gap < 0.9 or (last and is_boxed(line) and is_boxed(above)):
        return True
    if gap > 1.6:
        return last and gap < 2.6 and not new.cells[0]
    small = any(span.text[0].islower() for span in line.spans)
    if not new.cells[0]:
        rest = bool(pairs) and not _has_figures(new) and (small or len(line.spans) == 1)
        return rest or not any(row.cells[1:])
    if any(row.cells[1:]) and (all(new.cells) or _has_figures(new)) or not row.cells[0]:
        return False
    a, b = row.cells[0][-1], new.cells[0][0]
    full = (
        a.style == b.style and " " in a.text and a.right + first_word(b) + 2 * b.style.size > edge
    )
    unfinished = a.text.endswith((",", "-", " and", " of", " for", " in"))
    return unfinished or b.text[0].islower() or full and not any(row.cells[1:])


def _fill_down(rows: Sequence[_Row], columns: list[list[float]]) -> None:
    """In a ruled grid, a cell with no line under it takes in the next row too."""
    for above, row in pairwise(rows):
        a, b = above.lines[0], row.lines[0]
        if a.page is b.page and is_boxed(a) and is_boxed(b):
            ruled = [is_ruled(a, b, (left + right) / 2) for left, right in columns]
            for i in range(len(columns)):
                if any(ruled) and not ruled[i]:
                    above.cells[i] += row.cells[i]
                    row.cells[i] = above.cells[i]


def _is_by_cell(rows: Sequence[_Row]) -> bool:
    """Whether the file gives the cells row by row, and not column by column."""
    order = sorted((s.order, i) for row in rows for i, cell in enumerate(row.cells) for s in cell)
    firsts = [i == 0 for _, i in order]
    return sum(b and not a for a, b in pairwise([False, *firsts])) > 1 or sum(firsts) < 3


def _rows(lines: Sequence[Line], heads: int, bands: Sequence[int]) -> list[_Row]:
    """The first `heads` lines become one row."""
    cells = [list(_cells(line, i < heads)) for i, line in enumerate(lines)]
    columns = _columns(cells, [0] * heads + [band + 1 for band in bands[heads:]])
    found = [_row(line, cells[i], columns, i < heads) for i, line in enumerate(lines)]
    pairs = [(a, b) for a, b in pairwise(lines[heads:][:60]) if a.page is b.page]
    ruled = sum(is_ruled(a, b, b.spans[-1].left + 1) for a, b in pairs) > 0.6 * len(pairs)
    bands = bands if _is_by_cell(found[heads:]) else range(len(lines))
    named = {band for band, row in zip(bands, found, strict=True) if row.cells[0]}
    rows = found[:1]
    for i, new in enumerate(found[1:], 1):
        row, line = rows[-1], lines[i]
        opens = bands[i] != bands[i - 1] and bands[i] in named and not new.cells[0]
        if i <= heads or opens:
            joins = i < heads
        elif line.page is not lines[i - 1].page or line.y < lines[i - 1].y:
            joins = not (new.cells[0] or all(new.cells[1:]) or _has_figures(new))
        else:
            sure = bands[i] == bands[i - 1] or (ruled and is_boxed(line))
            joins = not _is_parted(row, new) and (sure or _wraps(row, new, columns[:2][-1][0]))
        if joins:
            row.lines.append(line)
            for cell, more in zip(row.cells, new.cells, strict=True):
                cell.extend(more)
        else:
            rows.append(new)
    _fill_down(rows[bool(heads) :], columns)
    return rows


def _is_form(rows: Sequence[_Row]) -> bool:
    """Whether it has two fields abreast, each a name and a value."""
    counts = Counter(i for row in rows if len(row.cells) == 4 for i in _fields(row))
    return 2 * counts.total() > len(rows) and min(counts[0], counts[2]) > (len(rows) > 2)


def table_blocks(lines: Sequence[Line], join: Join) -> Iterator[Block]:
    heads = count_heads(lines)
    if heads > 1 and (units := units_of(last := lines[heads - 1])):
        yield Block("caption", units, [last.page.number])
        rest = [span for span in last.spans if span.text != units]
        lines = [*lines[: heads - 1], *[last._replace(spans=rest)] * bool(rest), *lines[heads:]]
        heads -= not rest
    bands = _bands(lines)
    while heads and bands[heads - 1] == bands[heads] and not lines[heads - 1].style.bold:
        heads -= 1  # the top of a tall cell in the first row
    rows = _rows(lines, heads, bands)
    if heads:
        share_groups(rows[0].cells)
    texts = [[join([span.text for span in cell]) for cell in row.cells] for row in rows]
    texts[0] = with_periods(texts[0]) if heads else texts[0]
    places = [row.lines[0].page.number for row in rows]
    if _is_form(rows[bool(heads) :]):
        for side in (slice(2), slice(2, 4)):
            yield from grid.table([row[side] for row in texts], places, 0)
    else:
        yield from grid.table(texts, places, 1 if heads else None)
