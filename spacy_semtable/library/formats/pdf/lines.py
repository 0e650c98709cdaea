"""Puts a page's spans into lines, and its columns of text in reading order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ....text.raised import raised
from .page import SPACE, Line, Page, Span, shared_style

BULLETS = "•◦▪▫■□●○‣⁃·∙►▶➢➤✓✔❖◆◊\ue000-\uf8ff"
_NUMBER = r"(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})"
MARKER = re.compile(
    rf"[{BULLETS}]|(?:[-–—*]|\(?{_NUMBER}\)|{_NUMBER}\.|\[\d{{1,3}}\]|\d{{1,2}}(?:\.\d{{1,2}})+\.?)"
    r"(?= |$)"
)
CAPTION = re.compile(r"\(.*\)$|(Table|Figure|Fig\.|Example|Exhibit) [A-Z]?\d\S*(?: [^a-z]|$)")
_TICK = re.compile(rf"[{BULLETS}☐☒☑]|\[ ?[xX]? ?\]")
_SIGN, _CLOSING = re.compile(r"[A-Z]{0,2}[$£€¥]"), re.compile(r"\)%?|%\)?")


def rows_of(spans: Sequence[Span]) -> list[list[Span]]:
    """Spans on one baseline, with those that are raised or lowered from it, left to right."""
    rows: list[list[Span]] = []
    y = size = 0.0
    for span in sorted(spans, key=lambda span: span.y):
        own = span.style.size
        if not rows or span.y - y > min(0.55 * max(size, own), 0.85 * min(size, own)):
            rows.append([])
            size = 0
        rows[-1].append(span)
        if own > size:
            y, size = span.y, own
    return [sorted(row, key=lambda span: span.left) for row in rows]


def _is_raised(span: Span, beside: Span) -> bool:
    size = beside.style.size
    near = max(span.left - beside.right, beside.left - span.right) / size
    small = span.style.size < 0.9 * size
    return len(span.text) < 12 and beside.y - span.y > 0.18 * size and near < (2 if small else 0.1)


def _is_tied(text: str, span: Span, gap: float) -> bool:
    """A figure keeps the sign and the bracket that are set apart from it."""
    signed = _SIGN.fullmatch(text) and re.match(r"[\d(.–—-]", span.text)
    return bool(signed or text + span.text == "[]" or (_CLOSING.fullmatch(span.text) and gap < 2))


def _joined(row: list[Span], page: Page) -> list[Span]:
    """Spans with no more than a space between them become one, and a text takes its bullet."""
    groups, texts, up = list[list[Span]](), list[str](), False
    for i, span in enumerate(row):
        last = row[i - 1]
        if i and span.text == last.text and span.left - last.left < 1.5:
            continue  # printed twice, for a shadow or for bold
        was_up, up = up, any(_is_raised(span, other) for other in row[max(0, i - 1) : i + 2])
        text = raised(span.text) if up else span.text
        gap = (span.left - last.right) / max(last.style.size, span.style.size)
        near = i and gap < (1 if up or was_up else 0.45 if span.style == last.style else SPACE)
        near = near and not _SIGN.fullmatch(text) and not _is_ruled(last, span, page)
        tied = i and _is_tied(texts[-1], span, gap)
        if tied or near or (i and _TICK.fullmatch(texts[-1])):
            texts[-1] += text if tied or -0.5 < gap < (0.3 if up else 0.12) else " " + text
            groups[-1].append(span)
        else:
            texts.append(text)
            groups.append([span])
    return [_merged(text, group) for text, group in zip(texts, groups, strict=True)]


def _merged(text: str, spans: list[Span]) -> Span:
    y, right = max(spans, key=lambda own: own.style.size).y, max(span.right for span in spans)
    return Span(text, spans[0].left, right, y, shared_style(spans), spans[0].order)


def _is_ruled(last: Span, span: Span, page: Page) -> bool:
    top, bottom, x = page.down.T
    return bool(
        ((last.right - 1 < x) & (x < span.left + 1) & (top < span.y) & (span.y < bottom)).any()
    )


def _run_on(spans: Sequence[Span]) -> float:
    return sum(span.text[0].islower() for span in spans) / len(spans)


def _is_prose(spans: Sequence[Span]) -> bool:
    long = [len(span.text) for span in spans if span.text.count(" ") > 2]
    narrow = len(spans) > 8 and _run_on(spans) > 0.4
    return len(long) > 1 and (narrow or sum(long) > 0.6 * sum(len(span.text) for span in spans))


def _are_columns(left: list[Span], right: list[Span], x: float, page: Page) -> bool:
    """A file gives a table row by row, but one column of text after the other."""
    if not (left and right and (_is_prose(left) or _is_prose(right))):
        return False
    sides = [span.left >= x for span in sorted(left + right, key=lambda span: span.order)]
    in_turn = sum(a != b for a, b in pairwise(sides)) <= 2
    own, theirs = ({round(span.y) for span in side} for side in (left, right))
    if min(len(own), len(theirs)) < 2:
        return False
    if in_turn and 2 * len(own & theirs) < min(len(own), len(theirs)) > 2:
        return True
    start, stop, y = page.across.T
    ruled = (start < x - 30) & (stop > x + 30) & (min(own) < y) & (y < max(own))
    if ruled.sum() > 1 or not (_is_prose(left) and _is_prose(right)):
        return False
    run_on = _run_on(left), _run_on(right)
    if in_turn:
        return max(run_on) > 0.15 or min(len(own), len(theirs)) > 8
    widths = [max(s.right for s in side) - min(s.left for s in side) for side in (left, right)]
    return min(run_on) > 0.4 and widths[0] > 0.4 * widths[1] and len(theirs) > 3


def _columns(rows: list[list[Span]], page: Page) -> Iterator[list[list[Span]]]:
    edges = Counter(int(s.left) for row in rows for s in row if s.text.count(" ") > 2)
    first = min(edges, default=0)
    for x in sorted(x - 2 for x, count in edges.items() if count > 1 and x > first + 60):
        start = 0
        for stop, row in enumerate([*rows, []]):
            crosses = not row or any(span.left < x < span.right + 3 for span in row)
            if not crosses and (stop == start or row[0].y - rows[stop - 1][0].y < 45):
                continue
            left = [span for own in rows[start:stop] for span in own if span.left < x]
            right = [span for own in rows[start:stop] for span in own if span.left >= x]
            if _are_columns(left, right, x, page):
                for part in rows[:start], rows_of(left), rows_of(right), rows[stop:]:
                    yield from _columns(part, page)
                return
            start = stop + crosses
    if rows:
        yield rows


def lines_of(page: Page, rows: list[list[Span]]) -> Iterator[Line]:
    columns = list(_columns(rows, page))
    for column in columns:
        start, end = min(row[0].left for row in column), max(row[-1].right for row in column)
        wrapped = sum(row[0].text[0].islower() for row in column) > 2
        if len(columns) == 1 and end - start < 0.55 * page.width and not wrapped:
            # These are short lines, of which none reaches the margin.
            end = max(end, page.width - start)
        for row in column:
            spans = _joined(row, page) if len(row) > 1 else row
            text, y = " ".join(span.text for span in spans), max(span.y for span in spans)
            left, right = spans[0].left, spans[-1].right
            yield Line(spans, text, left, right, y, shared_style(spans), page, start, end)
