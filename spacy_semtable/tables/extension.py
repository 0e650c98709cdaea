"""`doc._.role_tables`: tables that are built when they are first read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from spacy.tokens import Doc

from .._lazy import Lazy
from .._stored import check_version
from ..document.layout import read_layout
from ..search.article import Article
from .roles import ROLES

_KEY, _VERSION = "semtable.tables", 1
Axes = Mapping[str, tuple[Sequence[str], Sequence[str]]]  # table -> (channels, columns)


class SentenceTables(Mapping[str, np.ndarray]):
    """One sentence's tables by name. The last axis of each is its columns."""

    def __init__(self, stored: Mapping[str, Any], key: str) -> None:
        self._stored, self._key = stored, key

    def columns(self, name: str) -> tuple[str, ...]:
        return tuple(self._stored["axes"].get(name, ((), ROLES))[1])

    def channels(self, name: str) -> tuple[str, ...]:
        """What the rows of a rich table hold. The paper's tables have frames as rows, and none."""
        return tuple(self._stored["axes"].get(name, ((), ROLES))[0])

    def __getitem__(self, name: str) -> np.ndarray:
        shape, filled, values = self._stored["sentences"][self._key][name]
        table = np.zeros(tuple(shape), values.dtype)
        table.flat[filled] = values
        return table

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored["sentences"][self._key])

    def __len__(self) -> int:
        return len(self._stored["sentences"][self._key])


class Tabulated(Protocol):
    @property
    def axes(self) -> Axes: ...

    def tables(self, row: int) -> Mapping[str, np.ndarray]: ...


def write_tables(doc: Doc, article: Article, built: Tabulated | None) -> None:
    """`built` is None for an article without sentences."""

    def sparse(row: int) -> dict[str, Any]:
        assert built is not None
        return {
            name: [list(table.shape), np.flatnonzero(table).astype("int32"), table[table != 0]]
            for name, table in built.tables(row).items()
        }

    sentences, axes = Lazy(article.rows(), sparse), built.axes if built else {}
    doc.user_data[_KEY] = {"version": _VERSION, "axes": axes, "sentences": sentences}


def _get(doc: Doc) -> list[list[SentenceTables | None]]:
    stored, layout = doc.user_data.get(_KEY), read_layout(doc)
    if stored is None or layout is None:
        return []
    check_version("a Doc's tables", stored.get("version"), _VERSION)
    return [
        [
            SentenceTables(stored, key) if (key := f"{p}:{i}") in stored["sentences"] else None
            for i in range(len(place.sentences))
        ]
        for p, place in enumerate(layout.passages)
    ]


def register_extensions() -> None:
    if not Doc.has_extension("role_tables"):
        Doc.set_extension("role_tables", getter=_get)


register_extensions()
