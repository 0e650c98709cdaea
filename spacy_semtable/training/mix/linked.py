"""Asks single-hop questions of HotpotQA's passages, some of which they do not answer.

In HotpotQA, two passages that name each other always hold the facts. In users' folders they don't.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...data.questions import Question

_WORK, _PERSON = r"\b(?:film|album|song|novel|series|game)\b", r"\(born |\d{4} ?– ?.*\d{4}\)"
_PLACE = r"\b(?:building|stadium|bridge|airport|hotel|tower|school|museum|park|town|city|village)\b"
_GROUP = r"\b(?:company|band|team|university|organization|club|magazine)\b"
# What the first sentence calls the topic, a question about it, and the words of any answer to that.
_QUESTIONS = [
    (_WORK, "Who directed {}?", "directed by"),
    (_WORK, "Who wrote {}?", "written"),
    (_WORK, "Who produced {}?", "produce"),
    (_WORK, "When did {} come out?", "release|premier|publish|aired|\\d{4} "),
    (_WORK, "Who appears in {}?", "star|cast|featur"),
    (_WORK, "How much did it cost to make {}?", "budget|cost"),
    (_WORK, "How much money did {} make?", "gross|box.office|earn"),
    (_WORK, "Where was {} made?", "filmed|shot|recorded"),
    (_PERSON, "When was {} born?", "born|\\d{4} ?–"),
    (_PERSON, "Who is {} married to?", "marri|wife|husband"),
    (_PLACE, "How many people live in {}?", "population"),
    (_PLACE, "When did {} open?", "open|built|complet|found|establish"),
    (_PLACE, "Who designed {}?", "design|architect"),
    (_GROUP, "When was {} founded?", "found|formed|establish"),
    (_GROUP, "Where is {} based?", "based|headquarter|located|from "),
]
# Without these words there is no answer, but with them there need not be one.
_UNSURE = [
    (_WORK, "Which awards did {} win?", "award|prize|won"),
    (_PERSON, "Where did {} study?", "universit|college|school|studi"),
    (_PERSON, "How many children does {} have?", "child|son\\b|daughter|father|mother"),
    (_PERSON, "How much did {} earn?", "salary|earn|\\$"),
    (_PLACE, "What was paid for the construction of {}?", "cost|\\$"),
    (_PLACE, "How big is {}?", "acre|square|capacity|seat|feet|\\bft\\b|metre|meter|population"),
    (_PLACE, "How many visitors does {} get a year?", "visit|passenger|tourist"),
    (_GROUP, "How many people work for {}?", "employ|staff|member"),
    (_GROUP, "What is the yearly revenue of {}?", "revenue|sales|\\$"),
]


def single_hop_questions(questions: Sequence[Question], seed: int = 0) -> Iterator[Question]:
    """At most one for each two-hop question. Its fact is the one sentence with those words."""
    rng = random.Random(seed)
    for question in questions:
        if question.type == "comparison" or len(gold := question.gold_passages()) != 2:
            continue
        if rng.random() < 0.4:
            question = question.keeping(gold)
        passage = question.passages[p := rng.choice(question.gold_passages())]
        sentences = [passage.text[start:end] for start, end in passage.sentences]
        options: dict[bool, list[tuple[str, list[int]]]] = {}
        for kind, text, words in _QUESTIONS + _UNSURE:
            holding = [
                i for i, each in enumerate(sentences) if re.search(words, each, re.IGNORECASE)
            ]
            if re.search(kind, sentences[0]) and len(holding) <= (
                (kind, text, words) in _QUESTIONS
            ):
                options.setdefault(bool(holding), []).append((text, holding))
        if options:
            text, holding = rng.choice(rng.choice(list(options.values())))
            text = text.format(re.sub(r" \(.*\)$", "", passage.title or ""))
            facts = frozenset((p, i) for i in holding)
            yield replace(question, text=text, facts=facts, answer=None)
