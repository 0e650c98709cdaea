"""Quantities as whole phrases, with their ranges, brackets and units: "thirty (30) days"."""

import re
from typing import NamedTuple

from .quantities import Quantity, find_quantities

_SORTS = dict.fromkeys(("dollars", "euros", "pounds"), "money")
_SORTS |= {kind: kind for kind in ("date", "clock", "time", "share", "length")}
_SORTS["count"] = "number"
_JOIN = re.compile(r" ?\(|\)? ?(?:[-–—/:x×]|to|or|and|and a) ?\(?| ")
_BEFORE = re.compile(r"(?i)(?:\bone \(|(?:\b[a-z]{1,2})?[$£€¥₹] ?\(?|\(|(?<![\w)%])[-−+]){1,2}$")
_UNIT = re.compile(
    r"(?i)\)?(?: or (?:more|less|fewer))?[ -]?(?:"
    r"(?P<time>(?:(?:working|business|calendar|consecutive|clear|full|more|further|[a-z]+ing) )?"
    r"(?:second|minute|min|hour|hr|day|night|week|month|year|yr|decade|centurie|semester)s?\b)"
    r"|(?P<share>%|per ?cent\b|percentage points?\b|basis points?\b)"
    r"|(?P<money>(?:cents?|pence|yen|yuan|rupees?|francs?|dollars?|euros?|pounds?)\b)"
    r"|(?P<measure>°[CF]?|(?:degrees?|square \w+|sq \w+|acres?|hectares?|mph|km/h|rpm|psi|bar|nm"
    r"|volts?|v|amps?|[kmg]?hz|[km]?wh|mah|db|decibels?|[kmg]bps|[kmg]ib)\b))"
)


class Figure(NamedTuple):
    start: int
    end: int
    sort: str  # year, date, clock, time, money, share, length, measure or number


def _sort(quantity: Quantity) -> str:
    if quantity.kind == "date" and quantity.end - quantity.start == 4 and quantity.value[0]:
        return "year"
    return _SORTS.get(quantity.kind, "measure")


def _whole(text: str, start: int, end: int, sort: str) -> Figure:
    if sort in ("number", "year") and (unit := _UNIT.match(text, end)):
        if sort == "number" or unit.lastgroup in ("money", "measure"):
            end, sort = unit.end(), unit.lastgroup or sort
    if before := _BEFORE.search(text, max(0, start - 6), start):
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
    for quantity in find_quantities(text):
        start, sort = quantity.start, _sort(quantity)
        if runs and (join := _JOIN.fullmatch(text, runs[-1].end, start)):
            last, spelt = runs[-1], text[runs[-1].start].isalpha()
            ranged = join[0].strip() not in ("", "(", "and")
            if (last.sort == sort or last.sort == "number" != sort != "year") and (ranged or spelt):
                start = runs.pop().start
        runs.append(Figure(start, quantity.end, sort))
    return [_whole(text, *run) for run in runs]
