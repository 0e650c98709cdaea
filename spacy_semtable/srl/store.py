"""A SQLite file of labelled sentences that questions and processes share."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from spacy.tokens import Span

from .._stored import check_version
from .labeller import Labeller
from .records import FrameRecord, pack_frames, unpack_frames

_APPLICATION, _VERSION = 0x53454D54, 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS labellers (fingerprint TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS sentences (key BLOB PRIMARY KEY, frames TEXT, sum BLOB) WITHOUT ROWID;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_VERSION};
COMMIT;
"""


# The shipped labeller also takes the frames that its forerunners stored.
_EARLIER = {"658f8d8b5b3d45de8c7529c2fea1b279": ("58fbf3d75274ea8e6be8d6468b625ca8",)}


def _hash(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).digest()


def _key(labeller: Labeller, sentence: Span, fingerprint: str = "") -> bytes:
    """All that frames depend on: pipelines tokenise differently, and an archive follows tags."""
    start, fingerprint = sentence.start_char, fingerprint or labeller.fingerprint
    tokens = [token.idx - start for token in sentence]
    tags = [] if labeller.archive is None else [token.pos_ for token in sentence]
    return _hash(fingerprint, str(tokens), str(tags), sentence.text)


class Store:
    """Verb frames, keyed by a sentence and the labeller that found them.

    Each call opens its own connection, so a Store can cross threads and processes.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()

    @contextmanager
    def _open(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        if not write and not self.path.is_file():
            raise OSError(f"There is no passage store at {self.path}. `semtable index` makes one.")
        try:
            with closing(sqlite3.connect(self.path.absolute(), timeout=60)) as db, db:
                if write and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                    db.executescript(_SCHEMA)
                if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                    raise self._foreign()
                version = db.execute("PRAGMA user_version").fetchone()[0]
                check_version(f"the passage store {self.path}", version, _VERSION)
                yield db
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB":
                raise self._foreign() from None
            if name.startswith(
                ("SQLITE_FULL", "SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR")
            ):
                raise OSError(f"Cannot use the passage store {self.path}: {error}.") from None
            raise self._damaged(str(error)) from None

    def _foreign(self) -> ValueError:
        return ValueError(f"{self.path} is damaged, or is not a passage store.")

    def _damaged(self, why: str) -> ValueError:
        return ValueError(
            f"The passage store {self.path} is damaged ({why}). Delete it and run `semtable index`."
        )

    def read(self, labeller: Labeller, sentences: Sequence[Span]) -> list[list[FrameRecord] | None]:
        """Frames by the offsets of each sentence's Doc; None for a sentence that is not stored."""
        with self._open() as db:
            known = [name for (name,) in db.execute("SELECT fingerprint FROM labellers")]
            own = labeller.fingerprint
            usable = [name for name in (own, *_EARLIER.get(own, ())) if name in known]
            if known and not usable:
                raise ValueError(
                    f"The passage store {self.path} is outdated: another labeller made it. "
                    "Run `semtable index` on it again with this model."
                )
            found = (
                (self._find(db, _key(labeller, s, name), s) for name in usable) for s in sentences
            )
            return [next((frames for frames in each if frames is not None), None) for each in found]

    def _find(self, db: sqlite3.Connection, key: bytes, span: Span) -> list[FrameRecord] | None:
        row = db.execute("SELECT frames, sum FROM sentences WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        if not isinstance(row[0], str) or row[1] != _hash(key.hex(), row[0]):
            raise self._damaged("a checksum is wrong")
        return [frame.shifted(span.start_char) for frame in unpack_frames(row[0])]

    def add(self, labeller: Labeller, sentences: Sequence[Span]) -> int:
        """Label and store those sentences that are not stored yet, and return their number."""
        by_key = {_key(labeller, sentence): sentence for sentence in sentences}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._open(write=True) as db:
            new = {key: span for key, span in by_key.items() if self._find(db, key, span) is None}
            found = labeller.label_spans(list(new.values()))
            db.execute("INSERT OR IGNORE INTO labellers VALUES (?)", (labeller.fingerprint,))
            for (key, span), frames in zip(new.items(), found, strict=True):
                packed = pack_frames(frames, span.start_char)
                row = key, packed, _hash(key.hex(), packed)
                db.execute("INSERT OR IGNORE INTO sentences VALUES (?, ?, ?)", row)
        return len(new)
