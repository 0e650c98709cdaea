"""A network whose filters slide over the role columns of a model's tables."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..tables.features import Features
from .rivals import RIVALS, compare_rivals


class _Dense(nn.Module):
    """One linear layer for each member of the ensemble: (members, n, inputs) to outputs."""

    def __init__(self, members: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(members, inputs, outputs) * (0.5 / inputs) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(members, 1, outputs))

    def forward(self, x: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, x.expand(len(self.weight), -1, -1), self.weight)


class RoleCNN(nn.Module):
    """Reads each sentence twice: alone, then knowing how its rivals did.

    The filters have no bias, so an empty cell adds nothing. `members` small networks are trained
    side by side, and their logits are averaged.
    """

    def __init__(
        self, features: Features, columns: int, filters: int, hidden: int, members: int
    ) -> None:
        super().__init__()
        channels, scalars = features.channel_count, len(features.scalars)
        self.members = members
        self.cell_scale = nn.Buffer(torch.ones(channels))
        self.scalar_scale = nn.Buffer(torch.ones(scalars))
        self.filters = nn.Linear(channels, members * filters, bias=False)
        self.gains = nn.Parameter(torch.ones(columns, members * filters))
        self.pooled = _Dense(members, filters, hidden)
        self.whole = _Dense(members, channels + scalars, hidden)
        self.draft = _Dense(members, hidden, 1)
        self.again = _Dense(members, hidden + len(RIVALS.scalars), hidden)
        self.final = _Dense(members, hidden, 1)

    def set_scales(self, cells: Tensor, scalars: Tensor) -> None:
        """Give each input a like size, without moving 0 away from "empty"."""
        for scale, seen in ((self.cell_scale, cells), (self.scalar_scale, scalars)):
            scale.copy_(seen.square().mean(0).sqrt().clamp(min=0.02) * 1.5)

    def _read(self, cells: Tensor, scalars: Tensor, dropout: float = 0.0) -> Tensor:
        cells = cells / self.cell_scale
        if dropout:  # of whole channels, since the last column repeats the others
            cells = cells * F.dropout(torch.ones_like(cells[:, :1]), dropout)
            scalars = F.dropout(scalars, dropout)
        pooled = F.relu((self.filters(cells) * self.gains).max(1).values)
        pooled = pooled.unflatten(1, (self.members, -1)).transpose(0, 1)
        whole = torch.cat([cells[:, -1], scalars / self.scalar_scale], 1)
        hidden = F.silu(self.pooled(pooled) + self.whole(whole))
        return F.dropout(hidden, dropout)

    def _reread(self, hidden: Tensor, rivals: Tensor) -> Tensor:
        both = torch.cat([hidden, 2 * rivals.expand(self.members, -1, -1)], 2)
        return (self.draft(hidden) + self.final(F.silu(self.again(both))))[..., 0]

    def score(self, inputs: dict[str, Tensor]) -> Tensor:
        """Each sentence's logit from its own cells and scalars, those about rivals included."""
        hidden = self._read(inputs["cells"], inputs["scalars"])
        return self._reread(hidden, inputs["rivals"]).mean(0)

    def forward(
        self, inputs: dict[str, Tensor], dropout: float = 0.0
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits of the second and the first reading, (members, sentences), and the rivals."""
        hidden = self._read(inputs["cells"], inputs["scalars"], dropout)
        draft = self.draft(hidden)[..., 0]
        scores = draft.detach().mean(0).sigmoid()
        rivals = compare_rivals(scores, inputs["passage"], inputs["question"])
        return self._reread(hidden, rivals), draft, rivals
