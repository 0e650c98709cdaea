"""Keeps an index in step with the files under some paths, and finds passages in it."""

import json
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from .._progress import track
from ..document.passages import Passage
from ..text import limits
from .cache import SUFFIX, index_path, purge_others
from .files import File, Skipped, find_files, lies_in, shown
from .formats.pdf import can_read_scans
from .index import contents
from .index.contents import Entry
from .index.database import Damaged, Database
from .index.gathering import for_claims, for_question
from .index.search import Searcher
from .passages import FilePassage
from .pool import read_files
from .reading import IN_PART, Read, read_bytes

_STDIN = "<stdin>"
_SECONDS_AT_RISK = 1.0  # of work, when a build is killed
_REST = 20  # times as long as the last look at the files took, before the next

_Choose = Callable[[sqlite3.Connection, Set[int] | None], Mapping[int, float | None]]  # with scores


class Found(NamedTuple):
    file: str
    passage: FilePassage
    score: float | None = None

    def to_passage(self) -> Passage:
        return self.passage.to_passage(self.file, self.score)


def _is_stream(path: str) -> bool:
    return path == "-" or not (os.path.isfile(path) or os.path.isdir(path))


def _read_stream(path: str) -> Read:
    """Standard input, or a pipe such as the shell's <(...)."""
    with open(path, "rb") if path != "-" else nullcontext(sys.stdin.buffer) as stream:
        data = stream.read(limits.FILE_BYTES + 1)
    try:
        return read_bytes(data, path, titled=False)
    except ValueError as error:
        raise ValueError(f"Cannot read {_STDIN if path == '-' else path}: {error}.") from None


def _is_stale(file: File, known: Entry | None) -> bool:
    if known is None or known.stamp != file.stamp:
        return True
    return "[ocr]" in (known.reason or "") and can_read_scans()


