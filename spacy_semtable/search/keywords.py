"""BM25 over the sections at hand.

The lexicon knows how rare a word is in general, but not that every page of a licence says "work".
"""

from collections.abc import Container, Sequence

import numpy as np

from .lexical.query import Query
from .lexical.terms import SectionTerms

_SATURATION, _LENGTH = 1.2, 0.75


class Keywords:
    def __init__(self, sections: Sequence[SectionTerms], query: Query) -> None:
        counts, lengths = np.zeros((len(sections), len(query.index))), np.zeros(len(sections))
        for row, each in enumerate(sections):
            for keys in (each.title, *each.sentences):
                lengths[row] += len(keys)
                for key in filter(query.index.__contains__, keys):
                    counts[row, query.index[key]] += 1
        having = (counts > 0).sum(0)
        rarity = np.log1p((len(sections) - having + 0.5) / (having + 0.5))
        relative = lengths * len(sections) / max(1, lengths.sum())
        damping = _SATURATION * (1 - _LENGTH + _LENGTH * relative[:, None])
        scores = (counts * (1 + _SATURATION) / (counts + damping) * rarity).sum(1).round(6)
        self.scores = dict(zip((each.section for each in sections), scores.tolist(), strict=True))
        self.best = float(scores.max(initial=0))
        self._shares = dict(zip(query.index, rarity / max(1e-9, rarity.sum()), strict=True))

    def share(self, *held: Container[int]) -> float:
        """How much of the question these words cover, each by its rarity here."""
        return float(sum(w for key, w in self._shares.items() if any(key in h for h in held)))
