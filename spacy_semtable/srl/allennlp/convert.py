"""Frames to and from AllenNLP's JSON."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...document.layout import find_sentences, span_at
from ..frames import LabelledText, read_records, write_records
from ..records import ROW, Argument, FrameRecord
from .bio import describe, is_tag, read_frame, read_spans, write_tags

Result = dict[str, Any]


def make_result(words: Sequence[str], tagged: Iterable[tuple[int, list[str]]]) -> Result:
    """One sentence's JSON, from each predicate's position and tags."""
    verbs = [
        {"verb": words[predicate], "description": describe(words, tags), "tags": tags}
        for predicate, tags in tagged
    ]
    return {"verbs": verbs, "words": list(words)}


def to_allennlp(doc_or_span: Doc | Span) -> list[Result]:
    """One dict of `words` and `verbs` for each sentence. Whitespace tokens are left out."""
    if not isinstance(doc_or_span, Doc | Span):
        raise TypeError(f"to_allennlp takes a Doc or a Span, not {type(doc_or_span).__name__}.")
    if not len(doc_or_span):
        return []
    whole = doc_or_span[:]
    low, high = whole.start_char, whole.end_char
    parts = ((max(start, low), min(end, high)) for start, end in find_sentences(whole.doc))
    return [_export(span_at(whole.doc, start, end)) for start, end in parts if start < end]


def _export(sentence: Span) -> Result:
    frames = read_records(sentence.doc, sentence.start_char, sentence.end_char)
    if frames is None:
        raise ValueError(
            f"The sentence {sentence.text[:50]!r} was never labelled. Run semtable_srl on the Doc "
            "first, or export only labelled sentences."
        )
    tokens = [token for token in sentence if not token.is_space]
    starts, ends = [t.idx for t in tokens], [t.idx + len(t) for t in tokens]

    def in_words(start: int, end: int) -> tuple[int, int]:
        return bisect_right(ends, start), bisect_left(starts, end)

    tagged = []
    for frame in frames:
        first, last = in_words(frame.start, frame.end)
        if first < last and frame.kind != ROW:  # its tags can mark only the sentence's own words
            arguments = tuple(Argument(role, *in_words(i, j)) for role, i, j in frame.arguments)
            moved = frame._replace(start=first, end=last, arguments=arguments)
            tagged.append((first, write_tags(moved, len(tokens))))
    return make_result([token.text for token in tokens], tagged)


def from_allennlp(vocab: Vocab, results: Mapping[str, Any] | Iterable[Mapping[str, Any]]) -> Doc:
    """A Doc with one labelled sentence for each result. Its words are joined by spaces."""
    if isinstance(results, Mapping):
        results = [results]
    read = [_read(result, f"Result {i}") for i, result in enumerate(results)]
    words = [word for each, _ in read for word in each]
    doc = Doc(
        vocab,
        words=words,
        spaces=[i + 1 < len(words) for i in range(len(words))],
        sent_starts=[i == 0 for each, _ in read for i in range(len(each))],
    )
    labelled, first = [], 0
    for each, frames in read:
        if tokens := doc[first : first + len(each)]:
            starts, ends = [t.idx for t in tokens], [t.idx + len(t) for t in tokens]
            labelled.append(
                LabelledText(starts[0], ends[-1], [f.mapped(starts, ends) for f in frames])
            )
        first += len(each)
    write_records(doc, labelled)
    return doc


def _read(result: Any, name: str) -> tuple[Sequence[str], list[FrameRecord]]:
    if not isinstance(result, Mapping):
        raise TypeError(f"{name} must be a dict, not {type(result).__name__}.")
    words, verbs = result.get("words"), result.get("verbs")
    if not isinstance(words, list | tuple) or not all(isinstance(w, str) and w for w in words):
        raise ValueError(f"{name} needs 'words', a list of strings that are not empty.")
    if not isinstance(verbs, list | tuple) or not all(isinstance(v, Mapping) for v in verbs):
        raise ValueError(f"{name} needs 'verbs', a list of dicts with 'verb' and 'tags'.")
    frames: list[FrameRecord] = []
    for i, verb in enumerate(verbs):
        tags = verb.get("tags")
        if not isinstance(tags, list | tuple) or len(tags) != len(words):
            raise ValueError(
                f"{name}, verb {i}: 'tags' needs a tag for each of {len(words)} words."
            )
        if wrong := [tag for tag in tags if not is_tag(tag)]:
            raise ValueError(f"{name}, verb {i}: {wrong[0]!r} is not O, B-ROLE or I-ROLE.")
        after = frames[-1].start if frames else -1
        predicate = _find_predicate(words, tags, verb.get("verb"), after)
        if predicate is None:
            raise ValueError(f"{name}, verb {i}: needs a B-V tag, or one of the words as 'verb'.")
        frames.append(read_frame(tags, predicate))
    return words, frames


def _find_predicate(words: Sequence[str], tags: Sequence[str], verb: Any, after: int) -> int | None:
    """The JSON has no positions, and V can be missing or misplaced, but verbs are in order."""
    marked = [span.start for span in read_spans(tags) if span.role == "V"]
    named = [i for i, word in enumerate(words) if word == verb]
    return min(named or marked, key=lambda i: (tags[i][2:] != "V", i <= after), default=None)
