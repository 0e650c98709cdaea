"""Where the index of a set of paths lies, and keeping deleted text out of the others."""

import hashlib
import json
import os
import time
import warnings
from collections.abc import Collection, Iterable
from pathlib import Path

from .._stored import cache_folder
from .files import lies_in, stamp_of
from .index import contents
from .index.database import Damaged, Database

SUFFIX = ".semtable-index"
_KEPT_SECONDS = 30 * 24 * 3600


def index_path(roots: Iterable[str], folder: Path | None) -> Path | None:
    """None where the user's cache folder cannot be written, and they named no other."""
    name = hashlib.sha256(json.dumps(sorted(set(roots))).encode()).hexdigest()[:24]
    chosen = folder or cache_folder() / "indexes"
    try:
        chosen.mkdir(0o700, parents=True, exist_ok=True)
        if not os.access(chosen, os.W_OK):
            raise PermissionError(13, "Permission denied", str(chosen))
    except OSError as error:
        if folder is not None:
            raise
        warnings.warn(f"The index is not kept: {chosen}: {error.strerror}.", stacklevel=2)
        return None
    return chosen.resolve() / f"{name}{SUFFIX}"


def purge_others(own: Path, roots: Collection[str], everywhere: bool) -> bool:
    """Takes the text of deleted and changed files out of the cache's other indexes.

    It looks at the files under `roots`, or `everywhere`. False if an index was busy.
    """
    done = True
    for path in set(own.parent.glob(f"*{SUFFIX}")) - {own}:
        other = Database(path)
        try:
            with other.writing(wait=False):
                try:
                    _purge(other, roots, everywhere)
                except (Damaged, ValueError, TypeError):  # it would be rebuilt anyway
                    other.remove()
        except OSError:
            done = False
    return done


def _is_current(path: str, stamp: str) -> bool:
    try:
        return stamp_of(path) == stamp
    except OSError:
        return False


def _purge(other: Database, roots: Collection[str], everywhere: bool) -> None:
    """A path that is gone may be a drive that will come back, so its files are given time."""
    with other.open() as db:
        stored, missed = db.execute("SELECT roots, missed FROM state").fetchone()
        present = [root for root in json.loads(stored) if os.path.exists(root)]
        whole = len(present) == len(json.loads(stored))
        if (since := None if whole else missed or time.time()) != missed:
            db.execute("UPDATE state SET missed = ?", [since])
        seen = [*roots, *(present if everywhere else ())]
        stale = [
            path
            for path, entry in contents.entries(db).items()
            if any(lies_in(path, root) for root in seen) and not _is_current(path, entry.stamp)
        ]
        for path in stale:
            contents.remove(db, path)
        contents.commit(db) if stale else db.commit()
        contents.sweep(db)
    if since and time.time() - since > _KEPT_SECONDS:
        other.remove()
