"""The registered architectures: support models wrapped for Thinc."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3

from ..tables.matchers import content_words
from ..tables.paper.binary import TABLES, check_size
from .base import Arrays, SupportModel
from .lexical.model import LexicalModel
from .paper.cnn import FEATURES, PaperCNN
from .paper.model import PaperModel, PaperSettings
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
    return _wrap(ReaderModel({"roles": roles, "senses": senses} | sizes))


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
    return _wrap(LexicalModel({"roles": roles, "senses": senses} | sizes))


@registry.architectures("semtable.PaperCNN.v1")
def build_paper_cnn_v1(
    s: int = 10,
    v: int = 4,
    features: list[str] | None = None,
    matcher: Callable | None = None,
    tables: list[str] | None = None,
    extra_tables: dict[str, Any] | None = None,  # confection checks them before it resolves them
    roles: bool = True,
    network: Callable | None = None,
) -> Model:
    """The paper's model. docs/paper.md shows how to replace its matcher, tables and network."""
    check_size(s, v)
    features = ["local", "global"] if features is None else features
    tables = list(TABLES) if tables is None else tables
    for what, given, known in (("features", features, FEATURES), ("tables", tables, TABLES)):
        if not given or not set(given) <= set(known):
            raise ValueError(f"{what} must be some of {', '.join(known)}, not {given}.")
    if taken := TABLES.keys() & (extra_tables or {}):
        raise ValueError(f"An extra table needs a name of its own, not '{min(taken)}'.")
    network = network or partial(PaperCNN, features=features)
    matcher = matcher or content_words
    return _wrap(
        PaperModel(PaperSettings(s, v, matcher, tables, extra_tables or {}, roles, network))
    )


def _wrap(model: SupportModel) -> Model:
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
