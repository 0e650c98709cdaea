"""Checks an archive's members, and gathers all that its model needs."""

import io
import json
import pickle
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from .bio import is_tag
from .files import CONFIG, LABELS, WEIGHTS, read_bert_file, read_members

# The rest of an old BERT config is about training or loading, and has changed meaning since.
_ARCHITECTURE = [
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
    "hidden_act",
    "max_position_embeddings",
    "type_vocab_size",
    "layer_norm_eps",
]
_UNUSED = ("bert_model.pooler.", "bert_model.embeddings.position_ids")


@dataclass(frozen=True)
class Settings:
    bert: dict[str, Any]
    labels: list[str]
    vocabulary: list[str]
    lowercase: bool


def read_contents(source: str, bert: str | None) -> tuple[Settings, dict[str, Tensor]]:
    """`bert` stands in for the BERT names in the archive's config."""
    members = read_members(source)
    what = f"The AllenNLP archive '{source}'"

    def member(name: str) -> bytes:
        if name not in members:
            raise ValueError(f"{what} has no {name}. Give the model.tar.gz that AllenNLP saved.")
        return members.pop(name)

    model, vocabulary_name = _read_config(member(CONFIG), what)
    weights = _read_weights(member(WEIGHTS), what)
    labels = member(LABELS).decode(errors="replace").splitlines()
    _check_labels(labels, weights, what)
    if isinstance(model, str):
        model = json.loads(read_bert_file(bert or model, "config.json"))
    bert = bert or vocabulary_name
    vocabulary = read_bert_file(bert, "vocab.txt").removesuffix("\n").split("\n")
    rows = len(weights["bert_model.embeddings.word_embeddings.weight"])
    if len(vocabulary) > rows or not {"[CLS]", "[SEP]", "[UNK]"} <= set(vocabulary):
        raise ValueError(
            f"{what} needs a BERT vocabulary of {rows} pieces, and that of '{bert}' does not fit. "
            f"Give the name or folder of '{vocabulary_name}' as the `encoder` setting."
        )
    architecture = {key: model[key] for key in _ARCHITECTURE if key in model}
    return Settings(architecture, labels, vocabulary, "uncased" in vocabulary_name), weights


def _read_config(data: bytes, what: str) -> tuple[Any, str]:
    """The BERT's name or config, and the name of its vocabulary."""
    try:
        config = json.loads(data)
        kind = config["model"]["type"]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{what} needs a {CONFIG} that is JSON and has model.type.") from error
    if kind != "srl_bert":
        raise ValueError(f"{what} holds a model of type {kind!r}. Only 'srl_bert' can be run.")
    model = config["model"].get("bert_model")
    # AllenNLP's predictors use the validation reader where there is one.
    reader = config.get("validation_dataset_reader") or config.get("dataset_reader")
    name = reader.get("bert_model_name") if isinstance(reader, dict) else None
    if not isinstance(model, str | dict) or not isinstance(name, str):
        raise ValueError(
            f"{what} needs model.bert_model and dataset_reader.bert_model_name in its {CONFIG}."
        )
    return model, name


def _read_weights(data: bytes, what: str) -> dict[str, Tensor]:
    try:
        state = torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, ValueError, LookupError) as error:
        raise ValueError(
            f"{what} has a {WEIGHTS} that is damaged or holds more than tensors, so it was not "
            "loaded. Save only the model's state dict in it."
        ) from error
    for name in ("tag_projection_layer.weight", "bert_model.embeddings.word_embeddings.weight"):
        if not isinstance(state, dict) or not isinstance(state.get(name), Tensor):
            raise ValueError(f"{what} has no {name} in its {WEIGHTS}, so it is not an srl_bert.")
    return {name: value for name, value in state.items() if not name.startswith(_UNUSED)}


def _check_labels(labels: list[str], weights: dict[str, Tensor], what: str) -> None:
    if len(labels) != (outputs := len(weights["tag_projection_layer.weight"])):
        raise ValueError(
            f"{what} has {len(labels)} labels in {LABELS}, but its weights score {outputs}. "
            "Use the vocabulary that was saved with these weights."
        )
    if wrong := [label for label in labels if not is_tag(label)]:
        raise ValueError(f"{what} has the label {wrong[0]!r}, which is not O, B-ROLE or I-ROLE.")
