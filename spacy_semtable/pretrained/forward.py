"""BERT's forward pass. PyTorch runs it for training and on a GPU, and export.py traces it."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

Attention = Callable[[Tensor, Tensor, Tensor], Tensor]


def drop(x: Tensor, rate: float) -> Tensor:
    """Dropout from random bytes, since PyTorch's own takes a tenth of a training step on a CPU."""
    if not rate:
        return x
    bits = torch.randint(-(2**63), 2**63 - 1, (x.numel() // 8 + 1,), device=x.device)
    cut = round(256 * rate)
    kept = bits.view(torch.uint8)[: x.numel()].view_as(x) >= cut
    return x * (kept.to(x.dtype) * (256 / (256 - cut)))


def run_layers(
    bert: Any, embedded: Tensor, attend: Attention, dropout: float = 0.0, first: bool = False
) -> Tensor:
    """From the sum of each piece's embeddings to its vector in context.

    With `first`, only the first piece goes through the last layer, as a classifier needs.
    """
    x, layers = drop(bert.embeddings.LayerNorm(embedded), dropout), list(bert.encoder.layer)
    for layer in layers:
        inner, outer = layer.attention.self, layer.attention.output
        own = x[:1] if first and layer is layers[-1] else x
        mixed = attend(inner.query(own), inner.key(x), inner.value(x))
        x = outer.LayerNorm(own + drop(outer.dense(mixed), dropout))
        x = layer.output.LayerNorm(x + drop(layer.output.dense(layer.intermediate(x)), dropout))
    return x


def encode(bert: Any, pieces: Tensor, counts: Tensor, dropout: float = 0.0) -> Tensor:
    """Run a BERT over sentences laid end to end. Only attention sees any padding."""
    real = torch.arange(int(counts.max()), device=counts.device) < counts[:, None]
    slots = real.flatten().nonzero()[:, 0]
    spread = (real.flatten().cumsum(0) - 1).view(real.shape)
    table, count = bert.embeddings, len(pieces)
    if torch.is_autocast_enabled("cpu"):  # in bfloat16, each new number of rows compiles a kernel
        pieces, slots = (F.pad(each, (0, -count % 32)) for each in (pieces, slots))
    shape = (*real.shape, bert.config.num_attention_heads, -1)

    def attend(*parts: Tensor) -> Tensor:
        query, key, value = (
            part.index_select(0, spread.flatten()).view(shape).transpose(1, 2) for part in parts
        )
        with torch.autocast("cpu", enabled=False):
            fits = query.float() @ key.float().transpose(2, 3) * query.shape[-1] ** -0.5
            mixed = fits.masked_fill(~real[:, None, None], -torch.inf).softmax(-1) @ value.float()
        return mixed.transpose(1, 2).reshape(real.numel(), -1).index_select(0, slots)

    x = table.word_embeddings(pieces) + table.position_embeddings(slots % real.shape[1])
    return run_layers(bert, x + table.token_type_embeddings.weight[0], attend, dropout)[:count]
