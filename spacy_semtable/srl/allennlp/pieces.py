"""Words as the rows that an `srl_bert` model reads, one row for each predicate."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from tokenizers.models import WordPiece


class Row(NamedTuple):
    predicate: int
    ids: list[int]  # between the two special pieces
    marked: slice  # the predicate's pieces in `ids`
    first_word: int  # above 0 only where the sentence is longer than the window
    word_pieces: list[int]  # the place in `ids` that gives each word, from that one on, its tag


class Splitter:
    """WordPiece alone: AllenNLP skips BERT's splitting of punctuation and removal of accents."""

    def __init__(self, vocabulary: Sequence[str], lowercase: bool, window: int) -> None:
        ids = {piece: i for i, piece in enumerate(vocabulary)}
        self._model = WordPiece(ids, unk_token="[UNK]", max_input_chars_per_word=100)
        self._first, self._last = ids["[CLS]"], ids["[SEP]"]
        self._lowercase, self._room = lowercase, window - 2

    def _split(self, word: str) -> list[int]:
        parts = (word.lower() if self._lowercase else word).split()
        return [piece.id for part in parts for piece in self._model.tokenize(part)]

    def rows(self, words: Sequence[str], predicates: Iterable[int]) -> Iterator[Row]:
        """In a sentence that is too long, each predicate gets the window around itself."""
        split = [self._split(word) for word in words]
        ids = [piece for pieces in split for piece in pieces]
        starts = list(accumulate(map(len, split), initial=0))
        for predicate in predicates:
            centred = min(starts[predicate] - self._room // 2, len(ids) - self._room)
            first = bisect_left(starts, centred)
            low, high = starts[first], min(starts[first] + self._room, len(ids))
            last = len(words) if high == len(ids) else bisect_left(starts, high)
            yield Row(
                predicate,
                [self._first, *ids[low:high], self._last],
                slice(starts[predicate] - low + 1, min(starts[predicate + 1], high) - low + 1),
                first,
                [start - low + 1 for start in starts[first:last]],
            )
