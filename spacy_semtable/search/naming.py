"""What a question names: documents by their names, and codes, versions and periods."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from ..text.words import find_terms
from .lexicon import shipped_lexicon

_Document = TypeVar("_Document", bound=Hashable)
_MOST_NAMED, _LEAST_RARITY = 3, 4.0
_ORDINALS = {
    "first": 1,
    "second": 2,
    "third": 3,
    "fourth": 4,
    "1st": 1,
    "2nd": 2,
    "3rd": 3,
    "4th": 4,
}
_LABELS = (
    "section clause article paragraph rule item step version release chapter part schedule annex "
    "appendix table figure form error code number no"
).replace(" ", "|")
_CODE = re.compile(
    rf"(?i)\b(?:(?P<nth>{'|'.join(_ORDINALS)})[ -](?:fiscal )?(?P<part>quarter|half)\b"
    r"|(?:fy ?'?|fiscal (?:year )?)(?P<fiscal>(?:20)?\d\d)\b"
    r"|(?P<code>(?:[a-z]{1,8}[-_]?){0,2}\d[a-z\d]{0,20}(?:[-./_][a-z]{0,3}\d[a-z\d]{0,20}){0,5})\b)"
)
_LABELLED = re.compile(rf"(?i)(?:\b(?:{_LABELS})\.? ?|[§#] ?)$")
_YEAR = re.compile(r"(?:1\d|20)\d\d")


class Code(NamedTuple):
    """Its runs of letters and of digits, so that "SY-1042" and "sy1042" are one."""

    start: int
    end: int
    parts: tuple[str, ...]

    @property
    def period(self) -> bool:
        quarter = self.parts[0] in ("q", "h") and len(self.parts) == 2 and len(self.parts[1]) == 1
        return quarter or _YEAR.fullmatch(self.parts[0]) is not None

    def likeness(self, other: "Code") -> float:
        """1 if `other` is this one, or holds it as a date holds its year. 2.1.1 half holds 2.1."""
        own, size = self.parts, len(self.parts)
        if own == other.parts or (self.period and own in _runs(other.parts, size)):
            return 1.0
        if own == other.parts[-size:] and not other.parts[-size - 1].isdigit():
            return 1.0
        return 0.5 * (own == other.parts[:size])

    def rivals(self, other: "Code") -> bool:
        """Whether it has the same form, and names something else."""
        form, its = ([part.isdigit() or part for part in each.parts] for each in (self, other))
        alike = form == its or (len(form) > 1 and len(its) > 1 and {*form, *its} == {True})
        return alike and self.period == other.period and self.likeness(other) < 1


def _runs(parts: tuple[str, ...], size: int) -> list[tuple[str, ...]]:
    return [parts[i : i + size] for i in range(len(parts))]


def find_codes(text: str, start: int = 0, end: int | None = None) -> Iterator[Code]:
    for match in _CODE.finditer(text, start, len(text) if end is None else end):
        if match["nth"]:
            parts = [match["part"][0].lower(), str(_ORDINALS[match["nth"].lower()])]
        elif match["fiscal"]:
            parts = [f"20{match['fiscal'][-2:]}"]
        else:
            parts = re.findall(r"[a-z]+|\d+", match["code"].lower())
        yield Code(*match.span(), tuple(parts[parts[0] == "v" :]))


def asked_codes(text: str, start: int, end: int) -> list[Code]:
    """An amount, as in "after 5 years" or "$2.50", names nothing."""

    def names(code: Code) -> bool:
        before = text[max(start, code.start - 12) : code.start]
        if before[-1:] in ("$", "£", "€") or text[code.end : code.end + 1] == "%":
            return False
        plain = code.parts[0].isdigit() and len(code.parts) < 3 and text[code.start].isdigit()
        return code.period or not plain or _LABELLED.search(before) is not None

    return list(filter(names, find_codes(text, start, end)))[:8]


def name_keys(name: str) -> set[int]:
    """The words of a document's name, whose digits may touch its letters."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Za-z])", " ", name)
    return {term.key for term in find_terms(f"{name} {parted}")} - {0}


def named_documents(
    asked: Collection[int], names: Mapping[_Document, set[int]]
) -> dict[_Document, float]:
    """How rare the words are by which the question names each. No word names two of them.

    A word that most of the names have, such as "lease" among leases, tells none apart.
    """
    holders = {key: sum(key in name for name in names.values()) for key in asked}
    left = {key for key, count in holders.items() if 0 < 2 * count <= len(names) + 1 > 2}
    found: dict[_Document, float] = {}

    def weight(document: _Document) -> float:
        return round(sum(shipped_lexicon().rarity(key) for key in names[document] & left), 4)

    while left and len(found) < _MOST_NAMED and (best := max(map(weight, names))) >= _LEAST_RARITY:
        equals: Sequence[_Document] = [each for each in names if weight(each) == best]
        if len(equals) <= _MOST_NAMED:
            found |= dict.fromkeys(equals, best)
        left -= {key for each in equals for key in names[each]}
    return found
