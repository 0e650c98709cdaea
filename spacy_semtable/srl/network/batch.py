"""Sentences as the arrays that the labeller's network reads."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...pretrained.pieces import Pieces
from .inventory import Inventory

# Longer windows are slower and, on long sentences, less accurate.
_WINDOW = 128


class Predicates(NamedTuple):
    """One row of words for each predicate, padded at the end."""

    heads: np.ndarray  # (frames,) the predicate's index among all words
    words: np.ndarray  # (frames, longest) indices among all words
    mirror: np.ndarray  # (frames, longest) reverses a row and leaves its padding last
    blocked: np.ndarray  # (frames, longest) the predicate and the padding
    senses: np.ndarray  # (frames, most) rows of the candidate rolesets
    priors: np.ndarray  # (frames, most) log of their training counts; very low for padding


def make_predicates(
    word_counts: np.ndarray, heads: np.ndarray, senses: Sequence[list[str]], inventory: Inventory
) -> Predicates:
    ends = word_counts.cumsum()
    sentence = np.searchsorted(ends, heads, side="right")
    length, first = word_counts[sentence, None], (ends - word_counts)[sentence, None]
    steps = np.arange(length.max(initial=1))
    real = steps < length
    words = first + steps * real
    rows = np.zeros((len(heads), max(map(len, senses), default=1)), "int64")
    priors = np.full(rows.shape, -1e4, "float32")
    for i, candidates in enumerate(senses):
        rows[i, : len(candidates)] = [inventory.rows.get(name, 0) for name in candidates]
        priors[i, : len(candidates)] = [
            math.log(inventory.rolesets.get(name, 0) + 0.3) for name in candidates
        ]
    mirror = np.where(real, length - 1 - steps, steps)
    return Predicates(heads, words, mirror, ~real | (words == heads[:, None]), rows, priors)


class Window(NamedTuple):
    """Words `start` to `end` are read together to label the predicates in `owned`."""

    start: int
    end: int
    owned: range


def windows(words: Sequence[str], splitter: Pieces) -> list[Window]:
    """Cover a sentence with overlapping windows of about _WINDOW pieces."""
    total = np.cumsum([0] + [len(splitter.of(word)) for word in words])
    if total[-1] <= _WINDOW:
        return [Window(0, len(words), range(len(words)))] if words else []
    found = []
    for cut in range(0, total[-1], _WINDOW // 2):
        marks = [cut - _WINDOW // 4, cut, cut + _WINDOW // 2, cut + 3 * _WINDOW // 4]
        start, first, last, end = np.searchsorted(total[:-1], marks).tolist()
        if first < last:
            found.append(Window(start, end, range(first, last)))
    return found
