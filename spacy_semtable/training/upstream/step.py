"""The first step of the `reader` workflow: finds its sets, or downloads and converts them."""

import json
import shutil
from pathlib import Path
from typing import Any

import srsly

from ..._stored import replacing
from ..download import check_content, download, read_assets
from .conversion import Upstream, reading, short_hash
from .manifest import MANIFEST, hash_files, write_manifest
from .sets import SETS, TrainingSet

# Raise it when a converter's output changes, so that what the old one wrote is made again.
_CONVERTERS = 1
_VARIABLE = "reader_data"


def _listed(file: str, key: str) -> Any:
    lists: Any = srsly.read_json(Path("assets/reader", file))
    return lists.get(key, {})


def _check_documents(each: TrainingSet, folder: Path) -> None:
    """Labels may point into these documents by offset, so each must be as it was."""
    found = {Path(path).name: digest for path, digest in hash_files(folder, each.parts).items()}
    expected = _listed("documents.json", each.name)
    if other := [file for file in expected if not found.get(file, "").startswith(expected[file])]:
        print(
            f"Warning: {len(other)} of the documents of {each.name}, such as {other[0]}, are "
            "missing or are not those that assets/reader/documents.json records. Evidence that is "
            "given as offsets into them may be misplaced."
        )


def _build(each: TrainingSet, folder: Path) -> None:
    """Unless a receipt shows that `folder` already holds what the same inputs would give."""
    assets = read_assets(Path(), each.group)[: each.downloads]
    reported = _listed("reported.json", each.group)
    wordings = _listed("wordings.json", each.name)
    made_from = [_CONVERTERS, [(a.url, a.sha256) for a in assets], reported, wordings]

    def receipt() -> bytes:
        return short_hash(json.dumps([made_from, hash_files(folder, each.parts)])).encode()

    done = folder / ".done" / each.name
    if done.is_file() and done.read_bytes() == receipt():
        print(f"{each.name}: already converted.")
        return
    downloads = [download(asset, _VARIABLE) for asset in assets]
    with reading(each.name, downloads, _VARIABLE):
        converted = each.convert(Upstream(downloads, frozenset(reported), wordings))
        if not converted.questions:
            raise ValueError("it has no usable questions")
        files = each.files(converted)
    for asset in assets:
        check_content(asset, {Path(each.questions).name: files[each.questions]}, _VARIABLE)
    if each.documents:
        # One left by an earlier conversion would be trained on.
        shutil.rmtree(folder / each.documents, ignore_errors=True)
    for path, data in files.items():
        with replacing(folder / path) as scratch:
            scratch.write_bytes(data)
    with replacing(done) as scratch:
        scratch.write_bytes(receipt())
    print(f"{each.name}: {len(converted.questions):,} questions.", flush=True)


def fetch_reader(data: str) -> None:
    """DATA is public, or a folder with qa, everyday and shelves."""
    parts = [part for each in SETS for part in each.parts]
    # After a failure, the later steps must not go on with the data of an earlier run.
    MANIFEST.unlink(missing_ok=True)
    if data == "public":
        print("Data: each set from its public source.", flush=True)
        folder = MANIFEST.parent / "data"
        for each in SETS:
            _build(each, folder)
    else:
        folder = Path(data).expanduser()
        advice = "Set --vars.reader_data to public, or to a folder as docs/training.md describes."
        if not folder.is_dir():
            raise OSError(f"No folder at '{folder}'. {advice}")
        if missing := [part for part in parts if not hash_files(folder, [part])]:
            raise OSError(f"'{folder}' lacks {', '.join(missing)}. {advice}")
        print(f"Data: the sets in {folder}.")
    for each in SETS:
        _check_documents(each, folder)
    write_manifest(data, folder, parts)
