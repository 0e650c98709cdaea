"""Frames in a Doc: character offsets in `user_data`, with Spans built on access."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from .._stored import check_version
from ..document.layout import Offsets, span_at
from ..document.tokens import length_of
from .names import ROW_NAMES, Names, base_role, role_name
from .records import KINDS, ROW, VERB, Argument, FrameRecord, pack_frames, unpack_frames

_KEY, _VERSION = "semtable.frames", 2  # version 1 lies under this plain key
# Followed by two offsets, it is a key that spaCy moves along when it cuts or joins Docs.
_MOVING: Any = ("._.", _KEY)
_COLUMNS = ("starts", "ends", "frames")


@dataclass(frozen=True)
class Frame:
    """A predicate, its PropBank roleset, and its arguments as Spans labelled with their roles."""

    predicate: Span
    roleset: str | None = None
    arguments: Sequence[Span] = ()
    kind: str = VERB
    role_names: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        spans = sorted([self.predicate, *self.arguments], key=lambda span: span.start)
        return " ".join(f"[{span.label_ or 'V'}: {span.text}]" for span in spans)


class LabelledText(NamedTuple):
    """Labelled text, usually a sentence. All offsets count the Doc's characters."""

    start: int
    end: int
    frames: Sequence[FrameRecord]


def _keys(doc: Doc) -> list[Any]:
    return [
        key for key in doc.user_data if key == _KEY or (type(key) is tuple and key[:2] == _MOVING)
    ]


def _columns(rows: Iterable[tuple[int, int, str]], names: Names) -> dict[str, Any]:
    ordered = sorted(rows)
    columns = {name: [row[i] for row in ordered] for i, name in enumerate(_COLUMNS)}
    return {"version": _VERSION, **columns, "names": names}


def _keep(doc: Doc, stored: Mapping[str, Any] | None) -> None:
    if doc.user_data.pop(own := _MOVING + (0, length_of(doc)), None) is None:
        for key in _keys(doc):
            del doc.user_data[key]
    if stored is not None:
        doc.user_data[own] = stored


def _inside(frames: Iterable[FrameRecord], length: int) -> list[FrameRecord]:
    return [
        frame._replace(
            arguments=tuple(a for a in frame.arguments if a.start >= 0 and a.end <= length)
        )
        for frame in frames
        if frame.start >= 0 and frame.end <= length
    ]


def _stored(doc: Doc) -> Mapping[str, Any]:
    """Three columns for the sorted, disjoint ranges that were labelled, and role names."""
    length = length_of(doc)
    if (stored := doc.user_data.get(_MOVING + (0, length))) is not None:
        check_version("a Doc's frames", stored.get("version"), _VERSION)
        return stored
    # The Doc is from an earlier release, or was cut from a longer one or joined from several.
    rows, names, keys = [], dict[str, Any](), _keys(doc)
    for key in keys:
        part, shift = doc.user_data[key], 0 if key == _KEY else key[2]
        check_version("a Doc's frames", part.get("version"), _VERSION)
        names |= part["names"]
        for start, end, packed in zip(*map(part.get, _COLUMNS), strict=True):
            if (first := max(0, start + shift)) < (last := min(length, end + shift)):
                frames = (frame.shifted(start + shift) for frame in unpack_frames(packed))
                rows.append((first, last, pack_frames(_inside(frames, length), first)))
    stored = _columns(rows, names)
    if keys:
        _keep(doc, stored)
    return stored


def _place(frame: FrameRecord) -> int:
    return max(0, frame.start)


def read_records(doc: Doc, start: int, end: int) -> list[FrameRecord] | None:
    """The frames whose predicate starts in these characters; None if they were never labelled.

    A row's predicates lie in its header, and count as starting where the row does.
    """
    stored = _stored(doc)
    touching = range(bisect_right(stored["ends"], start), bisect_left(stored["starts"], end))
    if not touching:
        return None
    found = []
    for i in touching:
        origin, frames = stored["starts"][i], unpack_frames(stored["frames"][i])
        first, last = (bisect_left(frames, at - origin, key=_place) for at in (start, end))
        found += [frame.shifted(origin) for frame in frames[first:last]]
    return found


def labelled_offsets(doc: Doc) -> list[Offsets]:
    stored = _stored(doc)
    return list(zip(stored["starts"], stored["ends"], strict=True))


def stored_names(doc: Doc) -> Names:
    return _stored(doc)["names"]


