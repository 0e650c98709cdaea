"""Where the index of a set of paths lies, and clearing away those of paths that are gone."""

import hashlib
import json
import os
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .._stored import cache_folder
from .index.database import Database

SUFFIX = ".semtable-index"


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
        warnings.warn(f"The index is not kept: {chosen}: {error.strerror}.", stacklevel=4)
        return None
    return chosen.resolve() / f"{name}{SUFFIX}"


def clear_orphans(own: Path) -> None:
    """Nobody will open the index of a deleted folder again, so its text would stay for ever."""
    for path in set(own.parent.glob(f"*{SUFFIX}")) - {own}:
        with suppress(OSError, ValueError, TypeError):
            with (other := Database(path)).open() as db:
                roots = json.loads(db.execute("SELECT roots FROM state").fetchone()[0])
            if not all(map(os.path.exists, roots)):
                other.remove()
