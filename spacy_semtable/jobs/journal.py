"""An unfinished job's results: a line that describes the job, then one for each record in order."""

import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from .._stored import check_version
from .files import naming
from .worker import Result

_FORMAT, _VERSION = "semtable job", 1


def digest(paths: Iterable[Path]) -> str:
    sha = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            sha.update(hashlib.file_digest(file, "sha256").digest())
    return sha.hexdigest()


def describe(job: dict[str, Any]) -> str:
    return json.dumps({"format": _FORMAT, "version": _VERSION, "job": job}) + "\n"


def _parse(line: bytes) -> dict[str, Any]:
    """Empty for a line that was cut short."""
    try:
        value = json.loads(line)
    except ValueError:
        return {}
    return value if isinstance(value, dict) and line.endswith(b"\n") else {}


class Journal:
    """Records are counted by position, so ids may repeat or be missing."""

    def __init__(self, path: Path, file: BinaryIO, job: dict[str, Any]) -> None:
        self._path, self._file, self._job = path, file, job
        self._end = 0  # of the last whole result
        self.done = 0

    def recover(self) -> None:
        """Carry on after the whole results. Without this call, the first `add` drops them."""
        self._file.seek(0)
        first = self._file.readline()
        if not first.endswith(b"\n"):
            return
        header, advice = _parse(first), "Leave out --resume to start again."
        if header.get("format") != _FORMAT:
            raise ValueError(f"{self._path} is damaged, or is not an unfinished job. {advice}")
        check_version(f"the unfinished job {self._path}", header.get("version"), _VERSION)
        if changed := [name for name, now in self._job.items() if header["job"].get(name) != now]:
            raise ValueError(
                f"Cannot resume {self._path}: {' and '.join(changed)} changed since. {advice}"
            )
        self._end = len(first)
        for line in self._file:
            if _parse(line).get("record") != self.done + 1:
                break
            self._end, self.done = self._end + len(line), self.done + 1

    def results(self) -> Iterator[Result]:
        self._file.seek(0)
        self._file.readline()
        for _ in range(self.done):
            yield json.loads(self._file.readline())

    def add(self, result: Result) -> None:
        lines = ("" if self._end else describe(self._job)) + json.dumps(result) + "\n"
        self._file.truncate(self._end)
        self._end += self._file.write(lines.encode())
        self._file.flush()
        self.done += 1


@contextmanager
def open_journal(path: Path, job: dict[str, Any]) -> Iterator[Journal]:
    """The file stays only if the block fails with something to carry on from."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with naming(path), path.open("a+b") as file:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise OSError(f"Another job is writing {path}. Let it end first.") from None
        try:
            yield Journal(path, file, job)
        except BaseException:
            if not path.stat().st_size:
                with suppress(OSError):
                    file.close()
                path.unlink()
            raise
    path.unlink()
