"""Learns the search: its words, its shortlist, and each weigher from what earlier steps found."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from ..._progress import track
from ...data.questions import Question
from ...document.layout import Key, lay_out
from ...models.lexical.model import fit_shortlist
from ...models.reader.model import ReaderModel
from ...search.cascade import Cascade, Weigher
from ...search.clues import all_clues, own_clues
from ...search.field import Field
from ...search.lexicon import Lexicon
from ...search.steps import Models

_BATCH, _EPOCHS, _NEVER = 32, 10, -1e4
# How many questions of a set the shortlist and the cascade learn from, and of any other set.
_FOR_SHORTLIST = {"hotpot": 4000, "2wiki": 1000}, 350
_WHOLE = "contracts papers reports asked workplace named documents".split()
_FOR_CASCADE = dict.fromkeys(_WHOLE, 500) | {"hotpot": 700, "packaged": 1000}, 150


class Searched(NamedTuple):
    type: str | None
    field: Field
    own: np.ndarray  # its clues that no step changes
    facts: np.ndarray  # for each entry: 0, or the number of the group of facts that it is in


def enter(model: ReaderModel, question: Question) -> Searched:
    """Any one fact of a passage will do for that passage, but HotpotQA wants each."""
    text, layout = lay_out(question.text, question.passages)
    field = Field(text, layout, model.lexicon, model.shortlist)
    facts, groups = np.zeros(len(field.entries), "int64"), dict[Key, int]()
    for section, candidate in field.candidates.items():
        for i, at in section.filled(candidate.terms.place).items():
            wanted = (section.passage, i) in (question.facts or ())
            if wanted and (row := field.row_of(candidate.terms, at)) is not None:
                group = section.passage, i if question.by_title else 0
                facts[row] = groups.setdefault(group, len(groups) + 1)
    return Searched(question.type, field, own_clues(field), facts)


def fit_weigher(weigher: Weigher, questions: Sequence[Searched]) -> None:
    clues = [torch.as_tensor(all_clues(each.field, each.own)) for each in questions]
    by_size = sorted(range(len(clues)), key=lambda i: len(clues[i]) * random.uniform(1, 2))

    def loss() -> torch.Tensor:
        # Questions of like sizes need little padding, and several sizes keep the batch varied.
        total = torch.zeros(())
        for at in random.choices(range(len(by_size)), k=4):
            near = by_size[max(0, at - 100) : at + 100]
            some = random.choices(near, k=_BATCH // 4)
            facts = pad_sequence([torch.as_tensor(questions[i].facts) for i in some], True, -1)
            logits = weigher(pad_sequence([clues[i] for i in some], True)).cpu()
            chances = logits.masked_fill(facts < 0, _NEVER).softmax(1)
            groups = torch.zeros(len(some), int(facts.max()) + 1)
            groups = groups.scatter_add(1, facts.clamp(min=0), chances)[:, 1:]
            real = torch.arange(groups.shape[1]) < facts.max(1, keepdim=True).values
            total = total - (((groups + 1e-9).log() * real).sum(1) / real.sum(1)).mean()
        return total / 4

    weigher.fit(loss, max(50, _EPOCHS * len(clues) // _BATCH))


def fit_cascade(cascade: Cascade, questions: Sequence[Searched], models: Models) -> None:
    questions = [each for each in questions if each.facts.any()]
    for step, weigher in cascade.stages():
        fit_weigher(weigher, questions)
        for each in track(questions, f"Searching by {step.name}"):
            step.take(each.field, weigher.chances(each.field, each.own), models)
    fit_weigher(cascade.last, questions)


def _sample(questions: Sequence[Question], most: dict[str, int], others: int) -> list[Question]:
    """In their order, since those of one document share their embeddings."""
    sets: dict[str | None, list[int]] = {}
    for i, question in enumerate(questions):
        # The search should follow every link, and leave it to the CNN to say when one matters.
        if question.type != "linked":
            sets.setdefault(question.type, []).append(i)
    rng = random.Random(0)
    some = (rng.sample(own, min(len(own), most.get(k or "", others))) for k, own in sets.items())
    return [questions[i] for i in sorted(i for own in some for i in own)]


def for_cascade(questions: Sequence[Question]) -> list[Question]:
    return _sample([each for each in questions if each.facts], *_FOR_CASCADE)


def fit_search(model: ReaderModel, questions: Sequence[Question], encoder: str) -> None:
    # This recipe reads only public sets and our own, so their words may be counted.
    model.build(Lexicon.collect((p.text for each in questions for p in each.passages), encoder))
    some = track(_sample(questions, *_FOR_SHORTLIST), "Shortlisting")
    laid = ((*lay_out(q.text, q.passages), q.facts or frozenset()) for q in some)
    fit_shortlist(model.shortlist, laid, model.lexicon)
    entered = [enter(model, each) for each in track(for_cascade(questions), "Searching by words")]
    fit_cascade(model.cascade, entered, model.searching)
