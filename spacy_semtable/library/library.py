"""`Library`: folders and files that can be asked, and checked against."""

import os
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from spacy.tokens import Doc

from .._stored import DEFAULT
from ..document.parsing import split_sentences
from ..document.passages import Passage, read_question, read_statements
from ..document.places import write_places
from ..engine import Engine, Settings
from .collection import Collection, Found
from .files import Skipped, warn_of

_PathLike = str | os.PathLike[str]
_Within = _PathLike | Iterable[_PathLike] | None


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
        folder = cache if cache is None or cache is False else Path(cache).expanduser()
        self._engine = _engine or Engine(Settings(model=os.fspath(model)))
        self._collection = Collection(_names(paths), folder)
        warn_of(self.skipped)

    @property
    def files(self) -> list[str]:
        """The files that were read, named as in `fact.meta["file"]`."""
        self._collection.refresh()
        return self._collection.files

    @property
    def skipped(self) -> list[Skipped]:
        """The files that were not read, or only in part, each with `file` and `reason`."""
        return list(self._collection.skipped)

    def _require_paths(self) -> None:
        self._collection.find_roots()

    def read(self, file: _PathLike) -> list[dict[str, Any]]:
        """One file's passages in their order, as `make_question_doc` takes them."""
        return [each.to_dict(name) for name, each, _ in self._collection.read(_names(file)[0])]

    def search(self, query: str, k: int = 10, *, within: _Within = None) -> list[dict[str, Any]]:
        """The best passages, best first, as `make_question_doc` takes them."""
        if not isinstance(k, int) or k < 0:
            raise ValueError(f"k must be a whole number, 0 or more, not {k!r}.")
        found = self._collection.best(read_question(query), k, _within(within))
        return [each.to_dict(name) for name, each, _ in found]

    def ask(self, question: str, *, within: _Within = None, **settings: Any) -> Doc:
        """A question Doc, answered. The settings are `threshold`, `top_k` and `min_facts`."""
        found = self._collection.for_question(read_question(question), _within(within))
        self._engine.renew()
        return _placed(self._engine.ask(question, _passages(found), **settings), found)

    def check(self, text: str, threshold: float | None = None, *, within: _Within = None) -> Doc:
        """A claim Doc, checked."""
        sentences = [text[start:end] for start, end in split_sentences(read_statements(text))]
        # A sentence is looked for with the one before it too, which its pronouns may rest on.
        pairs = (" ".join(pair) for pair in pairwise(sentences))
        found = self._collection.for_claims([*sentences, *pairs], _within(within))
        return _placed(self._engine.checker.check(text, _passages(found), threshold), found)


def _names(paths: _PathLike | Iterable[_PathLike]) -> list[str]:
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [os.fspath(path) and str(Path(os.path.expanduser(path))) for path in given]


def _within(within: _Within) -> list[str] | None:
    if (names := None if within is None else _names(within)) == []:
        raise ValueError("within names no file or folder. Leave it out to search them all.")
    return names


def _passages(found: Sequence[Found]) -> list[Passage]:
    return [each.to_passage() for each in found]


def _placed(doc: Doc, found: Sequence[Found]) -> Doc:
    write_places(doc, [(each.passage.unit, each.passage.numbers) for each in found])
    return doc
