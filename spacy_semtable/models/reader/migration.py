"""Opens the weights of a reader whose search was set by hand, and which had fewer features."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ...tables.features import Features

FIRST_PASS = "first."  # the prefix of what such weights hold of their search


def _spread(values: Tensor, old: Sequence[str], new: Sequence[str], axis: int, fill: int) -> Tensor:
    shape = [len(new) if i == axis else size for i, size in enumerate(values.shape)]
    places = torch.tensor([new.index(name) for name in old])
    return values.new_full(shape, fill).index_copy(axis, places, values)


def widen(names: Sequence[str], tensors: dict[str, Tensor], features: Features) -> bool:
    """Keeps the CNN and the shortlist. A feature that the CNN never saw gets no weight."""
    channels = [f"c {name}" for name in features.channel_names()]
    scalars = [f"s {name}" for name in features.scalar_names()]
    count, more = len(tensors["cnn.cell_scale"]), len(tensors["cnn.scalar_scale"])
    old = [f"{'c' if i < count else 's'} {name}" for i, name in enumerate(names[: count + more])]
    if not set(old) <= {*channels, *scalars}:
        return False
    for name, own, new, axis, fill in (
        ("cnn.cell_scale", old[:count], channels, 0, 1),
        ("cnn.scalar_scale", old[count:], scalars, 0, 1),
        ("cnn.filters.weight", old[:count], channels, 1, 0),
        ("cnn.whole.weight", old, channels + scalars, 1, 0),
    ):
        tensors[name] = _spread(tensors[name], own, new, axis, fill)
    for name in [name for name in tensors if name.startswith(FIRST_PASS)]:
        value, own_name = tensors.pop(name), name.removeprefix(FIRST_PASS)
        if own_name.startswith("shortlist."):
            tensors[own_name] = value
    return True
