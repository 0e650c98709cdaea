"""Scores a pipeline on questions with gold facts, beside trivial baselines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import tee
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..document.layout import Key, make_question_doc
from ..support.facts import answer_text
from ..support.scorer import Outcome, outcome, summarise
from .answers import answer_f1
from .questions import Question


def answered(nlp: Language, questions: Iterable[Question]) -> Iterator[tuple[Question, Doc]]:
    one, other = tee(questions)
    docs = (make_question_doc(nlp, question.text, question.passages) for question in other)
    return zip(one, nlp.pipe(docs, batch_size=16), strict=True)


def baseline_facts(question: Question) -> dict[str, list[Key]]:
    filled = [
        [(p, i) for i, (start, end) in enumerate(passage.sentences) if start < end]
        for p, passage in enumerate(question.passages)
    ]
    return {
        "every_sentence": [key for keys in filled for key in keys],
        "first_sentence": [keys[0] for keys in filled if keys],
    }


@dataclass
class Evaluation:
    outcomes: list[Outcome] = field(default_factory=list)
    by_type: dict[str, list[Outcome]] = field(default_factory=lambda: defaultdict(list))
    baselines: dict[str, list[Outcome]] = field(default_factory=lambda: defaultdict(list))
    unreachable: list[str | int] = field(default_factory=list)  # ids, where a fact is no sentence
    answers: list[float] = field(default_factory=list)  # each F1, where the answer is given as text

    def add(self, question: Question, doc: Doc) -> Outcome:
        if question.facts is None:
            raise ValueError(f"Question {question.id} has no facts to be scored against.")
        self.outcomes.append(found := outcome(doc, question.facts, question.by_title))
        if not found.gold <= found.scores.keys():
            self.unreachable.append(question.id)
        if question.answer or (question.answer is not None and not question.facts):
            self.answers.append(answer_f1(answer_text(doc), question.answer))
        if question.type is not None:
            self.by_type[question.type].append(found)
        for name, keys in baseline_facts(question).items():
            predicted = outcome(doc, question.facts, question.by_title, keys).predicted
            self.baselines[name].append(found._replace(predicted=predicted))
        return found

    def summary(self) -> dict[str, Any]:
        baselines = {name: summarise(outcomes) for name, outcomes in self.baselines.items()}
        for scores in baselines.values():
            del scores["calibration_error"]
        by_type = {name: summarise(self.by_type[name]) for name in sorted(self.by_type)}
        answers = {"answer_f1": fmean(self.answers) if self.answers else None}
        return summarise(self.outcomes) | answers | {"baselines": baselines, "by_type": by_type}


def evaluate(nlp: Language, questions: Iterable[Question]) -> Evaluation:
    evaluation = Evaluation()
    for question, doc in answered(nlp, questions):
        evaluation.add(question, doc)
    return evaluation
