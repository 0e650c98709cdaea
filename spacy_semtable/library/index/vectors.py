"""Static vectors for whole passages. They cost a small part of what the encoder's would."""

import numpy as np

from ...search.lexicon import shipped_lexicon
from ...text.words import find_terms

_ROWS = 16_384  # that are turned into floats at a time


def embed(text: str) -> np.ndarray:
    """A vector of length 127, in int8."""
    known = shipped_lexicon()
    rows = known.find(term.key for term in find_terms(text))
    total = known.rarities[rows] @ known.vectors[rows]
    return (total * (127 / max(1e-9, float(np.linalg.norm(total))))).round().astype("int8")


def closeness(vectors: np.ndarray, asked: np.ndarray) -> np.ndarray:
    unit = asked.astype("float32") / 127**2
    parts = [
        vectors[at : at + _ROWS].astype("float32") @ unit for at in range(0, len(vectors), _ROWS)
    ]
    return np.concatenate([np.zeros(0, "float32"), *parts])
