"""Picks the few passages worth labelling.

It weighs every way in which the facts could be spread: over no passage, over one, or over a pair.
Pairs matter because the second passage often shares no word with the question.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..lexicon import Lexicon
from .candidates import CANDIDATES, find_candidates
from .overlap import PAIR_FEATURES, PASSAGE_FEATURES, Overlap, measure
from .query import Query
from .terms import Candidate, SectionTerms

ShortlistSize = int | Literal["auto"] | None
_WIDTH = 48
_PASSAGE_INPUTS, _PAIR_INPUTS = len(PASSAGE_FEATURES), len(PAIR_FEATURES)
_NEVER = -1e4
_MOST, _UNLIKELY = 6, 0.03


class Shortlist(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.passage = nn.Linear(_PASSAGE_INPUTS, 3 * _WIDTH)
        self.pair = nn.Linear(_PAIR_INPUTS, _WIDTH, bias=False)
        self.one, self.two = nn.Linear(_WIDTH, 1), nn.Linear(_WIDTH, 1)
        self.passage_scale = nn.Buffer(torch.ones(2, _PASSAGE_INPUTS))
        self.pair_scale = nn.Buffer(torch.ones(2, _PAIR_INPUTS))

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
    def rank(
        self, sections: Sequence[SectionTerms], query: Query, lexicon: Lexicon
    ) -> list[Candidate]:
        """The candidates among the sections, likeliest first."""
        if not (candidates := find_candidates(sections, query, lexicon)):
            return []
        device, overlap = self.pair_scale.device, measure(candidates, query, lexicon)
        odds = self(*(torch.as_tensor(x, device=device) for x in overlap)).double().cpu().numpy()
        top = max(0.0, odds.max())
        weights = np.exp(odds - top).clip(min=1e-300)
        totals = weights.sum(1)
        chances = (totals / (np.triu(weights).sum() + np.exp(-top))).tolist()
        found = []
        for a, shares in enumerate((weights / totals[:, None]).tolist()):
            partners = {
                candidates[b].section: w for b, w in enumerate(shares) if b != a and w > 0.03
            }
            found.append(Candidate(candidates[a], chances[a], shares[a], partners))
        return sorted(found, key=lambda candidate: -candidate.chance)

    def fit(self, examples: Sequence[tuple[Overlap, np.ndarray]], epochs: int = 24) -> None:
        """Train on overlaps, each with a mask of the candidates that hold a fact."""
        passages = torch.zeros(len(examples), CANDIDATES, _PASSAGE_INPUTS)
        pairs = torch.zeros(len(examples), CANDIDATES, CANDIDATES, _PAIR_INPUTS)
        real = torch.zeros(len(examples), CANDIDATES, CANDIDATES, dtype=torch.bool)
        right = torch.zeros(len(examples), CANDIDATES, CANDIDATES)
        for i, (overlap, gold) in enumerate(examples):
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
        steps = max(300, epochs * len(examples) // size)
        optimizer = torch.optim.AdamW(self.parameters(), weight_decay=0.2)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.008, total_steps=steps)
        for _ in range(steps):
            batch = torch.randint(len(examples), (size,))
            one, two, mask, gold_share = (
                x[batch].to(device) for x in (passages, pairs, real, right)
            )
            odds = self(one, two).masked_fill(~mask.triu(), _NEVER).flatten(1)
            loss = F.pad(odds, (0, 1)).logsumexp(1) - (odds * gold_share.flatten(1)).sum(1)
            loss.mean().backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()


def keep(ranked: Sequence[Candidate]) -> list[Candidate]:
    """The best two passages, and a few more if they have a real chance."""
    return [s for i, s in enumerate(ranked[:_MOST]) if i < 2 or s.chance >= _UNLIKELY]


def keep_passages(ranked: Sequence[Candidate], most: int | None) -> list[Candidate]:
    """Every section of the `most` best passages."""
    best = set(list(dict.fromkeys(s.terms.section.passage for s in ranked))[:most])
    return [s for s in ranked if s.terms.section.passage in best]
