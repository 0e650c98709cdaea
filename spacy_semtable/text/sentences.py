"""Splits a stretch of prose into sentences, by character offsets."""

import re
from collections.abc import Iterator

from .limits import SENTENCE_CHARS
from .stops import OPENERS, find_stops

_LAST_STOP = re.compile(r"[.!?…。！？]\W*$")
_UNSTOPPED_CHARS, _PIECE_CHARS = 2000, 400
# Where to cut text without full stops, the best place first.
_LAST_CUTS = [
    re.compile(f"(?s).*{place}")
    for place in (r"[;:]\s", rf"\s(?=(?:{'|'.join(sorted(OPENERS))})\s)", r"[\r\n]", r"\s")
]


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The offsets without outer spaces. They are equal for a blank stretch."""
    stretch = text[start:end]
    start += len(stretch) - len(stretch.lstrip())
    return start, start + len(stretch.strip())


def split_prose(text: str, start: int, body: int, end: int) -> Iterator[tuple[int, int]]:
    """Full stops count only from `body` on. A wrapped line does not end a sentence."""
    for stop in (body + stop for stop in find_stops(text[body:end])):
        yield from _pieces(text, *trimmed(text, start, stop), SENTENCE_CHARS)
        start = stop
    start, end = trimmed(text, start, end)
    stopped = _LAST_STOP.search(text, max(start, end - 5), end)
    yield from _pieces(text, start, end, SENTENCE_CHARS if stopped else _UNSTOPPED_CHARS)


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