class Collection:
    """With `cache` False, or with a stream among the paths, the index stays in memory."""

    def __init__(self, paths: Sequence[str], cache: Path | Literal[False] | None) -> None:
        for path in paths:
            if path != "-":
                os.stat(path)
        streams = [path for path in dict.fromkeys(paths) if _is_stream(path)]
        self._streams = {_STDIN if path == "-" else path: _read_stream(path) for path in streams}
        self._paths = {
            path: os.path.join(os.getcwd(), path) for path in paths if path not in streams
        }
        self._cache = False if streams else cache and cache.absolute()
        self._roots: dict[str, str] | None = None
        self._searcher, self._due, self._left_out, self._purged = Searcher(), 0.0, "", False
        self._files: dict[str, tuple[int, str]] = {}  # those read, by real path: place and name
        self._lock = threading.RLock()
        self.skipped: list[Skipped] = []
        self.refresh()

    @property
    def files(self) -> list[str]:
        return [name for _, name in self._files.values()]

    def leave_out(self, file: Path) -> None:
        self._left_out = os.path.realpath(file)

    def find_roots(self) -> dict[str, str]:
        """Where each path leads now. One that is gone is an error, and its index stays."""
        for path, anchored in self._paths.items():
            try:
                with os.scandir(anchored) if os.path.isdir(anchored) else nullcontext():
                    os.stat(anchored)
            except OSError as error:
                raise OSError(error.errno, error.strerror, path) from None
        return {path: os.path.realpath(anchored) for path, anchored in self._paths.items()}

    def refresh(self, rebuild: bool = False) -> None:
        with self._lock:
            if moved := (roots := self.find_roots()) != self._roots:
                kept = self._cache is not False
                path = index_path(roots.values(), self._cache or None) if kept else None
                self._database, self._roots, self._due = Database(path), roots, 0.0
            if rebuild or time.monotonic() >= self._due:
                with self._database.writing():
                    try:
                        if rebuild:
                            self._database.renew()
                        self._update(roots)
                    except Damaged:
                        self._database.renew()
                        self._update(roots)
                if self._database.path and (moved or not self._purged):
                    self._purged = purge_others(self._database.path, roots.values(), moved)

    def _update(self, roots: dict[str, str]) -> None:
        start = time.monotonic()
        files, skipped = find_files(roots)
        self.find_roots()  # a drive that left meanwhile must not look empty
        skipped = [each for each in skipped if SUFFIX not in each.file]
        with self._database.open() as db:
            known = contents.entries(db)
            for name in self._streams.keys() - known.keys():
                read = self._streams[name]
                contents.add(db, name, Entry("", read.reason), read.passages)
            stale = [file for file in files if _is_stale(file, known.get(file.real))]
            gone = known.keys() - {file.real for file in files} - self._streams.keys()
            rest = _REST * (time.monotonic() - start)
            self._purged &= not gone and not any(
                known[f.real].stamp for f in stale if f.real in known
            )
            if db.execute("SELECT missed FROM state").fetchone()[0]:
                db.execute("UPDATE state SET missed = NULL")
            if stale or gone or self._streams.keys() - known.keys():
                self._write(db, roots, stale, gone)
                known = contents.entries(db)
            db.commit()
            contents.sweep(db)
        files += [File(name, name, "") for name in self._streams]
        reasons = [(file, known[file.real].reason) for file in files]
        self.skipped = [Skipped(shown(f.path), reason) for f, reason in reasons if reason] + skipped
        read_in = (file for file, reason in reasons if not reason or reason.startswith(IN_PART))
        self._files = {file.real: (i, shown(file.path)) for i, file in enumerate(read_in)}
        self._due = time.monotonic() + rest * (rest > _SECONDS_AT_RISK)

    def _write(
        self, db: sqlite3.Connection, roots: dict[str, str], stale: Sequence[File], gone: set[str]
    ) -> None:
        db.execute("UPDATE state SET roots = ?", [json.dumps(list(roots.values()))])
        for path in gone:
            contents.remove(db, path)
        saved = time.monotonic()
        with closing(read_files(stale)) as results:
            pairs = zip(stale, results, strict=True)
            for file, read in track(pairs, "Indexing", len(stale), quiet_for=_SECONDS_AT_RISK):
                contents.remove(db, file.real)
                contents.add(
                    db, file.real, Entry(file.stamp * read.final, read.reason), read.passages
                )
                if time.monotonic() - saved > _SECONDS_AT_RISK:
                    contents.commit(db)
                    saved = time.monotonic()
        contents.commit(db)

    def _named(self, name: str, folders: bool = True) -> list[str]:
        """The real paths of the files at or under a name, as it is shown or however it is typed."""
        bases = [os.getcwd(), *(self._roots or {}).values()]
        wanted = [(os.path.normpath(name), 1)]
        wanted += [(os.path.realpath(os.path.join(base, name)), 0) for base in bases]
        for target, by_name in wanted if name and "\0" not in name else ():
            pairs = ((real, own if by_name else real) for real, (_, own) in self._files.items())
            if found := [r for r, p in pairs if p == target or (folders and lies_in(p, target))]:
                return found
        for each in self.skipped:
            if each.file == os.path.normpath(name):
                raise ValueError(f"{name} was not read: {each.reason}.")
        what = "file or folder with a document" if folders else "document"
        raise ValueError(f"The Library has no {what} at {name!r}.")

    def _fetch(
        self, choose: _Choose, within: Sequence[str] | None, folders: bool = True
    ) -> list[Found]:
        def fetch() -> list[Found]:
            paths = None if within is None else [p for n in within for p in self._named(n, folders)]
            with self._database.open() as db:
                db.execute("BEGIN")  # one view of the index, whatever another process writes
                allowed = None if paths is None else set(contents.ids_of(db, paths))
                read = contents.read_passages(db, scores := choose(db, allowed))
            return [
                Found(self._files[path][1], passage, score)
                for (path, passage), score in zip(read, scores.values(), strict=True)
                if path in self._files and path != self._left_out
            ]

        with self._lock:
            self.refresh()
            try:
                return fetch()
            except Damaged:
                self.refresh(rebuild=True)
                return fetch()

    def best(self, query: str, count: int, within: Sequence[str] | None) -> list[Found]:
        return self._fetch(
            lambda db, ids: self._searcher.best_as_meant(db, query, count, ids)[1], within
        )

    def for_question(self, question: str, within: Sequence[str] | None = None) -> list[Found]:
        return self._in_order(self._fetch(partial(for_question, self._searcher, question), within))

    def for_claims(self, claims: Sequence[str], within: Sequence[str] | None) -> list[Found]:
        return self._in_order(self._fetch(partial(for_claims, self._searcher, claims), within))

    def _in_order(self, found: list[Found]) -> list[Found]:
        places = {name: place for place, name in self._files.values()}
        return sorted(found, key=lambda each: places.get(each.file, 0))

    def read(self, file: str) -> list[Found]:
        return self._fetch(lambda _, ids: dict.fromkeys(sorted(ids or ())), [file], folders=False)

    def whole(self) -> list[Found]:
        return self._fetch(lambda db, _: dict.fromkeys(contents.ids_of(db, self._files)), None)
