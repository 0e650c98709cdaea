"""A fine-tuned public model as its change from the base: int8, with one scale for each row."""

from collections.abc import Mapping

import torch
from torch import Tensor

_PREFIXES = ("change.", "scale.")


def change_of(tuned: Mapping[str, Tensor], base: Mapping[str, Tensor]) -> dict[str, Tensor]:
    tensors = {}
    for name, value in tuned.items():
        change = value - base[name]
        if change.any():
            scale = change.abs().amax(-1, keepdim=True).clamp(min=1e-12) / 127
            tensors[f"change.{name}"] = (change / scale).round().to(torch.int8)
            tensors[f"scale.{name}"] = scale
    return tensors


def take_change(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Removes it from the other tensors of a file."""
    return {name: tensors.pop(name) for name in list(tensors) if name.startswith(_PREFIXES)}


def changed(base: Mapping[str, Tensor], change: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """What did not change is shared with the base."""
    return {
        name: value + change[f"change.{name}"] * change[f"scale.{name}"]
        if f"change.{name}" in change
        else value
        for name, value in base.items()
    }
