"""Finds the runs of lines that are tables."""

import re
from collections.abc import Iterator, Sequence

from .lines import CAPTION, MARKER
from .names import is_figure
from .page import Line, Span, Style, is_centred
from .ruling import is_boxed, is_underlined

_MOST_LABELS, _SAMPLE = 12, 6


def _is_split(line: Line, body: Style) -> bool:
    """Whether it has cells. An item's number is none, and code is aligned by its own spaces."""
    if len(line.spans) < 2 or (line.style.fixed and not body.fixed and not is_boxed(line)):
        return False
    first, second = line.spans[:2]
    if len(line.spans) == 2 and CAPTION.fullmatch(first.text) and not is_figure(second.text):
        return False
    numbered = MARKER.fullmatch(first.text) or (
        line.style.bold and re.fullmatch(r"\d\d?", first.text)
    )
    return not numbered or len(line.spans) > 2 or is_figure(second.text) or is_boxed(line)


def _lines_up(span: Span, others: Sequence[Span]) -> bool:
    return any(
        min(abs(a := span.left - other.left), abs(b := span.right - other.right), abs(a + b) / 2)
        < 0.6 * span.style.size
        for other in others
    )


def _gap(above: Line, line: Line) -> float:
    return (line.y - above.y) / max(above.style.size, line.style.size)


def _has_figures(line: Line) -> bool:
    return any(is_figure(span.text) for span in line.spans[1:])


def _is_inner(line: Line, split: Sequence[Line]) -> bool:
    """Whether it begins after the first column. `split` are the table's lines that have cells."""
    return line.left > min(own.spans[0].right for own in split[-8:])


def _is_head(split: Sequence[Line]) -> bool:
    """Whether these may all be names of columns."""
    return len(split) < 5 and not any(map(_has_figures, split))


def _fits(line: Line, split: Sequence[Line], body: Style) -> bool:
    """Whether a line of one span may lie inside the table: a label, or the rest of a cell."""
    if line.style.size > max(1.1 * body.size, split[-1].style.size):
        return False
    if _is_inner(line, split) or is_boxed(line):
        return True
    if line.text[-1] == "." and line.text.count(" ") > 5 and line.text[0].isupper():
        return False
    units = _is_head(split) and line.text[0] == "(" and line.left > line.start + 30
    return units or line.right < min(own.spans[1].left for own in split[-3:])


def _ends_cell(lines: Sequence[Line], i: int, split: Sequence[Line]) -> bool:
    """Whether a line that `_fits` belongs to the table even if no row follows it."""
    line, last = lines[i], split[-1]
    gap, inner = _gap(lines[i - 1], line), _is_inner(line, split)
    within = line.page is last.page and line.spans[0].order < last.spans[-1].order
    steady = inner and abs(gap - _gap(lines[i - 2], lines[i - 1])) < 0.1
    return 0 < gap < (3 if within or steady else 1.6 if inner or line.text[0].islower() else 0)


def _goes_on(line: Line, split: Sequence[Line], interrupted: bool) -> bool:
    """After a label, a gap or a page break, a row must stand in the columns and name none."""
    last, inner = split[-1], _is_inner(line, split)
    years = all(re.fullmatch(r"(19|20)\d\d", span.text) for span in line.spans[1:])
    names = not _has_figures(line) and line.style.bold and not last.style.bold
    names = names or (years and any(map(_has_figures, split[-3:])))
    if not interrupted:
        return not (names and inner)
    first_row = _has_figures(line) and last.style.bold
    if _is_head(split) and line.page is last.page and (inner or first_row):
        return True
    above = [span for own in split[-8:] for span in own.spans]
    aligned = sum(_lines_up(span, above) for span in line.spans[1:])
    return not names and aligned >= 0.7 * (len(line.spans) - 1)


def _take(lines: Sequence[Line], start: int, body: Style) -> tuple[list[Line], int]:
    """The table that begins at `start`, less the headers that it repeats, and where it stops."""
    taken, split, held, stop = [lines[start]], [lines[start]], list[Line](), start + 1
    head, repeating = set[str](), False
    for i in range(start + 1, len(lines)):
        line, above, gap = lines[i], lines[i - 1], _gap(lines[i - 1], lines[i])
        turned = line.page is not above.page or gap < 0
        if (
            repeating := line.text == lines[start].text
            if turned
            else repeating and line.text in head
        ):
            continue
        if len(taken) < 4 and _is_head([*split, line]) and line.style == lines[start].style:
            head.add(line.text)
        boxed = is_boxed(line) and is_boxed(above)
        widest = 12 if boxed else 6 if len(taken) == 1 and len(line.spans) > 2 else 4
        if (gap > widest and not turned) or line.page.number > above.page.number + 1:
            break
        if _is_split(line, body):
            same_page = line.page is split[-1].page
            interrupted = bool(held) or not same_page or turned or gap > 2.6
            if not (boxed and same_page) and not _goes_on(line, split, interrupted):
                break
            split.append(line)
            if len(split) == _SAMPLE and not _is_table(split):
                break
        elif not _fits(line, split, body) or len(held) > _MOST_LABELS:
            break
        elif held or not (boxed or _ends_cell(lines, i, split)):
            held.append(line)
            continue
        taken += [*held, line]
        held, stop = [], i + 1
    return (taken, stop) if _is_table(split[:_SAMPLE]) else ([], start + 1)


def _is_table(split: Sequence[Line]) -> bool:
    """Wide spaces in prose do not stand one above the other."""
    above = [span for line in split for span in line.spans[1:]]
    aligned = sum(_lines_up(span, above[:i] + above[i + 1 :]) for i, span in enumerate(above))
    named = len({len(line.spans) for line in split}) == 1 and _has_figures(split[-1])
    return len(split) > 1 and (aligned > 0.4 * len(above) or named or is_boxed(split[0]))


def _is_name_above(line: Line, table: Sequence[Line]) -> bool:
    """A name over several columns, or the first line of one, stands alone on its line."""
    widest = max(table[:12], key=lambda own: len(own.spans))
    leftmost = min(table[:12], key=lambda own: own.left).spans[0]
    inside = leftmost.right < line.left and line.right < widest.right + 20
    inside = inside and (not is_centred(line) or is_underlined(line))
    gap = _gap(line, table[0])
    if line.page is not table[0].page or line.style.size > 1.1 * table[0].style.size:
        return False
    return 0 < gap < (12 if is_boxed(line) and is_boxed(table[0]) else 2.4 if inside else 0)


def find_tables(lines: Sequence[Line], body: Style) -> Iterator[Line | list[Line]]:
    """Each line in turn, but those of a table together."""
    done = i = 0
    while i < len(lines):
        table, stop = _take(lines, i, body) if _is_split(lines[i], body) else ([], i + 1)
        if table:
            while i > done and _is_name_above(lines[i - 1], table):
                i -= 1
                table.insert(0, lines[i])
            yield from lines[done:i]
            yield table
            done = stop
        i = stop
    yield from lines[done:]
