"""The best valid BIO sequences, with AllenNLP's rounding and its choice among ties."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import pad

# AllenNLP's paths start from this score, so float32 rounds every sum to a multiple of 1/128.
_START_SCORE = 100_000.0


def make_transitions(labels: Sequence[str]) -> Tensor:
    """(to, from): 0 or -inf, over the labels, then a start state and an end state."""
    allowed = [
        [to[0] != "I" or before[1:] == to[1:] for before in labels] + [to[0] != "I", False]
        for to in labels
    ]
    allowed += [[False] * (len(labels) + 2), [True] * len(labels) + [False, False]]
    return torch.where(torch.tensor(allowed), 0.0, -torch.inf)


def best_paths(
    probabilities: Tensor, lengths: Sequence[int], transitions: Tensor
) -> list[list[int]]:
    """Label ids for `probabilities` (rows, pieces, labels), which are added, not multiplied.

    The rounding makes ties common. `topk` settles them by the size and order of its input, so the
    two extra states stay in it, and it cannot become `argmax`.
    """
    gains = pad(probabilities, (0, 2), value=-torch.inf)
    scores = torch.zeros_like(gains[:, 0])
    scores[:, -2] = _START_SCORE
    sizes, pointers = torch.tensor(lengths)[:, None], []
    for step in range(gains.shape[1]):
        best, before = (scores[:, None] + transitions).topk(1)
        scores = torch.where(step < sizes, gains[:, step] + best[..., 0], scores)
        pointers.append(before[..., 0])
    state, path = (scores + transitions[-1]).topk(1).indices, []
    for step in reversed(range(gains.shape[1])):
        path.append(state)
        state = torch.where(step < sizes, pointers[step].gather(1, state), state)
    rows = torch.cat(path[::-1], 1).tolist()
    return [row[:length] for row, length in zip(rows, lengths, strict=True)]
