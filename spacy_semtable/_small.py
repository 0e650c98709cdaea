"""The small network that weighs a few named clues, for the search and for the answer."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_RATE, _DECAY = 0.01, 0.05


class SmallNetwork(nn.Module):
    """It is frozen outside `fit`, so that training the CNN leaves it as it is."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.direct = nn.Linear(inputs, 1)
        self.hidden, self.out = nn.Linear(inputs, hidden), nn.Linear(hidden, 1, bias=False)
        self.requires_grad_(False)

    def forward(self, clues: Tensor) -> Tensor:
        clues = clues.to(self.out.weight.device)
        return (self.direct(clues) + self.out(F.silu(self.hidden(clues))))[..., 0]

    def fit(self, loss: Callable[[], Tensor], steps: int) -> None:
        """From random weights. `loss` gives that of a new batch at each call."""
        for layer in (self.direct, self.hidden, self.out):
            layer.reset_parameters()
        optimizer = torch.optim.AdamW(self.requires_grad_().parameters(), weight_decay=_DECAY)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=steps)
        for _ in range(steps):
            loss().backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        self.requires_grad_(False)
