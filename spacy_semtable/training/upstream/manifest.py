"""Records which folder holds the reader's training data, and the hash of each file in it."""

import json
from collections.abc import Iterable
from pathlib import Path

import pooch

from ..._stored import check_version, replacing

MANIFEST = Path("corpus/reader/manifest.json")
_VERSION = 1


def hash_files(folder: Path, parts: Iterable[str]) -> dict[str, str]:
    """By path inside `folder`. A part is a file, or a folder of documents."""
    paths = (path for part in parts for path in [folder / part, *(folder / part).glob("[!.]*")])
    files = sorted(filter(Path.is_file, paths))
    return {file.relative_to(folder).as_posix(): pooch.file_hash(str(file)) for file in files}


def write_manifest(name: str, folder: Path, parts: Iterable[str]) -> None:
    files = hash_files(folder, parts)
    found = {"version": _VERSION, "name": name, "folder": str(folder.resolve()), "files": files}
    with replacing(MANIFEST) as scratch:
        scratch.write_bytes(json.dumps(found, indent=2).encode() + b"\n")


def reader_data() -> Path:
    """The folder that `fetch-reader` found or filled. It holds qa/, everyday/ and shelves/."""
    advice = "Run the reader workflow from its first step, fetch-reader."
    try:
        found = json.loads(MANIFEST.read_bytes())
        check_version(str(MANIFEST), found["version"], _VERSION)
        folder = Path(found["folder"])
    except (FileNotFoundError, json.JSONDecodeError, KeyError, TypeError):
        raise ValueError(f"{MANIFEST} is missing or damaged. {advice}") from None
    if not folder.is_dir():
        raise OSError(f"{MANIFEST} names {folder}, which is gone. {advice}")
    return folder
