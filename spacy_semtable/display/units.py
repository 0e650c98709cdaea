"""Finds the unit of a table's figure in the text around it."""

import re
from collections.abc import Sequence

_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|SGD|HKD|CNY|RMB|INR|SEK|NOK|DKK"
_CURRENCY = rf"(?:\b[A-Z]{{1,3}})?\$|[€£¥₹]|\b(?:{_CODES})(?![A-Z])"
_MONEY = re.compile(rf"{_CURRENCY}|(?i:\b(?:dollars|euros)\b)")
_SIGN = re.compile(rf"\(?({_CURRENCY})\s?\(?")
_PERCENT = re.compile(r"(?i)(?<![\d.])(?<!\d )%|\bper ?cent(?:age)?\b")
_SCALE = re.compile(
    r"(?:\b[Ii]n |\bIN |\(|^|[$€£¥₹] ?|\b(?:" + _CODES + r") ?)"
    r"(?i:(thousand|million|billion)s?\b)"
    r"|(?:[$€£¥₹]|\b(?:" + _CODES + r")) ?['’‘]?(?i:(k|mn?|bn?|000s?)\b)|['’‘(](000)s?\b"
)
_SCALES = {"t": "in thousands", "k": "in thousands", "0": "in thousands"}
_SCALES |= {"m": "in millions", "b": "in billions"}
_MEASURE = re.compile(
    r"[(\[](?:in )?((?:[kcmµ]?(?:g|m|l|s|W|Wh|V|A|Hz)|[kKMGT](?:B|W|Wh|Hz)|km/h|mph|°[CF]|lbs?|oz"
    r"|ft|in|sq ft|m[²³]|tonnes|(?:second|minute|hour|day|week|month|year)s))[)\]]"
)
_AMOUNT = re.compile(rf"(?:{_CURRENCY})\s?\(?\d[\d,.]*(?: ?(?:[kmb]n?|[a-z]+illion|thousand)\b)?")
_FIGURE = re.compile(rf"[-+−–(\s]*(?:{_CURRENCY})?[-+−–(\s]*\d[\d.,\s]*[)\s]*%?\)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_PER_SHARE = re.compile(r"(?i)\bper\b.{0,30}\b(?:share|unit)\b|\bEPS\b")
_COUNTED = re.compile(r"(?i)\b(?:shares|number of|employees|headcount)\b")
_EXCEPT = re.compile(r"(?i)\bexcept\b(.*)", re.DOTALL)


def find_unit(
    cell: str, before: str, after: str, names: Sequence[str], notes: Sequence[str]
) -> str | None:
    """Such as "$ in millions", "%" or "kg". A cell that is no bare figure has none.

    `before` and `after` are the cells beside it. `names` are its row's and its column's, and
    `notes` are what is said of the whole table, the nearest first.
    """
    if not _FIGURE.fullmatch(cell) or _YEAR.fullmatch(cell):
        return None
    # An amount such as "over $5 million" says nothing of the table's own figures.
    names, notes = ([_AMOUNT.sub("", text) for text in texts] for texts in (names, notes))
    if "%" in cell or after.strip("() ") == "%":
        return "%"
    sign = _MONEY.search(cell) or _SIGN.fullmatch(before)
    for name in () if sign else names:
        if _PERCENT.search(name):
            return "%"
        if measure := _MEASURE.search(name):
            return measure[1]
    named = " ".join(names)
    per_share, counted = _PER_SHARE.search(named), _COUNTED.search(named)
    stated = [_EXCEPT.sub("", note) for note in notes]
    money = sign or _first(_MONEY, [*names, *(() if counted else stated)])
    excepted = counted and any((m := _EXCEPT.search(n)) and "share" in m[1].lower() for n in notes)
    scale = _first(_SCALE, names) or (None if per_share or excepted else _first(_SCALE, stated))
    parts = [money[0].strip("( ")] if money else []
    parts += [_SCALES[scale[scale.lastindex or 0][0].lower()]] if scale else []
    return " ".join(parts) or None


def _first(pattern: re.Pattern[str], texts: Sequence[str]) -> re.Match[str] | None:
    return next(filter(None, map(pattern.search, texts)), None)
