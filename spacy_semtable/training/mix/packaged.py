"""Questions on the manuals, licences and terms that come with pinned packages."""

import io
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from .folders import Folder, labelled_by_offsets


def read_packaged(path: Path, wheels: Path) -> Iterator[Folder]:
    """Each document with its questions. `wheels` keeps the packages, whose code is never run."""
    record: Any
    for record in srsly.read_jsonl(path):
        pattern = f"{record['package'].replace('==', '-')}-*.whl"
        if not any(wheels.glob(pattern)):
            options = ["--quiet", "--no-deps", "--only-binary", ":all:", "--ignore-requires-python"]
            pip = [sys.executable, "-m", "pip", "download", "--dest", str(wheels), *options]
            subprocess.run([*pip, record["package"]], check=True)
        data = zipfile.ZipFile(next(wheels.glob(pattern))).read(record["path"])
        if record["path"].endswith("METADATA"):  # the README comes after the headers
            data = data.partition(b"\n\n")[2]
        text = io.StringIO(data.decode(), None).read()
        yield labelled_by_offsets(record["file"], text, record["questions"])
