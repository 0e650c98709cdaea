"""Which cell of a table's row answers a question."""

import re
from dataclasses import dataclass

from ...document.grid import is_figure
from ...document.layout import Offsets
from ...document.structure import Structure
from ...text.asking import Asking, Kind, read_asking
from ...text.kinds import fits
from ...text.periods import split_periods
from .columns import Column, Wording, find_columns, holding_change, in_period, kind_of

_SUMS = frozenset(("chang", "averag", "percent", "ratio", "sum", "combin"))  # as stems
_SEVERAL = re.compile(
    r"\b(?:respective(?:ly)?|both|each of|than|compared?)\b(?! \d)|\b(?:which|what) years\b"
    r"|\b(?:year|quarter|month) (?:before|after)\b|\b(?:previous|prior|next) years?$"
)
_JOINED = re.compile(r"\b(?:and|or|vs|versus)\b")
_EXTREME = re.compile(r"\b(?:most|least|(?:high|low|larg|small|bigg|great|cheap|long|short)est)\b")
_FOCUS = re.compile(r"(?:which|what) (?!(?:is|are|was|were|do|does|did)\b)(\S+)")
_PART = re.compile(r"\b(?:in|for|at|on|from) (?:the )?(\S+)")  # which may be one that it lacks
_WANTS_WORDS = re.compile(
    r"^(?:how|which)\b|^what (?:caused|drove|drives|led|explains|happen\w+)\b"
    r"|^what (?:do|does|did)\b.* (?:include|consist|comprise|mean|represent|relate|refer)\b"
)
# In a table of percentages, only the first row may have the sign.
_ALL_SHARES = re.compile(r"(?m)^\|[^|\n]*(?:\| 100(?:\.0+)? ?% )+\|$")
_NUMERIC = ("amount", "count", "measure")
_NEAR = 1500  # characters
# How sure a cell is: by its column's name, by its kind, as a total, or with no row compared.
_NAMED, _FITTING, _GUESSED, _UNCHECKED = 0.95, 0.75, 0.5, 0.4


@dataclass(frozen=True)
class Cell:
    """`start` and `end` count the Doc's characters. `sure`, from 0 to 1, takes the row as right."""

    start: int
    end: int
    sure: float


def _is_key(column: Column, asked: Wording) -> bool:
    """Whether the question names the row by this cell."""
    own = Wording.of(column.text)
    if not own.words:
        fewer, more = sorted((own.periods, asked.periods), key=len)
        return bool(fewer) and fewer <= more
    return 2 * len(own.words & asked.words) > len(own.words)


def _named(columns: list[Column], words: frozenset[str], clause: str) -> list[Column]:
    """Those with the most of these words, then with the fewest others. None if two are named."""
    common = frozenset.intersection(*(each.name.words for each in columns))
    hits = [(each.name.words - common) & words for each in columns]
    if not (best := max(hits, key=len)):
        return columns
    if _JOINED.search(clause) and any(own - best for own in hits):
        return []
    found = [each for each, own in zip(columns, hits, strict=True) if len(own) == len(best)]
    if any(own != best for own in hits if len(own) == len(best)):
        return found
    return [each for each in found if len(each.name.words) == min(len(c.name.words) for c in found)]


def _of_kind(columns: list[Column], kind: Kind, question: str, share: bool) -> list[Column]:
    """Each test narrows them down, unless no column passes it."""
    alike = _NUMERIC if kind in _NUMERIC else (kind,)
    for test in (
        lambda column: kind == "thing" or column.kind in (*alike, "thing"),
        lambda column: column.is_share == share,
        lambda column: column.kind == kind or fits(kind, column.text, question) is not False,
        lambda column: bool(column.text),
        lambda column: kind != "thing" and column.kind == kind,
        lambda column: fits(kind, column.text, question),
        lambda column: kind in _NUMERIC and not fits("time", column.text, ""),
    ):
        columns = list(filter(test, columns)) or columns
    return columns


def _asks_label(columns: list[Column], asking: Asking, asked: Wording) -> bool:
    """As "which plan" does over a column of plans, or "what is the cheapest plan"."""
    label, focus = columns[0], _FOCUS.match(asking.clause)
    if focus and (words := Wording.of(focus[1]).words):
        return bool(words & label.name.words) and not any(words & c.name.words for c in columns[1:])
    named = label.name.words & asked.words
    return bool(named and _EXTREME.search(asking.clause)) and asking.kind not in _NUMERIC


