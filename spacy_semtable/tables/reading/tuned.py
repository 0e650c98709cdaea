"""The scalars of what the fine-tuned ranker makes of the likeliest sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..._features import Feature
from ...search.steps import likeliest
from ..features import AGAINST, FOR, ScalarGroup, Statement

_ENOUGH, _FEWEST, _MOST = 0.95, 2, 8  # of the search's chance, and sentences


@dataclass(frozen=True)
class Opinion:
    """Of one sentence. The odds are logarithms, against "nothing here answers"."""

    odds: float | None = None  # None if the sentence was not read
    best: float | None = None  # None if none was
    share: float = 0.0  # of all the odds, those of no answer included


class Judged(Protocol):
    opinion: Opinion


def worth_reading(chances: np.ndarray, closeness: float) -> list[int]:
    """Nothing where the encoder did not run, as for a clear pair: two hops are not its task."""
    return likeliest(chances, _ENOUGH, _FEWEST, _MOST) if closeness and len(chances) else []


def prior_of(chances: np.ndarray) -> np.ndarray:
    """The search's part of the odds. The ranker is tuned to correct it, and not to repeat it."""
    return 0.4 * np.log(chances.clip(min=1e-3)) + 1.5


def opinions_of(chances: np.ndarray, rows: Sequence[int], logits: Sequence[float]) -> list[Opinion]:
    """One for each chance, from the tuned ranker's `logits` for those `rows`."""
    if not rows:
        return [Opinion()] * len(chances)
    odds = np.array(logits) / 2 + prior_of(chances[list(rows)])
    shares = np.exp(odds - np.logaddexp.reduce([0.0, *odds]))
    found = [Opinion(None, float(odds.max()))] * len(chances)
    for row, own, share in zip(rows, odds.tolist(), shares.tolist(), strict=True):
        found[row] = Opinion(own, float(odds.max()), share)
    return found


def _behind(s: Judged) -> float:
    own = s.opinion
    return 0.0 if own.odds is None or own.best is None else (own.best - own.odds) / 4


# fmt: off
TUNED = ScalarGroup[Judged]("tuned", Statement(
    "It reads as what someone who asks this is looking for.",
    Feature("likely", "Its odds, above 0", lambda s: max(0.0, s.opinion.odds or 0.0) / 4),
    Feature("share", "Its share of all the odds", lambda s: s.opinion.share),
    tone=FOR,
), Statement(
    "It does not read as what someone who asks this is looking for.",
    Feature("unlikely", "Its odds, below 0", lambda s: max(0.0, -(s.opinion.odds or 0.0)) / 4),
    Feature("behind", "How far the best is ahead", _behind),
    Feature("unread", "Only others were worth reading",
            lambda s: s.opinion.odds is None and s.opinion.best is not None),
    tone=AGAINST,
), Statement(
    None,
    Feature("best", "The best sentence's odds", lambda s: (s.opinion.best or 0.0) / 4),
    Feature("skipped", "No sentence was read", lambda s: s.opinion.best is None),
))
# fmt: on
