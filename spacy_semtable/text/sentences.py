"""Splits prose and Markdown into sentences, by character offsets."""

import re
from collections.abc import Iterator

from .limits import SENTENCE_CHARS
from .stops import find_stops

_LINE = re.compile(r"[^\r\n\f\u2029]*(?:\r\n|[\r\n\f\u2029]|\Z)")
_WHOLE_LINE = re.compile(r"\ufeff?\s*+(?:#{1,6}\s|\||[-=_*]{3,}+\s*$)|.*\S \| \S")
FENCE = re.compile(r"\ufeff?[ \t]*+(`{3,}+|~{3,}+)[ \t]*+[^`~\s]*+[^`\n]{0,80}\s*$")
ITEM = re.compile(
    r"\ufeff?[\s>]*+(?:[-*+•◦▪‣]|(?P<count>\d{1,3}[.)]|\(\d{1,2}\)|\(?(?:[a-z]|[ivx]{2,4})\)|[a-h]\.))"
    r"\s+(?=\S)"
)
_OPENERS = frozenset(
    "The It He She They This That These Those We You In On At As A An His Her Its Their There But "
    "However If When Where Who What Which Why How After Before For Each All Do".split()
)
_LAST_STOP = re.compile(r"[.!?…。！？]\W*$")
_UNSTOPPED_CHARS, _PIECE_CHARS = 2000, 400
# Where to cut text without full stops, the best place first.
_LAST_CUTS = [
    re.compile(f"(?s).*{place}")
    for place in (r"[;:]\s", rf"\s(?=(?:{'|'.join(sorted(_OPENERS))})\s)", r"[\r\n]", r"\s")
]


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The offsets without outer spaces. They are equal for a blank stretch."""
    stretch = text[start:end]
    start += len(stretch) - len(stretch.lstrip())
    return start, start + len(stretch.strip())


def leads_in(text: str, offsets: tuple[int, int]) -> bool:
    """A question, a heading or a list's opening. What answers comes after it."""
    return text[offsets[0]] == "#" or text[offsets[1] - 1] in "?:"


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Headings, items, rows and fenced code are sentences; a wrapped line does not end one."""
    found: list[tuple[int, int]] = []
    for start, body, end in _blocks(text):
        for stop in (body + stop for stop in find_stops(text[body:end])):
            found += _pieces(text, *trimmed(text, start, stop), SENTENCE_CHARS)
            start = stop
        start, end = trimmed(text, start, end)
        stopped = _LAST_STOP.search(text, max(start, end - 5), end)
        found += _pieces(text, start, end, SENTENCE_CHARS if stopped else _UNSTOPPED_CHARS)
    return found


def _blocks(text: str) -> Iterator[tuple[int, int, int]]:
    """(start, where full stops begin to count, end) of each paragraph, item, heading and row."""
    lines = [(match.start(), match[0]) for match in _LINE.finditer(text)]
    fences = [i for i, (_, line) in enumerate(lines) if FENCE.match(line)]
    code = dict(zip(fences[::2], fences[1::2], strict=False))
    start = body = closing = 0
    listing = False
    for i, (at, line) in enumerate(lines):
        if i < closing:
            continue
        previous = lines[i - 1][1] if i else ""
        after = lines[i + 1][1] if i + 1 < len(lines) else ""
        before = previous.rstrip() if at > start else ""
        if (
            not line.strip()
            or _WHOLE_LINE.match(line)
            or FENCE.match(line)
            or _is_row(line, previous, after)
            or (not before and _is_title(line, after))
        ):
            yield start, body, at
            start = body = at + len(line)
            yield at, body, start
            listing = False
            if i in code:
                body = lines[closing := code[i]][0]
        elif (item := ITEM.match(line)) and (
            # A wrapped line can happen to start with "12. "
            not item["count"] or listing or item["count"][:-1] in "1(a" or before[-1:] in ".:;"
        ):
            yield start, body, at
            start, body, listing = at, at + item.end(), True
        elif listing and line[0].isupper() and len(before) < 50:
            yield start, body, at
            start, body, listing = at, at, False
    yield start, body, len(text)


def _is_row(line: str, *neighbours: str) -> bool:
    """A tab alone makes no table: the line above or below must have as many."""
    tabs = line.strip().count("\t")
    return bool(tabs) and any(other.strip().count("\t") == tabs for other in neighbours)


def _is_title(line: str, after: str) -> bool:
    """A heading without markup: too short for a wrapped line, and followed by a new sentence."""
    line = line.strip()
    if len(line) > 50 or not line[-1].isalnum() or not line[0].isupper():
        return False
    return len(after) > len(line) + 15 and after.split(" ", 1)[0] in _OPENERS


def _pieces(text: str, start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """A stretch that is too long for a sentence, such as a transcript, is cut up."""
    if end - start > longest:
        while end - start > _PIECE_CHARS:
            ahead = text[start + _PIECE_CHARS // 4 : start + _PIECE_CHARS]
            found = next(filter(None, (cut.match(ahead) for cut in _LAST_CUTS)), None)
            stop = start + (_PIECE_CHARS // 4 + found.end() if found else _PIECE_CHARS)
            yield trimmed(text, start, stop)
            start = stop
            while text[start].isspace():
                start += 1
    if start < end:
        yield start, end
