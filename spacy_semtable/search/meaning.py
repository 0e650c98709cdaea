"""Weighs any number of sentences against a question, by static word vectors."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ..document.layout import Offsets
from ..document.structure import Structure
from ..text.words import find_terms
from .lexical.query import Query
from .lexical.terms import SectionTerms
from .lexicon import Lexicon

_NEAR = 0.2


class Located(NamedTuple):
    terms: SectionTerms
    offsets: Offsets


def weigh_by_words(
    sections: Sequence[SectionTerms], structure: Structure, query: Query, lexicon: Lexicon
) -> np.ndarray:
    """(sentences, 3): how much of the question each has alone, with its title, and in its section.

    A word counts by how close the nearest one is. A row has its columns' words too.
    """
    # Row 0 opens each group of words, so that none is empty.
    sentences = [[0, *keys] for terms in sections for keys in terms.sentences]
    keys_of = cache(lambda at: [term.key for term in find_terms(structure.text, *at) if term.key])
    places = (at for terms in sections for at in terms.filled)
    for keys, at in zip(sentences, places, strict=True):
        keys += (key for line in structure.header(at) for key in keys_of(line))
    titles = [[0, *terms.title] for terms in sections]
    sizes = [len(terms.filled) for terms in sections]
    own, titled = (_closeness(groups, query, lexicon) for groups in (sentences, titles))
    around = np.maximum(np.maximum.reduceat(own, np.cumsum([0, *sizes[:-1]])), titled)
    each = own, np.maximum(own, np.repeat(titled, sizes, 0)), np.repeat(around, sizes, 0)
    return np.stack([(close * query.share).sum(1) for close in each], 1)


def closest_by_words(
    sections: Sequence[SectionTerms],
    structure: Structure,
    query: Query,
    lexicon: Lexicon,
    count: int,
) -> list[Located]:
    """The best sentences, in an order that does not depend on that of the passages."""
    found = [Located(terms, offsets) for terms in sections for offsets in terms.filled]
    scores = weigh_by_words(sections, structure, query, lexicon).sum(1).round(4).tolist()

    def rank(i: int) -> tuple[float, str, str]:
        terms, offsets = found[i]
        return -scores[i], terms.text[slice(*offsets)], terms.place.label or ""

    return [found[i] for i in sorted(range(len(found)), key=rank)[:count]]


def _closeness(groups: Sequence[Sequence[int]], query: Query, lexicon: Lexicon) -> np.ndarray:
    """(groups, the question's words): how close each group's nearest word is, from 0 to 1."""
    keys, places = np.unique([key for group in groups for key in group], return_inverse=True)
    close = lexicon.vectors[lexicon.find(keys.tolist())] @ query.vectors.T
    close = ((close - _NEAR) / (1 - _NEAR)).clip(min=0)
    close[keys[:, None] == np.array(list(query.index), "int64")] = 1
    cuts = np.cumsum([0, *map(len, groups[:-1])])
    best = np.empty((len(groups), len(query.index)), "float32")
    for j, column in enumerate(close.T):  # a word at a time, so that memory stays small
        best[:, j] = np.maximum.reduceat(column[places], cuts)
    return best
