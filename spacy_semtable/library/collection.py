"""Keeps an index in step with the files under some paths, and finds passages in it."""

import json
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Literal, NamedTuple

from .._progress import track
from ..document.passages import FilePassage
from ..text import limits
from .cache import SUFFIX, clear_orphans, index_path
from .files import File, Skipped, find_files, read_file, reason_of, shown
from .formats.types import convert
from .index import contents
from .index.contents import Entry
from .index.database import Damaged, Database
from .index.search import Searcher, named_by
from .passages import cut_passages

_STDIN = "<stdin>"
_SECONDS_AT_RISK = 1.0  # of work, when a build is killed
_REST = 20  # times as long as the last look at the files took, before the next


class Found(NamedTuple):
    file: str
    passage: FilePassage

    def to_dict(self) -> dict[str, Any]:
        title, text, unit, numbers = self.passage
        return {"title": title, "text": text, "meta": {"file": self.file, unit: numbers[0]}}


def _is_stream(path: str) -> bool:
    return path == "-" or not (os.path.isfile(path) or os.path.isdir(path))


def _read_stream(path: str) -> list[FilePassage]:
    """Standard input, or a pipe such as the shell's <(...)."""
    with open(path, "rb") if path != "-" else nullcontext(sys.stdin.buffer) as stream:
        data = stream.read(limits.FILE_BYTES + 1)
    try:
        return cut_passages(convert(data, path), None)
    except ValueError as error:
        raise ValueError(f"Cannot read {_STDIN if path == '-' else path}: {error}.") from None


class Collection:
    """With `cache` False, or with a stream among the paths, the index stays in memory."""

    def __init__(self, paths: Sequence[str], cache: Path | Literal[False] | None) -> None:
        for path in paths:
            if path != "-":
                os.stat(path)
        streams = [path for path in dict.fromkeys(paths) if _is_stream(path)]
        self._streams = {_STDIN if path == "-" else path: _read_stream(path) for path in streams}
        self._roots = {path: os.path.realpath(path) for path in paths if path not in streams}
        kept = cache is not False and not streams
        self._database = Database(index_path(self._roots.values(), cache or None) if kept else None)
        self._searcher, self._due, self._left_out = Searcher(), 0.0, ""
        self._files: dict[str, tuple[int, str]] = {}  # by real path: its place, and its name
        self.skipped: list[Skipped] = []
        self.read = 0  # files
        if self._database.path:
            clear_orphans(self._database.path)
        self.update()

    def leave_out(self, file: Path) -> None:
        self._left_out = os.path.realpath(file)

    def update(self, rebuild: bool = False) -> None:
        with self._database.writing():
            try:
                if rebuild:
                    self._database.renew()
                self._update()
            except Damaged:
                self._database.renew()
                self._update()

    def _update(self) -> None:
        start = time.monotonic()
        files, skipped = find_files(self._roots)
        skipped = [each for each in skipped if SUFFIX not in each.file]
        files += [File(name, name, "stream") for name in self._streams]
        with self._database.open() as db:
            known = contents.entries(db)
            stale = [f for f in files if f.real not in known or known[f.real].stamp != f.stamp]
            gone = known.keys() - {file.real for file in files}
            rest = _REST * (time.monotonic() - start)
            if stale or gone:
                self._write(db, stale, gone)
                known = contents.entries(db)
            contents.sweep(db)
        reasons = ((file, known[file.real].reason) for file in files)
        self.skipped = [Skipped(shown(f.path), reason) for f, reason in reasons if reason] + skipped
        self._files = {file.real: (i, shown(file.path)) for i, file in enumerate(files)}
        self.read = len(files) + len(skipped) - len(self.skipped)
        self._due = time.monotonic() + rest * (rest > _SECONDS_AT_RISK)

    def _write(self, db: sqlite3.Connection, stale: Sequence[File], gone: set[str]) -> None:
        db.execute("UPDATE state SET roots = ?", [json.dumps(list(self._roots.values()))])
        for path in gone:
            contents.remove(db, path)
        saved = time.monotonic()
        for file in track(stale, "Indexing", quiet_for=_SECONDS_AT_RISK):
            contents.remove(db, file.real)
            contents.add(db, file.real, *self._read(file))
            if time.monotonic() - saved > _SECONDS_AT_RISK:
                contents.commit(db)
                saved = time.monotonic()
        contents.commit(db)

    def _read(self, file: File) -> tuple[Entry, list[FilePassage]]:
        try:
            own = self._streams[file.real] if file.real in self._streams else read_file(file)
        except (ValueError, OSError) as error:
            # A locked file may open next time, though it has not changed.
            return Entry("" if isinstance(error, OSError) else file.stamp, reason_of(error)), []
        return Entry(file.stamp, None), own

    def _fetch(self, choose: Callable[[sqlite3.Connection], list[int]]) -> list[tuple[int, Found]]:
        def fetch() -> list[tuple[int, Found]]:
            with self._database.open() as db:
                db.execute("BEGIN")  # one view of the index, whatever another process writes
                read = list(zip(ids := choose(db), contents.read_passages(db, ids), strict=True))
            known = {path: self._files[path] for _, (path, _) in read if path in self._files}
            known.pop(self._left_out, None)
            return [(i, Found(known[path][1], each)) for i, (path, each) in read if path in known]

        if time.monotonic() >= self._due:
            self.update()
        try:
            return fetch()
        except Damaged:
            self.update(rebuild=True)
            return fetch()

    def best(self, query: str, count: int) -> list[Found]:
        return [each for _, each in self._fetch(lambda db: self._searcher.best(db, query, count))]

    def gather(self, queries: Sequence[str], count: int) -> list[Found]:
        """The best for each query and those that they name, in the order of the files."""

        def choose(db: sqlite3.Connection) -> list[int]:
            best = [self._searcher.best(db, query, count) for query in queries]
            return sorted({i for ids in best for i in (*ids, *named_by(db, ids))})

        found = [each for _, each in self._fetch(choose)]
        places = {name: place for place, name in self._files.values()}
        return sorted(found, key=lambda each: places.get(each.file, 0))

    def __iter__(self) -> Iterator[Found]:
        with self._database.open() as db:
            for (id_,) in db.execute("SELECT id FROM passages"):
                ((path, passage),) = contents.read_passages(db, [id_])
                yield Found(self._files[path][1], passage)
