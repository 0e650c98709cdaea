"""Numbers, measures and dates in text, and whether two of them agree."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()
_VALUES: dict[str, float] = {w: i for i, w in enumerate(_SMALL)} | {
    w: 10 * i for i, w in enumerate(_TENS, 2)
}
_VALUES |= {w: i for i, w in enumerate(_ORDINALS, 2)} | {"half": 0.5, "a": 1, "an": 1}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 1e3,
    "million": 1e6,
    "billion": 1e9,
    "trillion": 1e12,
}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9, "b": 1e9}  # of money
# For each kind: a size, and the names of that unit.
_KINDS = {
    "length": "0.001 mm millimetre,0.01 cm centimetre,1 m metre,1000 km kilometre,"
    "0.0254 inch inches,0.3048 ft foot feet,0.9144 yard,1609.34 mi mile",
    "mass": "0.001 mg milligram,1 g gram,1000 kg kilo kilogram,1e6 tonne ton,"
    "453.6 lb lbs,28.35 oz ounce",
    "volume": "0.001 ml millilitre,1 l litre,3.785 gallon",
    "time": "0.001 ms millisecond,1 s sec second,60 min minute,3600 h hr hour,86400 day,"
    "604800 week,1209600 fortnight,2629800 month,31557600 year,315576000 decade",
    "data": "1e3 kb kilobyte,1e6 mb megabyte,1e9 gb gigabyte,1e12 tb terabyte",
    "power": "1 w watt,1e3 kw kilowatt,1e6 mw megawatt",
    "share": "1 % percent pct",
    "celsius": "1 °c", "fahrenheit": "1 °f",
    "dollars": "1 $ usd dollar", "euros": "1 € eur euro", "pounds": "1 £ gbp pound",
}  # fmt: skip
_UNITS = {
    name: (kind, float(size))
    for kind, units in _KINDS.items()
    for size, *names in map(str.split, units.split(","))
    for name in names
}
_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(f"{m[:3].title()}(?:{m[3:]}|t?\\.)?" for m in _MONTHS.split())
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?", r"(?:1\d|20)\d\d"
_DATE = re.compile(
    rf"\b(?:(?P<y1>{_YEAR})-(?P<m1>[01]\d)-(?P<d1>[0-3]\d)"
    rf"|(?:(?P<d2>{_DAY}) (?:of )?)?(?P<m2>{_MONTH})(?![a-z])(?(d2)|(?: (?P<d3>{_DAY})\b)?)"
    rf"(?:(?: ?,| of)? (?P<y2>{_YEAR})\b)?|(?<![$£€.,])(?P<y3>{_YEAR})(?P<decade>s)?\b(?![.,]\d))"
)
_CLOCK = re.compile(r"(?i)\b(\d\d?)(?:[:.](\d\d) ?([ap])\.?m\b| ?([ap])\.?m\b|:(\d\d)\b)")
_SPELT = "|".join(sorted(_VALUES, key=len, reverse=True))
_NUMBER = re.compile(
    r"(?i)(?<![\w.\[^])(?<!\^-)(?:(?P<sign>[$£€]|USD|EUR|GBP) ?)?"
    rf"(?:(?P<digits>\d{{1,15}}(?:,\d\d\d)*+(?:\.\d+)?)(?:st|nd|rd|th)?"
    r"(?:(?:(?<=\b10)|(?P<times> ?[x×] ?10))\^(?P<power>-?\d\d?)\b)?"
    rf"|(?P<words>(?:{_SPELT})\b(?:(?<=ty)[- ](?:{'|'.join(_SMALL[1:10])})\b|(?<=half) an?\b)?))"
    rf"(?P<scale>(?: (?:{'|'.join(_SCALES)})\b)*)"
)
_FOLDED = str.maketrans("ſıİ", "siI")  # which a pattern without case takes for these
_UNIT = re.compile(r"(?i)[ -]?(?:(?:working|business|calendar|full) )?(%|°[CF]|per cent|[a-z]+)")
_BOUND = re.compile(
    r"(?i)\b(?:(?P<near>about|around|approximately|roughly|nearly|almost|some)"
    r"|(?P<cap>no more than|at most|up to|within)|(?P<above>more than|over|at least|above)"
    r"|(?P<below>less than|fewer than|under|below)) $"
)


class Quantity(NamedTuple):
    """A date's `value` is (year, month, day), with 0 for what it leaves out."""

    start: int
    end: int
    kind: str  # "date", "clock", "count", or what a unit measures
    value: tuple[float, ...]
    slack: float = 0.0  # how far the truth may lie from a rounded figure
    bound: str | None = None
    unit: float = 1.0


