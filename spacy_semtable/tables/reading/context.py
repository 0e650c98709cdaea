"""A sentence's context, with what the ranker and the reader found."""

import math
from collections.abc import Mapping

from ...document.layout import Offsets
from ...pretrained.pairs import Answer
from ..lexical.context import SentenceContext


class Findings:
    """For one question. Only some sentences were ranked, and fewer were read."""

    def __init__(
        self,
        relevance: Mapping[Offsets, float],
        closeness: Mapping[Offsets, float],
        answers: Mapping[int, Answer],
        text: str,
    ) -> None:
        self.relevance, self.closeness, self.answers = relevance, closeness, answers
        # A question that repeats the user's would make its own answer look poor.
        self._stated = [x for (_, end), x in relevance.items() if text[end - 1] != "?"] or [0.0]
        self.best_relevance = max(self._stated)
        self.best_closeness = max(closeness.values(), default=0.0)
        self.best_margin = max((answer.margin for answer in answers.values()), default=0.0)

    def relevance_share(self, value: float) -> float:
        return _share(min(value, self.best_relevance), self.best_relevance, self._stated)

    def margin_share(self, value: float) -> float:
        return _share(value, self.best_margin, [each.margin for each in self.answers.values()])


def _share(value: float, best: float, every: list[float]) -> float:
    return math.exp((value - best) / 2) / sum(math.exp((each - best) / 2) for each in every)


class ReadSentence(SentenceContext):
    findings: Findings

    @property
    def relevance(self) -> float | None:
        return self.findings.relevance.get(self.line.sentence.offsets)

    @property
    def answer(self) -> Answer | None:
        return self.findings.answers.get(self.line.sentence.start)
