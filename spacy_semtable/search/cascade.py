"""The learnt part of the search: after each step, a small network gives each sentence a chance."""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

import numpy as np
import torch
from torch import nn

from .._small import SmallNetwork
from .clues import CLUES, all_clues, own_clues
from .field import Field
from .scope import document_of
from .steps import STEPS, Models, Step

_HIDDEN = 24


class Weigher(SmallNetwork):
    def __init__(self) -> None:
        super().__init__(len(CLUES), _HIDDEN)

    @torch.no_grad()
    def chances(self, field: Field, own: np.ndarray) -> np.ndarray:
        """They add up to 1, and to more where each of two named documents gets its part."""
        logits = self(torch.as_tensor(all_clues(field, own)))
        found = logits.double().round(decimals=4).softmax(0).cpu().numpy()
        for document in field.scope.named if len(field.scope.named) > 1 else ():
            within = found * [document_of(each.terms.place) == document for each in field.entries]
            found = np.maximum(found, within / max(1e-300, within.sum()) / 6)
        return found


class Cascade(nn.Module):
    """There is a weigher before each step, and one after the last."""

    def __init__(self, steps: Sequence[Step] = STEPS) -> None:
        super().__init__()
        self.steps, self.weighers = steps, nn.ModuleList(Weigher() for _ in range(len(steps) + 1))

    def stages(self) -> Iterator[tuple[Step, Weigher]]:
        return zip(self.steps, cast(Iterable[Weigher], self.weighers), strict=False)

    @property
    def last(self) -> Weigher:
        return cast(Weigher, self.weighers[-1])

    def run(self, field: Field, models: Models) -> np.ndarray:
        """Each entry's chance of being a fact, if any is."""
        if not field.entries:
            return np.zeros(0)
        own = own_clues(field)
        for step, weigher in self.stages():
            step.take(field, weigher.chances(field, own), models)
        return self.last.chances(field, own)
