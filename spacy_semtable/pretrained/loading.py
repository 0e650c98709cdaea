"""Loads pretrained models, by name or from a folder."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from thinc.api import get_torch_default_device
from torch import Tensor

from .causes import find_cause
from .pieces import Pieces
from .tree import Tree

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_READER = "deepset/tinyroberta-squad2"
DEFAULT_JUDGE = "cross-encoder/nli-deberta-v3-xsmall"
_REVISIONS = {
    DEFAULT_JUDGE: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    DEFAULT_RANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    DEFAULT_READER: "12b287c9df677e28b07f0a023850dba68c997dbf",
}
_LEXICAL = (
    " `--model lexical` needs only the encoder (--encoder), and `--model fast` no download, but"
    " they rarely say that there is no answer."
)
# For each setting: its default, and what runs without it.
_WAYS_OUT = {
    "encoder": (DEFAULT_ENCODER, " The `fast` model (--model fast) answers questions without it."),
    "ranker": (DEFAULT_RANKER, _LEXICAL),
    "reader": (DEFAULT_READER, _LEXICAL),
    "judge": (DEFAULT_JUDGE, ""),
}
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
# The hash of the default encoder's weights, and that of the vocabulary that goes with them.
_VOCABULARIES = {
    "2e3eea07d8fccb606d05a87617183aaa313c9a413381049d7a13a4f2d846b84a": (
        "fe05e9aedf7710c1984dba4b4baf94cee591fdf677e88d31a54ef4ec8b830e0e"
    )
}


def _locate(name: str) -> str:
    """A folder if there is one: given a name, transformers waits long for an absent hub."""
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError

    if (folder := Path(name).expanduser()).is_dir():
        return str(folder)
    revision = _REVISIONS.get(name)
    cached = [hub.try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return str(Path(str(cached[0])).parent)
    if revision or not any(cached):
        try:
            hub.get_hf_file_metadata(hub.hf_hub_url(name, _FILES[0], revision=revision))
        except HfHubHTTPError as error:  # any other answer will do
            if error.response.status_code in (401, 403):
                raise
    if revision is None:
        return name
    fetched = [hub.hf_hub_download(name, file, revision=revision) for file in _FILES]
    return str(Path(fetched[0]).parent)


def _kept_in(name: str) -> str:
    """The model's own folder, or its folder in the hub's cache."""
    from huggingface_hub import constants

    if Path(name).expanduser().is_dir():
        return name
    return str(Path(constants.HF_HUB_CACHE, "--".join(["models", *name.split("/")])))


def advice_on_mismatch(name: str, wanted: str) -> str:
    """For a model whose hash is not the one recorded."""
    if name != wanted:
        return f"Use {wanted}"
    return f"Its files in {_kept_in(name)} are damaged or have changed. Fetch them again"


def _read_pinned(folder: Path) -> tuple[Tree, str]:
    config, tokenizer = ((folder / name).read_text("utf-8") for name in _FILES[:2])
    return Tree(json.loads(config), load_file(folder / _FILES[-1])), tokenizer


def _read_any(source: str, model_class: str) -> tuple[Tree, str]:
    import transformers
    from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
    from transformers.utils import logging

    bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        model_cls = getattr(transformers, model_class)
        loaded = huggingface_from_pretrained(source, {}, {}, model_cls=model_cls)
    finally:
        if bars:
            logging.enable_progress_bar()
    config = json.loads(loaded.transformer.config.to_json_string(use_diff=False))
    return Tree(
        config, loaded.transformer.state_dict()
    ), loaded.tokenizer.backend_tokenizer.to_str()


def load_pretrained(name: str, setting: str, model_class: str = "AutoModel") -> tuple[Any, str]:
    """A model and its tokenizer's JSON, by name or from a folder.

    The pinned ones are read straight from their files, and others through spacy-transformers. The
    OSError says why not, and the ways out. `setting` is the one that gave the name.
    """
    try:
        source = _locate(name)
        pinned = name in _REVISIONS and not Path(name).is_dir()
        model, tokenizer = _read_pinned(Path(source)) if pinned else _read_any(source, model_class)
    except Exception as error:  # the hub's client and safetensors have errors of their own
        default, without = _WAYS_OUT[setting]
        raise OSError(
            f"Cannot load the {setting} '{name}'. {find_cause(error, _kept_in(name))} Without a "
            f"network, download {default} from Hugging Face on another machine and give its folder "
            f"as the `{setting}` setting (--{setting}), or load a saved pipeline, which holds it."
            f"{without}"
        ) from error
    pieces = None if pinned else len(json.loads(tokenizer)["model"]["vocab"])
    if pieces is not None and 2 * pieces < model.config.vocab_size:
        raise ValueError(f"The model '{name}' lacks its tokenizer. Copy its tokenizer.json too.")
    return model, tokenizer


def load_base(encoder: str) -> tuple[Any, Pieces]:
    """The BERT that the labeller and the embedder are built on."""
    bert, tokenizer = load_pretrained(encoder, "encoder")
    if (kind := bert.config.model_type) != "bert":
        raise ValueError(f"The encoder '{encoder}' is a {kind} model; the labeller needs a BERT.")
    bert.pooler = None
    return bert.float().to(get_torch_default_device()), Pieces(tokenizer)


def base_digest(bert: Any, pieces: Pieces) -> str:
    """That of its weights. With another tokenizer than its own, a known encoder gets another."""
    found = digest(bert.state_dict())
    words = hashlib.sha256(repr([pieces.vocabulary(), pieces.of("Café")]).encode()).hexdigest()
    return found if _VOCABULARIES.get(found, words) == words else words


def digest(tensors: Mapping[str, Tensor]) -> str:
    """The SHA-256 of named tensors, whatever file they came from."""
    sha = hashlib.sha256()
    for name in sorted(tensors):
        sha.update(name.encode())
        sha.update(tensors[name].detach().cpu().contiguous().numpy().data)
    return sha.hexdigest()
