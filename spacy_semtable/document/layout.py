"""Where the question, passages and sentences lie in a Doc's text."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.language import Language
from spacy.tokens import Doc, Span

from .._stored import check_version
from ..text import limits
from ..text.sentences import trimmed
from .blocks import Placed
from .parsing import Offsets, split_sentences
from .passages import Passage, read_passages, read_question, read_statements
from .titles import label_of
from .tokens import length_of, tokenise

_KEY, _VERSION = "semtable.layout", 3  # version 1 has no headings or blocks, and 2 no scores
CLAIMS_KEY, CLAIMS_VERSION = "semtable.claims", 1
_GAP = "\n\n"
_BLANK_LINE = re.compile(r"(?>\r\n?|\n)[^\S\r\n]*[\r\n]")

Key = tuple[int, int]  # (passage index, sentence index)


@dataclass(frozen=True)
class PassageOffsets:
    """A passage in a Doc. Offsets count the Doc's characters; a blank sentence is empty.

    `blocks` count the passage's own characters. Only a passage from a file has them, and only one
    that an index found has its `score`.
    """

    start: int
    end: int
    sentences: list[Offsets]
    title: str | None = None
    id: Any = None
    meta: Any = None
    headings: Sequence[str] | None = None
    blocks: Sequence[Placed] | None = None
    markup: bool = True
    score: float | None = None

    @cached_property
    def label(self) -> str | None:
        """What the models read as its title."""
        file = self.meta.get("file") if isinstance(self.meta, Mapping) else None
        return label_of(self.title, self.headings, file if isinstance(file, str) else None)


@dataclass(frozen=True)
class Layout:
    question: list[Offsets]  # its sentences
    passages: list[PassageOffsets]

    def sentences(self) -> list[Offsets]:
        """Every sentence that is not blank, the question's first."""
        return self.question + [
            s for place in self.passages for s in place.sentences if s[0] < s[1]
        ]


def make_question_doc(nlp: Language, question: str, passages: Iterable[Any]) -> Doc:
    """Build one Doc from a question and its passages, ready to be given to `nlp`.

    A passage is a string, a dict (`text` or `sentences`; optional `title`, `headings`, `id` and
    `meta`), or a pair `[title, [sentences]]`.
    """
    return _make_doc(nlp, read_question(question), passages)


def make_claim_doc(nlp: Language, text: str, passages: Iterable[Any]) -> Doc:
    """Build one Doc from a text of statements and the passages to check them against.

    The passages are as for `make_question_doc`. The Doc starts with the text, unchanged.
    """
    doc = _make_doc(nlp, read_statements(text), passages)
    doc.user_data[CLAIMS_KEY] = {"version": CLAIMS_VERSION}
    return doc


def is_claim_doc(doc: Doc) -> bool:
    """Its layout has the statements where a question Doc's has the question."""
    return CLAIMS_KEY in doc.user_data


def lay_out(question: str, passages: Sequence[Passage]) -> tuple[str, Layout]:
    """The text that their Doc has, and where each lies in it."""
    places, at = [], len(question)
    for passage in passages:
        start = at + len(_GAP)
        at = start + len(passage.text)
        sentences = [(start + i, start + j) for i, j in passage.sentences]
        places.append(PassageOffsets(start, at, sentences, *_described(passage)))
    text = _GAP.join([question, *(passage.text for passage in passages)])
    return text, Layout(split_sentences(question), places)


def _make_doc(nlp: Language, question: str, passages: Iterable[Any]) -> Doc:
    text, layout = lay_out(question, read_passages(passages))
    starts = [start for start, _ in layout.sentences()]
    doc = tokenise(nlp, text, starts)
    _mark_starts(doc, starts)
    write_layout(doc, layout)
    return doc


def _described(each: Passage | PassageOffsets) -> tuple[Any, ...]:
    return each.title, each.id, each.meta, each.headings, each.blocks, each.markup, each.score


def _place(start: int, end: int, sentences: list, *described: Any) -> PassageOffsets:
    place = PassageOffsets(start, end, [(a, b) for a, b in sentences], *described)
    return replace(place, blocks=list(map(Placed._make, place.blocks))) if place.blocks else place


def write_layout(doc: Doc, layout: Layout) -> None:
    # JSON keeps a user's lists as lists, where a Doc's own storage would make them tuples.
    passages = [[p.start, p.end, p.sentences, *_described(p)] for p in layout.passages]
    doc.user_data[_KEY] = {"version": _VERSION, "json": json.dumps([layout.question, passages])}


def read_layout(doc: Doc) -> Layout | None:
    stored = doc.user_data.get(_KEY)
    if stored is None:
        return None
    check_version("a Doc's passages", stored.get("version"), _VERSION)
    question, passages = json.loads(stored["json"])
    places = [_place(*each) for each in passages]
    if max([0, *(end for _, end in question), *(place.end for place in places)]) > length_of(doc):
        return None  # `Span.as_doc` has copied the records of a longer Doc
    return Layout([(a, b) for a, b in question], places)


def find_layout(doc: Doc) -> Layout | None:
    """The stored layout, or that of plain text whose first sentence is a question."""
    if is_claim_doc(doc):
        return None
    if (stored := read_layout(doc)) is not None:
        return stored
    text = doc.text
    sentences = split_sentences(text)
    if not sentences or not text[slice(*sentences[0])].rstrip("\"'”’)!").endswith(("?", "？")):
        return None
    start, before = sentences[0]
    limits.check("The question", before - start, limits.QUESTION_CHARS)
    groups: list[list[Offsets]] = []
    for start, end in sentences[1:]:
        if not groups or _BLANK_LINE.search(text, before, start):
            groups.append([])
        groups[-1].append((start, end))
        before = end
    limits.check("The text", len(groups), limits.PASSAGES, "passages")
    return Layout(
        sentences[:1], [PassageOffsets(group[0][0], group[-1][1], group) for group in groups]
    )


def find_sentences(doc: Doc) -> list[Offsets]:
    """Any Doc's sentences: our own records, or else its boundaries, or else a new split."""
    if (layout := read_layout(doc)) is not None:
        return layout.sentences()
    text = doc.text
    if doc.has_annotation("SENT_START"):
        found = [trimmed(text, each.start_char, each.end_char) for each in doc.sents]
    else:
        starts = doc.to_array(IDX).astype("int64")
        tokens = np.searchsorted(starts, [start for start, _ in split_sentences(text)], "right") - 1
        cuts = [*dict.fromkeys(starts[tokens].tolist()), len(text)]
        found = [trimmed(text, start, end) for start, end in zip(cuts, cuts[1:], strict=False)]
    return [(start, end) for start, end in found if start < end]


def set_missing_boundaries(doc: Doc) -> None:
    if not doc.has_annotation("SENT_START"):
        _mark_starts(doc, [start for start, _ in find_sentences(doc)])


def _mark_starts(doc: Doc, starts: list[int]) -> None:
    """Every token gets a value, or a parser would split further."""
    marks = np.full(len(doc), -1, "int64")
    marks[np.searchsorted(doc.to_array(IDX).astype("int64"), starts[1:], "right") - 1] = 1
    marks[0] = 1
    doc.from_array([SENT_START], marks.view("uint64"))  # type: ignore[arg-type]


def span_at(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """The tokens that hold these characters, however the Doc was retokenised."""
    span = doc.char_span(start, end, label=label, alignment_mode="expand")
    assert span is not None
    return span
