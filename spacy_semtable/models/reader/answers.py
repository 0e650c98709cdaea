"""Each sentence's best guess at the answer, with what speaks for and against marking it."""

import math
from collections.abc import Mapping

from ...document.groups import Groups
from ...document.layout import Key, Offsets
from ...pretrained.pairs import Answer
from ...search.article import Article, Sentence
from ...search.field import LONGEST, Field
from ...tables.reading.kinds import Offer
from ...text.kinds import asked_kind, find_of_kind, fits
from ...text.words import find_terms
from ..base import Guess
from .cells import Cell, asked_cell, cell_around

LEAST_MARGIN = -2.0  # of a span that is worth labelling
_HOPELESS = -8.0
_LONGEST_CELL = 80  # characters. Of a longer one, the reader's span is the answer.
GUESS_CLUES = (
    "margin behind unread fits cell cell_read only_of_kind rivals_of_kind words length repeats "
    "in_list thing reason keywords"
).split()


def is_credible(guess: Guess) -> bool:
    """A span that the reader rejects must be a cell, or its sentence's only one of the kind."""
    clue = dict(zip(GUESS_CLUES, guess.clues, strict=True))
    return 8 * clue["margin"] >= LEAST_MARGIN or bool(clue["cell"] or clue["only_of_kind"])


class Guesses:
    """`read` has the reader's span for some sentences, by where they start."""

    def __init__(
        self, article: Article, field: Field, read: Mapping[int, Answer], groups: Groups
    ) -> None:
        self._article, self._field, self._read, self._groups = article, field, read, groups
        self.kind = asked_kind(field.question)
        self._cells: dict[Offsets, Cell | None] = {
            s.offsets: asked_cell(s.offsets, article.structure, field.question)
            for s in article.sentences
            if article.structure.kind(s.offsets) == "row"
        }
        self.offers = {each.offsets: self._offer(each) for each in article.sentences}

    def _fits(self, start: int, end: int) -> bool | None:
        return fits(self.kind, self._article.text[start:end], self._field.question)

    def _offer(self, s: Sentence) -> Offer:
        text = self._article.text[s.start : min(s.end, s.start + LONGEST)]
        spans = find_of_kind(self.kind, text, self._field.question)
        read, cell = self._read.get(s.start), self._cells.get(s.offsets)
        judged = read and self.kind not in ("yes_no", "procedure")
        return Offer(
            spans and [(s.start + start, s.start + end) for start, end in spans],
            self._fits(read.start, read.end) if read and judged else None,
            cell.sure if cell else 0.0 if s.offsets in self._cells else None,
        )

    def _span(self, s: Sentence) -> Offsets | None:
        """In a table it is a cell. A lone span of the right kind stands in for a wrong one."""
        read, offer, text = self._read.get(s.start), self.offers[s.offsets], self._article.text
        own = None
        if read and read.margin > _HOPELESS and offer.fits is not False:
            own = read.start, read.start + max(1, len(text[read.start : read.end].rstrip(".,;: ")))
        if s.offsets in self._cells:
            around = own and cell_around(s.offsets, self._article.structure, *own)
            whole = (cell.start, cell.end) if (cell := self._cells[s.offsets]) else around
            long = whole and whole == around and whole[1] - whole[0] > _LONGEST_CELL
            return own if long else whole
        return own or (offer.spans[0] if read and offer.spans and len(offer.spans) == 1 else None)

    def _asked(self, at: Offsets) -> float:
        keys = [term.key for term in find_terms(self._article.text, *at) if term.key]
        return sum(key in self._field.query.index for key in keys) / max(1, len(keys))

    def _stands_for_list(self, s: Sentence) -> bool:
        """An item that the question does not single out is only a part of the answer."""
        kind, lead = self._groups.part(s.offsets)
        if kind not in ("list", "steps") or not lead or self._article.text[lead[1] - 1] != ":":
            return False
        others = (o for o in self._article.sentences if o.passage == s.passage and o is not s)
        shared = any(self._groups.part(other.offsets)[1] == lead for other in others)
        return shared and not self._asked(s.offsets)

    def _clues(self, s: Sentence, at: Offsets) -> list[float]:
        read, offer = self._read.get(s.start), self.offers[s.offsets]
        agrees = read is not None and read.start < at[1] and at[0] < read.end
        margin = read.margin if read and agrees else 0.0
        best = max((each.margin for each in self._read.values()), default=0.0)
        found = {
            "margin": margin / 8,
            "behind": agrees * (best - margin) / 8,
            "unread": not agrees,
            "fits": bool(self._fits(*at)),
            "cell": offer.cell or 0.0,
            "cell_read": agrees and offer.cell is not None,
            "only_of_kind": len(offer.spans or ()) == 1,
            "rivals_of_kind": offer.cell is None and len(offer.spans or ()) > 1,
            "words": math.log1p(len(find_terms(self._article.text, *at))) / 2,
            "length": (at[1] - at[0]) / (s.end - s.start),
            "repeats": self._asked(at),
            "in_list": self._groups.part(s.offsets)[0] in ("list", "steps"),
            "thing": self.kind == "thing",
            "reason": self.kind == "reason",
            "keywords": self._field.query.wh is None,
        }
        return [float(found[name]) for name in GUESS_CLUES]

    def guesses(self) -> dict[Key, Guess]:
        """No span answers yes or no, or stands for a whole list or procedure."""
        return {
            (s.passage, s.index): Guess(*at, self._clues(s, at))
            for s in self._article.sentences
            if (at := self._span(s)) and self._fits(*at) is not False
            if not self._stands_for_list(s)
        }
