"""Facts in their surrounding text, as runs of characters that are marked alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..document.layout import read_layout
from ..document.structure import Outline
from ..document.tokens import text_of
from ..support.facts import Fact
from .labels import hidden_offsets, location

_AROUND = 300  # characters


class Excerpt(NamedTuple):
    """Each line is runs of (kind, text). The kind is "", "fact" or "answer"."""

    title: str | None
    location: str
    score: float
    lines: list[list[tuple[str, str]]]
    facts: list[Fact]


def _lines(
    outline: Outline, start: int, kinds: Sequence[str], fact: Fact
) -> Iterator[list[tuple[str, str]]]:
    """`kinds` has one for each character from `start` on."""
    at = start
    for line in outline.text[start : start + len(kinds)].split("\n"):
        end = at + len(line.rstrip())
        block = next((b.kind for b in outline.blocks if b.start < end <= b.end), None)
        hidden = set() if block == "code" else set(hidden_offsets(line, fact))
        shown = [(kinds[at - start + i], char) for i, char in enumerate(line) if i not in hidden]
        if line.strip() and block != "rule":
            runs = groupby(shown, lambda pair: pair[0])
            yield [(kind, "".join(char for _, char in run)) for kind, run in runs]
        at += len(line) + 1


def find_excerpts(doc: Doc, facts: Sequence[Fact], answer: Span | None = None) -> list[Excerpt]:
    """One for each passage, the best first."""
    layout, text, found = read_layout(doc), text_of(doc), []
    assert layout is not None
    for p in dict.fromkeys(fact.passage_index for fact in facts):
        place, own = layout.passages[p], [fact for fact in facts if fact.passage_index == p]
        marks = [("fact", *place.sentences[fact.sentence_index]) for fact in own]
        first, last = min(mark[1] for mark in marks), max(mark[2] for mark in marks)
        near = [(i, j) for i, j in place.sentences if first - _AROUND < j and i < last + _AROUND]
        start, end = near[0][0], near[-1][1]
        if answer is not None and start <= answer.start_char < end:
            marks.append(("answer", answer.start_char, answer.end_char))
        kinds = [""] * (end - start)
        for kind, i, j in marks:
            kinds[i - start : j - start] = [kind] * (j - i)
        lines = list(_lines(Outline(text, place), start, kinds, own[0]))
        title, score = " > ".join(own[0].headings) or place.title, max(fact.score for fact in own)
        found.append(Excerpt(title, location(own[0], text, place), score, lines, own))
    return sorted(found, key=lambda excerpt: -excerpt.score)
