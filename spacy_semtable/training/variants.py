"""Varies training questions so that they look like what a retriever returns."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..data.questions import Question
from ..document.passages import Passage

_VERBS = {"director": "directed", "performer": "performed", "composer": "composed"}
_MAKER = rf"(?:the )?({'|'.join(_VERBS)}) of (?:film|song) "
_BRACKETS = re.compile(r" \(.*\)$")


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
    return replace(question, passages=passages, facts=frozenset(), answer="")


def single_hops(question: Question, rng: random.Random) -> Iterator[Question]:
    """The two halves of a 2WikiMultihopQA question such as "Where was the director of X born?".

    They show that a link between two passages does not always call for both.
    """
    gold = question.gold_passages()
    if question.type != "compositional" or len(gold) != 2:
        return
    for pair in (gold, gold[::-1]):
        work, maker = (question.passages[p].title or "" for p in pair)
        if found := re.search(_MAKER + re.escape(work), question.text, re.IGNORECASE):
            job, work, maker = found[1].lower(), _BRACKETS.sub("", work), _BRACKETS.sub("", maker)
            first = rng.choice([f"Who {_VERBS[job]} {work}?", f"Who was the {job} of {work}?"])
            for p, text in zip(pair, (first, question.text.replace(found[0], maker)), strict=True):
                facts = frozenset(key for key in question.facts or () if key[0] == p)
                half = replace(question, text=text, facts=facts)
                yield half if rng.random() < 0.6 else half.keeping(gold)


def varied(questions: Sequence[Question], seed: int = 0) -> Iterator[Question]:
    """Each question, and now and then with fewer passages or more, or no titles or answer."""
    rng = random.Random(seed)
    by_title: dict[str | None, dict[str, Passage]] = {}
    for passage in (passage for question in questions for passage in question.passages):
        by_title.setdefault(passage.title, {})[passage.text] = passage
    for question in questions:
        yield question
        gold = question.keeping(question.gold_passages())
        if not gold.passages:
            continue
        for half in single_hops(question, rng):
            yield half if rng.random() < 0.8 else untitled(half)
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
