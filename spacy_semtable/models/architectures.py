"""The registered architectures: support models wrapped for Thinc."""

from collections.abc import Callable

import torch
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3

from .base import Arrays, SupportModel
from .lexical.model import LexicalModel
from .reader.model import ReaderModel
from .role_model import DEFAULTS
from .weights import dump_weights, load_weights


@registry.architectures("semtable.ReaderCNN.v1")
def build_reader_cnn_v1(
    roles: bool = bool(DEFAULTS["roles"]),
    senses: bool = bool(DEFAULTS["senses"]),
    filters: int = DEFAULTS["filters"],
    hidden: int = DEFAULTS["hidden"],
    members: int = DEFAULTS["members"],
) -> Model:
    """The default model. It has the lexical model's settings, and also takes its weights."""
    sizes = {"filters": filters, "hidden": hidden, "members": members}
    return wrap(ReaderModel({"roles": roles, "senses": senses} | sizes))


@registry.architectures("semtable.RoleCNN.v1")
def build_role_cnn_v1(
    roles: bool = bool(DEFAULTS["roles"]),
    senses: bool = bool(DEFAULTS["senses"]),
    filters: int = DEFAULTS["filters"],
    hidden: int = DEFAULTS["hidden"],
    members: int = DEFAULTS["members"],
) -> Model:
    """The lexical model. Without `roles` its role columns are merged, and it needs no labeller.

    Without `senses` it never compares the encoder's vectors.
    """
    sizes = {"filters": filters, "hidden": hidden, "members": members}
    return wrap(LexicalModel({"roles": roles, "senses": senses} | sizes))


def wrap(model: SupportModel) -> Model:
    return PyTorchWrapper_v3(
        model,
        convert_inputs=_to_torch,
        serialize_model=dump_weights,
        deserialize_model=load_weights,
    )


def _to_torch(
    model: Model, batch: tuple[Arrays, float], is_train: bool
) -> tuple[ArgsKwargs, Callable]:
    inputs, dropout = batch
    tensors: dict[str, torch.Tensor] = model.shims[0]._model.tensors(inputs)
    return ArgsKwargs((tensors, dropout * is_train), {}), lambda gradients: None
