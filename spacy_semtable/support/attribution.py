"""Shares a sentence's logit out among its inputs, by integrated gradients from empty tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from ..models.base import Arrays, Source, SupportModel, Tables

_STEPS = 24
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(_STEPS)
# The path has two legs. The scalars rise first, so that cells are weighed in their real setting.
_SCALARS = ("scalars", "rivals")
_FALLING = (1 - _NODES) / 2
# For each leg, the share of its inputs still missing at every point. The last point is the start.
_MISSING = np.array([[*_FALLING, *[0] * _STEPS, 1], [*[1] * _STEPS, *_FALLING, 1]], "float32")


@dataclass(frozen=True)
class Scored:
    """An article's tables with the model that scored them. `inputs` are those of `model.score`."""

    model: SupportModel
    tables: Tables
    inputs: Arrays
    scores: Sequence[float]

    @classmethod
    def of(cls, model: SupportModel, tables: Tables) -> "Scored":
        with torch.no_grad():
            logits, inputs = model.complete(model.tensors(tables.inputs))
            scores = model.calibrated(logits).double().sigmoid().tolist()
        arrays = {name: tensor.cpu().numpy() for name, tensor in inputs.items()}
        tables.inputs.update(arrays)
        return cls(model, tables, arrays, scores)

    def weigh(self, row: int) -> tuple[float, list[tuple[float, Source]]]:
        """The logit without any source, and what each adds to it, the largest first."""
        sources = list(self.tables.sources(row, self.scores))
        added = {name: np.zeros_like(each[row]) for name, each in self.inputs.items()}
        for name, index, value in (part for source in sources for part in source.parts):
            added[name][index] += value
        legs = {name: int(name not in _SCALARS) for name in self.inputs}
        path = {
            name: each[row] - np.multiply.outer(_MISSING[legs[name]], added[name])
            for name, each in self.inputs.items()
        }
        with torch.inference_mode(False), torch.enable_grad():
            inputs = {
                name: each.requires_grad_() for name, each in self.model.tensors(path).items()
            }
            logits = self.model.calibrated(self.model.score(inputs))
            total = logits[:-1] @ logits.new_tensor(np.tile(_WEIGHTS / 2, 2))
            gradients = torch.autograd.grad(total, list(inputs.values()), materialize_grads=True)
        slopes = {
            name: each[:-1].chunk(2)[legs[name]].sum(0).cpu().numpy()
            for name, each in zip(inputs, gradients, strict=True)
        }
        weighed = [
            (float(sum(slopes[name][index] * value for name, index, value in source.parts)), source)
            for source in sources
        ]
        return logits[-1].item(), sorted(weighed, key=lambda pair: -abs(pair[0]))

    def explain(self, row: int) -> dict[str, Any]:
        """The same as plain data, to be stored in a Doc."""
        bias, weighed = self.weigh(row)
        reasons = [
            [w, s.table, s.line, s.role, s.span, s.matched_role, s.matched_span, s.linked, s.cells]
            for w, s in self.model.worded(weighed, self.scores[row])
        ]
        return {"bias": bias, "reasons": reasons}
