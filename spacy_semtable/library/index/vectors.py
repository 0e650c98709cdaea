"""Static vectors for whole passages. They cost a small part of what the encoder's would."""

import numpy as np

from ...search.lexicon import shipped_lexicon
from .words import Words

_ROWS = 16_384  # that are turned into floats at a time


def embed(*texts: Words) -> np.ndarray:
    """A vector of length 127, in int8."""
    known = shipped_lexicon()
    rows = np.frombuffer(b"".join(text.rows for text in texts), "intc")
    total = known.rarities.take(rows) @ known.vectors.take(rows, 0)
    return (total * (127 / max(1e-9, float(total @ total) ** 0.5))).round().astype("int8")


def closeness(vectors: np.ndarray, asked: np.ndarray) -> np.ndarray:
    unit = asked.astype("float32") / 127**2
    parts = [
        vectors[at : at + _ROWS].astype("float32") @ unit for at in range(0, len(vectors), _ROWS)
    ]
    return np.concatenate([np.zeros(0, "float32"), *parts])
