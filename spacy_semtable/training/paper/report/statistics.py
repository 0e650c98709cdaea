"""Means over seeds, and bootstrap intervals over the dev questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....data.questions import Question
from ..splits import as_outcome

METRICS = {"accuracy": "Accuracy", "em": "EM", "f1": "F1", "sentence_f1": "Sentence F1"}
_DRAWS = 2000


class Interval(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """A metric, (seeds, 1 + draws): on the dev set itself, then on each resample of it."""

    values: np.ndarray

    @property
    def spread(self) -> float | None:
        """The standard deviation over seeds."""
        return float(self.values[:, 0].std(ddof=1)) if len(self.values) > 1 else None

    def interval(self) -> Interval:
        return _interval(self.values.mean(0))

    def minus(self, other: "Estimate") -> Interval:
        """Both sides share each resample of the questions, and draw their seeds anew."""
        rng = np.random.default_rng(0)
        return _interval(self._over_seeds(rng) - other._over_seeds(rng))

    def _over_seeds(self, rng: np.random.Generator) -> np.ndarray:
        seeds = rng.integers(len(self.values), size=self.values.shape)
        seeds[:, 0] = np.arange(len(seeds))
        return np.take_along_axis(self.values, seeds, 0).mean(0)


def _interval(values: np.ndarray) -> Interval:
    """A resample that holds none of a setting's questions gives NaN."""
    low, high = np.nanpercentile(values[1:], [2.5, 97.5])
    return Interval(float(values[0]), float(low), float(high))


class Bootstrap:
    """One set of resamples for all runs, so that any two can be compared."""

    def __init__(self, dev: Sequence[Question]) -> None:
        self._dev, n = dev, len(dev)
        draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), _DRAWS)
        self._weights = np.vstack([np.ones(n), draws])

    def measure(
        self, scores: Sequence[Sequence[float] | None], threshold: float
    ) -> dict[str, np.ndarray]:
        """Each metric, (1 + draws,), over the questions that have scores."""
        counts = np.zeros((len(self._dev), 7))
        for row, question, own in zip(counts, self._dev, scores, strict=True):
            if own is not None:
                found = as_outcome(question, own, threshold)
                chosen, gold = found.predicted, found.gold & found.scores.keys()
                hits, total = len(chosen & gold), len(chosen) + len(gold)
                row[:] = 1, *found.measures()[:2], len(own), len(chosen ^ gold), hits, total
        questions, f1, em, sentences, wrong, right, both = (self._weights @ counts).T
        with np.errstate(invalid="ignore"):
            return {
                "accuracy": 1 - wrong / sentences,
                "em": em / questions,
                "f1": f1 / questions,
                "sentence_f1": 2 * right / both,
            }
