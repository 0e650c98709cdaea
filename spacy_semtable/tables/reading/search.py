"""The scalars of what the search made of a sentence and its passage."""

import math
from functools import cached_property

import numpy as np

from ..._features import Feature
from ...search.sentences import Found
from ..features import AGAINST, FOR, ScalarGroup, Statement
from ..lexical.context import SentenceContext


class Standings:
    """For one question."""

    def __init__(self, found: Found) -> None:
        self.found, self.field = found, found.field
        self.chances = found.measured(found.chances)
        self.best_chance = max(self.chances.values(), default=1.0)
        self.in_passage = found.measured(self.field.in_passage)
        self.best_passage = float(np.fmax.reduce(self.field.in_passage, initial=-12))
        self.in_window = found.measured(self.field.in_window)
        # It is 0 only where the encoder did not run.
        self.best_closeness = float(np.fmax.reduce(self.field.closeness.clip(min=0.01), initial=0))


class SearchedSentence(SentenceContext):
    standings: Standings

    @cached_property
    def chance(self) -> float:
        return self.standings.chances.get(self.line.sentence.offsets, 0.0)

    @cached_property
    def in_passage(self) -> float | None:
        return self.standings.in_passage.get(self.line.sentence.offsets)

    @property
    def indexed(self) -> float | None:
        return self.section.candidate.terms.place.score


def _doubt(chance: float) -> float:
    return -math.log(max(chance, 1e-5)) / 4


def _passage(s: SearchedSentence, sign: int) -> float:
    return max(0.0, sign * (s.in_passage or 0.0)) / 5


def _index_behind(s: SearchedSentence) -> float:
    best = s.standings.field.best_indexed
    return 0.0 if s.indexed is None else min(2.0, (best - s.indexed) / 15)


# fmt: off
SEARCH = ScalarGroup[SearchedSentence]("search", Statement(
    lambda v: f"The search gives it a {min(0.99, v['chance']):.0%} chance among all the sentences.",
    Feature("chance", "Its chance of being a fact, if any is", lambda s: s.chance),
    Feature("doubt", "The same, on a log scale", lambda s: _doubt(s.chance)),
    Feature("near_best", "How near the best it comes",
            lambda s: s.chance / s.standings.best_chance),
    Feature("passage_doubt", "Its passage's, on a log scale",
            lambda s: _doubt(s.standings.found.sections.get(s.line.sentence.section, 0.0))),
), Statement(
    "Read as a whole, its passage is on the point.",
    Feature("relevant", "The ranker's logit for it, above 0", lambda s: _passage(s, 1)),
    tone=FOR,
), Statement(
    "Read as a whole, its passage is not clearly on the point.",
    Feature("irrelevant", "That logit, below 0", lambda s: _passage(s, -1)),
    Feature("unranked", "It was not worth ranking", lambda s: s.in_passage is None),
    tone=AGAINST,
), Statement(
    "Another passage, or another part of its own, is more on the point.",
    Feature("behind", "How far the best is ahead",
            lambda s: (s.standings.best_passage - (s.in_passage or s.standings.best_passage)) / 5),
    Feature("unseen", "The ranker read its passage without it", lambda s: (
        s.in_passage is not None and not s.standings.in_window[s.line.sentence.offsets])),
    tone=AGAINST,
), Statement(
    "The index ranks another passage higher.",
    Feature("index_behind", "By how much", _index_behind),
    tone=AGAINST,
), Statement(
    None,
    Feature("indexed", "An index found its passage", lambda s: s.indexed is not None),
    Feature("best_indexed", "The index's best score",
            lambda s: min(2.0, s.standings.field.best_indexed / 30)),
    Feature("best_passage", "The best passage's logit", lambda s: s.standings.best_passage / 8),
    Feature("best_closeness", "The closest sentence's", lambda s: s.standings.best_closeness),
))
# fmt: on
