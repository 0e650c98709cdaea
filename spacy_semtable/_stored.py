"""What all stored formats share: a version that is checked, and tensors with a description."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import srsly
from platformdirs import user_cache_dir
from torch import Tensor

SHIPPED = Path(__file__).parent / "weights"
DEFAULT = "default"
# The file in SHIPPED that each name stands for.
SHIPPED_NAMES = {
    "labeller": {DEFAULT: "labeller"},
    "check": {DEFAULT: "check"},
    "support": {DEFAULT: "reader", "lexical": "lexical", "fast": "fast"},
}


def cache_folder() -> Path:
    return Path(os.environ.get("SEMTABLE_CACHE") or user_cache_dir("spacy-semtable", False))


def check_version(what: str, found: Any, newest: int) -> None:
    if found not in range(1, newest + 1):
        raise ValueError(
            f"Cannot read {what} of format version {found}: this spacy-semtable reads up to "
            f"version {newest}. Upgrade spacy-semtable."
        )


def pack_tensors(
    kind: str, version: int, tensors: Mapping[str, Tensor], meta: Mapping[str, Any]
) -> bytes:
    described = json.dumps({"format": kind, "version": version, **meta}, separators=(",", ":"))
    plain = {name: value.detach().cpu().contiguous() for name, value in tensors.items()}
    return safetensors.torch.save(plain, {"semtable": described})


def read_description(data: bytes) -> dict[str, Any]:
    """The safetensors library gives a header's metadata for files only, not for bytes."""
    try:
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        return json.loads(header["__metadata__"]["semtable"])
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError("These weights are damaged, or are not spacy-semtable's.") from error


def holds_tensors(data: bytes) -> bool:
    """Whether these bytes open as safetensors do: with a length, then a JSON header."""
    return data[8:9] == b"{"


def unpack_parts(what: str, data: bytes) -> dict[str, Any]:
    try:
        parts = srsly.msgpack_loads(data)
    except ValueError:
        parts = None
    if not isinstance(parts, dict):
        raise ValueError(f"Cannot read {what}: it is damaged, or is not spacy-semtable's.")
    return parts


def unpack_tensors(kind: str, newest: int, data: bytes) -> tuple[dict[str, Tensor], dict[str, Any]]:
    meta = read_description(data)
    if meta["format"] != kind:
        raise ValueError(f"Expected {kind} weights, but these are {meta['format']} weights.")
    check_version(f"{kind} weights", meta["version"], newest)
    try:
        return safetensors.torch.load(data), meta
    except safetensors.SafetensorError as error:
        raise ValueError(f"These {kind} weights are damaged: {error}") from error


def keep_mode(old: Path, new: Path) -> None:
    """Make `new`, before anything is written to it, as private as `old` is."""
    new.touch(0o600)
    new.chmod(old.stat().st_mode & 0o777 | 0o600)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` only if the block succeeds."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a device or a pipe, such as /dev/stdout
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        if path.is_file():
            keep_mode(path, scratch)
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def find_weights(source: str, kind: str) -> Path:
    """The file behind a `pretrained` setting: shipped weights, a file, or a pipeline's folder."""
    shipped = SHIPPED_NAMES[kind]
    if source in shipped:
        return SHIPPED / f"{shipped[source]}.safetensors"
    path = Path(source).expanduser()
    for found in (path, path / kind, *sorted(path.glob(f"*/{kind}"))):
        if found.is_file():
            return found
    raise OSError(
        f"No {kind} weights at '{source}'. Give {', '.join(map(repr, shipped))}, a "
        ".safetensors file, or the folder of a saved pipeline."
    )
