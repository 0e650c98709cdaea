"""Makes the records of the everyday sets: a question, a few passages, and its facts."""

import random
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cache

import spacy
from spacy.language import Language

from .conversion import Record

_DISTRACTORS = 4


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def single_spaced_offset(text: str, offset: int) -> int:
    """Where the first character from `offset` on that is not a space is in `single_spaced`."""
    offset = len(text) - len(text[offset:].lstrip())
    return len(single_spaced(text[: offset + 1])) - 1


def passage(title: str, sentences: Iterable[str]) -> Record:
    """Each sentence but the first brings the space before it."""
    return {"title": title, "sentences": [" " * (i > 0) + s for i, s in enumerate(sentences)]}


def facts(passage_index: int, sentences: Iterable[int]) -> list[Record]:
    return [{"passage_index": passage_index, "sentence_index": i} for i in sentences]


@cache
def _sentencizer() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


class Article:
    """A document whose questions are each asked of one paragraph and of its nearest rivals."""

    def __init__(self, title: str, paragraphs: Iterable[str]) -> None:
        self.title = title
        self.paragraphs = list(map(single_spaced, paragraphs))
        self._sentences = [list(doc.sents) for doc in _sentencizer().pipe(self.paragraphs)]

    def record(self, id_: str, question: str, paragraph: int, answer: range = range(0)) -> Record:
        """`answer` is a range of characters in `self.paragraphs[paragraph]`, or empty for none."""
        text = self.paragraphs[paragraph]
        # A copy of the paragraph would hold the answer without a label.
        rivals = [p for p in _ranked(self.paragraphs, question) if self.paragraphs[p] != text]
        chosen = [paragraph, *rivals[:_DISTRACTORS]]
        random.Random(id_).shuffle(chosen)
        holding = [
            i
            for i, sentence in enumerate(self._sentences[paragraph])
            if sentence.start_char < answer.stop and answer.start < sentence.end_char
        ]
        return {
            "id": id_,
            "question": question.strip(),
            "answer": text[answer.start : answer.stop],
            "passages": [passage(self.title, (s.text for s in self._sentences[p])) for p in chosen],
            "facts": facts(chosen.index(paragraph), holding),
        }


def _ranked(texts: Sequence[str], question: str) -> list[int]:
    """The index of every text, with the highest BM25 first."""
    query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question)) or '""'
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE texts USING fts5(text)")
        index.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
        scores = dict(index.execute("SELECT rowid, rank FROM texts(?)", [query]))
    return sorted(range(len(texts)), key=lambda i: scores.get(i, 0))  # SQLite's BM25 is negative
