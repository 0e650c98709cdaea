"""Frames that reach beyond their sentence: an item's into its lead-in, a row's into its header."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc, Span, Token

from ..document.grid import find_cells
from ..document.layout import Layout, Offsets, find_sentences, read_layout, span_at
from ..document.structure import Structure
from ..document.tokens import text_of
from .frames import LabelledText
from .labeller import Labeller
from .records import ROW, VERB, Argument, FrameRecord

# A lead-in whose verb is still to come, and any aside or stand-in after it.
_UNFINISHED = re.compile(
    r"(?is)(?P<head>.*?\b(?:will|shall|must|may|should|can|cannot|not|never|to|\w+n['’]t))\b"
    r"(?:,? (?:and|or) (?:will|shall|must|may) not [\w ]{1,60} to)?(?:,[^,:;]{1,120},?)?"
    r"(?: \w+ly(?: or \w+ly)?)?"
    r"(?: do (?:\w+ of )?(?:these|this|the following)(?: \w+)?)?[\s:*_—–-]*"
)
_NEGATING = re.compile(
    r"(?i)\W*(?:(not) (?:ok|okay|allowed|permitted|acceptable|covered|included)"
    r"|what (not) to do)\W*"
)
_ASIDE = re.compile(r"\s\([^()]{6,200}\)")
_COUNTS = [[f"({n})" for n in each.split()] for each in (
    "a b c d e f g h i j k l m n o", "i ii iii iv v vi vii viii ix x xi xii", "1 2 3 4 5 6 7 8 9"
)]  # fmt: skip
_JOINERS = frozenset(", ; : / and or nor and/or".split())
_SHARED = ("ARG0", "ARGM-MOD", "ARGM-NEG")
_LONGEST_LEAD = 400


def _tokens(doc: Doc, start: int, end: int) -> list[Token]:
    own = span_at(doc, start, end) if start < end else ()
    return [token for token in own if not token.is_space and start <= token.idx < end]


def _inline_items(text: str, start: int, end: int) -> list[Offsets]:
    """From "(a)" to "(b)" and so on, each with its marker."""
    runs = []
    for counts in _COUNTS:
        found = [start]
        for marker in counts:
            if (at := text.find(f" {marker} ", found[-1], end)) < 0:
                break
            found.append(at + 1)
        runs += [found[1:]] * (len(found) > 1)
    return list(pairwise([*min(runs), end])) if runs else []


def _head(doc: Doc, text: str, start: int, end: int) -> list[Token]:
    """The words of a lead-in that its items complete. There are none if it is complete."""
    said = _ASIDE.sub(lambda aside: "\0" * len(aside[0]), text[start:end])
    kept = [start + i for i, char in enumerate(said) if char != "\0"]
    plain = re.sub(r"\s", " ", said.replace("\0", ""))
    if not (whole := len(plain) <= _LONGEST_LEAD and _UNFINISHED.fullmatch(plain)):
        return []
    head = set(kept[: whole.end("head")])
    return [t for t in _tokens(doc, start, end) if t.idx in head and t.text.strip("*_")]


class InContext:
    """One sentence. `spans` are what the labeller must read."""

    def __init__(self, doc: Doc, structure: Structure | None, at: Offsets) -> None:
        self._doc, self._structure, self._at = doc, structure, at
        self._lead: list[Token] = []
        self._items: list[list[Token]] = []
        if structure:
            self._find_items(structure)
        self.spans: list[Span] = [
            Doc(doc.vocab, words=[token.text for token in (*self._lead, *item)])[:]
            for item in self._items
        ] or [span_at(doc, *at)]

    def _find_items(self, structure: Structure) -> None:
        text, (start, end) = structure.text, self._at
        block = structure.block(self._at)
        if block.kind not in ("paragraph", "item"):
            return
        body = max(start, block.body)
        if inline := _inline_items(text, body, end):
            self._lead = _head(self._doc, text, body, inline[0][0])
            items = [(text.index(")", i) + 1, j) for i, j in inline]
        if not self._lead and start <= block.start and (leads := structure.leads(self._at)):
            first = max(leads[-1][0], structure.block(leads[-1]).body)
            self._lead, items = _head(self._doc, text, first, leads[-1][1]), [(body, end)]
        for at in items if self._lead else ():
            own = _tokens(self._doc, *at)
            while own and own[-1].lower_ in _JOINERS:
                own.pop()
            self._items += [own] * bool(own)

    def labelled(self, found: Iterator[Sequence[FrameRecord]]) -> LabelledText:
        """It takes the frames of each of its `spans` from `found`."""
        if not self._items:
            own = list(next(found))
            if self._structure:
                own = [*self._negated(self._structure, own), *self._row(self._structure)]
            return LabelledText(*self._at, sorted(own, key=lambda frame: frame.start))
        frames: dict[int, FrameRecord] = {}
        for span, item in zip(self.spans, self._items, strict=True):
            for frame in self._of_item(span, item, next(found)):
                frames.setdefault(frame.start, frame)
        return LabelledText(*self._at, [frames[at] for at in sorted(frames) if at >= self._at[0]])

    def _of_item(
        self, span: Span, item: list[Token], found: Sequence[FrameRecord]
    ) -> Iterator[FrameRecord]:
        """An argument that runs from the lead-in into an item ends at the side of its verb."""
        tokens, cut = [*self._lead, *item], len(self._lead)
        firsts = {token.idx: token.i for token in span}
        lasts = {token.idx + len(token): token.i + 1 for token in span}
        in_words = [
            frame._replace(
                start=firsts[frame.start],
                end=lasts[frame.end],
                arguments=tuple(Argument(r, firsts[i], lasts[j]) for r, i, j in frame.arguments),
            )
            for frame in found
        ]
        starts, ends = [t.idx for t in tokens], [t.idx + len(t) for t in tokens]
        words = [token.lower_ for token in tokens]
        for frame in _inherited(_with_joined(in_words, words, cut), words, cut):
            own = (
                a._replace(start=max(a.start, cut)) if a.end > cut <= frame.start else a
                for a in frame.arguments
            )
            yield frame._replace(arguments=tuple(own)).mapped(starts, ends)

    def _negated(self, structure: Structure, frames: list[FrameRecord]) -> list[FrameRecord]:
        """A heading such as "Not allowed" negates the verb that opens each of its items."""
        block = structure.block(self._at)
        leads = structure.leads(self._at) if block.kind == "item" else []
        if not leads or not (found := _NEGATING.fullmatch(structure.text, *leads[-1])):
            return frames
        negation = Argument("ARGM-NEG", *found.span(found.lastindex or 0))
        return [
            frame._replace(arguments=(negation, *frame.arguments))
            if frame.start == block.body and frame.kind == VERB
            else frame
            for frame in frames
        ]

    def _row(self, structure: Structure) -> Iterator[FrameRecord]:
        """Its name is the subject, a column the predicate, and a cell the value."""
        cells = [cell for _, cell in structure.cells(self._at)]
        if len(cells) < 2:
            return
        header = [find_cells(structure.text, *line) for line in structure.header(self._at)]
        name = (Argument("ARG1", *cells[0]),) * (cells[0][0] < cells[0][1])
        for i, cell in enumerate(cells[1:], 1):
            names = [row[i] for row in header if i < len(row) and row[i][0] < row[i][1]]
            if cell[0] < cell[1] and names:
                yield FrameRecord(*names[-1], None, ROW, (*name, Argument("ARG2", *cell)))
            elif cell[0] < cell[1] and name:
                yield FrameRecord(*cells[0], None, ROW, (Argument("ARG2", *cell),))


def in_context(
    doc: Doc, sentences: Sequence[Offsets], labeller: Labeller, known: Structure | None = None
) -> list[InContext]:
    """An AllenNLP archive reads each sentence alone, as it did in AllenNLP."""
    if not sentences:
        return []
    labeller.load()
    if labeller.archive is not None:
        known = None
    elif known is None and (layout := read_layout(doc)):
        known = Structure.of(text_of(doc), layout)
    elif known is None:
        known = Structure.of(text_of(doc), Layout(find_sentences(doc), []))
    return [InContext(doc, known, at) for at in sentences]


def _with_joined(frames: list[FrameRecord], words: Sequence[str], cut: int) -> list[FrameRecord]:
    """In an opening such as "sell, sublicense or rent", each word is a verb if the last one is."""
    opening = [cut]
    for i in range(cut + 1, len(words)):
        if words[i] not in _JOINERS:
            if words[i - 1] not in _JOINERS:
                break
            opening.append(i)
    known = {frame.start for frame in frames if frame.kind == VERB}
    last = max(known.intersection(opening), default=cut)
    lacking = (i for i in opening if i < last and i not in known and not words[i].endswith("ly"))
    new = [FrameRecord(i, i + 1, f"{words[i]}.01", VERB, ()) for i in lacking if words[i].isalpha()]
    return sorted([*frames, *new], key=lambda frame: frame.start)


def _inherited(frames: list[FrameRecord], words: Sequence[str], cut: int) -> list[FrameRecord]:
    """An item's opening verbs share the lead-in's subject, modal and negation, and one object."""
    verbs = [frame for frame in frames if frame.start >= cut and frame.kind == VERB]
    if not verbs or not all(word.endswith("ly") for word in words[cut : verbs[0].start]):
        return frames
    run = verbs[:1]
    for frame in verbs[1:]:
        between = [w for w in words[run[-1].end : frame.start] if not w.endswith("ly")]
        inside = any(a.start <= frame.start < a.end for a in run[-1].arguments)
        if between and between[-1] in _JOINERS and (set(between) <= _JOINERS or not inside):
            run.append(frame)
    # In "agrees not to" and "is not allowed to", they belong to the verb before the item.
    last = [frame for frame in frames if frame.start < cut][-1:] * (words[cut - 1] == "to")
    shared = {
        a.role: a for f in (*last, *run[::-1]) for a in f.arguments if a.end <= cut
    }  # fmt: skip
    changed, after = {}, None
    for frame in reversed(run):
        own = {a.role for a in frame.arguments}
        more = [shared[role] for role in _SHARED if role in shared.keys() - own]
        if after and "ARG1" not in own and set(words[frame.end : after.start]) <= _JOINERS:
            more += [a for a in after.arguments if a.role == "ARG1" and a.start > after.start]
        arguments = sorted([*frame.arguments, *more], key=lambda argument: argument.start)
        changed[frame.start] = after = frame._replace(arguments=tuple(arguments))
    return [changed.get(frame.start, frame) for frame in frames]
