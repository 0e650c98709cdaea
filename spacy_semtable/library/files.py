"""Finds the files under users' paths, and reads each."""

import os
import stat
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..document.passages import FilePassage
from ..text import limits
from .formats.types import convert, is_known
from .passages import cut_passages

_NAMED = 3  # files, in the warning


@dataclass(frozen=True)
class Skipped:
    """A file that was not read. Its fields can also be read by key."""

    file: str
    reason: str

    def __getitem__(self, key: str) -> str:
        return vars(self)[key]


class File(NamedTuple):
    path: str  # as the user would write it
    real: str  # the same wherever the user stands
    stamp: str  # changes whenever the content may have


def shown(path: str) -> str:
    return path if path.isascii() else os.fsencode(path).decode(errors="replace")


def _file(path: str, real: str) -> File:
    # A copy can keep the time of modification, but not that of the last change of status.
    found = os.stat(real)
    if not stat.S_ISREG(found.st_mode):
        raise OSError(0, "it is not a plain file")
    return File(path, real, f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}")


def _walk(path: str, real: str, roots: Sequence[str]) -> Iterator[File | Skipped]:
    """Links are not followed out of the given paths. Hidden files are not documents."""
    waiting = [("" if path == "." else path, real)]
    while waiting:
        path, real = waiting.pop()
        try:
            entries = list(os.scandir(real))
        except OSError as error:
            yield Skipped(shown(path or "."), reason_of(error))
            continue
        for entry in (entry for entry in entries if not entry.name.startswith((".", "~$"))):
            name = os.path.join(path, entry.name)
            try:
                if entry.is_symlink():
                    target = os.path.realpath(entry.path, strict=True)
                    if not any(f"{target}{os.sep}".startswith(root) for root in roots):
                        yield Skipped(shown(name), "it is a link out of the given paths")
                elif entry.is_dir():
                    waiting.append((name, entry.path))
                elif is_known(entry.name):
                    yield _file(name, entry.path)
                else:
                    yield Skipped(shown(name), "it is of an unknown type")
            except OSError as error:
                yield Skipped(shown(name), reason_of(error))


def find_files(roots: dict[str, str]) -> tuple[list[File], list[Skipped]]:
    """`roots` maps each given path to its real one. A file that is named is read, of any type."""
    inside = [os.path.join(real, "") for real in roots.values()]
    files, skipped = dict[str, File](), list[Skipped]()
    found: Iterable[File | Skipped]
    for path, real in roots.items():
        try:
            found = _walk(path, real, inside) if os.path.isdir(real) else [_file(path, real)]
        except OSError as error:
            found = [Skipped(shown(path), reason_of(error))]
        for each in sorted(found, key=lambda each: each.file if type(each) is Skipped else each[0]):
            if isinstance(each, Skipped):
                skipped.append(each)
            else:
                files.setdefault(each.real, each)
    return list(files.values()), list(dict.fromkeys(skipped))


def reason_of(error: Exception) -> str:
    said = (error.strerror if isinstance(error, OSError) else None) or str(error)
    return said[:1].lower() + said[1:].rstrip(".")


def read_file(file: File) -> list[FilePassage]:
    limits.check("it", os.path.getsize(file.real), limits.FILE_BYTES, "bytes")
    with open(file.real, "rb") as stream:
        return cut_passages(convert(stream.read(), file.path), shown(file.path))


def warn_of(skipped: Sequence[Skipped]) -> None:
    """Pictures and programs come last, so that they do not hide a document that failed."""
    if skipped:
        first = sorted(skipped, key=lambda each: "unknown type" in each.reason)[:_NAMED]
        named = "; ".join(f"{each.file} ({each.reason})" for each in first)
        more = f"; and {len(skipped) - _NAMED:,} more" * (len(skipped) > _NAMED)
        count = f"{len(skipped):,} files were" if len(skipped) > 1 else "1 file was"
        warnings.warn(f"{count} not read: {named}{more}.", stacklevel=3)
