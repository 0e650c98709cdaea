"""Picks the few passages worth labelling.

It weighs every way in which the facts could be spread: over no passage, over one, or over a pair.
Pairs matter because the second passage often shares no word with the question.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..tables.profile import Profile, Standing
from .overlap import CANDIDATES, PAIR_INPUTS, PASSAGE_INPUTS, Overlap

_WIDTH = 48
_NEVER = -1e4
_MOST, _UNLIKELY = 6, 0.03


class Shortlist(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.passage = nn.Linear(PASSAGE_INPUTS, 3 * _WIDTH)
        self.pair = nn.Linear(PAIR_INPUTS, _WIDTH, bias=False)
        self.one, self.two = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 1)
        self.passage_scale = nn.Buffer(torch.ones(2, PASSAGE_INPUTS))
        self.pair_scale = nn.Buffer(torch.ones(2, PAIR_INPUTS))

    def forward(self, passages: Tensor, pairs: Tensor) -> Tensor:
        """(..., n, n) log odds against "no passage": pairs, and single ones on the diagonal."""
        passages = (passages - self.passage_scale[0]) / self.passage_scale[1]
        pairs = (pairs - self.pair_scale[0]) / self.pair_scale[1]
        first, second, alone = self.passage(passages).chunk(3, -1)
        both = F.relu(first[..., :, None, :] + second[..., None, :, :] + self.pair(pairs))
        directed = self.two(both)[..., 0]
        odds = directed + directed.transpose(-1, -2)
        return odds.diagonal_scatter(self.one(F.relu(alone))[..., 0], 0, -2, -1)

    @torch.no_grad()
    def rank(self, candidates: Sequence[Profile], overlap: Overlap) -> list[Standing]:
        """The candidates, likeliest first."""
        device = self.pair_scale.device
        odds = self(*(torch.as_tensor(x, device=device) for x in overlap)).double().cpu().numpy()
        top = max(0.0, odds.max())
        weights = np.exp(odds - top).clip(min=1e-300)
        totals = weights.sum(1)
        chances = (totals / (np.triu(weights).sum() + np.exp(-top))).tolist()
        standings = []
        for a, shares in enumerate((weights / totals[:, None]).tolist()):
            partners = {
                candidates[b].section: w for b, w in enumerate(shares) if b != a and w > 0.03
            }
            standings.append(Standing(candidates[a], chances[a], shares[a], partners))
        return sorted(standings, key=lambda standing: -standing.chance)

    def fit(self, lessons: Sequence[tuple[Overlap, np.ndarray]], epochs: int = 24) -> None:
        """Train on overlaps, each with a mask of the candidates that hold a fact."""
        passages = torch.zeros(len(lessons), CANDIDATES, PASSAGE_INPUTS)
        pairs = torch.zeros(len(lessons), CANDIDATES, CANDIDATES, PAIR_INPUTS)
        real = torch.zeros(len(lessons), CANDIDATES, CANDIDATES, dtype=torch.bool)
        right = torch.zeros(len(lessons), CANDIDATES, CANDIDATES)
        for i, (overlap, gold) in enumerate(lessons):
            n = len(gold)
            passages[i, :n], pairs[i, :n, :n] = map(torch.as_tensor, overlap)
            real[i, :n, :n] = True
            wanted = np.triu(np.outer(gold, gold), int(gold.sum() > 1))
            right[i, :n, :n] = torch.as_tensor(wanted / max(1, wanted.sum()))
        for scale, seen in (
            (self.passage_scale, passages[real[:, 0]]),
            (self.pair_scale, pairs[real]),
        ):
            scale.copy_(torch.stack([seen.mean(0), seen.std(0, correction=0).clamp(min=0.05)]))
        device, size = self.pair_scale.device, 64
        steps = max(300, epochs * len(lessons) // size)
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.2)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.008, total_steps=steps)
        for _ in range(steps):
            batch = torch.randint(len(lessons), (size,))
            one, two, mask, gold_share = (
                x[batch].to(device) for x in (passages, pairs, real, right)
            )
            odds = self(one, two).masked_fill(~mask.triu(), _NEVER).flatten(1)
            loss = F.pad(odds, (0, 1)).logsumexp(1) - (odds * gold_share.flatten(1)).sum(1)
            loss.mean().backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()


def keep(standings: Sequence[Standing]) -> list[Standing]:
    """The best two passages, and a few more if they have a real chance."""
    return [s for i, s in enumerate(standings[:_MOST]) if i < 2 or s.chance >= _UNLIKELY]


def keep_passages(standings: Sequence[Standing], most: int | None) -> list[Standing]:
    """Every section of the `most` best passages."""
    best = set(list(dict.fromkeys(s.profile.section.passage for s in standings))[:most])
    return [s for s in standings if s.profile.section.passage in best]
