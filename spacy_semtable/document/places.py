"""The line, page, slide or row of each sentence, in a Doc whose passages came from files."""

from collections.abc import Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from .._stored import check_version
from .layout import read_layout
from .tokens import text_of

_KEY, _VERSION = "semtable.places", 1


def write_places(doc: Doc, passages: Sequence[tuple[str, Sequence[int]]]) -> None:
    """For each passage: such as "line" or "page", and that number for each line of its text."""
    layout, text, rows = read_layout(doc), text_of(doc), []
    assert layout is not None
    for place, (unit, numbers) in zip(layout.passages, passages, strict=True):
        own = [numbers[text.count("\n", place.start, start)] for start, _ in place.sentences]
        rows.append((unit, own))
    doc.user_data[_KEY] = {"version": _VERSION, "passages": rows}


def own_meta(doc: Doc, meta: Any, passage: int, sentence: int) -> Any:
    """A passage's `meta`, with the sentence's own place where that is known."""
    if (stored := doc.user_data.get(_KEY)) is None or not isinstance(meta, Mapping):
        return meta
    check_version("a Doc's lines and pages", stored.get("version"), _VERSION)
    unit, numbers = stored["passages"][passage]
    return {**meta, unit: numbers[sentence]}


def has_places(doc: Doc) -> bool:
    return _KEY in doc.user_data
