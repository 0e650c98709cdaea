"""Trains the CNN on tables, and fits what turns its scores into facts and answers."""

from collections.abc import Sequence

import numpy as np
import torch
from spacy.util import fix_random_seed
from torch.nn import functional as F

from ...data.answers import is_right_answer
from ...data.prepared import PreparedQuestion, outcomes_of
from ...models.reader.answers import is_credible
from ...models.reader.gate import Gate
from ...models.reader.model import ReaderModel
from ...support.calibration import calibrate
from ..mix.whole import ELSEWHERE

_EPOCHS, _RATE = 8, 0.004
_SILENT = 0.96  # of the questions on other subjects, which get no possible fact
_RIGHT = 0.85  # of the marked answers
# The sets of whole real documents, whose labels have each short answer.
_ANSWERED = ("papers", "reports", "asked", "workplace", "packaged")
# Others whose short answers are exact. Two hops teach that a sure fact need not hold the answer.
_TIDY = ("documents", "named", "tables", "roles", "squad2", "hotpot", "2wiki")
# Whole documents, and pairs of which one has an answer by design.
_BALANCED = (*_ANSWERED, "contracts", "named", ELSEWHERE, "roles")


def _thinned(questions: Sequence[PreparedQuestion]) -> list[PreparedQuestion]:
    """Up to half of a set of passages has no answer, which would teach the CNN to expect none."""
    return [q for i, q in enumerate(questions) if q.gold or q.type in _BALANCED or i % 3 == 0]


def train_cnn(
    model: ReaderModel,
    train: Sequence[PreparedQuestion],
    tune: Sequence[PreparedQuestion],
    seed: int,
) -> None:
    """From random weights. The scale of the scores and the threshold are fitted on `tune`."""
    fix_random_seed(seed)
    train = _thinned(train)
    model._build_network()
    model.calibration.copy_(torch.tensor([1.0, 0.0]))
    model.set_scales(each.arrays.inputs for each in train[:: 1 + len(train) // 1000])
    model.train_network([each.arrays for each in train], _EPOCHS, _RATE)
    calibrate(model, outcomes_of(model, tune))


def _fit(gate: Gate, rows: Sequence[tuple[Sequence[float], float, bool]]) -> None:
    """From clues, a score and the truth."""
    fix_random_seed(0)
    clues, scores, truths = zip(*rows, strict=True)
    inputs, wanted = gate.inputs(clues, scores), torch.tensor(truths).float()

    def loss() -> torch.Tensor:
        some = torch.randint(len(wanted), (256,))
        return F.binary_cross_entropy_with_logits(gate(inputs[some]).cpu(), wanted[some])

    gate.fit(loss, 1500)


def fit_subject(model: ReaderModel, questions: Sequence[PreparedQuestion]) -> None:
    """It tells questions on other subjects from those that have an answer."""
    known = [each for each in questions if each.names and (each.gold or each.type == ELSEWHERE)]
    rows = [
        (model.subject_clues(each.arrays.inputs), max(outcome.scores.values()), bool(each.gold))
        for each, outcome in zip(known, outcomes_of(model, known), strict=True)
    ]
    strays = [row for row in rows if not row[2]]
    _fit(model.subject, rows + 9 * strays)
    odds = model.subject.odds([row[0] for row in strays], [row[1] for row in strays])
    model.subject.least.fill_(float(np.quantile(odds, _SILENT)) if odds else 0.0)


def fit_gate(
    model: ReaderModel, train: Sequence[PreparedQuestion], tune: Sequence[PreparedQuestion]
) -> None:
    """It learns from the guesses of sentences that it takes for facts."""
    rows, known = [], [q for q in train if q.type in _ANSWERED + _TIDY and q.answer is not None]
    for question, outcome in zip(known, outcomes_of(model, known), strict=True):
        for name, (guess, text) in question.guesses.items():
            if name in outcome.predicted and is_credible(guess):
                score = max(outcome.scores[each] for each in question.guesses)
                right = is_right_answer(text, question.answer or "")
                rows += [(guess.clues, score, right)] * (4 if question.type in _ANSWERED else 1)
    if not rows:
        return
    _fit(model.gate, rows)
    held = [each for each in tune if each.type in _ANSWERED and each.answer is not None]
    pairs = list(zip(held, outcomes_of(model, held), strict=True))
    for least in np.arange(0, 3, 0.1):
        model.gate.least.fill_(least)
        found = ((q.found_answer(model, outcome), q.answer or "") for q, outcome in pairs)
        rights = [is_right_answer(*pair) for pair in found if pair[0]]  # type: ignore[arg-type]
        if sum(rights) >= _RIGHT * len(rights):
            break


def train_network(
    model: ReaderModel, train: Sequence[PreparedQuestion], tune: Sequence[PreparedQuestion]
) -> None:
    train_cnn(model, train, tune, 0)
    fit_subject(model, [*train, *tune])
    fit_gate(model, train, tune)
