"""What stands on a page. Lengths are in points, and `y` grows down the page as it is read."""

from collections.abc import Sequence
from statistics import median_high
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from numpy import ndarray


SPACE = 0.55  # a gap of more ems parts two spans


class Style(NamedTuple):
    size: float
    bold: bool = False
    italic: bool = False
    fixed: bool = False
    coloured: bool = False
    underlined: bool = False


class Span(NamedTuple):
    """Text with no wide gap in it, on the baseline `y`. `order` is its turn in the file."""

    text: str
    left: float
    right: float
    y: float
    style: Style
    order: int


class Page(NamedTuple):
    """`across` has a row (left, right, y) for each ruled line, and `down` a row (top, bottom, x).

    `asides` are the texts that run in another direction than the rest. A `garbled` page has text
    besides whose font does not name its letters.
    """

    number: int
    width: float
    height: float
    spans: Sequence[Span]
    across: "ndarray"
    down: "ndarray"
    asides: Sequence[str] = ()
    garbled: bool = False


class Line(NamedTuple):
    """The spans on one baseline of a column, which reaches from `start` to `end`."""

    spans: Sequence[Span]
    text: str
    left: float
    right: float
    y: float
    style: Style
    page: Page
    start: float
    end: float


def shared_style(spans: Sequence[Span]) -> Style:
    """The size of most of the text, and the emphasis that all of its words have."""
    if len({span.style for span in spans}) == 1:
        return spans[0].style
    words = [span for span in spans if any(map(str.isalpha, span.text))] or spans
    size = median_high(span.style.size for span in words for _ in span.text)
    return Style(size, *map(all, list(zip(*(span.style for span in words), strict=True))[1:]))


def is_centred(line: Line) -> bool:
    middles = (line.start + line.end) / 2, line.page.width / 2
    off = min(abs((line.left + line.right) / 2 - middle) for middle in middles)
    return off < line.style.size / 2 and line.left > line.start + 2 * line.style.size


def first_word(span: Span) -> float:
    """About how wide it is, with the space before it."""
    return (len(span.text.partition(" ")[0]) + 1) * (span.right - span.left) / len(span.text)
