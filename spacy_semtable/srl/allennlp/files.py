"""Fetches an archive's members and BERT's files. Nothing is unpacked to disk."""

import hashlib
import posixpath
import tarfile
import zlib
from pathlib import Path

import pooch
from transformers.utils import cached_file

from ..._stored import replacing

CONFIG, WEIGHTS, LABELS = _MEMBERS = ("config.json", "weights.th", "vocabulary/labels.txt")
_TIMEOUT_SECONDS = 30


def _cache() -> Path:
    return Path(pooch.os_cache("spacy-semtable")) / "allennlp"


def read_members(source: str) -> dict[str, bytes]:
    """Those of the three members that a .tar.gz, a folder or a URL has."""
    if source.startswith(("http:", "https:")):
        return _read_url(source)
    path = Path(source).expanduser()
    if path.is_dir():
        return {name: (path / name).read_bytes() for name in _MEMBERS if (path / name).is_file()}
    if not path.is_file():
        raise OSError(f"No AllenNLP archive at '{source}'. Give a .tar.gz, its folder or a URL.")
    return _read_tar(path, source)


def _read_url(url: str) -> dict[str, bytes]:
    path = _cache() / f"{hashlib.sha256(url.encode()).hexdigest()[:32]}.tar.gz"
    if path.is_file():
        return _read_tar(path, str(path))
    # It is read before it is kept, so that an error page never stays in the cache.
    with replacing(path) as scratch:
        try:
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(url, str(scratch), None)
        except OSError as error:
            raise OSError(
                f"Cannot download '{url}': {error}. Check the address, or download the archive "
                "another way and give its path."
            ) from error
        return _read_tar(scratch, url)


def _read_tar(path: Path, source: str) -> dict[str, bytes]:
    found = {}
    try:
        with tarfile.open(path) as tar:
            for member in tar:
                name = posixpath.normpath(member.name)
                if name in _MEMBERS and member.isfile() and (file := tar.extractfile(member)):
                    found[name] = file.read()
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise ValueError(
            f"'{source}' is not a whole .tar.gz file. Give the model.tar.gz that AllenNLP saved."
        ) from error
    return found


def read_bert_file(bert: str, name: str) -> str:
    """A text file of the BERT that has this name on Hugging Face, or is in this folder."""
    advice = (
        f"Cannot find {name} of '{bert}', which the AllenNLP archive needs. Give that BERT's name "
        "or a folder with its vocab.txt and config.json as the `encoder` setting (--encoder)."
    )
    try:
        path = cached_file(bert, name, cache_dir=_cache())
    except (OSError, ValueError) as error:
        raise OSError(advice) from error
    if path is None:
        raise OSError(advice)
    return Path(path).read_text("utf-8")
