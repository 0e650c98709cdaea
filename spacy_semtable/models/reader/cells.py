"""Which cell of a table's row answers a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...document.layout import Offsets
from ...document.structure import Structure
from ...text.asking import Asking, Kind, asked_kind, read_asking
from ...text.kinds import fits
from ...text.periods import Period, split_periods
from ...text.tidy import tidied
from ...text.words import find_terms

# Words that a question and a column may use for the same thing. The first stands for the rest.
_ALIKE = [
    (re.compile(rf"\b(?:{words.replace(' ', '|')})\b"), words.split()[0])
    for words in (
        "change changed changes variance difference increased? decreased? inc dec growth grown? "
        "grew rises? rose fall fell drop(?:ped)? declined? movement",
        "average avg",
        "percent percentage pct proportion per.cent",
        "price prices costs? fees? charges? fares?",
        "annual annually yearly (?:per|a|each).(?:year|annum)",
        "maximum max",
        "minimum min",
        "total overall altogether consolidated",
        "number qty quantity count many",
    )
]
_SUMS = frozenset(("chang", "averag", "ratio", "sum", "combin"))  # as stems
_SEVERAL = re.compile(
    r"\b(?:respective(?:ly)?|both|each of|than|compared?)\b(?! \d)|\b(?:which|what) years\b"
)
_JOINED = re.compile(r"\b(?:and|or|vs|versus)\b")
_EXTREME = re.compile(r"\b(?:most|least|(?:high|low|larg|small|bigg|great|cheap|long|short)est)\b")
_LASTS = re.compile(r"(?i)\b(?:years|months|weeks|days|hours|minutes)\)|^(?:days|hours|years)$")
_NUMERIC = ("amount", "count", "measure")


@dataclass(frozen=True)
class Cell:
    """`start` and `end` count the Doc's characters. `sure`, from 0 to 1, takes the row as right."""

    start: int
    end: int
    sure: float


@dataclass(frozen=True)
class _Wording:
    words: frozenset[str]  # stems
    periods: frozenset[Period]

    @classmethod
    def of(cls, text: str) -> "_Wording":
        periods, rest = split_periods(text)
        rest = re.sub(r"\(\d\)", "", rest).replace("%", " percent ")
        for pattern, word in _ALIKE:
            rest = pattern.sub(word, rest)
        return cls(frozenset(term.stem for term in find_terms(rest) if term.key), periods)

    def within(self, unit: str) -> frozenset[Period]:
        return frozenset(period for period in self.periods if period.unit == unit)


@dataclass(frozen=True)
class _Column:
    """A column, with this row's cell."""

    title: str
    name: _Wording
    at: Offsets
    text: str

    @property
    def is_share(self) -> bool:
        return "%" in self.text or "percent" in self.name.words

    @property
    def kind(self) -> Kind:
        if _LASTS.search(self.title):
            return "duration"
        return "person" if self.name.words == {"name"} else asked_kind(self.title)


def _columns(row: Offsets, structure: Structure) -> list[_Column]:
    """A name that recurs, as "% of total" does after each year, has the period on its left."""
    cells, found = structure.cells(row), list[_Column]()
    titles = [title for title, _ in cells]
    for title, at in cells:
        name = _Wording.of(title)
        if title and found and not name.periods and titles.count(title) > 1:
            name = replace(name, periods=found[-1].name.periods)
        found.append(_Column(title, name, at, tidied(structure.text[slice(*at)])))
    return found


def _is_key(column: _Column, asked: _Wording) -> bool:
    """Whether the question names the row by this cell."""
    own = _Wording.of(column.text)
    if not own.words:
        return bool(own.periods) and own.periods <= asked.periods
    return 2 * len(own.words & asked.words) > len(own.words)


def _in_period(
    columns: list[_Column], asked: _Wording, row: _Wording, around: frozenset[Period]
) -> list[_Column]:
    """Where no column has such a period, the row or the text around the table must have it."""
    for unit in ("year", "half", "quarter", "month", "day"):
        if not (wanted := asked.within(unit)):
            continue
        dated = [each for each in columns if each.name.within(unit)]
        if held := [each for each in dated if wanted == each.name.within(unit)]:
            # A header that is merged over several years may have reached only some of them.
            columns = held if unit != "day" or len(held) < len(dated) else columns
        elif wanted <= row.periods:
            continue
        elif unit in ("month", "day") and len(dated) < len(columns):
            columns = [each for each in columns if each not in dated]
        elif dated or row.within(unit) or len(wanted) > 1 or not wanted <= around:
            return []
    return columns


def _changes(columns: list[_Column], sums: frozenset[str], asked: _Wording) -> list[_Column]:
    """Those that hold the arithmetic. One without years compares the table's only two."""
    years, wanted = {year for c in columns for year in c.name.within("year")}, asked.within("year")
    found, own = [], frozenset[Period]()
    for column in columns:
        named = column.name.within("year")
        own = named if len(named) > 1 else own
        over = own or years
        same = wanted == over or (len(wanted) < 2 and wanted <= {max(over, default=None)})
        if sums <= column.name.words and (same or not years):
            found.append(column)
    return found


