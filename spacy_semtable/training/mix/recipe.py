"""Which questions the reader is trained on, and how they are varied."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...data.held_out import REPORTED, hold_out
from ...data.questions import Question, read_questions
from ...document.passages import Passage
from ..variants import joined, single_hops, strangers, unanswerable, untitled
from .documents import read_documents
from .linked import single_hop_questions
from .roles import TRAINING, acronyms, opposed_rules, swapped_roles
from .tables import table_questions
from .whole import is_held_out, read_folders, whole_questions

# How many training questions each everyday set gives. PolicyQA is left out, for its terms.
EVERYDAY = {
    "squad2": 3917,
    "covid": 400,
    "tales": 1400,
    "selqa": 1000,
    "clapnq": 200,
}
# In these sets, no sentence but the facts is likely to hold the answer.
_EXHAUSTIVE = ("documents", "manuals", "qed", "selqa")
# How often a question is also asked of another text. Without that, the CNN learns from paraphrased
# questions to return its best sentence even where the ranker and the reader both reject it.
_OFF_TOPIC = {"documents": 0.5, "manuals": 0.3, "tales": 0.12, "squad2": 0.04}
_PLEAS = [
    "Thanks in advance.",
    "Same problem here.",
    "I have looked everywhere.",
    "Does anyone know?",
]


def read_sets(data: Path, assets: Path) -> dict[str, list[Question]]:
    """XQuAD is left out, since it shares passages with squad2's test questions."""
    qa, everyday = data / "qa", data / "everyday"
    sets = {
        "hotpot": list(read_questions(qa / "hotpot-train.json")),
        "2wiki": list(read_questions(qa / "2wiki-train.json"))[: -REPORTED["2wiki"]],
        "qed": list(read_questions(qa / "qed.json"))[: -REPORTED["qed"]],
        "manuals": list(read_questions(assets / "manuals.jsonl")),
        "documents": list(read_documents(assets / "documents.jsonl")),
        "tables": list(table_questions(260)),
        "roles": [*swapped_roles(TRAINING, 1300), *opposed_rules(160), *acronyms(150)],
    }
    sets["linked"] = list(single_hop_questions(sets["hotpot"]))
    for name, count in EVERYDAY.items():
        questions = list(read_questions(everyday / f"{name}-train.jsonl"))
        sets[name] = random.Random(0).sample(questions, min(count, len(questions)))
    return sets


def without_facts(question: Question) -> Question:
    """Passages that are on topic, and lack the answer."""
    passages = []
    for p, passage in enumerate(question.passages):
        own = enumerate(passage.sentences)
        left = tuple(
            f"{passage.text[a:b]} " for i, (a, b) in own if (p, i) not in (question.facts or ())
        )
        passages.append(replace(passage, text="".join(left), given=left))
    return unanswerable(question, passages)


def with_echo(question: Question, rng: random.Random) -> Question:
    """With a post that asks the same question and does not answer it."""
    asked = f"{question.text.rstrip('?')}? "
    sentences = (asked[0].upper() + asked[1:], rng.choice(_PLEAS))
    title = rng.choice([None, "Questions", "Community", "Support board"])
    return joined(question, [Passage("".join(sentences), title, given=sentences)], rng)


def in_a_folder(question: Question, others: Sequence[Question], rng: random.Random) -> Question:
    """Among other documents, which hold the answer by chance too rarely to matter."""
    seen, more = {passage.text for passage in question.passages}, list[Passage]()
    for other in rng.sample(others, min(2, len(others))):
        more += [passage for passage in other.passages if passage.text not in seen]
    return joined(question, more, rng)


def off_topic(question: Question, other: Question, rng: random.Random) -> list[Question]:
    """Asked of a stretch of the other question's text, unless the two share a passage."""
    if {each.text for each in question.passages} & {each.text for each in other.passages}:
        return []
    count = rng.choice([1, 2, 3, 6, 12, 24])
    start = rng.randint(0, max(0, len(other.passages) - count))
    return [unanswerable(question, other.passages[start : start + count])]


def varied_set(name: str, questions: Sequence[Question], seed: int = 0) -> Iterator[Question]:
    """Each question, and some again in another form. Their `type` becomes the set's name."""
    rng = random.Random(seed)
    for question in questions:
        forms, draw = [question], rng.random()
        gold = question.keeping(question.gold_passages())
        if name in ("hotpot", "2wiki"):
            forms += [half for half in single_hops(question, rng) if rng.random() < 0.6]
            forms += [gold] if draw < 0.35 else [untitled(question)] if draw < 0.5 else []
        elif name in _EXHAUSTIVE and question.facts:
            if draw < (0.06 if name == "selqa" else 0.16):
                forms.append(without_facts(question if draw < 0.1 else gold))
            elif draw > 0.85 and len(question.passages) > 1:
                forms.append(gold)
            elif 0.5 < draw < 0.57:
                forms = [with_echo(question, rng)]
        elif name == "squad2" and draw < 0.15 and question.facts:
            forms = [untitled(gold) if draw < 0.05 else gold]
        if name == "documents" and rng.random() < 0.3:
            forms[0] = in_a_folder(forms[0], questions, rng)
        if name != "roles" and rng.random() < 0.02:
            others = strangers(question, questions, rng.choice([1, 2, 5, 10]), rng)
            forms += [unanswerable(question, others)] * (
                name in ("hotpot", "2wiki", "qed", "selqa")
            )
        if rng.random() < _OFF_TOPIC.get(name, 0):
            forms += off_topic(question, rng.choice(questions), rng)
        yield from (replace(form, type=name) for form in forms)


def read_mix(
    data: Path, assets: Path, wheels: Path, limit: int | None
) -> tuple[list[Question], list[Question]]:
    """Every training question, and those that are held out. No whole document is on both sides.

    Of each set, it takes `limit` questions or folders at most.
    """
    splits: tuple[list[Question], list[Question]] = [], []
    for name, questions in read_sets(data, assets).items():
        for split, part in zip(splits, hold_out(questions[:limit]), strict=True):
            split.extend(varied_set(name, part))
    folders = read_folders(data, assets, wheels, limit)
    for held, split in enumerate(splits):
        strays = [each.text for each in split if each.type in ("qed", "clapnq", "selqa")]
        own = {
            name: [f for f in every if is_held_out(f) == held] for name, every in folders.items()
        }
        split.extend(whole_questions(own, strays or [each.text for each in split]))
    return splits
