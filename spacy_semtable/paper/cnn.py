"""The paper's network."""

from collections.abc import Collection, Mapping
from typing import cast

import torch
from torch import Tensor, nn

FEATURES = ("local", "global", "raw")


class PaperCNN(nn.Module):
    """For each table, a local filter gives a value for each role column and a global filter gives
    one more. Tables of one shape share their filters. "raw" adds the cells themselves."""

    def __init__(self, shapes: Mapping[str, tuple[int, ...]], features: Collection[str]) -> None:
        super().__init__()
        self.names, self.features = list(shapes), features
        self.local, self.whole = nn.ModuleDict(), nn.ModuleDict()
        width = 0
        for shape in shapes.values():
            cells, columns = torch.Size(shape).numel(), shape[-1]
            if "local" in features:
                self.local[_name(shape)] = nn.Linear(cells // columns, 1)
            if "global" in features:
                self.whole[_name(shape)] = nn.Linear(cells, 1)
            width += sum(
                n for n, f in zip((columns, 1, cells), FEATURES, strict=True) if f in features
            )
        self.dense = nn.Linear(width, 2)

    def forward(self, tables: Mapping[str, Tensor]) -> Tensor:
        """The log odds of the two-way softmax, for each sentence."""
        found = []
        for table in (tables[name] for name in self.names):
            shape = _name(table.shape[1:])
            if "local" in self.features:
                # A product and a sum are several times faster than the layer on transposed cells.
                local = cast(nn.Linear, self.local[shape])
                found.append(((table.flatten(1, -2) * local.weight.T).sum(1) + local.bias).tanh())
            if "global" in self.features:
                found.append(self.whole[shape](table.flatten(1)).tanh())
            if "raw" in self.features:
                found.append(table.flatten(1))
        logits = self.dense(torch.cat(found, 1))
        return logits[:, 1] - logits[:, 0]


def _name(shape: tuple[int, ...]) -> str:
    return "x".join(map(str, shape))
