"""Loads pretrained models, by name or from a folder."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from torch import Tensor

from .pieces import Pieces

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def _locate(encoder: str) -> str:
    """A folder if there is one: given a name, transformers waits long for an absent hub."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import HfHubHTTPError

    if (folder := Path(encoder).expanduser()).is_dir():
        return str(folder)
    cached = [try_to_load_from_cache(encoder, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return str(Path(str(cached[0])).parent)
    if not any(cached):
        with suppress(HfHubHTTPError):  # any answer will do
            get_hf_file_metadata(hf_hub_url(encoder, _FILES[0]))
    return encoder


def load_base(encoder: str) -> tuple[Any, Pieces]:
    """Load a BERT-type encoder through spacy-transformers, by name or from a folder."""
    from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
    from transformers.utils import logging

    bars = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        loaded = huggingface_from_pretrained(_locate(encoder), {}, {})
    except Exception as error:  # the hub's client and safetensors have errors of their own
        raise OSError(
            f"Cannot load the encoder '{encoder}'. Without a network, download {DEFAULT_ENCODER} "
            "from Hugging Face on another machine and give its folder as the `encoder` setting "
            "(--encoder), or use the `fast` model (--model fast), which needs no encoder."
        ) from error
    finally:
        if bars:
            logging.enable_progress_bar()
    if (kind := loaded.transformer.config.model_type) != "bert":
        raise ValueError(f"The encoder '{encoder}' is a {kind} model; the labeller needs a BERT.")
    loaded.transformer.pooler = None
    return loaded.transformer, Pieces(loaded.tokenizer.backend_tokenizer.to_str())


def digest(tensors: Mapping[str, Tensor]) -> str:
    """The SHA-256 of named tensors, whatever file they came from."""
    sha = hashlib.sha256()
    for name in sorted(tensors):
        sha.update(name.encode())
        sha.update(tensors[name].detach().cpu().contiguous().numpy().data)
    return sha.hexdigest()
