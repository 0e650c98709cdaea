"""Keeps what the frozen ranker and reader said, so that a step which runs again need not ask."""

import hashlib
import pickle
import sqlite3
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...models.base import PublicModels
from ...pretrained.pairs import TunedRanker


def remembered(function: Callable[..., Any], path: Path) -> Callable[..., Any]:
    """Several threads and processes may share the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(path, timeout=600, isolation_level=None, check_same_thread=False)
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "CREATE TABLE IF NOT EXISTS said (key BLOB PRIMARY KEY, value BLOB)"
    )
    lock = threading.Lock()

    def recall(*arguments: Any) -> Any:
        key = hashlib.sha256(repr(arguments).encode()).digest()[:16]
        with lock:
            row = db.execute("SELECT value FROM said WHERE key = ?", [key]).fetchone()
        if row:
            return pickle.loads(row[0])
        value = function(*arguments)
        with lock:
            db.execute("INSERT OR IGNORE INTO said VALUES (?, ?)", (key, pickle.dumps(value)))
        return value

    return recall


def remember(public: PublicModels, folder: Path) -> None:
    for model, method in ((public.ranker, "_rank"), (public.reader, "read")):
        model.load()
        path = folder / f"{model.setting}-{model.base['sha256'][:12]}.db"
        setattr(model, method, remembered(getattr(model, method), path))


def remember_tuned(ranker: TunedRanker, source: Path) -> None:
    """`source` is the file of its change."""
    path = source.with_name(f"tuned-{hashlib.sha256(source.read_bytes()).hexdigest()[:12]}.db")
    ranker._rank = remembered(ranker._rank, path)  # type: ignore[method-assign]
