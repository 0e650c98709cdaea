"""Frames in a Doc: character offsets in `user_data`, with Spans built on access."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from .._stored import check_version
from ..document.layout import span_at
from .names import Names, role_name
from .records import VERB, Argument, FrameRecord

_KEY, _VERSION = "semtable.frames", 1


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


class Stretch(NamedTuple):
    """Labelled text, usually a sentence. All offsets count the Doc's characters."""

    start: int
    end: int
    frames: Sequence[FrameRecord]


def _labelled(doc: Doc) -> Sequence[Any]:
    """Sorted, disjoint (start, end, packed frames): the stretches of text that were labelled."""
    stored = doc.user_data.get(_KEY)
    if stored is None:
        return ()
    check_version("a Doc's frames", stored.get("version"), _VERSION)
    return stored["labelled"]


def read_records(doc: Doc, start: int, end: int) -> list[FrameRecord] | None:
    """The frames whose predicate starts in these characters; None if they were never labelled."""
    labelled = _labelled(doc)
    first = bisect_right(labelled, start, key=itemgetter(1))
    touching = labelled[first : bisect_left(labelled, end, key=itemgetter(0))]
    if not touching:
        return None
    key = itemgetter(0)
    return [
        FrameRecord.unpack(packed)
        for _, _, frames in touching
        for packed in frames[
            bisect_left(frames, start, key=key) : bisect_left(frames, end, key=key)
        ]
    ]


def stored_names(doc: Doc) -> Names:
    return doc.user_data.get(_KEY, {}).get("names", {})


def write_records(doc: Doc, stretches: Iterable[Stretch], names: Names | None = None) -> None:
    """Mark disjoint stretches of text as labelled with these frames, replacing what they had."""
    new = [
        [start, end, [frame.pack() for frame in sorted(frames, key=itemgetter(0))]]
        for start, end, frames in stretches
    ]
    new.sort(key=itemgetter(0))
    used = {frame[2] for _, _, frames in new for frame in frames} if names else ()
    names = {**stored_names(doc), **{name: names[name] for name in used if names and name in names}}
    kept = []
    for start, end, frames in _labelled(doc):
        first = bisect_right(new, start, key=itemgetter(1))
        for low, high, _ in new[first : bisect_left(new, end, key=itemgetter(0))]:
            if start < low:
                kept.append([start, low, [f for f in frames if start <= f[0] < low]])
            start = high
        if start < end:
            kept.append([start, end, [f for f in frames if f[0] >= start]])
    labelled = sorted(new + kept, key=itemgetter(0))
    doc.user_data[_KEY] = {"version": _VERSION, "labelled": labelled, "names": names}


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
    return FrameRecord(
        frame.predicate.start_char, frame.predicate.end_char, roleset, kind, arguments
    )


def _frame(doc: Doc, record: FrameRecord) -> Frame:
    predicate = span_at(doc, record.start, record.end, "V")
    arguments = [span_at(doc, start, end, role) for role, start, end in record.arguments]
    names = {a.role: role_name(record.roleset, a.role, stored_names(doc)) for a in record.arguments}
    return Frame(predicate, record.roleset, arguments, record.kind, names)


def _get_doc(doc: Doc) -> list[Frame]:
    return [_frame(doc, FrameRecord.unpack(f)) for _, _, frames in _labelled(doc) for f in frames]


def _set_doc(doc: Doc, frames: Iterable[Frame] | None) -> None:
    if frames is None:
        doc.user_data.pop(_KEY, None)
    else:
        write_records(doc, [Stretch(0, len(doc.text), [_record(doc, f) for f in frames])])


def _get_span(span: Span) -> list[Frame] | None:
    records = read_records(span.doc, span.start_char, span.end_char)
    return None if records is None else [_frame(span.doc, record) for record in records]


def _set_span(span: Span, frames: Iterable[Frame]) -> None:
    records = [_record(span.doc, frame) for frame in frames]
    if not all(span.start_char <= record.start < span.end_char for record in records):
        raise ValueError("A frame's predicate must lie in the sentence that it is assigned to.")
    write_records(span.doc, [Stretch(span.start_char, span.end_char, records)])


def register_extensions() -> None:
    if not Doc.has_extension("srl_frames"):
        Doc.set_extension("srl_frames", getter=_get_doc, setter=_set_doc)
    if not Span.has_extension("srl_frames"):
        Span.set_extension("srl_frames", getter=_get_span, setter=_set_span)


register_extensions()
