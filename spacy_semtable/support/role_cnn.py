"""The default model's network: filters that slide over the role columns of the rich tables."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..tables.channels import CHANNEL_COUNT, SCALAR_COUNT

# How a sentence's rivals did in the first reading. These are the second reading's extra scalars.
RIVALS = ("best_in_passage", "before", "after", "previous", "next", "best_elsewhere", "elsewhere")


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

    def __init__(self, columns: int, filters: int, hidden: int, members: int) -> None:
        super().__init__()
        self.members = members
        self.cell_scale = nn.Buffer(torch.ones(CHANNEL_COUNT))
        self.scalar_scale = nn.Buffer(torch.ones(SCALAR_COUNT))
        self.filters = nn.Linear(CHANNEL_COUNT, members * filters, bias=False)
        self.gains = nn.Parameter(torch.ones(columns, members * filters))
        self.pooled = _Dense(members, filters, hidden)
        self.whole = _Dense(members, CHANNEL_COUNT + SCALAR_COUNT, hidden)
        self.draft = _Dense(members, hidden, 1)
        self.again = _Dense(members, hidden + len(RIVALS), hidden)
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
        rivals = _rivals(draft.detach().mean(0).sigmoid(), inputs["passage"], inputs["question"])
        return self._reread(hidden, rivals), draft, rivals


def _best_other(values: Tensor, group: Tensor) -> Tensor:
    """For each value, the largest other one in its group, or 0."""
    best = torch.zeros_like(values).scatter_reduce(0, group, values, "amax")[group]
    leads = values == best
    second = torch.zeros_like(values).scatter_reduce(0, group, values * ~leads, "amax")[group]
    tied = torch.zeros_like(group).index_add(0, group, leads.long())[group] > 1
    return torch.where(leads & ~tied, second, best)


def _rivals(scores: Tensor, passage: Tensor, question: Tensor) -> Tensor:
    """`passage` and `question` give each sentence the first row of its passage and question."""
    rows, zeros = torch.arange(len(scores), device=scores.device), torch.zeros_like(scores)
    total = zeros.index_add(0, passage, scores)[passage]
    earlier = scores.double().cumsum(0) - scores
    before = (earlier - earlier[passage]).float()
    leaders = zeros.scatter_reduce(0, passage, scores, "amax")
    columns = [
        _best_other(scores, passage),
        before.clamp(max=2),
        (total - before - scores).clamp(0, 2),
        scores.roll(1) * (rows != passage),
        (scores * (rows != passage)).roll(-1),
        _best_other(leaders, question)[passage],
        (zeros.index_add(0, question, scores)[question] - total).clamp(0, 4) / 2,
    ]
    return torch.stack(columns, 1)
