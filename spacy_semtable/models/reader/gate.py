"""Decides whether a guess is likely enough to be marked as the answer."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..._small import SmallNetwork
from .answers import GUESS_CLUES


def gate_inputs(clues: Sequence[Sequence[float]], scores: Sequence[float]) -> Tensor:
    """From each guess's clues and the score of its sentence."""
    own = torch.tensor(scores, dtype=torch.float32)[:, None]
    return torch.cat(
        [torch.tensor(clues).reshape(-1, len(GUESS_CLUES)), own, own.logit(1e-4) / 4], 1
    )


class Gate(SmallNetwork):
    """A guess is marked if its log odds of being right reach `least`."""

    def __init__(self) -> None:
        super().__init__(len(GUESS_CLUES) + 2, 8)
        self.least = nn.Buffer(torch.tensor(0.0))
