"""An unfinished job's results: a line that describes the job, then one for each record in order."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from .._stored import check_version, keep_mode
from ..data.questions import Entry
from .files import naming
from .worker import Result, checksum

_FORMAT, _VERSION = "semtable job", 1


class NothingDone(ValueError):
    """The job ended, and no record could be read."""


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
        self._replaced: dict[int, Result] = {}
        self.done = 0

    def recover(self, entries: Iterator[Entry]) -> list[Entry]:
        """Carry on after the whole results. Without this call, the first `add` drops them.

        The input may have changed, except in the records that were answered. Gives the rejected
        ones that have changed.
        """
        self._file.seek(0)
        first = self._file.readline()
        if not first.endswith(b"\n"):
            return []
        header, advice = _parse(first), "Leave out --resume to start again."
        if header.get("format") != _FORMAT:
            raise ValueError(f"{self._path} is damaged, or is not an unfinished job. {advice}")
        check_version(f"the unfinished job {self._path}", header.get("version"), _VERSION)
        changed = [name for name, now in self._job.items() if header["job"].get(name) != now]
        refusal = (
            f"Cannot resume {self._path}: {' and '.join(changed) or 'the input'} changed since"
        )
        if set(changed) - {"the input"}:
            raise ValueError(f"{refusal}. {advice}")
        self._end, mended = len(first), []
        for line in self._file:
            if (result := _parse(line)).get("record") != self.done + 1:
                break
            entry = next(entries, None)
            if (changed or "sum" in result) and (entry and checksum(entry)) != result.get(
                "sum", ""
            ):
                if entry is None or "error" not in result:
                    raise ValueError(f"{refusal}, in the finished record {self.done + 1}. {advice}")
                mended.append(entry)
            self._end, self.done = self._end + len(line), self.done + 1
        return mended

    def replace(self, results: Iterable[Result]) -> None:
        self._replaced = {result["record"]: result for result in results}

    def results(self) -> Iterator[Result]:
        self._file.seek(0)
        self._file.readline()
        for number in range(1, self.done + 1):
            line = self._file.readline()
            yield self._replaced.get(number) or json.loads(line)

    def add(self, result: Result) -> None:
        lines = ("" if self._end else describe(self._job)) + json.dumps(result) + "\n"
        self._file.truncate(self._end)
        self._end += self._file.write(lines.encode())
        self._file.flush()
        self.done += 1


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise OSError(f"Another job is writing {path}. Let it end first.") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes it on release
            os.unlink(lock.lock_file)
        lock.release()


@contextmanager
def open_journal(path: Path, job: dict[str, Any], output: Path) -> Iterator[Journal]:
    """The file stays only if the block fails with something to carry on from."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with naming(path), _locked(path):
        if output.is_file():
            keep_mode(output, path)
        try:
            with path.open("a+b") as file:
                yield Journal(path, file, job)
        except BaseException as error:
            if isinstance(error, NothingDone) or not path.stat().st_size:
                path.unlink()
            raise
        path.unlink()
