"""Questions whose tables are built, so that a network can be trained and scored on them often."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import torch
from spacy.language import Language
from spacy.util import minibatch

from ..document.layout import make_question_doc, read_layout, span_at
from ..engine import find_support
from ..models.base import GoldQuestion, SupportModel, TrainingArrays, join, truths
from ..support.facts import in_range
from ..support.scorer import Outcome, sentence_namer
from .questions import Question


class PreparedQuestion(NamedTuple):
    type: str | None
    arrays: TrainingArrays
    names: list[Hashable]  # of the scored sentences, as the scorer knows them
    gold: frozenset[Hashable]
    answer: str | None
    answers: dict[Hashable, tuple[float, str]]  # a sentence's own: its margin, and its text

    def found_answer(self, outcome: Outcome) -> str | None:
        own = (self.answers[name] for name in outcome.predicted if name in self.answers)
        return max(own, default=(0.0, None))[1]


def gold_of(nlp: Language, question: Question) -> GoldQuestion:
    layout = read_layout(doc := make_question_doc(nlp, question.text, question.passages))
    assert layout is not None
    return GoldQuestion(
        doc, layout, frozenset(k for k in question.facts or () if in_range(layout, k))
    )


def prepare_question(nlp: Language, question: Question) -> PreparedQuestion:
    gold, pipe = gold_of(nlp, question), find_support(nlp)
    doc = nlp(gold.doc, disable=nlp.pipe_names[nlp.pipe_names.index(pipe.name) :])
    (found,) = pipe._prepare([(doc, gold.layout)])
    name = sentence_namer(found.article.text, gold.layout, question.by_title)
    return PreparedQuestion(
        question.type,
        TrainingArrays(found.tables.inputs, truths(found.article, gold)),
        [name((sentence.passage, sentence.index)) for sentence in found.article.sentences],
        frozenset(map(name, question.facts or ())),
        question.answer,
        {name(k): (a.margin, span_at(doc, a.start, a.end).text) for k, a in found.answers.items()},
    )


@torch.no_grad()
def outcomes_of(model: SupportModel, questions: Iterable[PreparedQuestion]) -> list[Outcome]:
    found = []
    batch: Sequence[PreparedQuestion]
    for batch in minibatch(questions, 64):
        inputs = model.tensors(join([each.arrays.inputs for each in batch]))
        logits = model.complete(inputs)[0] if any(each.names for each in batch) else torch.zeros(0)
        scores = iter(model.calibrated(logits).double().sigmoid().tolist())
        for each in batch:
            own = dict(sorted(zip(each.names, scores, strict=False), key=lambda pair: pair[1]))
            found.append(Outcome(frozenset(), each.gold, own).at(model.threshold.item()))
    return found
