"""Frames in the form that displaCy draws."""

from bisect import bisect_right
from html import escape
from operator import itemgetter
from typing import Any

from spacy.tokens import Doc, Span

from ..document.layout import Offsets, find_sentences, span_at
from ..srl.frames import Frame


def displacy_frames(text: Doc | Span) -> list[dict[str, Any]]:
    """One figure for each frame, for `spacy.displacy.render(..., style="span", manual=True)`."""
    sentences = find_sentences(text.doc)
    return [_figure(frame, sentences) for frame in text._.srl_frames or ()]


def _figure(frame: Frame, sentences: list[Offsets]) -> dict[str, Any]:
    doc, spans = frame.predicate.doc, [frame.predicate, *frame.arguments]
    at = bisect_right(sentences, frame.predicate.start_char, key=itemgetter(0))
    shown = [span_at(doc, *sentences[max(0, at - 1)]), *spans]
    first, last = min(span.start for span in shown), max(span.end for span in shown)
    names = ", ".join(f"{role}: {name}" for role, name in frame.role_names.items())
    # displaCy escapes tokens, but neither titles nor labels.
    return {
        "title": escape((frame.roleset or frame.predicate.text) + (names and f" ({names})")),
        "text": doc[first:last].text,
        "tokens": [token.text for token in doc[first:last]],
        "spans": [
            {"start_token": s.start - first, "end_token": s.end - first, "label": escape(s.label_)}
            for s in spans
        ],
    }
