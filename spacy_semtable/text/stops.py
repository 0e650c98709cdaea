"""Where sentences end within one paragraph: nupunkt's verdict, and the few cases that it misses.

benchmarks/sentences.py compares it with other libraries.
"""

import re

import nupunkt

_FOOTNOTES = r"(?:\[(?:\w{1,4}|citation needed)\]|[¹²³⁰⁴-⁹]){1,9}"
_AFTER_STOP = re.compile(rf"(?<=[.!?…\"”’)])(?:{_FOOTNOTES}|[*_]{{1,3}})(?=\s)")
# nupunkt takes quadratic time over a long word, and none of these holds the end of a sentence.
_LONG_WORD = re.compile(r"(?<!\S)\S{60,}")
_STOP = re.compile(r"[.!?…。！？]\W{0,40}+\w")
_ALSO_ENDS = re.compile(
    r"[。！？]++"
    # An abbreviation or number that closes its phrase, before a capital.
    r"|(?:\b(?:Inc|Ltd|Corp|LLC|etc|no|[A-Z]{2,5})|[a-z]\s\d{1,2}"
    r"|\d ?(?:[ghlmst]|ft|lbs?|oz|hrs?|mins|[ap]\.m))"
    r"\.(?=\s+[A-Z][a-z]*\b(?!\.))"
    # A lost space, unless it may be a name in a program.
    r"|(?<=[\w,] )(?<!\ba )(?<!\ban )(?<!\buse )(?<!\bcall )[a-z]{3,}[.!?](?=[A-Z][a-z]+ [a-z])"
)
_GOES_ON = re.compile(
    r"(?:\b(?!May|June|July)[A-Z][a-z]{1,3}\.\s+\d+\s*(?:[.,;:)]|(?:and|or|of|to|shows)\b)"
    r"|[!\"”)]\s+[a-z])"
)


def find_stops(paragraph: str) -> list[int]:
    """The offset after each sentence but the last."""
    plain = _LONG_WORD.sub(lambda word: "x" * (len(word[0]) - 3) + word[0][-3:], paragraph)
    if not _STOP.search(plain) and paragraph.isascii():
        return []
    marks = dict(match.span() for match in _AFTER_STOP.finditer(paragraph))
    plain = _AFTER_STOP.sub(lambda mark: " " * len(mark[0]), plain)
    stops = {start + len(plain[start:end].rstrip()) for start, end in nupunkt.sent_spans(plain)}
    inside = {at for match in _GOES_ON.finditer(plain) for at in range(*match.span())}
    also = _ALSO_ENDS.finditer(plain if paragraph.isascii() else paragraph)
    stops = (stops - inside) | {match.end() for match in also}
    last = len(paragraph.rstrip())
    return sorted(at for stop in stops if (at := marks.get(stop, stop)) < last)
