"""The test sets of the accuracy table. None of their questions is trained or tuned on."""

import random
from pathlib import Path

from spacy_semtable.corpus.questions import Question, read_questions
from spacy_semtable.corpus.variants import joined, strangers, unanswerable, untitled
from spacy_semtable.workflow.prepare import REPORTED

COMPANY = Path(__file__).parent / "data" / "company.jsonl"
NO_ANSWER = "No answer there"
_SOME = 400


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
        "2Wiki": list(read_questions(data / "2wiki-train.json"))[-REPORTED["2wiki"] :],
        "QED": list(read_questions(data / "qed.json"))[-REPORTED["qed"] :],
        "Company text": list(read_questions(COMPANY)),
        NO_ANSWER: [unanswerable(q, strangers(q, dev, 10, rng)) for q in some],
    }
