"""Questions whose tables are built, so that a network can be trained and scored on them often."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import torch
from spacy.language import Language
from spacy.util import minibatch

from ..document.layout import make_question_doc, read_layout
from ..engine import find_support
from ..models.base import GoldQuestion, Guess, SupportModel, TrainingArrays, join, truths
from ..support.facts import in_range
from ..support.scorer import Outcome, sentence_namer
from .questions import Question


class PreparedQuestion(NamedTuple):
    type: str | None
    arrays: TrainingArrays
    names: list[Hashable]  # of the scored sentences, as the scorer knows them
    gold: frozenset[Hashable]
    answer: str | None
    guesses: dict[Hashable, tuple[Guess, str]]  # a sentence's own, with its text

    def found_answer(self, model: SupportModel, outcome: Outcome) -> str | None:
        own = {
            name: guess for name, (guess, _) in self.guesses.items() if name in outcome.predicted
        }
        marked = model.marked(own, [outcome.scores[name] for name in own])
        return (
            self.guesses[max(marked, key=lambda name: marked[name].margin)][1] if marked else None
        )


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
        {name(k): (g, found.article.text[g.start : g.end]) for k, g in found.guesses.items()},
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
