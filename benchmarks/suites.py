"""The test sets of the accuracy tables. None of their questions is trained or tuned on."""

import random
from dataclasses import replace
from pathlib import Path

from spacy_semtable.data.held_out import REPORTED
from spacy_semtable.data.questions import Question, read_questions
from spacy_semtable.document.passages import Passage
from spacy_semtable.training.mix.documents import read_documents
from spacy_semtable.training.mix.roles import TESTING, swapped_roles
from spacy_semtable.training.variants import joined, strangers, unanswerable, untitled

COMPANY = Path(__file__).parent / "data" / "company.jsonl"
EVERYDAY = ("squad2", "covid", "tales", "selqa", "policy", "clapnq")
NO_ANSWER = "No answer there"
_SOME = 400


def as_one_passage(question: Question) -> Question:
    """Its passages as the paragraphs of one document, with no title."""
    sentences: list[str] = []
    facts = set()
    for p, passage in enumerate(question.passages):
        facts |= {(0, len(sentences) + i) for at, i in question.facts or () if at == p}
        *own, last = passage.given or ("",)
        sentences += [*own, f"{last}\n\n"]
    whole = Passage("".join(sentences), given=tuple(sentences))
    return replace(question, passages=[whole], facts=frozenset(facts), by_title=False)


def read_suites(data: Path) -> dict[str, list[Question]]:
    """`data` holds hotpot-dev.json, 2wiki-train.json and qed.json."""
    dev, rng = list(read_questions(data / "hotpot-dev.json")), random.Random(0)
    some = dev[:_SOME]
    return {
        "HotpotQA, ten passages": dev,
        "HotpotQA, gold passages": [q.keeping(q.gold_passages()) for q in dev],
        "Ten passages, no titles": list(map(untitled, dev)),
        f"Ten passages, first {_SOME}": some,
        f"100 passages, first {_SOME}": [joined(q, strangers(q, dev, 90, rng), rng) for q in some],
        f"One long passage, first {_SOME}": list(map(as_one_passage, some)),
        "2Wiki": list(read_questions(data / "2wiki-train.json"))[-REPORTED["2wiki"] :],
        "QED": list(read_questions(data / "qed.json"))[-REPORTED["qed"] :],
        "Company text": list(read_questions(COMPANY)),
        NO_ANSWER: [unanswerable(q, strangers(q, dev, 10, rng)) for q in some],
    }


def read_everyday(data: Path, everyday: Path) -> dict[str, list[Question]]:
    """`everyday` holds squad2-dev.jsonl and its five companions."""
    return {name: list(read_questions(everyday / f"{name}-dev.jsonl")) for name in EVERYDAY} | {
        "qed": list(read_questions(data / "qed.json"))[-REPORTED["qed"] :],
        "documents": list(read_documents(COMPANY.with_name("documents.jsonl"))),
        "roles": list(swapped_roles(TESTING, 400)),
    }
