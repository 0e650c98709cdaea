"""Converts COVID-QA twice: as questions on a few paragraphs, and on whole papers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...text.sentences import split_prose
from .conversion import Converted, Upstream
from .passages import Article, single_spaced, single_spaced_offset
from .shelves import shelf_record

_PARAGRAPH = re.compile(r"(?s).+?(?:\n\n|\Z)")
# Shorter ones are mostly headings and addresses.
_PARAGRAPH_CHARS = range(150, 2500)


@dataclass(frozen=True)
class _Asked:
    """`answer` is a range of characters in the paper's paragraph with this index."""

    id: str
    question: str
    paragraph: int
    answer: range


@dataclass(frozen=True)
class _Paper:
    number: int
    title: str
    text: str
    paragraphs: list[str]
    questions: list[_Asked]


def _papers(upstream: Upstream) -> Iterator[_Paper]:
    """With the questions whose answer lies within one paragraph of a usual length."""
    entries = (paper for entry in upstream.read_json()["data"] for paper in entry["paragraphs"])
    for number, entry in enumerate(entries):
        text = entry["context"]
        if upstream.is_reported(title := text.partition("\n")[0].strip()):
            continue
        blocks = [
            m for m in _PARAGRAPH.finditer(text) if len(single_spaced(m[0])) in _PARAGRAPH_CHARS
        ]
        questions = []
        for qa in entry["qas"]:
            if not qa["answers"] or not (answer := qa["answers"][0]["text"].strip()):
                continue
            # Some of the recorded offsets are a little off.
            given = qa["answers"][0]["answer_start"]
            places = [
                (abs(m.start() - given), m.start()) for m in re.finditer(re.escape(answer), text)
            ]
            _, start = min(places, default=(0, -1))
            for p, block in enumerate(blocks):
                if block.start() <= start <= block.end() - len(answer):
                    inside = range(start - block.start(), start - block.start() + len(answer))
                    questions.append(_Asked(f"covid{qa['id']}", qa["question"], p, inside))
        if questions:
            yield _Paper(number, title, text, [block[0] for block in blocks], questions)


def convert_covid(upstream: Upstream) -> Converted:
    questions = []
    for paper in _papers(upstream):
        article = Article(paper.title, paper.paragraphs)
        for asked in paper.questions:
            text, ends = paper.paragraphs[asked.paragraph], (asked.answer[0], asked.answer[-1])
            first, last = (single_spaced_offset(text, end) for end in ends)
            answer = range(first, last + 1)
            questions.append(article.record(asked.id, asked.question, asked.paragraph, answer))
    return Converted(questions)


def convert_papers(upstream: Upstream) -> Converted:
    """The evidence is one quotation: the sentences that the answer overlaps."""
    questions, documents = [], {}
    for paper in _papers(upstream):
        documents[file := f"paper-{paper.number}.txt"] = paper.text
        for asked in paper.questions:
            text = paper.paragraphs[asked.paragraph]
            start, stop = asked.answer.start, asked.answer.stop
            sentences = split_prose(text, 0, 0, len(text))
            holding = [(a, b) for a, b in sentences if a < stop and start < b]
            quote = text[holding[0][0] : holding[-1][1]]
            record = shelf_record(asked.id, asked.question, file, [quote])
            questions.append(record | {"answer": single_spaced(text[start:stop])})
    return Converted(questions, documents)
