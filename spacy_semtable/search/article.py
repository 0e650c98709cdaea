"""What tables are built from: the question and the kept sentences, with their frames."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc

from ..document.layout import Layout, Offsets
from ..document.sections import Section, whole_passages
from ..document.structure import Structure
from ..srl.frames import LabelledText
from ..srl.records import ROW, VERB, FrameRecord

_QUESTION = Section(-1, 0, 0)


class Role(NamedTuple):
    """An argument or predicate, by the Doc's characters, with the frame that it belongs to."""

    name: str
    start: int
    end: int
    frame: FrameRecord


@dataclass
class Sentence:
    section: Section
    index: int  # in its passage
    start: int
    end: int
    frames: Sequence[FrameRecord] = ()

    @property
    def passage(self) -> int:
        """-1 for the question."""
        return self.section.passage

    @property
    def offsets(self) -> Offsets:
        return self.start, self.end

    @property
    def key(self) -> str:
        return f"{self.passage}:{self.index}"

    def set_frames(self, frames: Sequence[FrameRecord]) -> None:
        self.frames = [frame for frame in frames if frame.kind in (VERB, ROW)]

    def roles(self) -> list[Role]:
        """Every role, the shortest first: the first one that holds a word is its innermost."""
        found = [Role("V", frame.start, frame.end, frame) for frame in self.frames]
        found += [Role(*argument, frame) for frame in self.frames for argument in frame.arguments]
        return sorted(found, key=lambda role: role.end - role.start)


@dataclass
class Article:
    doc: Doc
    text: str
    layout: Layout
    question: list[Sentence]
    sentences: list[Sentence]  # never blank; those of one section are together and in order
    new_frames: list[LabelledText] = field(default_factory=list)  # that the Doc does not have yet

    @cached_property
    def structure(self) -> Structure:
        return Structure.of(self.text, self.layout)

    @classmethod
    def of(
        cls, doc: Doc, text: str, layout: Layout, kept: Sequence[Section] | None = None
    ) -> "Article":
        """Without `kept`, it holds every passage whole."""
        question = [Sentence(_QUESTION, i, *offsets) for i, offsets in enumerate(layout.question)]
        sentences = [
            Sentence(section, i, *offsets)
            for section in (whole_passages(layout) if kept is None else kept)
            for i, offsets in section.filled(layout.passages[section.passage]).items()
        ]
        return cls(doc, text, layout, question, sentences)

    def whole_question(self) -> Sentence:
        frames = [frame for sentence in self.question for frame in sentence.frames]
        return Sentence(_QUESTION, 0, self.question[0].start, self.question[-1].end, frames)

    def rows(self) -> dict[str, int]:
        return {sentence.key: row for row, sentence in enumerate(self.sentences)}
