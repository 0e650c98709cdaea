"""Takes the headers and footers off pages."""

import re
from collections.abc import Iterator, Sequence

from .lines import rows_of
from .page import Page, Span

_DIGITS = re.compile(r"(?<![\d.,])(\d{1,4})(?![.,]?\d)")
_FOLIO = re.compile(r"(?:page |[-–] ?)?(\d{1,4}|[ivx]{1,6})(?: ?[-–]| ?(?:of|/) ?\d+)?", re.I)
_NEAR, _DEEPEST, _BAND = 4, 4, 0.13


def _repeats(span: Span, other: Span, pages_on: int) -> bool:
    """Whether it is the same text, in which one number at most has kept step with the pages."""
    if span.style.size != other.style.size or abs(span.y - other.y) > span.style.size:
        return False
    own, theirs = _DIGITS.split(span.text), _DIGITS.split(other.text)
    if own[::2] != theirs[::2]:
        return False
    steps = [int(b) - int(a) for a, b in zip(own[1::2], theirs[1::2], strict=True) if a != b]
    return steps in ([], [pages_on])


def _is_outer(span: Span, page: Page) -> bool:
    return not _BAND < span.y / page.height < 1 - _BAND


def _margin(
    rows: list[list[Span]], page: Page, others: Sequence[tuple[int, Span]], body: float
) -> tuple[int, list[str]]:
    """How many of the rows, which begin at the top or the bottom, are set apart and repeat.

    With the texts in them that do not repeat, such as a short section's name.
    """
    depth, own = 0, list[str]()
    for i, row in enumerate(rows[:_DEEPEST]):
        inner, size = rows[i + 1] if i + 1 < len(rows) else [], row[0].style.size
        gap = abs(inner[0].y - row[0].y) / size if inner else 99
        folios = [span for span in row if _FOLIO.fullmatch(span.text)]
        cells = max(map(len, rows[1:4]), default=0)
        tabled = gap < 3 and not i and min(len(row), cells) > 1 and (row[2:] or cells == 2)
        if len(folios) > 1 or tabled:
            break
        if not _is_outer(row[0], page) and [span.text for span in row] != [str(page.number)]:
            break
        # A title or a sentence is kept where it first stands, and so is "Chapter 2".
        says = not folios and (size > 1.1 * body or (size >= body and row[-1].text[-1] == "."))
        new = [
            span.text
            for span in row
            if span not in folios
            and not any(
                _repeats(span, other, on) and (not says or (on < 0 and other.text == span.text))
                for on, other in others
            )
        ]
        counted = folios and any(_repeats(folios[0], other, on) for on, other in others)
        running = len(new) < len(row) and size <= body and all(s.text.isupper() for s in row)
        if new and not ((counted or running) and gap > 1.7 and not i):
            break
        own += [" ".join(span.text for span in row)] if new and not counted else new
        if gap > 1.7 or size < 0.9 * body:
            depth = i + 1
    return depth, own


def without_margins(pages: Sequence[Page], body: float) -> Iterator[tuple[Page, list[list[Span]]]]:
    """Each page with its remaining rows. `body` is the size of ordinary text."""
    outer = [[span for span in page.spans if _is_outer(span, page)] for page in pages]
    for i, page in enumerate(pages):
        near = [j for j in range(max(0, i - _NEAR), min(len(pages), i + _NEAR + 1)) if j != i]
        others = [(pages[j].number - page.number, span) for j in near for span in outer[j]]
        rows = rows_of(page.spans)
        (top, above), (bottom, below) = (_margin(r, page, others, body) for r in (rows, rows[::-1]))
        yield page._replace(asides=[*page.asides, *above, *below]), rows[top : len(rows) - bottom]
