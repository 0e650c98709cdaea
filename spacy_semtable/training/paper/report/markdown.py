"""The Markdown that the report is made of."""

import re
from collections.abc import Iterable, Sequence

from .statistics import Estimate, Interval

NOTHING = "–"


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def escaped(text: str) -> str:
    """A corpus's text, safe in a cell."""
    return re.sub(r"([\\`*_\[\]<>|])", r"\\\1", " ".join(text.split()))


def count(number: int | None) -> str:
    return NOTHING if number is None else f"{number:,}"


def mean(estimate: Estimate) -> str:
    spread = "" if estimate.spread is None else f" ± {100 * estimate.spread:.1f}"
    return f"{100 * estimate.interval().value:.1f}{spread}"


def bounds(interval: Interval) -> str:
    return f"{100 * interval.low:.1f} to {100 * interval.high:.1f}"


def difference(interval: Interval | None) -> str:
    return NOTHING if interval is None else f"{100 * interval.value:+.1f} ({bounds(interval)})"
