"""Replaces an output folder whole, and only if the same command wrote everything that is in it."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from .._stored import check_version
from .files import check_writable, naming

RECORD = "semtable-written.json"
_VERSION = 1


def _entries(folder: Path) -> Iterator[tuple[str, Path]]:
    """All but the record, by their names within `folder`. Links are not followed."""

    def fail(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=fail):
        for path in (Path(parent, name) for name in sorted(folders + files)):
            if path != folder / RECORD:
                yield path.relative_to(folder).as_posix(), path


def _mark(path: Path) -> str:
    if path.is_symlink() or not (path.is_file() or path.is_dir()):
        return "special"
    if path.is_dir():
        return "folder"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _obstacle(folder: Path, writer: str) -> str | None:
    """Why replacing the folder would lose something."""
    written: dict[str, str] = {}
    if os.path.lexists(path := folder / RECORD):
        try:
            record = json.loads(path.read_bytes()) if path.is_file() else {}
            version, by, written = record["version"], record["by"], dict(record["files"])
        except (ValueError, KeyError, TypeError):
            return f"its {RECORD} is damaged"
        check_version(f"the record {RECORD}", version, _VERSION)
        if by != writer:
            return f"{by} wrote it"
    for name, path in _entries(folder):
        if name not in written:
            return f"it holds {name}, which {writer} has no record of writing"
        if _mark(path) != written[name]:
            return f"its {name} has changed since {writer} wrote it"
    return None


def check_folder(folder: Path, writer: str) -> None:
    """Refuse, before any work is done, a folder that `replacing_folder` would refuse."""
    if folder.exists() and (obstacle := _obstacle(folder, writer)):
        raise ValueError(f"Cannot replace {folder}: {obstacle}. Move it away, or use a new folder.")
    if (real := folder.resolve()) == Path.cwd() or os.path.ismount(real):
        raise ValueError(
            f"Cannot replace {folder}: it is the working folder or a mount point. Give a folder "
            "inside it."
        )
    check_writable(folder)


def keep_beside(new: Path, folder: Path) -> Path:
    """Keep work that cannot take the place of `folder`, under a free name."""
    names = (folder.with_name(f"{folder.name}-{number}") for number in count(2))
    return new.rename(next(name for name in names if not os.path.lexists(name)))


def _swap(new: Path, folder: Path, writer: str) -> None:
    """The old folder is checked once it is out of the way, so nothing is added after the check."""
    old = new.with_name("old")
    try:
        if folder.exists():
            folder.rename(old)
            if obstacle := _obstacle(old, writer):
                raise ValueError(obstacle)
            shutil.copymode(old, new)
        new.rename(folder)
    except BaseException:
        if old.exists():
            old.rename(folder)
        raise
    shutil.rmtree(old, ignore_errors=True)


@contextmanager
def replacing_folder(folder: Path, writer: str) -> Iterator[Path]:
    """Give an empty folder that takes the place of `folder` only if the block succeeds.

    `writer` names the command, in the record and in errors.
    """
    (folder := folder.resolve()).parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
    try:
        (new := scratch / "new").mkdir()
        with naming(folder):
            yield new
            files = {name: _mark(path) for name, path in _entries(new)}
            record = {"version": _VERSION, "by": writer, "files": files}
            (new / RECORD).write_text(json.dumps(record, indent=1), "utf-8")
        try:
            _swap(new, folder, writer)
        except (ValueError, OSError) as error:
            why = getattr(error, "strerror", None) or str(error).rstrip(".")
            kept = keep_beside(new, folder)
            raise OSError(f"Cannot replace {folder}: {why}. The result is in {kept}.") from None
    finally:
        if not (scratch / "old").exists():  # which could not be put back, and may be the user's
            shutil.rmtree(scratch, ignore_errors=True)
