"""Finds the files under users' paths."""

import os
import stat
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..text.printable import printable
from .formats.types import is_document
from .reading import IN_PART, reason_of

_NAMED = 3  # files, in the warning
_UNKNOWN = "it is of an unknown type"


@dataclass(frozen=True)
class Skipped:
    """A file that was not read, or was read only in part."""

    file: str
    reason: str


class File(NamedTuple):
    path: str  # as the user would write it
    real: str  # the same wherever the user stands
    stamp: str  # changes whenever the content may have

    @property
    def size(self) -> int:
        return int(self.stamp.partition(" ")[0])


def shown(path: str) -> str:
    return path if path.isascii() else os.fsencode(path).decode(errors="replace")


def stamp_of(real: str) -> str:
    # A copy can keep the time of modification, but not that of the last change of status.
    found = os.stat(real)
    if not stat.S_ISREG(found.st_mode):
        raise OSError(0, "it is not a plain file")
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def _file(path: str, real: str) -> File:
    return File(path, real, stamp_of(real))


def lies_in(path: str, folder: str) -> bool:
    """Or is that file or folder itself."""
    return path == folder or path.startswith(os.path.join(folder, ""))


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
                    if not any(lies_in(target, root) for root in roots):
                        yield Skipped(shown(name), "it is a link out of the given paths")
                elif entry.is_dir():
                    waiting.append((name, entry.path))
                elif is_document(entry.name):
                    yield _file(name, entry.path)
                else:
                    yield Skipped(shown(name), _UNKNOWN)
            except OSError as error:
                yield Skipped(shown(name), reason_of(error))


def find_files(roots: dict[str, str]) -> tuple[list[File], list[Skipped]]:
    """`roots` maps each given path to its real one. A file that is named is read, of any type."""
    inside = list(roots.values())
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


def warn_of(skipped: Sequence[Skipped]) -> None:
    """Pictures and programs come last, so that they do not hide a document that failed."""
    if skipped:
        first = sorted(skipped, key=lambda each: each.reason == _UNKNOWN)[:_NAMED]
        named = "; ".join(f"{each.file} ({each.reason})" for each in first)
        more = f"; and {len(skipped) - _NAMED:,} more" * (len(skipped) > _NAMED)
        count = f"{len(skipped):,} files were" if len(skipped) > 1 else "1 file was"
        whole = " whole" * any(each.reason.startswith(IN_PART) for each in skipped)
        warnings.warn(printable(f"{count} not read{whole}: {named}{more}."), stacklevel=3)
