"""What every file type becomes: Markdown, with the place in the file of each of its lines."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

_WORD = re.compile(r"[^\W\d_]+|\d+")
_MARKER = re.compile(r"\s*\d+\. ")
_RUN = 3  # words by which a line is known


class Source(NamedTuple):
    """`numbers` has the line or page of each line of `text`."""

    text: str
    numbers: Sequence[int]
    unit: Literal["line", "page"] = "line"


def unchanged(text: str) -> Source:
    return Source(text, range(1, text.count("\n") + 2))


def traced(markdown: str, original: str) -> Source:
    """Converters do not say where a line came from, so each is looked up by its first words."""
    words, lines = list[str](), list[int]()
    for number, line in enumerate(original.split("\n"), 1):
        words += (found := _WORD.findall(line))
        lines += [number] * len(found)
    places = defaultdict(list)
    for at, word in enumerate(words):
        places[word].append(at)
    numbers, cursor = [1], 0
    for line in markdown.split("\n"):
        own = _WORD.findall(line, marker.end() if (marker := _MARKER.match(line)) else 0)
        starts = places.get(own[0], []) if own else []
        ahead = starts[(first := bisect_left(starts, cursor)) : first + 500]
        run = own[:_RUN]
        at = next((at for at in ahead if words[at : at + len(run)] == run), -1)
        numbers.append(numbers[-1] if at < 0 else lines[at])
        if at >= 0 and words[at : at + len(own)] == own:  # a chance match must not skip text
            cursor = at + len(own)
    return Source(markdown, numbers[1:])


def table_lines(rows: Iterable[Sequence[str]]) -> list[str]:
    """The first row is the header, and the second line is the rule under it."""
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows]
    width = max(map(len, cells), default=0)
    lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells]
    return [*lines[:1], "|" + " --- |" * width, *lines[1:]]
