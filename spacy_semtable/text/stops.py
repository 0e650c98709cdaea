"""Where sentences end within one paragraph: Punkt's method, with abbreviations of our own.

The model that comes with nupunkt takes thousands of plain words for abbreviations, such as "month"
and "tax". benchmarks/sentences.py compares this with other libraries.
"""

import re
from functools import cache

from nupunkt import PunktParameters, PunktSentenceTokenizer

OPENERS = frozenset(
    "The It He She They This That These Those We You In On At As A An His Her Its Their There But "
    "However If When Where Who What Which Why How After Before For Each All Do Our Your Any Some "
    "Please Although While Furthermore Moreover Additionally Both Such Since Because".split()
)
# These end a sentence only before one of the openers.
_INSIDE = (
    "mr mrs ms dr drs prof asst assoc rev hon gov lt col sgt capt maj adm messrs st mt rd ave "
    "av blvd jr sr bros co dept univ natl intl e.g i.e eg ie et seq cf viz vs v al "
    "approx ca incl excl esp resp est govt attn ph.d u.s u.k "
    "pty pte pvt jan feb apr aug sept oct nov dec cal calif fla supp cir subd subsec "
    "para paras pp vol vols figs eq eqs ref refs sp spp tel ext ste apt bldg"
).split()
# These close their phrase, so they end a sentence before any capital.
_CLOSING = "inc ltd corp llc plc etc a.m p.m ft lb lbs oz hr hrs mins".split()
# These are also words, and are abbreviations only before a number.
_NUMBERING = (
    "arts?|nos?|sec[st]?|fig|tab|ch|chap|cl|par|pt|reg|sch|app|ex|ver|pg|op|ed|min|max|stat|[bcdpr]"
    "|mar|jun|jul|sep|mon|tue|wed|thu|fri|sat|sun"
)

_OPENER = rf"(?:{'|'.join(sorted(OPENERS))})[ ,]"
_FOOTNOTES = r"(?:\[(?:\w{1,4}|citation needed)\]|[¹²³⁰⁴-⁹]){1,9}"
_AFTER_STOP = re.compile(rf"(?<=[.!?…\"”’)])(?:{_FOOTNOTES}|[*_]{{1,3}})(?=\s)")
# nupunkt takes quadratic time over a long word, and none of these holds the end of a sentence.
_LONG_WORD = re.compile(r"(?<!\S)\S{60,}")
_STOP = re.compile(r"[.!?…。！？]\W{0,40}+\w")
_ALSO_ENDS = re.compile(
    r"[。！？]++|\d ?[ghlmst]\.(?=\s+[A-Z][a-z]*\b(?!\.))"
    # A letter that names a thing, and is no initial.
    rf"| [A-Z]\.(?=\s+{_OPENER})"
    r"|\b(?i:annex|appendix|exhibit|schedule|part|plan|type|class) [A-Z]\.(?=\s+[A-Z])"
    # A lost space, unless it may be a name in a program.
    r"|(?<=[\w,] )(?<!\ba )(?<!\ban )(?<!\buse )(?<!\bcall )[a-z]{3,}[.!?](?=[A-Z][a-z]+ [a-z])"
)
# Much quicker to look for, since each choice starts with a stop.
_MAY_ALSO_END = re.compile(r"[。！？]|[.!?][A-Z]|\.(?<=[\d ][A-Zghlmst]\.)")
_GOES_ON = re.compile(
    rf"\b(?i:{_NUMBERING})\.\s+(?:[A-Z]{{0,3}}\d|[IVX]{{2,4}}\b)|\.\)?[,;:]"
    r"|(?:[!?\"”)]|\b[A-Z][a-z]{1,4}\.|\.[a-zA-Z]\.)\s+[a-z]"
    rf"|\.[a-zA-Z]\.\s+(?!{_OPENER})(?<![ap]\.m\. )\S"
)


@cache
def _punkt() -> PunktSentenceTokenizer:
    known = PunktParameters()
    known.abbrev_types.update(_INSIDE, _CLOSING)
    known.abbrev_break_rates.update(dict.fromkeys(_CLOSING, (100, 100)))
    known.sent_starters.update(word.lower() for word in OPENERS)
    return PunktSentenceTokenizer(known, include_common_abbrevs=False)


def _goes_on(text: str, stop: int) -> bool:
    near = _GOES_ON.finditer(text, max(0, stop - 8), stop + 24)
    return any(match.start() <= stop < match.end() for match in near)


def find_stops(paragraph: str) -> list[int]:
    """The offset after each sentence but the last."""
    plain = _LONG_WORD.sub(lambda word: "x" * (len(word[0]) - 3) + word[0][-3:], paragraph)
    if not _STOP.search(plain) and paragraph.isascii():
        return []
    marks = dict(match.span() for match in _AFTER_STOP.finditer(paragraph))
    plain = _AFTER_STOP.sub(lambda mark: " " * len(mark[0]), plain.replace("\n", " "))
    stops = {start + len(plain[start:end].rstrip()) for start, end in _punkt().span_tokenize(plain)}
    stops = {stop for stop in stops if not _goes_on(plain, stop)}
    if _MAY_ALSO_END.search(searched := plain if paragraph.isascii() else paragraph):
        stops |= {match.end() for match in _ALSO_ENDS.finditer(searched)}
    last = len(paragraph.rstrip())
    return sorted(at for stop in stops if (at := marks.get(stop, stop)) < last)
