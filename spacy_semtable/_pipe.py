"""Saving and loading for a pipe that is made of named parts."""

from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model

from ._stored import replacing, unpack_parts
from ._threads import single_thread_after_fork


class PartedPipe(TrainablePipe):
    """Stock serialisation would leave out a nested labeller and save an unloaded one as nothing."""

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        super().__init__(vocab, model, name)
        single_thread_after_fork()  # loading weights is enough to start PyTorch's threads

    def _dump_parts(self) -> dict[str, bytes]:
        raise NotImplementedError

    def _load_parts(self, parts: dict[str, bytes]) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._dump_parts())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._load_parts(unpack_parts(f"the saved pipe '{self.name}'", data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        for name, data in (self._dump_parts() | {"NOTICE": _notice()}).items():
            with replacing(Path(path) / name) as scratch:
                scratch.write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        files = (file for file in Path(path).glob("*") if file.is_file() and file.name.isalpha())
        self._load_parts({file.name: file.read_bytes() for file in files})
        return self

    def _each_batch(
        self, stream: Iterable[Doc], size: int, predict: Callable[[list[Doc]], Any]
    ) -> Iterator[Doc]:
        handler = self.get_error_handler()
        for docs in minibatch(stream, size):
            try:
                self.set_annotations(docs, predict(docs))
            except Exception as error:
                handler(self.name, self, docs, error)
            else:
                yield from docs

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self.vocab, self.model, self.name, self.scorer, vars(self))


def _notice() -> bytes:
    """The weights' licence and credits, which go wherever the weights go."""
    found = (file for file in metadata.files("spacy-semtable") or () if file.name == "NOTICE")
    return next((file.read_binary() for file in found), b"The weights are under CC BY-SA 4.0.\n")


def _restore(cls: Any, vocab: Any, model: Any, name: str, scorer: Any, state: dict) -> PartedPipe:
    pipe = cls.__new__(cls)
    PartedPipe.__init__(pipe, vocab, model, name)
    pipe.scorer = scorer
    vars(pipe).update(state)
    return pipe
