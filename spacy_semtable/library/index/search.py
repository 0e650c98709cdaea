"""Finds a question's passages in the index: by words, by meaning, and by following names."""

import sqlite3
from collections.abc import Sequence

import numpy as np

from ...search.lexicon import shipped_lexicon
from ...text.words import find_terms
from .contents import read_passages, read_vectors
from .vectors import closeness, embed

_CANDIDATES = 200
_MEANING_WEIGHT = 15  # of a cosine, beside BM25
# Scoring a word costs time for each passage that has it, and the commonest words say least.
_MOST_POSTINGS, _MOST_WORDS = 30_000, 32
_FOLLOWED, _NAMES, _OF_EACH_NAME = 3, 12, 3


def _having(db: sqlite3.Connection, phrase: str, most: int) -> list[int]:
    query = "SELECT rowid FROM words WHERE words MATCH ? LIMIT ?"
    return [id_ for (id_,) in db.execute(query, (phrase, most))]


def _by_words(db: sqlite3.Connection, question: str) -> dict[int, float]:
    terms = {term.key: term for term in find_terms(question) if term.key}
    rarest = sorted(terms, key=lambda key: -shipped_lexicon().rarity(key))[:_MOST_WORDS]
    query = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
    phrases = [f'"{terms[key].plain}"' for key in rarest]
    counts = {each: db.execute(query, (each, _MOST_POSTINGS + 1)).fetchone()[0] for each in phrases}
    phrases.sort(key=counts.__getitem__)
    affordable = int((np.cumsum([counts[each] for each in phrases]) <= _MOST_POSTINGS).sum())
    query = "SELECT rowid, -rank FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?"
    found: dict[int, float] = {}
    # A passage that has every word is found even where each alone is too common.
    for joined in (
        " OR ".join(phrases[:affordable]),
        " ".join(phrases) * (affordable < len(phrases)),
    ):
        if joined:
            found.update(db.execute(query, (joined, _CANDIDATES)))
    return found


def _names(text: str) -> list[str]:
    runs: list[list[str]] = [[]]
    for term in find_terms(text):
        if term.capital and term.key:
            runs[-1].append(term.plain)
        elif runs[-1]:
            runs.append([])
    return [" ".join(run) for run in runs if run]


def named_by(db: sqlite3.Connection, best: Sequence[int]) -> list[int]:
    """Passages whose titles the best ones name. A second hop may share no word with the query."""
    texts = (passage.text for _, passage in read_passages(db, best[:_FOLLOWED]))
    names = list(dict.fromkeys(name for text in texts for name in _names(text)))
    names.sort(
        key=lambda name: -sum(shipped_lexicon().rarity(term.key) for term in find_terms(name))
    )
    return [i for name in names[:_NAMES] for i in _having(db, f'title: ^"{name}"', _OF_EACH_NAME)]


class Searcher:
    """Keeps the index's vectors in memory for as long as the index is unchanged."""

    def __init__(self) -> None:
        self._held: tuple[str, np.ndarray, np.ndarray] | None = None

    def best(self, db: sqlite3.Connection, question: str, count: int) -> list[int]:
        (changed,) = db.execute("SELECT changed FROM state").fetchone()
        if (held := self._held) is None or held[0] != changed:
            held = self._held = changed, *read_vectors(db)
        _, ids, vectors = held
        scores, matched = (
            _MEANING_WEIGHT * closeness(vectors, embed(question)),
            _by_words(db, question),
        )
        scores[np.searchsorted(ids, list(matched)).clip(max=len(ids) - 1)] += list(matched.values())
        top = np.argpartition(-scores, count)[:count] if count < len(ids) else np.arange(len(ids))
        return ids[top[np.lexsort((top, -scores[top]))]].tolist()
