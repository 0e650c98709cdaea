"""Chooses the passages that the models get, in the order of the index."""

import sqlite3
from collections.abc import Sequence, Set

from ...search.naming import named_documents
from ...search.scope import document_names
from ...text.words import find_terms
from .contents import ids_of, read_passages
from .search import Searcher, named_by

_FOR_A_QUESTION, _OF_A_NAMED_FILE, _FOR_A_CLAIM = 60, 20, 12  # passages


def for_question(
    searcher: Searcher, question: str, db: sqlite3.Connection, allowed: Set[int] | None
) -> dict[int, float | None]:
    """The best, those that they name, and the best of each file that the question names."""
    meant, best = searcher.best_as_meant(db, question, _FOR_A_QUESTION, allowed)
    found: dict[int, float | None] = {**dict.fromkeys(named_by(db, list(best), allowed)), **best}
    names = document_names([(path, each.headings) for path, each in read_passages(db, best)])
    for path in named_documents({term.key for term in find_terms(meant)}, names):
        found |= searcher.best(db, meant, _OF_A_NAMED_FILE, set(ids_of(db, [path])))
    return dict(sorted(found.items()))


def for_claims(
    searcher: Searcher, claims: Sequence[str], db: sqlite3.Connection, allowed: Set[int] | None
) -> dict[int, None]:
    """The best for each claim, and those that they name."""
    best = [list(searcher.best(db, claim, _FOR_A_CLAIM, allowed)) for claim in claims]
    return dict.fromkeys(sorted({i for ids in best for i in (*ids, *named_by(db, ids, allowed))}))
