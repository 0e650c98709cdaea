"""The corpus as the paper uses it: each question with its gold passages only."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...cli.evaluate import labelled_questions
from ...data.evaluation import baseline_facts
from ...data.questions import Question
from ...document.layout import Key
from ...support.scorer import Outcome
from ..prepare import hold_out
from ..sources import Sources
from .runs import digest


def sentence_keys(question: Question) -> list[Key]:
    """The sentences that get a score, in the order of every list of scores."""
    return baseline_facts(question)["every_sentence"]


def as_outcome(question: Question, scores: Sequence[float], threshold: float = 0.5) -> Outcome:
    by_key = dict(zip(sentence_keys(question), scores, strict=True))
    return Outcome(frozenset(), question.facts or frozenset(), by_key).at(threshold)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Splits:
    """`tune` is held out from the training file. A smaller training set is a start of `train`."""

    train: list[Question]
    tune: list[Question]
    dev: list[Question]

    @property
    def parts(self) -> tuple[list[Question], list[Question], list[Question]]:
        return self.train, self.tune, self.dev

    @cached_property
    def digest(self) -> str:
        return digest([[digest(q.as_record()) for q in part] for part in self.parts])


def read_splits(sources: Sources, limit: int) -> Splits:
    def read(paths: Iterable[Path]) -> Iterable[Question]:
        questions = (question for path in paths for question in labelled_questions(path, True))
        return filter(sentence_keys, questions)

    training, dev = list(islice(read(sources.train), limit or None)), list(read(sources.dev))
    if len(training) < 2 or not dev:
        raise ValueError("The experiments need two training questions and a dev one, with facts.")
    train, tune = hold_out(training)
    random.Random(0).shuffle(train)
    return Splits(train, tune, dev)
