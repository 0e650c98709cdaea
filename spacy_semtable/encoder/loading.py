"""Loads pretrained models, by name or from a folder."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from torch import Tensor

from .pieces import Pieces

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEFAULT_READER = "deepset/tinyroberta-squad2"
_REVISIONS = {
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    DEFAULT_RANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    DEFAULT_READER: "12b287c9df677e28b07f0a023850dba68c997dbf",
}
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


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
        with suppress(HfHubHTTPError):  # any answer will do
            hub.get_hf_file_metadata(hub.hf_hub_url(name, _FILES[0], revision=revision))
    if revision is None:
        return name
    fetched = [hub.hf_hub_download(name, file, revision=revision) for file in _FILES]
    return str(Path(fetched[0]).parent)


def load_pretrained(name: str, model_class: str = "AutoModel", **config: Any) -> tuple[Any, str]:
    """A model and its tokenizer's JSON, through spacy-transformers, by name or from a folder."""
    import transformers
    from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
    from transformers.utils import logging

    try:
        source, bars = _locate(name), logging.is_progress_bar_enabled()
        logging.disable_progress_bar()
        try:
            model_cls = getattr(transformers, model_class)
            loaded = huggingface_from_pretrained(source, {}, config, model_cls=model_cls)
        finally:
            if bars:
                logging.enable_progress_bar()
    except Exception as error:  # the hub's client and safetensors have errors of their own
        raise OSError(f"Cannot load '{name}'.") from error
    return loaded.transformer, loaded.tokenizer.backend_tokenizer.to_str()


def load_base(encoder: str) -> tuple[Any, Pieces]:
    """The BERT that the labeller and the embedder are built on."""
    try:
        bert, tokenizer = load_pretrained(encoder)
    except OSError as error:
        raise OSError(
            f"Cannot load the encoder '{encoder}'. Without a network, download {DEFAULT_ENCODER} "
            "from Hugging Face on another machine and give its folder as the `encoder` setting "
            "(--encoder), or use the `fast` model (--model fast), which needs no encoder."
        ) from error.__cause__
    if (kind := bert.config.model_type) != "bert":
        raise ValueError(f"The encoder '{encoder}' is a {kind} model; the labeller needs a BERT.")
    bert.pooler = None
    return bert, Pieces(tokenizer)


def digest(tensors: Mapping[str, Tensor]) -> str:
    """The SHA-256 of named tensors, whatever file they came from."""
    sha = hashlib.sha256()
    for name in sorted(tensors):
        sha.update(name.encode())
        sha.update(tensors[name].detach().cpu().contiguous().numpy().data)
    return sha.hexdigest()
