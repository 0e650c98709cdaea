"""The job of `semtable srl`: the frames of a text of any length, a sentence at a time."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

from spacy.tokens import Span

from ..document.layout import find_sentences, span_at
from ..document.parsing import split_sentences
from ..document.tokens import tokenise
from ..engine import LabellingEngine
from ..srl.allennlp.convert import to_allennlp
from ..srl.frames import Frame

_READ_CHARS = 50_000
_TO_LAST_BLANK_LINE = re.compile(r".*\n[^\S\n]*\n", re.DOTALL)


def read_pieces(file: TextIO) -> Iterator[tuple[int, str]]:
    """(offset, text) of pieces that end at a blank line, or else between two sentences."""
    offset, text = 0, ""
    while len(more := file.read(_READ_CHARS)) == _READ_CHARS:
        text += more
        if whole := _TO_LAST_BLANK_LINE.match(text):
            cut = whole.end()
        else:
            # The last boundary may move once more text is read, and a line's start is the surest.
            starts = [start for start, _ in split_sentences(text)[1:-1]]
            cut = max(starts, key=lambda at: (text[at - 1] == "\n", at), default=0)
        yield offset, text[:cut]
        offset, text = offset + cut, text[cut:]
    yield offset, text + more


def label_text(file: TextIO, engine: LabellingEngine, allennlp: bool) -> Iterator[dict[str, Any]]:
    """One record for each sentence. Offsets count the file's characters."""
    for offset, text in read_pieces(file):
        nlp = engine.renew()
        doc = nlp(tokenise(nlp, text, ()))
        if allennlp:
            yield from to_allennlp(doc)
            continue
        for start, end in find_sentences(doc):
            sentence = span_at(doc, start, end)
            frames = [_frame(frame, offset) for frame in sentence._.srl_frames]
            yield _span(sentence, offset) | {"frames": frames}


def _span(span: Span, offset: int) -> dict[str, Any]:
    start, end = offset + span.start_char, offset + span.end_char
    return {"text": span.text, "start_char": start, "end_char": end}


def _frame(frame: Frame, offset: int) -> dict[str, Any]:
    arguments = [
        {"role": span.label_, "name": frame.role_names[span.label_], **_span(span, offset)}
        for span in frame.arguments
    ]
    return {
        "predicate": _span(frame.predicate, offset),
        "roleset": frame.roleset,
        "kind": frame.kind,
        "arguments": arguments,
    }
