"""Puts files' passages into the index, takes them out, and reads them back."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...document.blocks import Placed
from ...document.titles import label_of
from ...search.lexicon import shipped_lexicon
from ..passages import FilePassage
from .database import Damaged
from .vectors import embed
from .words import words_in

_packed = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Entry(NamedTuple):
    stamp: str
    reason: str | None  # why some or all of the file is missing


def entries(db: sqlite3.Connection) -> dict[str, Entry]:
    rows = db.execute("SELECT path, stamp, reason FROM files")
    return {os.fsdecode(path): Entry(stamp, reason) for path, stamp, reason in rows}


def remove(db: sqlite3.Connection, path: str) -> None:
    name = [os.fsencode(path)]
    for first, count in db.execute(
        "SELECT first, count FROM files WHERE path = ?", name
    ).fetchall():
        db.execute("DELETE FROM files WHERE path = ?", name)
        if count:
            db.execute("DELETE FROM passages WHERE id >= ? AND id < ?", (first, first + count))
            db.execute("DELETE FROM vectors WHERE first = ?", [first])
            db.execute("UPDATE state SET unswept = 1")


def add(db: sqlite3.Connection, path: str, entry: Entry, passages: Sequence[FilePassage]) -> None:
    """A passage's own text has its lead-ins and header, and its label the rest of its context."""
    name, first, codes = os.fsencode(path), None, []
    for passage in passages:
        title, own = words_in(passage.title or ""), words_in(passage.text)
        label = words_in(label_of(passage.title, passage.headings, path) or "")
        titled = title.stems.split()
        context = " ".join(stem for stem in label.stems.split() if stem not in titled)
        words = title.stems, context, own.stems
        row = name, _packed(passage), *words
        id_ = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid
        db.execute(
            "INSERT INTO words (rowid, title, context, text) VALUES (?, ?, ?, ?)", (id_, *words)
        )
        first = first or id_
        codes.append(embed(label, own).tobytes())
    if passages:
        db.execute("INSERT INTO vectors VALUES (?, ?)", (first, b"".join(codes)))
    db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", (name, *entry, first, len(passages)))


def ids_of(db: sqlite3.Connection, paths: Iterable[str]) -> list[int]:
    """Those of these files' passages, in their order."""
    query = "SELECT first, count FROM files WHERE path = ? AND count"
    rows = (row for path in paths for row in db.execute(query, [os.fsencode(path)]))
    return [id_ for first, count in rows for id_ in range(first, first + count)]


def commit(db: sqlite3.Connection) -> None:
    db.execute("UPDATE state SET changed = ?", [secrets.token_hex(8)])
    db.commit()


def sweep(db: sqlite3.Connection) -> None:
    """FTS5 keeps the words of deleted rows until its segments are merged."""
    if db.execute("SELECT unswept FROM state").fetchone()[0]:
        db.execute("INSERT INTO words (words) VALUES ('optimize')")
        db.execute("UPDATE state SET unswept = 0")
        db.commit()


def read_vectors(db: sqlite3.Connection) -> tuple[np.ndarray, np.ndarray]:
    """Every passage's id, in rising order, and its vector."""
    rows, width = db.execute("SELECT * FROM vectors").fetchall(), shipped_lexicon().codes.shape[1]
    if not all(isinstance(codes, bytes) and not len(codes) % width for _, codes in rows):
        raise Damaged("The index's vectors are damaged.")
    counts = np.array([len(codes) // width for _, codes in rows], "int64")
    shifts = np.array([first for first, _ in rows], "int64") - (counts.cumsum() - counts)
    vectors = np.frombuffer(b"".join(codes for _, codes in rows), "int8").reshape(-1, width)
    return np.arange(len(vectors)) + shifts.repeat(counts), vectors


def read_passages(db: sqlite3.Connection, ids: Iterable[int]) -> list[tuple[str, FilePassage]]:
    """Each with its file's path."""
    query, found = "SELECT path, passage FROM passages WHERE id = ?", []
    for id_ in ids:
        try:
            path, stored = db.execute(query, [id_]).fetchone()
            passage = FilePassage(*json.loads(stored))
            blocks = list(map(Placed._make, passage.blocks))
            found.append((os.fsdecode(path), passage._replace(blocks=blocks)))
        except (TypeError, ValueError):
            raise Damaged("A passage of the index is damaged.") from None
    return found
