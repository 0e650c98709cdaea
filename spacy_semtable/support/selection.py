"""Turns scores into facts. Nothing else selects."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

from ..document.layout import Key


@dataclass(frozen=True)
class Selection:
    threshold: float | None = None  # None: the one stored with the weights
    top_k: int | None = None
    min_facts: int = 0

    def __post_init__(self) -> None:
        threshold = 0 if self.threshold is None else self.threshold
        if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
            raise ValueError(f"threshold must be from 0 to 1, not {threshold!r}.")
        for name, value in (("top_k", self.top_k or 0), ("min_facts", self.min_facts)):
            if not isinstance(value, Integral) or int(value) < 0:
                raise ValueError(f"{name} must be a whole number, 0 or more, not {value!r}.")

    def overridden(self, settings: Mapping[str, Any]) -> "Selection":
        if unknown := settings.keys() - {"threshold", "top_k", "min_facts"}:
            raise TypeError(f"A call can set threshold, top_k and min_facts, not {min(unknown)}.")
        return replace(self, **settings)

    def pick(self, scores: Mapping[Key, float], stored_threshold: float) -> list[Key]:
        threshold = stored_threshold if self.threshold is None else self.threshold
        ranked = sorted(scores, key=lambda key: -scores[key])
        passing = sum(score >= threshold for score in scores.values())
        return ranked[: max(passing, self.min_facts)][: self.top_k]
