"""Writes a job's output so that no failure harms a file that was there before."""

import errno
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from .._stored import replacing


def check_output(output: Path | None, *others: Path | str | None) -> None:
    """Refuse, before any work is done, what cannot be written or what the job also uses."""
    if output is None or is_stream(output):
        return
    if output.is_dir():
        raise OSError(f"{output} is a folder. Give a file's name for the output.")
    check_writable(output)
    for other in map(Path, filter(None, others)):
        linked = output.exists() and other.exists() and output.samefile(other)
        if linked or output.resolve() == other.resolve():
            raise ValueError(f"Writing {output} would overwrite {other}. Choose another name.")


def check_writable(path: Path) -> None:
    """By trying, since `os.access` knows nothing of read-only or special file systems."""
    above = next(parent for parent in path.resolve().parents if parent.exists())
    try:
        with tempfile.NamedTemporaryFile(dir=above):
            if path.is_file():
                path.open("ab").close()
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from None


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The system's error for a full disk names no file."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and not error.filename:
            error.filename = str(path)
        raise


@contextmanager
def writing(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that appears only once it is whole."""
    if path is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with naming(path), replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        yield file
        if scratch.is_file():
            file.flush()
            os.fsync(file.fileno())
