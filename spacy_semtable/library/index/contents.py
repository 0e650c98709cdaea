"""Puts files' passages into the index, takes them out, and reads them back."""

import json
import os
import secrets
import sqlite3
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...document.passages import FilePassage
from ...search.lexicon import shipped_lexicon
from ...text.broken import mended
from .database import Damaged
from .vectors import embed


class Entry(NamedTuple):
    stamp: str
    reason: str | None  # why the file has no passages


def entries(db: sqlite3.Connection) -> dict[str, Entry]:
    rows = db.execute("SELECT path, stamp, reason FROM files")
    return {os.fsdecode(path): Entry(stamp, reason) for path, stamp, reason in rows}


def remove(db: sqlite3.Connection, path: str) -> None:
    query = "DELETE FROM files WHERE path = ? RETURNING first, count"
    for first, count in db.execute(query, [os.fsencode(path)]).fetchall():
        if count:
            db.execute("DELETE FROM passages WHERE id >= ? AND id < ?", (first, first + count))
            db.execute("DELETE FROM vectors WHERE first = ?", [first])
            db.execute("UPDATE state SET unswept = 1")


def add(db: sqlite3.Connection, path: str, entry: Entry, passages: Sequence[FilePassage]) -> None:
    name, first = os.fsencode(path), None
    for title, text, unit, numbers in passages:
        whole = mended(unicodedata.normalize("NFKC", text).replace("\xad", "").replace("-\n", "- "))
        words = title, text, "" if whole == text else " ".join({*whole.split()} - {*text.split()})
        row = name, *words, unit, json.dumps(list(numbers))
        id_ = db.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
        db.execute(
            "INSERT INTO words (rowid, title, text, mended) VALUES (?, ?, ?, ?)", (id_, *words)
        )
        first = first or id_
    if passages:
        codes = b"".join(embed(f"{each.title} {each.text}").tobytes() for each in passages)
        db.execute("INSERT INTO vectors VALUES (?, ?)", (first, codes))
    db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", (name, *entry, first, len(passages)))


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
    query, found = "SELECT path, title, text, unit, numbers FROM passages WHERE id = ?", []
    for id_ in ids:
        try:
            path, title, text, unit, numbers = db.execute(query, [id_]).fetchone()
            found.append((os.fsdecode(path), FilePassage(title, text, unit, json.loads(numbers))))
        except (TypeError, ValueError):
            raise Damaged("A passage of the index is damaged.") from None
    return found
