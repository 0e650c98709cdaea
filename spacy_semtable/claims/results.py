"""Claims and their differences in a Doc: `doc._.claims`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from spacy.tokens import Doc, Span

from .._stored import check_version
from ..document.layout import CLAIMS_KEY, CLAIMS_VERSION, Offsets, read_layout, span_at
from ..document.tokens import text_of
from ..support.facts import Fact, make_fact


@dataclass(frozen=True)
class Difference:
    """Words of a claim that are at fault. `source_span` is None where the sources are silent."""

    span: Span
    role: str | None
    source_span: Span | None
    _line: str = field(repr=False)

    def __str__(self) -> str:
        return self._line

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": str(self),
            "span": self.span.text,
            "start_char": self.span.start_char,
            "end_char": self.span.end_char,
            "role": self.role,
            "source_span": None if self.source_span is None else self.source_span.text,
        }


@dataclass(frozen=True)
class Claim:
    """One statement. `score` is the chance that it is supported, and `facts` come best first."""

    text: str
    span: Span = field(repr=False, compare=False)
    verdict: Literal["supported", "contradicted", "not_found"]
    score: float
    facts: list[Fact] = field(hash=False)
    differences: list[Difference] = field(compare=False)

    def to_dict(self, reasons: bool = False) -> dict[str, Any]:
        return {
            "text": self.text,
            "start_char": self.span.start_char,
            "end_char": self.span.end_char,
            "verdict": self.verdict,
            "score": self.score,
            "facts": [fact.to_dict(reasons) for fact in self.facts],
            "differences": [each.to_dict() for each in self.differences],
        }


class Gold(NamedTuple):
    """The label of a whole text. `faults` are the characters at fault, where those are known."""

    label: str
    faults: Sequence[Offsets] = ()


def _stored(doc: Doc) -> Mapping[str, Any]:
    if (stored := doc.user_data.get(CLAIMS_KEY)) is None:
        return {}
    check_version("a Doc's claims", stored.get("version"), CLAIMS_VERSION)
    return stored


def write_claims(doc: Doc, records: list[dict[str, Any]]) -> None:
    doc.user_data[CLAIMS_KEY] = {"version": CLAIMS_VERSION, "claims": records}


def write_gold(doc: Doc, gold: Gold) -> None:
    doc.user_data[CLAIMS_KEY] = {"version": CLAIMS_VERSION, "gold": list(gold)}


def read_gold(doc: Doc) -> Gold | None:
    return Gold(*found) if (found := _stored(doc).get("gold")) else None


def _get_claims(doc: Doc) -> list[Claim]:
    records, layout = _stored(doc).get("claims"), read_layout(doc)
    if not records or layout is None:
        return []
    return [
        Claim(
            text_of(doc)[slice(*record["at"])],
            span_at(doc, *record["at"]),
            record["verdict"],
            record["score"],
            [make_fact(doc, layout, (p, i), score, record) for p, i, score in record["facts"]],
            [
                Difference(span_at(doc, *own), role, other and span_at(doc, *other), line)
                for own, role, other, line in record["differences"]
            ],
        )
        for record in records
    ]


def register_extensions() -> None:
    if not Doc.has_extension("claims"):
        Doc.set_extension("claims", getter=_get_claims)


register_extensions()