def _context(row: Offsets, structure: Structure, corner: str) -> Wording:
    """The words over a row, and the periods of the text near it."""
    leads = [structure.text[slice(*at)] for at in structure.leads(row)]
    above = Wording.of(" | ".join([corner, *leads, *structure.headings(row)]))
    place = structure.outline(row[0]).place
    near = structure.text[max(place.start, row[0] - _NEAR) : min(place.end, row[1] + _NEAR)]
    shares = {"percent"} if _ALL_SHARES.search(near) else set()
    return Wording(above.words | shares, above.periods | split_periods(near)[0])


def _possible(values: list[Column], asked: Wording, own: Wording, context: Wording) -> list[Column]:
    """Those of the right period that hold the arithmetic, if any is asked for."""
    needed = (asked.words & _SUMS) - own.words - context.words
    if not any(c.name.periods or "chang" in c.name.words for c in values) and not asked.periods:
        # With nothing to compare, "change" is just a word, as in "the fee to change a ticket".
        needed -= {"chang"} if len(values) > 1 else {"chang", "averag"}
    if "percent" in needed:
        values = [each for each in values if each.is_share]
    if "chang" in needed:
        return holding_change(values, needed - {"percent"}, asked)
    values = [each for each in values if needed - {"percent"} <= each.name.words]
    plain = [each for each in values if "chang" not in each.name.words]
    dated = in_period(plain or values, asked, own, context.periods)
    # Between two years' balances stand the movements, which are named without a year.
    unmet = asked.words.difference(own.words, *(each.name.words for each in dated))
    moves = [c for c in plain if not c.name.periods and c.name.words and c.name.words <= unmet]
    return moves if dated and moves and moves[0] not in dated else dated


def _chosen(
    values: list[Column], words: frozenset[str], context: Wording, question: str
) -> tuple[list[Column], float]:
    """By name, or else by kind, or else their total. `words` are those that do not name the row."""
    asking = read_asking(question)
    if len(values) < 2 or len(values := _named(values, words, asking.clause)) < 2:
        named = any(each.name.periods or each.name.words & words for each in values)
        return values, _NAMED if named else _FITTING
    if len(fitting := _of_kind(values, asking.kind, question, "percent" in words)) == 1:
        return fitting, _FITTING
    parts = Wording.of(" ".join(_PART.findall(asking.clause))).words & words
    if parts - context.words - {"total"} or words & _SUMS:
        return [], 0.0
    return [each for each in values if "total" in each.name.words], _GUESSED


def _answers(column: Column, label: Column, question: str) -> bool:
    """A dash is no answer. A figure says how long or when only under such a name."""
    kind, clause, *_ = read_asking(question)
    if not any(map(str.isalnum, column.text)):
        return False
    if kind != "thing" and kind == column.kind:
        return True
    fitting = fits(kind, column.text, question)
    if fitting is not None or not is_figure(column.text):
        return fitting is not False
    if kind == "thing":
        return not _WANTS_WORDS.search(clause)
    return kind in (*_NUMERIC, kind_of(label.text))


def asked_cell(row: Offsets, structure: Structure, question: str) -> Cell | None:
    """The one cell that the question asks for. None if it asks for several, or for none."""
    asking, columns = read_asking(question), find_columns(row, structure)
    if len(columns) < 2 or asking.kind in ("yes_no", "procedure"):
        return None
    asked, label = Wording.of(question), columns[0]
    keys = [each for each in columns if _is_key(each, asked)]
    if label not in keys and label.text and _asks_label(columns, asking, asked):
        return Cell(*label.at, _FITTING if keys else _UNCHECKED)
    if _SEVERAL.search(asking.clause):
        return None
    own = Wording.of(" | ".join(each.text for each in (keys or [label])))
    values = [c for c in columns[0 if keys else 1 :] if c not in keys and c.name.words != {"note"}]
    context = _context(row, structure, label.title)
    values = _possible(values, asked, own, context)
    values, sure = _chosen(values, asked.words - own.words, context, question)
    if len(values) != 1 or not _answers(values[0], label, question):
        return None
    return Cell(*values[0].at, sure)


def cell_around(row: Offsets, structure: Structure, start: int, end: int) -> Offsets | None:
    """The cell that holds a span, whatever bars and padding it has. None if it runs over two."""
    touched = [(i, j) for _, (i, j) in structure.cells(row) if max(i, start) < min(j, end)]
    return touched[0] if len(touched) == 1 and row[0] <= start and end <= row[1] else None
