"""Finds a question's passages in the index: by words, by meaning, and by following names."""

import sqlite3
from collections.abc import Sequence, Set
from itertools import islice
from typing import Any

import numpy as np

from ...search.lexicon import shipped_lexicon
from ...search.restating import restate
from ...text.words import find_terms, term
from .contents import read_passages, read_vectors
from .vectors import closeness, embed
from .words import words_in

_CANDIDATES = 200
_MEANING_WEIGHT = 15  # of a cosine, beside BM25
# Scoring a word costs time for each passage that has it, and the commonest words say least.
_MOST_POSTINGS, _MOST_WORDS = 30_000, 32
_FOLLOWED, _NAMES, _OF_EACH_NAME = 3, 12, 3
_DEFINING, _LONGEST_ACRONYM = 20, 7  # passages that may define one, and its letters
_OFTEN = 20  # passages with a word, past which spellings are not told apart
_MATCHING = "SELECT rowid FROM words WHERE words MATCH ?"


def _among(
    db: sqlite3.Connection, query: str, phrase: str, most: int, allowed: Set[int] | None
) -> list[Any]:
    """The first rows of a query for a phrase, where each starts with a passage's id."""
    if allowed is None:
        return db.execute(f"{query} LIMIT ?", (phrase, most)).fetchall()
    return list(islice((row for row in db.execute(query, [phrase]) if row[0] in allowed), most))


def _by_words(db: sqlite3.Connection, question: str, allowed: Set[int] | None) -> dict[int, float]:
    terms = {term.key: term for term in find_terms(question) if term.key}
    rarest = sorted(terms, key=lambda key: -shipped_lexicon().rarity(key))[:_MOST_WORDS]
    query = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
    phrases = [f'"{terms[key].stem}"' for key in rarest]
    counts = {each: db.execute(query, (each, _MOST_POSTINGS + 1)).fetchone()[0] for each in phrases}
    phrases.sort(key=counts.__getitem__)
    affordable = int((np.cumsum([counts[each] for each in phrases]) <= _MOST_POSTINGS).sum())
    query = "SELECT rowid, -rank FROM words WHERE words MATCH ? ORDER BY rank"
    found: dict[int, float] = {}
    # A passage that has every word is found even where each alone is too common.
    for joined in (
        " OR ".join(phrases[:affordable]),
        " ".join(phrases) * (affordable < len(phrases)),
    ):
        if joined:
            found.update(_among(db, query, joined, _CANDIDATES, allowed))
    return found


def _names(text: str) -> list[str]:
    runs: list[list[str]] = [[]]
    for each in find_terms(text):
        if each.capital and each.key:
            runs[-1].append(each.stem)
        elif runs[-1]:
            runs.append([])
    return [" ".join(run) for run in runs if run]


def named_by(db: sqlite3.Connection, best: Sequence[int], allowed: Set[int] | None) -> list[int]:
    """Passages whose titles the best ones name. A second hop may share no word with the query."""
    texts = (passage.text for _, passage in read_passages(db, best[:_FOLLOWED]))
    names = list(dict.fromkeys(name for text in texts for name in _names(text)))
    names.sort(
        key=lambda name: -sum(shipped_lexicon().rarity(term.key) for term in find_terms(name))
    )
    phrases = map('title: ^"{}"'.format, names[:_NAMES])
    found = (_among(db, _MATCHING, each, _OF_EACH_NAME, allowed) for each in phrases)
    return [id_ for rows in found for (id_,) in rows]


class Searcher:
    """Keeps the index's vectors in memory for as long as the index is unchanged."""

    def __init__(self) -> None:
        self._held: tuple[str, np.ndarray, np.ndarray] | None = None

    def best(
        self, db: sqlite3.Connection, question: str, count: int, allowed: Set[int] | None
    ) -> dict[int, float]:
        """The passages' ids with their scores, the best first."""
        (changed,) = db.execute("SELECT changed FROM state").fetchone()
        if (held := self._held) is None or held[0] != changed:
            held = self._held = changed, *read_vectors(db)
        _, ids, vectors = held
        if allowed is not None:
            kept = np.isin(ids, list(allowed))
            ids, vectors = ids[kept], vectors[kept]
        scores, matched = (
            _MEANING_WEIGHT * closeness(vectors, embed(words_in(question))),
            _by_words(db, question, allowed),
        )
        scores[np.searchsorted(ids, list(matched)).clip(max=len(ids) - 1)] += list(matched.values())
        top = np.argpartition(-scores, count)[:count] if count < len(ids) else np.arange(len(ids))
        top = top[np.lexsort((top, -scores[top]))]
        return dict(
            zip(ids[top].tolist(), scores[top].astype("float64").round(3).tolist(), strict=True)
        )

    def best_as_meant(
        self, db: sqlite3.Connection, question: str, count: int, allowed: Set[int] | None
    ) -> tuple[str, dict[int, float]]:
        """The question in the documents' own spelling, and `best` for that."""
        found = self.best(db, question, max(count, _DEFINING), allowed)
        # An acronym is defined where it is first used, which may be far from the answer.
        short = [t.stem for t in find_terms(question) if t.key and len(t.plain) <= _LONGEST_ACRONYM]
        firsts = (_among(db, _MATCHING, f'"{s}"', _OF_EACH_NAME, allowed) for s in short[:_NAMES])
        ids = {*islice(found, _DEFINING), *(id_ for rows in firsts for (id_,) in rows)}
        texts = (f"{each.title}\n{each.text}" for _, each in read_passages(db, sorted(ids)))

        def occurs(words: Sequence[str]) -> int:
            stems = " ".join(term.__wrapped__(word).stem for word in words)
            return len(_among(db, _MATCHING, f'"{stems}"', _OFTEN, allowed))

        if (meant := restate(question, 0, len(question), occurs, texts).text) != question:
            found = self.best(db, meant, count, allowed)
        return meant, dict(islice(found.items(), count))
