"""The labeller's network as a Thinc model."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3

from .layers import Network
from .loss import GoldBatch
from .weights import dump_whole, load_into


@registry.architectures("semtable.RoleLabeller.v1")
def build_role_labeller_v1(width: int = 160, depth: int = 4, encoder_rate: float = 0.15) -> Model:
    """`depth` LSTM layers of `width` read each predicate's sentence.

    The encoder learns at `encoder_rate` times the optimizer's rate.
    """
    model = PyTorchWrapper_v3(
        Network(width, depth),
        convert_inputs=_to_torch,
        convert_outputs=_keep_tensors,
        serialize_model=dump_whole,
        deserialize_model=_load,
    )
    model.attrs["encoder_rate"] = encoder_rate
    return model


def _load(network: Network, data: bytes, device: torch.device) -> Network:
    return load_into(network, data)


def _to_torch(model: Model, batch: GoldBatch, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    device = model.shims[0].device  # type: ignore[attr-defined]
    inputs = tuple(
        tuple(torch.as_tensor(array, device=device) for array in arrays)
        for arrays in (batch.words, batch.predicates)
    )
    return ArgsKwargs(inputs, {}), lambda gradients: None


def _keep_tensors(model: Model, pair: tuple[Any, Any], is_train: bool) -> tuple[Any, Callable]:
    scores = pair[1]
    return scores, lambda gradients: ArgsKwargs((scores,), {"grad_tensors": list(gradients)})