def write_records(doc: Doc, labelled: Iterable[LabelledText], names: Names | None = None) -> None:
    """Mark disjoint ranges of text as labelled with these frames, replacing what they had."""
    stored, new = _stored(doc), sorted(labelled, key=itemgetter(0))
    used = {f.roleset for each in new for f in each.frames if f.roleset} if names else set()
    known = {name: dict(names[name]) for name in used if names and name in names}
    rows, rests = [], []
    for start, end, packed in zip(stored["starts"], stored["ends"], stored["frames"], strict=True):
        first = bisect_right(new, start, key=itemgetter(1))
        if covering := new[first : bisect_left(new, end, key=itemgetter(0))]:
            edges = [start, *(at for each in covering for at in each[:2]), end]
            rests += [(i, j) for i, j in zip(edges[::2], edges[1::2], strict=True) if i < j]
        else:
            rows.append((start, end, packed))
    new += [LabelledText(i, j, read_records(doc, i, j) or []) for i, j in rests]
    rows += [(start, end, pack_frames(frames, start)) for start, end, frames in new]
    _keep(doc, _columns(rows, {**stored["names"], **known}))


def _record(doc: Doc, frame: Frame) -> FrameRecord:
    spans = [getattr(frame, "predicate", None), *getattr(frame, "arguments", ())]
    if not all(isinstance(span, Span) for span in spans):
        raise TypeError("A frame needs a Span as its `predicate` and Spans as its `arguments`.")
    if any(not span or (span.doc is not doc and span.doc.text != doc.text) for span in spans):
        raise ValueError("A frame's Spans must not be empty, and must belong to this text.")
    if not all(span.label_ for span in frame.arguments):
        raise ValueError("Each argument needs its role as its label: Span(doc, 0, 1, 'ARG0').")
    arguments = tuple(Argument(a.label_, a.start_char, a.end_char) for a in frame.arguments)
    roleset, kind = getattr(frame, "roleset", None), getattr(frame, "kind", VERB)
    if not isinstance(roleset, str | None):
        raise TypeError("A frame's roleset is a string or None: Frame(predicate, None, arguments).")
    if kind not in (kinds := (*KINDS, ROW)):
        raise ValueError(f"A frame's kind must be one of {', '.join(kinds)}, not {kind!r}.")
    return FrameRecord(
        frame.predicate.start_char, frame.predicate.end_char, roleset, kind, arguments
    )


def make_frame(doc: Doc, record: FrameRecord) -> Frame:
    predicate = span_at(doc, record.start, record.end, "V")
    arguments = [span_at(doc, start, end, role) for role, start, end in record.arguments]
    names = {a.role: role_name(record.roleset, a.role, stored_names(doc)) for a in record.arguments}
    if record.kind == ROW:
        names = {role: ROW_NAMES.get(role, name) for role, name in names.items()}
    return Frame(predicate, record.roleset, arguments, record.kind, names)


def _get_doc(doc: Doc) -> list[Frame]:
    return [make_frame(doc, record) for record in read_records(doc, 0, sys.maxsize) or ()]


def _assign(doc: Doc, start: int, end: int, frames: Iterable[Frame]) -> None:
    records, names, known = [], dict[str, dict[str, str]](), stored_names(doc)
    for frame in frames:
        records.append(record := _record(doc, frame))
        if not start <= record.start < end and record.kind != ROW:
            raise ValueError("A frame's predicate must lie in the sentence that it is assigned to.")
        if record.roleset and (given := getattr(frame, "role_names", None)):
            own = names.setdefault(record.roleset, dict(known.get(record.roleset, {})))
            own.update({base_role(role): name for role, name in given.items()})
    write_records(doc, [LabelledText(start, end, records)], names)


def _set_doc(doc: Doc, frames: Iterable[Frame] | None) -> None:
    if frames is None:
        _keep(doc, None)
    else:
        _assign(doc, 0, len(doc.text), frames)


def _get_span(span: Span) -> list[Frame] | None:
    records = read_records(span.doc, span.start_char, span.end_char)
    return None if records is None else [make_frame(span.doc, record) for record in records]


def _set_span(span: Span, frames: Iterable[Frame]) -> None:
    _assign(span.doc, span.start_char, span.end_char, frames)


def register_extensions() -> None:
    if not Doc.has_extension("srl_frames"):
        Doc.set_extension("srl_frames", getter=_get_doc, setter=_set_doc)
    if not Span.has_extension("srl_frames"):
        Span.set_extension("srl_frames", getter=_get_span, setter=_set_span)


register_extensions()
