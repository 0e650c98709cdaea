"""How a sentence's rivals did in the network's first reading. The second reading sees these."""

from collections.abc import Callable

import torch
from torch import Tensor

from .._features import Feature
from ..tables.features import ScalarGroup, Statement, Values

_STRONG = 0.5


class _Drafts:
    """`passage` and `question` give each sentence the first row of its passage and question."""

    def __init__(self, scores: Tensor, passage: Tensor, question: Tensor) -> None:
        self.scores, self.passage, self.question = scores, passage, question
        self.later = torch.arange(len(scores), device=scores.device) != passage
        self.in_passage, self.in_question = (
            torch.zeros_like(scores).index_add(0, group, scores)[group]
            for group in (passage, question)
        )
        earlier = scores.double().cumsum(0) - scores
        self.before = (earlier - earlier[passage]).float()
        self.leaders = torch.zeros_like(scores).scatter_reduce(0, passage, scores, "amax")


def _best_other(values: Tensor, group: Tensor) -> Tensor:
    """For each value, the largest other one in its group, or 0."""
    best = torch.zeros_like(values).scatter_reduce(0, group, values, "amax")[group]
    leads = values == best
    second = torch.zeros_like(values).scatter_reduce(0, group, values * ~leads, "amax")[group]
    tied = torch.zeros_like(group).index_add(0, group, leads.long())[group] > 1
    return torch.where(leads & ~tied, second, best)


def _strength(line: str, name: str) -> Callable[[Values], str]:
    return lambda v: line.format("a strong" if v[name] > _STRONG else "only a weak")


# fmt: off
RIVALS = ScalarGroup[_Drafts]("rivals", Statement(
    _strength("It has {} rival in its own passage.", "best_in_passage"),
    Feature("best_in_passage", "The best other score", lambda d: _best_other(d.scores, d.passage)),
    Feature("before", "The sum of the scores before it", lambda d: d.before.clamp(max=2)),
    Feature("after", "The sum of those after it",
            lambda d: (d.in_passage - d.before - d.scores).clamp(0, 2)),
    Feature("previous", "The previous sentence's score", lambda d: d.scores.roll(1) * d.later),
    Feature("next", "The next one's", lambda d: (d.scores * d.later).roll(-1)),
), Statement(
    _strength("Other passages hold {} candidate.", "best_elsewhere"),
    Feature("best_elsewhere", "The best score in another passage",
            lambda d: _best_other(d.leaders, d.question)[d.passage]),
    Feature("elsewhere", "The sum of the scores in other passages",
            lambda d: (d.in_question - d.in_passage).clamp(0, 4) / 2),
))
# fmt: on


def compare_rivals(scores: Tensor, passage: Tensor, question: Tensor) -> Tensor:
    """(sentences, scalars)."""
    drafts = _Drafts(scores, passage, question)
    return torch.stack([scalar.compute(drafts) for scalar in RIVALS.scalars], 1)
