"""A row's columns, by the words, periods and kinds that their names give."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from ...document.layout import Offsets
from ...document.structure import Structure
from ...text.asking import Kind, asked_kind
from ...text.periods import Period, split_periods
from ...text.tidy import tidied
from ...text.words import find_terms

# Words that a question and a column may use for the same thing. The first stands for the rest.
_ALIKE = [
    (re.compile(rf"\b(?:{words.replace(' ', '|')})\b"), words.split()[0])
    for words in (
        "change changed changes variance difference increased? decreased? inc dec growth grow "
        "grew (?:rise|rose|fall|fell|drop(?:ped)?)(?=.(?:by|from|between)|\\W*$) "
        "declined? movement much.(?:more|less|higher|lower)",
        "average avg",
        "percent percentage pct proportion per.cent share.of",
        "price prices costs? fees? charges? fares?",
        "annual annually yearly (?:per|a|each).(?:year|annum)",
        "maximum max",
        "minimum min",
        "total overall altogether consolidated",
        "number qty quantity count many",
    )
]
_LASTS = re.compile(r"(?i)\b(?:years|months|weeks|days|hours|minutes)\)|^(?:days|hours|years)$")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Wording:
    words: frozenset[str]  # stems
    periods: frozenset[Period]

    @classmethod
    @lru_cache(maxsize=4096)  # a table's rows share their names
    def of(cls, text: str) -> "Wording":
        periods, rest = split_periods(text)
        rest = re.sub(r"\(\d\)", "", rest).replace("%", " percent ")
        for pattern, word in _ALIKE:
            rest = pattern.sub(word, rest)
        return cls(frozenset(term.stem for term in find_terms(rest) if term.key), periods)

    def within(self, unit: str) -> frozenset[Period]:
        return frozenset(period for period in self.periods if period.unit == unit)


@dataclass(frozen=True)
class Column:
    """A column, with this row's cell."""

    title: str
    name: Wording
    at: Offsets
    text: str

    @property
    def is_share(self) -> bool:
        return "%" in self.text or "percent" in self.name.words

    @property
    def kind(self) -> Kind:
        return kind_of(self.title)


def kind_of(name: str) -> Kind:
    """That of the values under a column's name, or beside a row's."""
    if _LASTS.search(name):
        return "duration"
    return "person" if name.lower() == "name" else asked_kind(name[:_LONGEST_NAME])


def find_columns(row: Offsets, structure: Structure) -> list[Column]:
    """A name that recurs, as "% of total" does after each year, has the period on its left."""
    cells, found = structure.cells(row), list[Column]()
    titles = [title for title, _ in cells]
    for title, at in cells:
        name = Wording.of(title)
        if "percent" in name.words:  # "% of total" is no total
            name = replace(name, words=name.words - {"total"})
        if len(name.within("year")) > 1 and name.words & {"over", "vs", "versus"}:
            name = replace(name, words=name.words | {"chang"})
        if title and found and not name.periods and titles.count(title) > 1:
            name = replace(name, periods=found[-1].name.periods)
        found.append(Column(title, name, at, tidied(structure.text[slice(*at)])))
    return found


def in_period(
    columns: list[Column], asked: Wording, row: Wording, around: frozenset[Period]
) -> list[Column]:
    """Where no column has such a period, the row or the text around the table must have it."""
    for unit in ("year", "half", "quarter", "month", "day"):
        wanted, dated = asked.within(unit), [each for each in columns if each.name.within(unit)]
        if not any(wanted == each.name.within(unit) for each in dated):
            wanted -= row.periods
        if not wanted:
            continue
        if held := [each for each in dated if wanted == each.name.within(unit)]:
            columns = held
        elif unit in ("month", "day") and len(dated) < len(columns):
            # A header that is merged over several years may have reached only some of them.
            columns = [each for each in columns if each not in dated]
        elif dated or row.within(unit) or len(wanted) > 1 or not wanted <= around:
            return []
    return columns


def holding_change(columns: list[Column], sums: frozenset[str], asked: Wording) -> list[Column]:
    """Those that hold the arithmetic. One without years compares the table's only two."""
    years, wanted = {year for c in columns for year in c.name.within("year")}, asked.within("year")
    found, own, held = [], frozenset[Period](), {p for c in columns for p in c.name.periods}
    if years and asked.within("quarter") - held:
        return []
    for column in columns:
        named = column.name.within("year")
        own = named if len(named) > 1 else own
        over = own or years
        same = wanted == over or (len(wanted) < 2 and wanted <= {max(over, default=None)})
        if sums <= column.name.words and (same or not years):
            found.append(column)
    return found
