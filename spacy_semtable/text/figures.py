"""Quantities as whole phrases, with their ranges, brackets and units: "thirty (30) days"."""

import re
from typing import NamedTuple

from .quantities import Quantity, find_quantities

_SORTS = dict.fromkeys(("dollars", "euros", "pounds"), "money")
_SORTS |= {kind: kind for kind in ("date", "clock", "time", "share", "length")}
_SORTS["count"] = "number"
_JOIN = re.compile(r" ?\(|\)? ?(?:[-–—/:x×]|to|or|and|and a) ?\(?| ")
_OPENING = re.compile(r"(?i)(?:\bone \(|(?:\b[a-z]{1,2})?[$£€¥₹] ?\(?|\(|(?<![\w)%])[-−+]){1,2}$")
_UNIT = re.compile(
    r"(?i)\)?(?: or (?:more|less|fewer))?[ -]?(?:"
    r"(?P<time>(?:(?:working|business|calendar|consecutive|clear|full|more|further|[a-z]+ing) )?"
    r"(?:second|minute|min|hour|hr|day|night|week|month|year|yr|decade|centurie|semester)s?\b)"
    r"|(?P<share>%|per ?cent\b|percentage points?\b|basis points?\b)"
    r"|(?P<money>(?:cents?|pence|yen|yuan|rupees?|francs?|dollars?|euros?|pounds?)\b)"
    r"|(?P<measure>°[CF]?|(?:degrees?|square \w+|sq \w+|acres?|hectares?|mph|km/h|rpm|psi|bar|nm"
    r"|volts?|v|amps?|[kmg]?hz|[km]?wh|mah|db|decibels?|[kmg]bps|[kmg]ib)\b))"
)
_CODE = re.compile(r"\b(?:RMB|CNY|JPY|CHF|[ACN][UAZ]D|HKD|SGD|INR|[SND][EOK]K|ZAR)(?= ?\d)")
_PAID = re.compile(
    r"(?i)(?:['’]s?| of)? (?:\w+ )?(?:rent|pay|salary|wages|interest|fees|premium)\b"
)
_PLURAL = re.compile(r" (?!was|has|is|as)[a-z]+s\b| people\b| staff\b")
_DATING = re.compile(r"(?i)\b(?:in|since|until|by|during|the|fiscal|year) $")
_REFERENCE = re.compile(
    r"(?i)\b(?:clause|section|article|paragraph|schedule|note|table|figure|page|step|item)s? \(?$"
)
_MARKER = re.compile(r"\(?\d{1,2}(?:(?:\.\d{1,2})*[.)] \w|(?:\.\d{1,2})+ [A-Z][a-z])")


class Figure(NamedTuple):
    """Its sort is year, date, clock, time, money, share, length, measure, number, "year or number",
    or reference, as in "clause 12".
    """

    start: int
    end: int
    sort: str


def _sort(text: str, quantity: Quantity) -> str:
    start, end = quantity.start, quantity.end
    if quantity.kind == "date" and end - start == 4 and quantity.value[0]:
        counts = quantity.value[0] < 1900 or _PLURAL.match(text, end)
        return "year or number" if counts and not _before(_DATING, text, start) else "year"
    if quantity.kind == "count" and (
        _before(_REFERENCE, text, start) or (start < 2 and _MARKER.match(text))
    ):
        return "reference"
    return _SORTS.get(quantity.kind, "measure")


def _before(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, at - 12), at)


def _whole(text: str, start: int, end: int, sort: str) -> Figure:
    if "number" in sort and (unit := _UNIT.match(text, end)):
        end, sort = unit.end(), unit.lastgroup or sort
    if sort == "time" and (paid := _PAID.match(text, end)):
        end, sort = paid.end(), "money"
    if before := _before(_OPENING, text, start):
        start = before.start()
        sort = "money" if re.search("[$£€¥₹]", before[0]) else sort
    if text.count("(", start, end) > text.count(")", start, end):
        if text[end : end + 1] == ")":
            end += 1
        elif text[start] == "(":
            start += 1
    return Figure(start, end, sort)


def find_figures(text: str) -> list[Figure]:
    """In text with single spaces."""
    runs: list[Figure] = []
    coded = _CODE.sub("USD", text)
    for quantity in find_quantities(coded):
        start, sort = quantity.start, _sort(text, quantity)
        if runs and (join := _JOIN.fullmatch(text, runs[-1].end, start)):
            last, spelt = runs[-1], text[runs[-1].start].isalpha()
            ranged = join[0].strip() not in ("", "(", "and")
            if (last.sort == sort or last.sort == "number" != sort != "year") and (ranged or spelt):
                start = runs.pop().start
        runs.append(Figure(start, quantity.end, sort))
    return [_whole(text, *run) for run in runs]
