"""Splits prose and Markdown into sentences, by character offsets."""

import re
from collections.abc import Iterator

from .limits import SENTENCE_CHARS

_LINE = re.compile(r"[^\r\n\f\u2029]*(?:\r\n|[\r\n\f\u2029]|\Z)")
_WHOLE_LINE = re.compile(r"\ufeff?\s*+(?:#{1,6}\s|\||```|~~~|[-=_*]{3,}+\s*$)|.*\S(?:\t| \| )\S")
_ITEM = re.compile(r"\ufeff?[\s>]*+(?:[-*+•◦▪‣]|(?P<count>\d{1,3}[.)]|\(?[a-z]\)))\s+(?=\S)")
_STOP = re.compile(
    r"(?<![.!?…])(?P<mark>[.!?…]++)(?P<close>[\"'”’»)\]*_]{0,4})"
    r"(?:\[(?:\w{1,4}|citation needed)\]|[¹²³⁰⁴-⁹]){0,9}(?=\s)|[。！？]++"
)
_WORD_BEFORE = re.compile(r"[\w.]+$")
_WORD_AFTER = re.compile(r"\s*+[\"'“‘(\[]?(\w{1,20}\.?|\S)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\d]")
_MEASURE = re.compile(r"\d\s?(?:[ghlmst]|ft|lbs?|oz|hrs?|mins)$")
_NEVER_LAST = frozenset("e.g i.e vs v cf viz mr mrs ms dr prof".split())
_SHORTENED = frozenset(
    "st rd ave blvd mt ft jr sr inc ltd co corp bros dept univ gen col lt sgt capt cmdr maj adm "
    "gov sen rep rev hon pres messrs mme mlle fr etc al approx ca est jan feb apr jun jul aug sep "
    "sept oct nov dec mon tue tues thu thurs fri sq lb lbs oz hr hrs mins incl excl lit pron calif "
    "tel ext".split()
)
_BEFORE_NUMBER = frozenset("no nos vol vols fig figs pp op art sec ch ed mar para min max".split())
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
    """Headings, list items and table rows are sentences; a hard-wrapped line does not end one."""
    found: list[tuple[int, int]] = []
    for start, body, end in _blocks(text):
        stops = [stop.end() for stop in _STOP.finditer(text, body, end) if _ends(text, stop)]
        for stop in stops:
            found += _pieces(text, *trimmed(text, start, stop), SENTENCE_CHARS)
            start = stop
        start, end = trimmed(text, start, end)
        stopped = _LAST_STOP.search(text, max(start, end - 5), end)
        found += _pieces(text, start, end, SENTENCE_CHARS if stopped else _UNSTOPPED_CHARS)
    return found


def _blocks(text: str) -> Iterator[tuple[int, int, int]]:
    """(start, where full stops begin to count, end) of each paragraph, item, heading and row."""
    lines = [(match.start(), match[0]) for match in _LINE.finditer(text)]
    start = body = 0
    listing = False
    for i, (at, line) in enumerate(lines):
        after = lines[i + 1][1] if i + 1 < len(lines) else ""
        before = lines[i - 1][1].rstrip() if at > start else ""
        if not line.strip() or _WHOLE_LINE.match(line) or (not before and _is_title(line, after)):
            yield start, body, at
            start = body = at + len(line)
            yield at, body, start
            listing = False
        elif (item := _ITEM.match(line)) and (
            # A wrapped line can happen to start with "12. "
            not item["count"] or listing or item["count"][:-1] in "1(a" or before[-1:] in ".:"
        ):
            yield start, body, at
            start, body, listing = at, at + item.end(), True
        elif listing and line[0].isupper() and len(before) < 50:
            yield start, body, at
            start, body, listing = at, at, False
    yield start, body, len(text)


def _is_title(line: str, after: str) -> bool:
    """A heading without markup: too short for a wrapped line, and followed by a new sentence."""
    line = line.strip()
    if len(line) > 50 or not line[-1].isalnum() or not line[0].isupper():
        return False
    return len(after) > len(line) + 15 and after.split(" ", 1)[0] in _OPENERS


def _ends(text: str, stop: re.Match[str]) -> bool:
    following = _WORD_AFTER.match(text, stop.end())
    if following is None or stop["mark"] is None:
        return True
    after = following[1]
    if after in ",;:)" or (after[0].islower() and (stop["close"] or stop["mark"] not in ".?")):
        return False
    before = _WORD_BEFORE.search(text, max(0, stop.start() - 12), stop.start())
    if stop["mark"] != "." or before is None or stop.end() > stop.end("mark"):
        return True
    word = before[0].lower()
    if word in _NEVER_LAST or (word in _BEFORE_NUMBER and after[0].isdigit()):
        return False
    if after[0].isupper() and _MEASURE.search(text, max(0, stop.start() - 6), stop.start()):
        return True
    return after in _OPENERS or not (word in _SHORTENED or _INITIALS.fullmatch(word))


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
