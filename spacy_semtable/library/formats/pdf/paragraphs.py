"""Gathers lines into paragraphs, items, code and footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ....document.blocks import Kind
from .lines import BULLETS, MARKER
from .page import Line, Style, first_word, is_centred

_ENDED = re.compile(r"[.!?:;][\"'”’)\]⁰¹²³⁴-⁹]*$")
_DANGLING = re.compile(r" (?:[Tt]he|an?|of|to|in|for|and|or|by|with|that|as|is|are|be|from)$")
_RAISED = re.compile(r"[⁽⁰¹²³⁴-⁹⁾]+")
_NOTE = re.compile(r"\d{1,3}(?= [A-Z])|[*†‡]+")


class Part(NamedTuple):
    """The lines of one block, or of a whole table, whose kind is "row"."""

    kind: Kind
    lines: list[Line]
    marker: str = ""


def usual_leading(lines: Sequence[Line]) -> float:
    """The distance between the lines of a paragraph, in ems."""
    gaps = Counter(
        round((b.y - a.y) / b.style.size, 1)
        for a, b in pairwise(lines)
        if b.text[0].islower() and len(a.text) > 30 and 0.9 < (b.y - a.y) / b.style.size < 3
    )
    return max(1.3, gaps.most_common(1)[0][0]) if gaps else 1.45


def _has_ended(line: Line) -> bool:
    return bool(_ENDED.search(line.text[-8:]))


def _is_turned(above: Line, line: Line) -> bool:
    return line.page is not above.page or line.y < above.y


def _is_full(above: Line, line: Line) -> bool:
    """Whether the next word had no room on the line above."""
    reach = above.right + first_word(line.spans[0]) + line.style.size / 2
    margin = above.left - above.start if is_centred(above) else 0
    inset = len(above.text) > 50 and reach > line.right and not _has_ended(above)
    return inset or reach + line.style.size + margin > above.end


def _begin(line: Line, body: Style) -> Part:
    low = line.style.size < 0.92 * body.size and line.y > 0.7 * line.page.height
    if found := _RAISED.match(line.text) or low and _NOTE.match(line.text):
        return Part("footnote" if line.text[found.end() :] else "paragraph", [line], found[0])
    if line.style.fixed and not body.fixed:
        return Part("code", [line])
    found = (
        MARKER.match(line.text) or len(line.spans) > 1 and re.match(r"(o|\d\d?)(?= )", line.text)
    )
    if found and (rest := line.text[found.end() :].strip()):
        tabbed = line.spans[0].text == found[0]
        figure = found[0][-1].isdigit() and (rest[0].islower() or found[0].isdecimal())
        if tabbed or not figure:
            return Part("item", [line], found[0])
    return Part("paragraph", [line])


def _wraps_before_marker(part: Part, new: Part) -> bool:
    """Whether the "(b)" or "2." that opens a line only happens to, in a running sentence."""
    above, line = part.lines[-1], new.lines[0]
    if re.match(f"[{BULLETS}]", new.marker) or line.spans[0].text == new.marker:
        return False
    own = shape(new.marker)
    if own == shape(part.marker) and abs(line.left - part.lines[0].left) < 2:
        return False
    words = " ".join(each.text for each in part.lines[-8:]).split()[1:]
    if own[0] == "(" and own in map(shape, words):
        return above.text[-1] not in ".:"
    listed = part.kind == "item" and re.search(r"[;,] (and|or)$|,$", above.text)
    return not (listed or _has_ended(above)) and line.style == above.style


def _continues(part: Part, new: Part, leading: float) -> bool:
    above, line = part.lines[-1], new.lines[0]
    if part.kind == "row" or line.page.number > above.page.number + 1:
        return False
    size, ended, full = line.style.size, _has_ended(above), _is_full(above, line)
    gap, change = (line.y - above.y) / size, abs(above.style.size / size - 1)
    turned = _is_turned(above, line) or line.start != above.start
    unfinished = line.text[0].islower() or (full and _DANGLING.search(above.text[-9:]))
    small = bool(unfinished) and not ended and new.kind == "paragraph"
    prose = len(part.lines) > 1
    if small and change < 0.2 and part.kind != "code" and (full or prose):
        return turned or gap < (8 if full else 2.5)
    if change > 0.1 or (not turned and gap > 1.15 * leading + 0.05):
        return False
    if part.kind == "code":
        return (new.kind == "code" and not turned) or (full and small)
    if new.kind == "item":
        return full and _wraps_before_marker(part, new)
    if new.kind != "paragraph":
        return new.kind == "code" and full and not ended
    if small:
        return len(above.text) > 25 or above.style == line.style != Style(size)
    if turned:
        return not ended and not line.style.bold and full and (prose or len(above.text) > 25)
    if above.style.bold != line.style.bold and not (full and not ended and len(above.text) > 60):
        return False
    if ended and line.left > above.left + size / 2 and (len(part.lines) > 1 or not part.marker):
        return False
    centred = is_centred(above) and is_centred(line) and above.style == line.style
    return full or (centred and not re.fullmatch(r"\(.*\)", line.text))


def shape(marker: str) -> str:
    """What the markers of one list have in common."""
    return re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", re.sub(r"\d+", "1", marker)))


def gather(found: Iterable[Line | list[Line]], body: Style, leading: float) -> list[Part]:
    parts = list[Part]()
    last, above_notes = None, None  # the part that has the latest line, and the one before notes
    for line in found:
        if isinstance(line, list):
            parts.append(last := Part("row", line))
            above_notes = None
            continue
        new = _begin(line, body)
        if last and above_notes and _is_turned(last.lines[-1], line):
            last, above_notes = above_notes, None  # a paragraph runs on past them
        if last and _continues(last, new, leading):
            last.lines.append(line)
            continue
        if new.kind == "footnote" or line.style.size >= body.size:
            above_notes = (above_notes or last) if new.kind == "footnote" else None
        parts.append(last := new)
    return parts
