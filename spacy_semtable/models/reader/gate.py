"""Says yes or no from a score and a few clues: to marking a guess, or to a question's subject."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..._small import SmallNetwork


class Gate(SmallNetwork):
    """It gives log odds, and passes what reaches `least`."""

    def __init__(self, clues: Sequence[str]) -> None:
        super().__init__(len(clues) + 2, 8)
        self.clues, self.least = clues, nn.Buffer(torch.tensor(0.0))

    def inputs(self, clues: Sequence[Sequence[float]], scores: Sequence[float]) -> Tensor:
        own = torch.tensor(scores, dtype=torch.float32)[:, None]
        given = torch.as_tensor(np.array(clues, "float32").reshape(-1, len(self.clues)))
        return torch.cat([given, own, own.logit(1e-4) / 4], 1)

    @torch.no_grad()
    def odds(self, clues: Sequence[Sequence[float]], scores: Sequence[float]) -> list[float]:
        return self(self.inputs(clues, scores)).tolist()
