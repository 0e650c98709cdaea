"""What the ruled lines of a page say about a line of text."""

from itertools import pairwise

from .page import Line


def underlines(line: Line) -> list[list[float]]:
    below = line.page.across[:, 2] - line.y
    return line.page.across[(below > 0) & (below < line.style.size), :2].tolist()


def is_underlined(line: Line) -> bool:
    return any(line.start + 9 < a < line.left and line.right < b for a, b in underlines(line))


def sides(line: Line) -> list[float]:
    """Where a grid is open to the left or the right, it ends with its lines across."""
    if not len(line.page.down):
        return []
    top, bottom, x = line.page.down.T
    own = x[(top < line.y - 2) & (line.y - 2 < bottom)].tolist()
    if own:
        left, right, y = line.page.across.T
        near = (left < own[0]) & (own[0] < right) & (abs(y - line.y) < 3 * line.style.size)
        if near.any():
            start, stop = float(left[near].min()), float(right[near].max())
            own += [start] * (start < min(own) - 8) + [stop] * (stop > max(own) + 8)
    return sorted(own)


def is_boxed(line: Line) -> bool:
    """Whether it lies in a ruled grid, which has more sides than a frame."""
    own = sides(line)
    inner = sum(b - a > 8 for a, b in pairwise(own)) > 1
    return inner and own[0] < line.left + 1 and line.right - 1 < own[-1]


def is_ruled(above: Line, line: Line, x: float) -> bool:
    """A line that only underlines text parts no rows."""
    left, right, y = line.page.across.T
    top = above.y + (0.3 * above.style.size if any(s.style.underlined for s in above.spans) else 0)
    return bool(((left < x) & (x < right) & (top < y) & (y < line.y)).any())
