"""Keeps a long job's memory flat, though a pipeline remembers every word that it has seen."""

import gc
from collections.abc import Callable

from spacy.language import Language

_MOST_NEW_WORDS = 200_000  # about 100 MB


class Renewed:
    """Loads its pipeline when first asked, and again whenever the vocabulary has grown large.

    spaCy's memory zones would turn off the tokenizer's cache, and their tables still grow.
    """

    def __init__(self, load: Callable[[], Language]) -> None:
        self._load = load
        self._nlp: Language | None = None
        self._limit = 0

    def get(self) -> Language:
        if self._nlp is not None and len(self._nlp.vocab) > self._limit:
            self._nlp = None
            gc.collect()
        if self._nlp is None:
            self._nlp = self._load()
            self._limit = len(self._nlp.vocab) + _MOST_NEW_WORDS
        return self._nlp