def _dates(text: str) -> Iterator[Quantity]:
    for match in _DATE.finditer(text):
        year = int(match["y1"] or match["y2"] or match["y3"] or 0)
        day = int((match["d1"] or match["d2"] or match["d3"] or "0").rstrip("stndrh"))
        names = [name[:3] for name in _MONTHS.split()]
        month = names.index(match["m2"][:3].lower()) + 1 if match["m2"] else int(match["m1"] or 0)
        before = text[max(0, match.start() - 8) : match.start()].lower().split()[-1:]
        placed = before and before[0] in "in of by until from since to on during early late".split()
        measure = match["y3"] and _unit(text, match.end())
        if (year or day or placed) and not measure:  # "May" and "March" are words too
            yield Quantity(*match.span(), "date", (year, month, day), 9 * bool(match["decade"]))
    for match in _CLOCK.finditer(text):
        half, hour = (match[3] or match[4] or "").lower(), int(match[1])
        hour = hour % 12 + 12 * (half == "p") if half else hour
        yield Quantity(*match.span(), "clock", (60 * hour + int(match[2] or match[5] or 0),))


def _unit(text: str, at: int) -> tuple[str, float, int] | None:
    if match := _UNIT.match(text, at):
        name = re.sub(r"(?<=met|lit)er", "re", match[1].lower().replace(" ", ""))
        if found := _UNITS.get(name) or (len(name) > 2 and _UNITS.get(name.removesuffix("s"))):
            return *found, match.end()
    return None


def _number(text: str, match: re.Match[str]) -> Quantity | None:
    end, words = match.end(), re.findall(r"\w+", (match["words"] or "").lower())
    digits = (match["digits"] or "").replace(",", "")
    value = (
        float(digits)
        if digits
        else 0.5
        if "half" in words
        else sum(map(_VALUES.__getitem__, words))
    )
    scale, size, kind = 1.0, 1.0, "count"
    for name in match["scale"].lower().split():
        scale *= _SCALES[name]
    rounded = scale > 100
    if match["power"]:
        value = (value if match["times"] else 1) * 10.0 ** int(match["power"])
    if match["sign"]:
        kind = _UNITS[match["sign"].lower()][0]
        if short := re.match(r"(?i)(?:k|m|bn?)\b", text[end : end + 3]):
            scale, end, rounded = _SHORT_SCALES[short[0].lower()], end + short.end(), True
    elif unit := _unit(text, end):
        kind, size, end = unit
    if words[:1] in (["a"], ["an"], ["one"]) and end == match.end("words"):
        return None  # an article or a pronoun
    if words[:1] in (["a"], ["an"]) and re.search(
        r"(?:\d\S*|times|once|twice)(?: \w+)? $", text[max(0, match.start() - 30) : match.start()]
    ):
        return None  # as in "25 days a year"
    slack = scale * size * 0.5 / 10 ** len(digits.partition(".")[2]) * rounded
    bound = _BOUND.search(text, max(0, match.start() - 15), match.start())
    return Quantity(
        match.start(),
        end,
        kind,
        (value * scale * size,),
        slack,
        bound.lastgroup if bound else None,
        size,
    )


def find_quantities(text: str) -> list[Quantity]:
    """In text with single spaces."""
    text = text.translate(_FOLDED)
    found = list(_dates(text))
    taken = {at for each in found for at in range(each.start, each.end)}
    for match in _NUMBER.finditer(text):
        if taken.isdisjoint(range(*match.span())) and (number := _number(text, match)):
            found.append(number)
            taken.update(range(number.start, number.end))
    return sorted(found)


def comparable(one: Quantity, other: Quantity) -> bool:
    """Whether they could be two accounts of the same thing."""
    if one.kind == other.kind == "date":
        return any(a and b for a, b in zip(one.value, other.value, strict=True))
    return one.kind == other.kind or one.value == other.value


def agreement(claimed: Quantity, given: Quantity) -> float:
    """1 if `given` bears it out, 0 if not, and between for a date that says less."""
    if "date" in (claimed.kind, given.kind):
        if claimed.kind != given.kind:
            return float(
                {claimed.kind, given.kind} == {"date", "count"}
                and claimed.value[0] == given.value[0]
            )
        parts = [(a, b) for a, b in zip(claimed.value, given.value, strict=True) if a]
        same = [a <= b <= a + claimed.slack for a, b in parts if b]
        return len(same) / len(parts) * all(same)
    (wanted,), (actual,) = claimed.value, given.value
    if claimed.kind != given.kind:
        return float("count" in (claimed.kind, given.kind) and wanted == actual)
    if {claimed.bound, given.bound} in ({"above", "below"}, {"above", "cap"}):
        return 0.0
    slack = max(claimed.slack, wanted * (0.06 if claimed.bound == "near" else 1e-9))
    if claimed.unit != given.unit:  # 30 days are a month, and 5 miles are 8 km
        slack = max(slack, wanted * 0.015)
    beyond = {"above": actual > wanted, "below": actual < wanted}.get(claimed.bound or "", False)
    return float(abs(wanted - actual) <= slack or beyond)
