"""Fits the scale of the scores, and chooses the threshold, on held-out training questions."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional as F

from ..models.base import SupportModel
from .scorer import Outcome

_THRESHOLDS = np.arange(0.1, 0.8, 0.01)
_EXACT_MATCH_WEIGHT, _WRONG_WEIGHT = 0.3, 0.5


def _merit(outcome: Outcome) -> float:
    """Facts that are all wrong are worse than none."""
    wrong = bool(outcome.predicted) and not outcome.predicted & outcome.gold
    return outcome.merit() + _EXACT_MATCH_WEIGHT * outcome.measures()[1] - _WRONG_WEIGHT * wrong


def calibrate(model: SupportModel, outcomes: Sequence[Outcome]) -> None:
    """`outcomes` hold the model's present scores."""
    rows = [(s, name in o.gold) for o in outcomes for name, s in o.scores.items() if s > 0]
    scores, gold = torch.tensor(rows, dtype=torch.float64).reshape(-1, 2).T
    logits, unchanged = scores.logit(1e-12), torch.tensor([1.0, 0.0], dtype=torch.float64)
    line = unchanged.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([line], line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        # The penalty keeps a small slice from moving the scores far.
        total = F.binary_cross_entropy_with_logits(
            logits * line[0] + line[1], gold, reduction="sum"
        )
        total = total + 20 * (line - unchanged).square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    slope, shift = line.tolist()
    model.calibration.copy_(model.calibration * slope + model.calibration.new_tensor([0, shift]))
    before = ((torch.tensor(_THRESHOLDS).logit() - shift) / slope).sigmoid().tolist()
    merit = np.array([np.mean([_merit(each.at(t)) for each in outcomes]) for t in before])
    # The peak of a few hundred questions is noisy, so each threshold borrows from its neighbours.
    kernel = np.exp(-(((_THRESHOLDS[:, None] - _THRESHOLDS) / 0.08) ** 2))
    model.threshold.fill_(round(_THRESHOLDS[(kernel @ merit / kernel.sum(1)).argmax()], 2))
