"""Varies training questions so that they look like what a retriever returns."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..document.passages import Passage
from .questions import Question


def untitled(question: Question) -> Question:
    passages = [replace(passage, title=None) for passage in question.passages]
    return replace(question, passages=passages, by_title=False)


def strangers(
    question: Question, others: Sequence[Question], count: int, rng: random.Random
) -> list[Passage]:
    """Up to `count` passages of other questions, none with a title or text of this one's."""
    seen = {key for p in question.passages for key in (p.title, p.text) if key is not None}
    found: list[Passage] = []
    for _ in range(20 * count):
        if len(found) < count and (passages := rng.choice(others).passages):
            passage = rng.choice(passages)
            if passage.title not in seen and passage.text not in seen:
                found.append(passage)
                seen.add(passage.text)
    return found


def joined(question: Question, more: list[Passage], rng: random.Random) -> Question:
    """The question with more passages, shuffled."""
    order = list(range(len(question.passages) + len(more)))
    rng.shuffle(order)
    return replace(question, passages=question.passages + more).keeping(order)


def unanswerable(question: Question, passages: list[Passage]) -> Question:
    return replace(question, passages=passages, facts=frozenset())


def varied(questions: Sequence[Question], seed: int = 0) -> Iterator[Question]:
    """Each question, and now and then with fewer passages, more, no titles or no answer."""
    rng = random.Random(seed)
    by_title: dict[str | None, dict[str, Passage]] = {}
    for passage in (passage for question in questions for passage in question.passages):
        by_title.setdefault(passage.title, {})[passage.text] = passage
    for question in questions:
        yield question
        gold = question.keeping(question.gold_passages())
        if not gold.passages:
            continue
        if len(question.passages) > 1:
            if rng.random() < 0.6:
                yield gold if rng.random() < 0.85 else untitled(gold)
            if rng.random() < 0.5:
                yield untitled(question)
        elif rng.random() < 0.5:
            own = gold.passages[0]
            siblings = [p for p in by_title[own.title].values() if own.title and p.text != own.text]
            wider = joined(gold, siblings[:4] + strangers(gold, questions, 2, rng), rng)
            yield wider if rng.random() < 0.5 else untitled(wider)
        if rng.random() < 0.2:
            mixed = joined(gold, strangers(question, questions, rng.choice([1, 1, 2, 4]), rng), rng)
            yield mixed if rng.random() < 0.7 else untitled(mixed)
        if rng.random() < 0.12:
            others = strangers(question, questions, rng.choice([1, 2, 5, 10, 10]), rng)
            empty = unanswerable(question, others)
            yield empty if rng.random() < 0.7 else untitled(empty)
