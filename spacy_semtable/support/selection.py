"""Turns scores into facts and possible facts. Nothing else selects."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, NamedTuple

from ..document.layout import Key

BUDGET = 1000  # characters, for the facts and the possible facts together
_LIST_SHARE = 0.3  # of the budget, which one candidate's list may take from weaker candidates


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


class Candidate(NamedTuple):
    """A sentence that may become a possible fact, by its own score or as a companion."""

    score: float  # its own, and not one that an anchor passed on
    length: int
    needs: Sequence[Key] = ()  # the heading, lead-in or header that it is never given without
    brings: Sequence[Key] = ()  # such as the rest of its list, the most wanted first
    wording: Hashable = None  # equal for sentences that repeat each other; None if it repeats none


def choose_possible(
    candidates: Mapping[Key, Candidate],
    facts: Collection[Key],
    floor: float,
    top_k: int | None = None,
    budget: int = BUDGET,
) -> list[Key]:
    """The possible facts, in the order in which they earned their place.

    `candidates` holds the facts too, and all that any candidate needs or brings. Those that score
    at least `floor` are taken best first, each with what it needs, or are passed over if that does
    not fit. What one brings waits for the next candidate and then gets a share of the budget, and
    the remainder gets what is left at the end. `top_k` and `budget` count the facts too. Where
    there is no fact, the best candidate is taken however long it is.
    """
    taken = dict.fromkeys(facts)
    most = len(candidates) if top_k is None else top_k
    room = budget - sum(candidates[key].length for key in taken)
    sure = {candidates[key].wording for key in taken} - {None}

    def missing(key: Key) -> list[Key]:
        """It and all that it needs. Another table's header does not stand in for its own."""
        wanted = [key]
        for each in wanted:
            wanted += [other for other in candidates[each].needs if other not in wanted]
        return [k for k in wanted if k not in taken]

    def take(key: Key, limit: float) -> int:
        """Gives the number of characters that it took."""
        nonlocal room
        if key not in taken and candidates[key].wording in sure:
            return 0
        new = missing(key) if taken else missing(key)[:most]
        size = sum(candidates[each].length for each in new)
        if taken and (size > min(limit, room) or len(taken) + len(new) > most):
            return 0
        taken.update(dict.fromkeys(new))
        room -= size
        return size

    def bring(anchors: Sequence[Key], share: float) -> None:
        for anchor in anchors:
            left = share
            for key in candidates[anchor].brings:
                left -= take(key, left)

    for key in facts:
        take(key, room)
    worthy = [key for key, each in candidates.items() if each.score >= floor and each.score > 0]
    anchors: list[Key] = []
    served, said = 0, set[Hashable]()
    for key in sorted(worthy, key=lambda key: -candidates[key].score):
        if key not in taken and candidates[key].wording in said:
            continue
        if take(key, room):
            bring(anchors[served:], _LIST_SHARE * budget)
            served = len(anchors)
        if key in taken:
            anchors.append(key)
            said |= {candidates[key].wording} - {None}
    bring(anchors, budget)
    return list(taken)[len(set(facts)) :]
