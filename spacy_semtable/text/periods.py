"""The years, quarters and months that a question or a column's name speaks of."""

import re
from typing import NamedTuple

_MONTHS = "january february march april may june july august september october november december"
_NAMES = _MONTHS.split()
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _NAMES) + "|sept"
_ORDINALS = "first second third fourth 1st 2nd 3rd 4th".split()
_NTH = "|".join(_ORDINALS)
_PERIOD = re.compile(
    r"(?<![\w$£€.])(?:(?P<opens>(?:19|20)\d\d)(?:/(?:19|20)?|[-–])(?P<closes>\d\d)(?![-/]\d)"
    r"|(?:fy|cy)?(?P<year>(?:19|20)\d\d)|(?:fy ?|fiscal |['’])(?P<short>\d\d)"
    rf"|(?P<part>[qh][1-4]|[1-4][qh]|(?:{_NTH})(?:[ -](?:fiscal )?(?:quarter|half))?)"
    rf"|(?:(?P<before>[0-3]?\d)(?:st|nd|rd|th)? )?(?P<month>{_MONTH})"
    r"(?:\.? (?P<after>[0-3]?\d)(?:st|nd|rd|th)?)?)(?!\w|[.,]\d\d\d\b)"
)


class Period(NamedTuple):
    unit: str  # year, half, quarter, month or day
    number: int


def _part(said: str, bare: bool) -> Period | None:
    nth = next((i % 4 + 1 for i, word in enumerate(_ORDINALS) if said.startswith(word)), None)
    if nth is None:
        return Period("half" if "h" in said else "quarter", int(said.strip("qh")))
    if said in _ORDINALS and not bare:
        return None
    return Period("half" if said.endswith("half") else "quarter", nth)


def split_periods(text: str) -> tuple[frozenset[Period], str]:
    """Its periods, and the rest in lower case. "2018/19" is the year that ends in 2019."""
    text, found = text.lower(), set[Period]()

    def take(match: re.Match[str]) -> str:
        if match["part"]:
            if not (part := _part(match["part"], bare=match[0] == text)):
                return match[0]
            found.add(part)
        elif match["month"]:
            day = match["before"] or match["after"]
            if match[0] == "may" and re.match(r" (?!\d|and\b|or\b)", text[match.end() :]):
                return match[0]
            found.add(Period("month", [m[:3] for m in _NAMES].index(match["month"][:3]) + 1))
            found.update([Period("day", int(day))] if day else [])
        else:
            short = int(match["closes"] or match["short"] or 0)
            found.add(Period("year", int(match["year"] or short + (1900 if short > 69 else 2000))))
        return " "

    rest = _PERIOD.sub(take, text)
    return frozenset(found), rest
