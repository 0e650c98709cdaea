"""Turns words into the encoder's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

CASES = 3
# Only a word's first and last pieces are read, so the middle of a web address can go.
_MOST_PIECES = 6


class Pieces:
    """Splits words into the encoder's word pieces."""

    def __init__(self, tokenizer_json: str) -> None:
        self.json = tokenizer_json
        self._tokenizer = tokenizer = Tokenizer.from_str(tokenizer_json)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        self.first, self.last = tokenizer.encode("").ids
        self.of = lru_cache(maxsize=100_000)(self._split)

    def _split(self, word: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(word, add_special_tokens=False).ids
        return tuple(ids[: _MOST_PIECES - 1] + ids[_MOST_PIECES - 1 :][-1:])

    def vocabulary(self) -> list[str]:
        ids = self._tokenizer.get_vocab()
        return sorted(ids, key=ids.__getitem__)

    def visible(self, words: Sequence[str]) -> list[int]:
        """The positions of the words that have pieces: not spaces or invisible characters."""
        return [i for i, word in enumerate(words) if self.of(word)]

    def __reduce__(self) -> tuple[Any, ...]:
        return Pieces, (self.json,)


class Words(NamedTuple):
    """Sentences laid end to end, without padding."""

    pieces: np.ndarray  # (pieces,) ids, each sentence between its two special pieces
    piece_counts: np.ndarray  # (sentences,)
    edges: np.ndarray  # (words, 2) each word's first and last piece
    cases: np.ndarray  # (words,) lower, capitalised or upper: the encoder itself is uncased
    word_counts: np.ndarray  # (sentences,)


def make_words(sentences: Sequence[Sequence[str]], splitter: Pieces) -> Words:
    pieces: list[int] = []
    counts, edges, cases = [], [], []
    for words in sentences:
        begin = len(pieces)
        pieces.append(splitter.first)
        shouted = not any(map(str.islower, words)) and "".join(words).isupper()
        for word in words:
            ids = splitter.of(word)
            edges.append((len(pieces), len(pieces) + len(ids) - 1))
            pieces += ids
            capital = word[0].isupper() and not shouted
            cases.append(capital + (capital and len(word) > 1 and word.isupper()))
        pieces.append(splitter.last)
        counts.append(len(pieces) - begin)
    lengths = [len(words) for words in sentences]
    return Words(*(np.array(each, "int64") for each in (pieces, counts, edges, cases, lengths)))