def _named(columns: list[_Column], asked: _Wording, row: _Wording, clause: str) -> list[_Column]:
    """Those with the most words of the question. Words that name the row count for little."""
    common = frozenset.intersection(*(each.name.words for each in columns))
    hits = [(each.name.words - common) & asked.words for each in columns]
    scores = [len(own - row.words) + 0.3 * len(own & row.words) for own in hits]
    best = hits[scores.index(max(scores))]
    if _JOINED.search(clause) and any(own - best - row.words for own in hits):
        return []
    found = [each for each, score in zip(columns, scores, strict=True) if score == max(scores)]
    whole = [each for each in found if each.name.words - common <= asked.words]
    return whole if best and whole else found


def _of_kind(columns: list[_Column], kind: Kind, question: str, share: bool) -> list[_Column]:
    """Each test narrows them down, unless no column passes it."""
    alike = _NUMERIC if kind in _NUMERIC else (kind,)
    for test in (
        lambda column: kind == "thing" or column.kind in (*alike, "thing"),
        lambda column: column.is_share == share,
        lambda column: kind != "thing" and column.kind == kind,
        lambda column: fits(kind, column.text, question),
    ):
        columns = list(filter(test, columns)) or columns
    return columns


def _asks_label(columns: Sequence[_Column], asking: Asking, asked: _Wording) -> bool:
    """As "which plan" does. If it names no other cell, it may as well compare the rows."""
    label = columns[0]
    focus = re.match(r"(?:which|what) (?!(?:is|are|was|were|do|does|did)\b)(\S+)", asking.clause)
    if focus and (words := _Wording.of(focus[1]).words):
        if any(words & each.name.words for each in columns[1:]):
            return False
        if words & label.name.words or (asking.clause[2] == "i" and asking.kind != "time"):
            return True
    return bool(_EXTREME.search(asking.clause) and label.name.words & asked.words) and (
        asking.kind not in _NUMERIC
    )


def asked_cell(row: Offsets, structure: Structure, question: str) -> Cell | None:
    """The one cell that the question asks for. None if it asks for several, or for none."""
    asking, columns = read_asking(question), _columns(row, structure)
    if len(columns) < 2 or asking.kind in ("yes_no", "procedure"):
        return None
    asked, label, kind = _Wording.of(question), columns[0], asking.kind
    keys = [each for each in columns if _is_key(each, asked)]
    if label not in keys and _asks_label(columns, asking, asked):
        return Cell(*label.at, 0.8 if keys else 0.4) if label.text else None
    if _SEVERAL.search(asking.clause):
        return None

    leads = [structure.text[slice(*at)] for at in structure.leads(row)]
    own = _Wording.of(" | ".join(each.text for each in (label, *keys)))
    above = _Wording.of(" | ".join([label.title, *leads, *structure.headings(row)]))
    place = structure.outline(row[0]).place
    around = above.periods
    if not asked.periods <= around.union(*(each.name.periods for each in columns)):
        around |= split_periods(structure.text[place.start : place.end])[0]
    values = [each for each in columns[0 if keys else 1 :] if each not in keys]
    values = [each for each in values if not each.name.words <= {"note"} or not each.name.words]
    known = own.words | above.words
    if sums := (asked.words & _SUMS) - known:
        held = _changes(values, sums, asked)
        values = (
            held
            if "chang" in sums
            else _in_period(
                [each for each in values if sums <= each.name.words], asked, own, around
            )
        )
    else:
        plain = [each for each in values if "chang" not in each.name.words]
        values = _in_period(plain or values, asked, own, around)
    share = "percent" in asked.words
    if share and "percent" not in known:
        values = [each for each in values if each.is_share]
    if not values:
        return None

    sure = 0.95 if asked.periods or len(columns) > 2 else 0.85
    if len(values) > 1 and len(values := _named(values, asked, own, asking.clause)) > 1:
        totals = [each for each in values if "total" in each.name.words]
        values, sure = _of_kind(values, kind, question, share), 0.75
        if len(values) > 1 and not asked.periods - own.periods:
            values, sure = totals, 0.6
    if len(values) != 1 or not any(map(str.isalnum, values[0].text)):
        return None
    if values[0].kind != kind and fits(kind, values[0].text, question) is False:
        return None
    return Cell(*values[0].at, sure)


def cell_around(row: Offsets, structure: Structure, start: int, end: int) -> Offsets | None:
    """The cell that holds a span, whatever bars and padding it has. None if it runs over two."""
    touched = [(i, j) for _, (i, j) in structure.cells(row) if max(i, start) < min(j, end)]
    return touched[0] if len(touched) == 1 and row[0] <= start and end <= row[1] else None
