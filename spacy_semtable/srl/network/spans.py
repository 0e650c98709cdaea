"""A conditional random field over labelled spans that do not overlap.

Scores have the shape (frames, words, 3, roles). A span with role r over words i to j scores
`[i, START, r] + [j, END, r]` plus `[t, INSIDE, r]` for each of its words t. A word outside every
span scores 0. `blocked` (frames, words) marks words that no span may hold: predicates and padding.
"""

from collections import Counter
from collections.abc import Container

import numpy as np
import torch
from torch import Tensor

START, INSIDE, END = range(3)
_NEVER = -1e4


def log_partition(scores: Tensor, blocked: Tensor) -> Tensor:
    """The log of the summed weight of all labellings, for each frame."""
    starts, insides, ends = scores.transpose(0, 1).unbind(2)
    insides = insides.masked_fill(blocked.T[..., None], _NEVER)
    closed = scores.new_zeros(len(scores))
    opened = torch.full_like(starts[0], _NEVER)
    for start, inside, end in zip(starts.unbind(), insides.unbind(), ends.unbind(), strict=True):
        opened = torch.logaddexp(closed[:, None] + start, opened) + inside
        closed = torch.logaddexp(closed, (opened + end).logsumexp(1))
    return closed


def best_spans(scores: np.ndarray, blocked: np.ndarray) -> list[list[tuple[int, int, int]]]:
    """The best labelling of each frame, as (role, start, end) in reading order."""
    frames, words, _, roles = scores.shape
    starts, insides, ends = scores.transpose(2, 1, 0, 3)
    insides = np.where(blocked.T[..., None], np.float32(_NEVER), insides)
    closed = np.zeros((words + 1, frames), "float32")
    opened = np.full((frames, roles), _NEVER, "float32")
    begins = np.empty((words, frames, roles), bool)
    finished = np.empty((words, frames, roles), "float32")
    for t in range(words):
        fresh = closed[t, :, None] + starts[t]
        np.greater(fresh, opened, out=begins[t])
        opened = np.maximum(fresh, opened) + insides[t]
        np.add(opened, ends[t], out=finished[t])
        np.maximum(closed[t], finished[t].max(1), out=closed[t + 1])
    closing = np.where(closed[1:] > closed[:-1], finished.argmax(2), -1).T.tolist()
    labellings = []
    for frame, closes in enumerate(closing):
        spans, t = [], words - 1
        while t >= 0:
            if (role := closes[t]) >= 0:
                end = t + 1
                while not begins[t, frame, role]:
                    t -= 1
                spans.append((role, t, end))
            t -= 1
        labellings.append(spans[::-1])
    return labellings


Labelling = list[tuple[int, int, int]]


def _total(scores: np.ndarray, spans: Labelling) -> float:
    return sum(
        scores[i, START, r] + scores[i:j, INSIDE, r].sum() + scores[j - 1, END, r]
        for r, i, j in spans
    )


def without_repeats(
    scores: np.ndarray, blocked: np.ndarray, spans: Labelling, unique: Container[int]
) -> Labelling:
    """One frame's labelling, changed as little as can be so that no `unique` role comes twice.

    Each of a repeated role's spans is tried as its only one, which leaves the words of the others
    free for other roles.
    """
    while repeated := [
        r for r, n in Counter(r for r, _, _ in spans).items() if n > 1 and r in unique
    ]:
        starts = [start for role, start, _ in spans if role == repeated[0]]
        options = np.repeat(scores[None], len(starts), 0)
        options[:, :, START, repeated[0]] = _NEVER
        options[range(len(starts)), starts, START, repeated[0]] = scores[starts, START, repeated[0]]
        found = best_spans(options, np.repeat(blocked[None], len(starts), 0))
        scores, spans = max(zip(options, found, strict=True), key=lambda pair: _total(*pair))
    return spans
