"""The job of `semtable index`: labels the sentences of question files and texts into a store."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.util import minibatch

from ..data.questions import read_questions
from ..data.records import holds_questions
from ..document.layout import find_sentences
from ..engine import Engine, Settings
from ..library.collection import Collection
from ..library.files import warn_of
from ..srl.context import in_context
from ..srl.store import Store

_BATCH = 64  # items, which are stored together or not at all


class Item(NamedTuple):
    """A question or a passage, to be labelled on its own."""

    question: str | None = None
    passage: Any = None


def read_items(paths: Sequence[Path]) -> Iterator[Item]:
    for path in paths:
        if holds_questions(path):
            for question in read_questions(path):
                yield Item(question.text)
                yield from (Item(None, passage) for passage in question.passages)
        else:
            files = Collection([str(path)], False)
            if not files.files:
                why = f": {files.skipped[0].reason}" if len(files.skipped) == 1 else ""
                raise ValueError(f"{path} holds no text that can be read{why}.")
            warn_of(files.skipped)
            yield from (Item(None, each.to_passage()) for each in files.whole())


class Indexer:
    def __init__(self, settings: Settings) -> None:
        self._engine = Engine(settings)

    @property
    def needs_store(self) -> bool:
        return self._engine.support._weights.loaded().needs_frames

    def add(self, items: Iterable[Item], store: Store) -> tuple[int, int]:
        """The number of sentences read, and of those that the store did not have."""
        counts = [self._add_batch([], store)]  # a file that is no store is refused at once
        counts += (self._add_batch(batch, store) for batch in minibatch(items, _BATCH))
        return sum(read for read, _ in counts), sum(new for _, new in counts)

    def _add_batch(self, items: list[Item], store: Store) -> tuple[int, int]:
        nlp, support = self._engine.renew(), self._engine.support
        docs = [
            self._engine.make_doc(question or "?", [] if question else [passage])
            for question, passage in items
        ]
        # The pipes before ours can change the tokens that the labeller reads.
        later = nlp.pipe_names[nlp.pipe_names.index(support.name) :]
        sentences = [
            each
            for doc, item in zip(nlp.pipe(docs, disable=later), items, strict=True)
            for each in in_context(doc, find_sentences(doc)[not item.question :], support._labeller)
        ]
        spans = [span for each in sentences for span in each.spans]
        return len(sentences), store.add(support._labeller, spans)
