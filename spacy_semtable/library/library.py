"""`Library`: folders and files that can be asked, and checked against."""

import os
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from spacy.tokens import Doc

from .._stored import DEFAULT
from ..document.passages import read_question, read_statements
from ..document.places import write_places
from ..engine import Engine, Settings
from ..text.sentences import split_sentences
from .collection import Collection, Found
from .files import Skipped, warn_of

_PathLike = str | os.PathLike[str]
_FOR_A_QUESTION, _FOR_A_CLAIM = 60, 12  # passages


class Library:
    """Indexes what is new or changed under `paths`, and keeps up as the files change.

    `cache` is the index's folder: by default under the user's cache folder, and False for none.
    """

    def __init__(
        self,
        paths: _PathLike | Iterable[_PathLike],
        *,
        cache: _PathLike | Literal[False] | None = None,
        model: _PathLike = DEFAULT,
        _engine: Engine | None = None,
    ) -> None:
        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        names = [str(Path(path).expanduser()) for path in given]
        folder = cache if cache is None or cache is False else Path(cache).expanduser()
        self._engine = _engine or Engine(Settings(model=os.fspath(model)))
        self._collection = Collection(names, folder)
        warn_of(self.skipped)

    @property
    def skipped(self) -> list[Skipped]:
        """The files that were not read, each with `file` and `reason`."""
        return list(self._collection.skipped)

    def _require_paths(self) -> None:
        """Cheap, and takes no lock, so the server's health check can call it."""
        for path in self._collection._roots:
            try:
                os.stat(path)
            except OSError as error:
                raise type(error)(f"Cannot reach {path}: {error.strerror}.") from None

    def search(self, query: str, k: int = 10) -> list[dict[str, Any]]:
        """The best passages, best first, as `make_question_doc` takes them."""
        if not isinstance(k, int) or k < 0:
            raise ValueError(f"k must be a whole number, 0 or more, not {k!r}.")
        return [each.to_dict() for each in self._collection.best(read_question(query), k)]

    def ask(self, question: str, **settings: Any) -> Doc:
        """A question Doc, answered. The settings are `threshold`, `top_k` and `min_facts`."""
        found = self._collection.gather([read_question(question)], _FOR_A_QUESTION)
        self._engine.renew()
        return _placed(self._engine.ask(question, map(Found.to_dict, found), **settings), found)

    def check(self, text: str, threshold: float | None = None) -> Doc:
        """A claim Doc, checked."""
        sentences = [text[start:end] for start, end in split_sentences(read_statements(text))]
        # A sentence is looked for with the one before it too, which its pronouns may rest on.
        pairs = (" ".join(pair) for pair in pairwise(sentences))
        found = self._collection.gather([*sentences, *pairs], _FOR_A_CLAIM)
        return _placed(
            self._engine.checker.check(text, map(Found.to_dict, found), threshold), found
        )


def _placed(doc: Doc, found: Sequence[Found]) -> Doc:
    write_places(doc, [(each.passage.unit, each.passage.numbers) for each in found])
    return doc
