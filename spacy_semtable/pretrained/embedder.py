"""Vectors for sentences and their words in context, from the unchanged base encoder."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch

from .._abandon import stop_if_abandoned
from .._stored import pack_tensors, unpack_tensors
from .._threads import Locked
from ..text.words import find_terms
from .loading import advice_on_mismatch, base_digest, load_base
from .pieces import Pieces, make_words
from .tree import Tree

_FORMAT, _VERSION = "encoder", 1
_MOST_WORDS = 80
_MOST_KEPT, _LONGEST_KEPT = 1500, 1000  # sentences, which take about 60 MB, and characters of one


class Embedding(NamedTuple):
    """Unit vectors. A word that was not read has zeros."""

    whole: np.ndarray  # (width,)
    words: np.ndarray  # (words, width), in the order of `find_words`


class Embedder(Locked):
    """Loads when first needed. `base` names the encoder that a model was trained with."""

    _transient = ("_runtime", "_recall")

    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.encoder = encoder
        self.base: dict[str, str] = {}
        self._loaded: tuple[Any, Pieces] | None = None
        self._runtime: tuple[Any, np.ndarray, np.ndarray] | None = None
        self._recall: Callable[[str], Embedding] | None = None

    def __deepcopy__(self, memo: dict) -> "Embedder":
        return self

    def load(self) -> tuple[Any, Pieces]:
        with self.lock:
            if self._loaded is None:
                # Beside a user's own labeller, the `encoder` setting may name that one's base.
                for name in dict.fromkeys([self.encoder, self.base.get("name", self.encoder)]):
                    bert, pieces = load_base(name)
                    found = base_digest(bert, pieces)
                    self.base = self.base or {"name": name, "sha256": found}
                    if found == self.base["sha256"]:
                        # Half precision is what gets saved, so a saved pipeline gives equal scores.
                        self._loaded = bert.cpu().half(), pieces
                        break
                else:
                    raise ValueError(
                        f"The encoder '{self.encoder}' is not the one that these weights were "
                        f"trained with: its weights or its tokenizer differ. "
                        f"{advice_on_mismatch(self.encoder, self.base['name'])}."
                    )
            return self._loaded

    def read(self, sentences: Sequence[str]) -> list[Embedding]:
        """Case and punctuation are ignored, and so are the words past the first 80.

        The latest are kept, since the next question is likely to be on the same documents.
        """
        from .export import embedding_tables, pieces_session

        stop_if_abandoned()
        with self.lock:
            if self._runtime is None:
                bert = self.load()[0]
                self._runtime = pieces_session(bert), *embedding_tables(bert)
                self._recall = lru_cache(_MOST_KEPT)(self._read)
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return list(pool.map(self._embed, sentences))

    def _embed(self, sentence: str) -> Embedding:
        assert self._recall is not None
        return (self._recall if len(sentence) <= _LONGEST_KEPT else self._read)(sentence)

    def _read(self, sentence: str) -> Embedding:
        assert self._loaded is not None and self._runtime is not None
        pieces, (session, by_piece, by_place) = self._loaded[1], self._runtime
        words = [term.plain for term in find_terms(sentence)]
        seen = pieces.visible(words[:_MOST_WORDS])
        batch = make_words([[words[i] for i in seen]], pieces)
        embedded = by_piece[batch.pieces] + by_place[: len(batch.pieces)]
        (encoded,) = session.run(None, {"embedded": embedded})
        vectors = np.zeros((1 + len(words), encoded.shape[1]), "float32")
        vectors[-1] = encoded.sum(0)
        if seen:
            vectors[seen] = np.add.reduceat(encoded[:-1], batch.edges[:, 0])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
        return Embedding(vectors[-1], vectors[:-1])

    def to_bytes(self) -> bytes:
        bert, pieces = self.load()
        meta = {"config": vars(bert.config), "tokenizer": pieces.json}
        return pack_tensors(_FORMAT, _VERSION, bert.state_dict(), meta)

    def from_bytes(self, data: bytes) -> None:
        tensors, meta = unpack_tensors(_FORMAT, _VERSION, data)
        bert = Tree(meta["config"], tensors)
        self._loaded, self._runtime = (bert, Pieces(meta["tokenizer"])), None
