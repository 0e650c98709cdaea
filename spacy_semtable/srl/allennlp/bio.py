"""Turns one predicate's BIO tags into a frame, and back."""

import re
from collections.abc import Sequence

from ..records import VERB, Argument, FrameRecord

_TAG = re.compile(r"O|[BI]-\S+")


def is_tag(value: object) -> bool:
    return isinstance(value, str) and _TAG.fullmatch(value) is not None


def read_spans(tags: Sequence[str]) -> list[Argument]:
    """A stray `I-` opens a span: its `B-` fell on a word piece that gives no word its tag."""
    spans: list[Argument] = []
    for i, tag in enumerate(tags):
        if tag[0] == "I" and i and tags[i - 1][2:] == tag[2:]:
            spans[-1] = spans[-1]._replace(end=i + 1)
        elif tag != "O":
            spans.append(Argument(tag[2:], i, i + 1))
    return spans


def read_frame(tags: Sequence[str], predicate: int) -> FrameRecord:
    """The predicate is given, since a model may put its V elsewhere or leave it out."""
    spans = read_spans(tags)
    end = next((s.end for s in spans if s.role == "V" and s.start == predicate), predicate + 1)
    return FrameRecord(predicate, end, None, VERB, tuple(s for s in spans if s.role != "V"))


def write_tags(frame: FrameRecord, length: int) -> list[str]:
    """A word has one tag, so where spans overlap the predicate wins, then the shorter span."""
    arguments = sorted(frame.arguments, key=lambda span: span.start - span.end)
    owners: list[Argument | None] = [None] * length
    for span in (*arguments, Argument("V", frame.start, frame.end)):
        owners[span.start : span.end] = [span] * (span.end - span.start)
    return [
        "O" if span is None else f"{'I' if span is before else 'B'}-{span.role}"
        for before, span in zip([None, *owners], owners, strict=False)
    ]


def describe(words: Sequence[str], tags: Sequence[str]) -> str:
    """AllenNLP's bracketed line. Like AllenNLP's, it names no role for a stray `I-`."""
    groups: list[tuple[str, list[str]]] = []
    for word, tag in zip(words, tags, strict=True):
        if tag[0] == "I" and groups and groups[-1][0] != "O":
            groups[-1][1].append(word)
        else:
            groups.append((tag, [f"{tag[2:]}: {word}" if tag[0] == "B" else word]))
    return " ".join(each[0] if tag == "O" else f"[{' '.join(each)}]" for tag, each in groups)
