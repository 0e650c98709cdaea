"""Whether training helped, by the same held-out examples' scores before and after it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_MOST_CHANCE = 0.1  # that luck alone gives such a difference; it takes four examples to reach
_ENOUGH_TIES, _DRAWS = 20, 4000


class Gain(NamedTuple):
    better: bool
    settled: bool  # False where there were too few examples to tell
    held_out: int

    def describe(self, what: str) -> str:
        """`what` names the examples, in the plural."""
        if self.better:
            return f"Kept the new weights, which do better on the held-out {what}."
        if self.settled:
            return f"Kept the starting weights: the new ones do no better on the held-out {what}."
        return (
            f"Kept the starting weights: there are too few held-out {what} ({self.held_out:,}) to "
            f"tell whether the new ones are better. Train on more {what}."
        )


def find_gain(before: Sequence[float], after: Sequence[float], other_fell: bool = False) -> Gain:
    """A paired permutation test. `other_fell`, that another score got worse, is a veto."""
    changes = np.array([b - a for a, b in zip(before, after, strict=True) if a != b])
    if not len(changes):
        return Gain(False, len(before) >= _ENOUGH_TIES, len(before))
    rng, total = np.random.default_rng(0), changes.sum()
    by_luck = np.array([rng.choice([-1, 1], len(changes)) @ changes for _ in range(_DRAWS)])
    settled = bool(np.mean(by_luck >= abs(total) - 1e-9) <= _MOST_CHANCE)
    return Gain(settled and bool(total > 0) and not other_fell, settled, len(before))
