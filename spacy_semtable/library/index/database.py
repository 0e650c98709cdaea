"""The index's SQLite file: private to its owner, shared by processes, and rebuilt when damaged."""

import os
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from ...text.printable import printable

_APPLICATION, VERSION = 0x53454D49, 3
# The words of `title`, `context` and `text` are stems, found as those of a question are.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE state (roots TEXT, changed TEXT, unswept INTEGER, missed REAL);
INSERT INTO state VALUES ('[]', '', 0, NULL);
CREATE TABLE files (path BLOB PRIMARY KEY, stamp TEXT, reason TEXT, first INTEGER, count INTEGER);
CREATE TABLE vectors (first INTEGER PRIMARY KEY, codes BLOB);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB, passage TEXT, title TEXT, context TEXT, text TEXT
);
CREATE VIRTUAL TABLE words USING fts5(
    title, context, text, content=passages, content_rowid=id, tokenize=ascii
);
CREATE TRIGGER removed AFTER DELETE ON passages BEGIN
    INSERT INTO words (words, rowid, title, context, text)
    VALUES ('delete', old.id, old.title, old.context, old.text);
END;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_PATIENCE = 1.0  # seconds
_NOT_DAMAGE = ("SQLITE_FULL", "SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR")


class Damaged(OSError):
    """The file is missing, damaged or of another version."""


@cache
def _check_sqlite() -> None:
    try:
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(_SCHEMA)
    except sqlite3.OperationalError as error:
        raise OSError(
            f"This Python's SQLite {sqlite3.sqlite_version} cannot hold an index ({error}). It "
            "needs SQLite 3.9 or later with FTS5, as python.org's and conda's Pythons have."
        ) from None


class Database:
    """Without a `path`, it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        _check_sqlite()
        self.path, self._threads = path, threading.RLock()
        self._memory = None if path else sqlite3.connect(":memory:", check_same_thread=False)
        if self._memory:
            self._memory.executescript(f"PRAGMA temp_store = MEMORY; {_SCHEMA}")

    @contextmanager
    def writing(self, wait: bool = True) -> Iterator[None]:
        """One process updates at a time. The others wait, and then find the work done."""
        with self._threads, self._locked(self.path, wait) if self.path else nullcontext():
            yield

    def _locked(self, path: Path, wait: bool) -> AbstractContextManager:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        lock = FileLock(f"{path}.lock", mode=0o600)
        try:
            return lock.acquire(timeout=_PATIENCE * wait)
        except Timeout:
            if not wait:
                raise
        print(printable(f"Waiting for another process, which is updating {path}."), file=sys.stderr)
        return lock.acquire()

    def remove(self) -> None:
        for suffix in ("", "-journal"):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def renew(self) -> None:
        assert self.path is not None
        self.remove()
        os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        with self.open(new=True) as db:
            db.executescript(_SCHEMA)

    @contextmanager
    def open(self, new: bool = False) -> Iterator[sqlite3.Connection]:
        """What is not committed by the end is undone."""
        if self._memory is not None:
            with self._threads, self._memory:
                yield self._memory
            return
        if self.path is None or not self.path.is_file():
            raise Damaged(f"There is no index at {self.path}.")
        try:
            with closing(sqlite3.connect(self.path, timeout=120)) as db:
                db.execute("PRAGMA secure_delete = ON")  # deleted text is overwritten
                found = [
                    db.execute(f"PRAGMA {n}").fetchone()[0]
                    for n in ("application_id", "user_version")
                ]
                if not new and found != [_APPLICATION, VERSION]:
                    raise Damaged(f"The index {self.path} is of another version.")
                yield db
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
                raise OSError(f"Cannot use the index {self.path}: {error}.") from None
            raise Damaged(f"The index {self.path} is damaged: {error}.") from None
