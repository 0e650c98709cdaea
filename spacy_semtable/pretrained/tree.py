"""A pretrained model as a tree of plain layers, named as its tensors are.

forward.py and export.py run it. The classes of transformers would do as well, but importing them
takes as long as the rest of a question (benchmarks/startup.py).
"""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn


class _Intermediate(nn.Module):
    def __init__(self, activation: str) -> None:
        super().__init__()
        self.activation = nn.ReLU() if activation == "relu" else nn.GELU()

    def forward(self, x: Tensor) -> Tensor:
        return self.activation(self.dense(x))  # type: ignore[operator]


class Tree(nn.Module):
    def __init__(self, config: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.config = SimpleNamespace(**config)
        for name in [name for name in tensors if name.endswith(".weight")]:
            *path, last = name.split(".")[:-1]
            parent: nn.Module = self
            for step in path:
                if step not in parent._modules:
                    parent.add_module(step, self._branch(step))
                parent = parent.get_submodule(step)
            parent.add_module(
                last, self._leaf(last, tensors[name], tensors.get(f"{name[:-6]}bias"))
            )
        for layers in [each for each in self.modules() if isinstance(each, nn.ModuleList)]:
            layers._modules = dict(sorted(layers._modules.items(), key=lambda pair: int(pair[0])))

    def _branch(self, name: str) -> nn.Module:
        if name == "intermediate":
            return _Intermediate(self.config.hidden_act)
        return nn.ModuleList() if name == "layer" else nn.Module()

    def _leaf(self, name: str, weight: Tensor, bias: Tensor | None) -> nn.Module:
        if bias is None:
            return nn.Embedding.from_pretrained(weight, freeze=False)
        norm = name == "LayerNorm"
        layer = nn.LayerNorm(len(bias), self.config.layer_norm_eps) if norm else nn.Linear(1, 1)
        layer.weight, layer.bias = nn.Parameter(weight), nn.Parameter(bias)
        return layer

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def base_model(self) -> Any:
        """Without the head for a task."""
        return next(each for each in self.modules() if "embeddings" in each._modules)
