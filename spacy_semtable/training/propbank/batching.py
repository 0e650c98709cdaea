"""A batcher that groups by length without ordering the batches by it."""

import random
from collections.abc import Callable, Iterable, Iterator

from spacy.training import Example
from spacy.training.batchers import minibatch_by_padded_size
from spacy.util import minibatch, registry


@registry.batchers("semtable.ShuffledPadded.v1")
def make_batcher(size: int, buffer: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Like `spacy.batch_by_padded.v1`, which gives each buffer's batches longest first."""

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for pool in minibatch(examples, buffer):
            batches = list(minibatch_by_padded_size(pool, size, buffer=buffer))
            random.shuffle(batches)
            yield from batches

    return batch
