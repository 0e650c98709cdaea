"""The table of the words that are of the kind that a question asks for, and what a lack costs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..._features import Feature
from ...document.layout import Offsets
from ...text.words import Word, term
from ..features import AGAINST, FOR, Hit, ScalarGroup, Statement, Table
from .context import ReadSentence


@dataclass(frozen=True)
class Offer:
    """What one sentence has of the kind that is asked for."""

    spans: list[Offsets] | None  # None for a kind that words do not show
    fits: bool | None  # the reader's span, if there is one and its words can tell
    cell: float | None  # for a row, how surely one cell is asked for


class OfferingSentence(ReadSentence):
    kind: str
    offers: Mapping[Offsets, Offer]

    @property
    def offer(self) -> Offer:
        return self.offers[self.line.sentence.offsets]


@dataclass(slots=True)
class Kindred(Hit):
    part: float
    read: bool


def _find_kindred(s: OfferingSentence) -> Iterator[Kindred]:
    answer = s.answer
    for start, end in (spans := (s.offer.spans or [])[:6]):
        read = answer is not None and answer.start < end and start < answer.end
        yield Kindred(Word(start, end, term("a")), s.query.wh, None, 1 / len(spans), read)


def _passage_lacks(s: OfferingSentence) -> bool:
    return all(s.offers[line.sentence.offsets].spans == [] for line in s.section.lines)


def _asks(*kinds: str) -> Feature[OfferingSentence]:
    return Feature(f"asks_{kinds[0]}", "The question's kind", lambda s: s.kind in kinds)


# fmt: off
KIND: Table[OfferingSentence, Kindred] = Table(
    "kind", _find_kindred, "{subject} is of the kind that the question asks for.", [
    Feature("of_kind", "Its part among the sentence's spans of that kind", lambda k: k.part),
    Feature("read", "The reader chose it too", lambda k: k.read),
])

OFFER = ScalarGroup[OfferingSentence]("offer", Statement(
    "Nothing in it is of the kind that the question asks for.",
    Feature("lacks", "It has no such span", lambda s: s.offer.spans == []),
    Feature("passage_lacks", "Nor has its passage", _passage_lacks),
    tone=AGAINST,
), Statement(
    "The words that read as its answer are not of the kind that is asked for.",
    Feature("misfit", "They are not", lambda s: s.offer.fits is False),
    tone=AGAINST,
), Statement(
    "The words that read as its answer are of the kind that is asked for.",
    Feature("fits", "They are", lambda s: s.offer.fits is True),
    tone=FOR,
), Statement(
    "It has a cell in the column that the question asks about.",
    Feature("cell", "How surely", lambda s: s.offer.cell or 0.0),
    tone=FOR,
), Statement(
    "The question picks none of its cells.",
    Feature("no_cell", "It is such a row", lambda s: s.offer.cell == 0),
    tone=AGAINST,
), Statement(
    None,
    _asks("yes_no"), _asks("procedure", "reason"), _asks("thing"),
    Feature("keywords", "It is only keywords", lambda s: s.query.wh is None and s.kind != "yes_no"),
))
# fmt: on
