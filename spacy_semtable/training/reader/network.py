"""Trains the CNN on tables, and fits what turns its scores into facts and answers."""

from collections.abc import Sequence

import numpy as np
import torch
from spacy.util import fix_random_seed
from torch.nn import functional as F

from ...data.answers import is_right_answer
from ...data.prepared import PreparedQuestion, outcomes_of
from ...models.reader.gate import gate_inputs
from ...models.reader.model import ReaderModel
from ...support.calibration import calibrate
from ..mix.whole import ELSEWHERE

_EPOCHS, _RATE = 7, 0.004
_SILENT = 0.93  # of the questions on other subjects, which get no possible fact
_RIGHT = 0.87  # of the marked answers
# The sets of whole real documents, whose labels have each short answer.
_ANSWERED = ("papers", "reports", "asked", "workplace", "packaged")


def train_cnn(
    model: ReaderModel,
    train: Sequence[PreparedQuestion],
    tune: Sequence[PreparedQuestion],
    seed: int,
) -> None:
    """From random weights. The scale of the scores and the threshold are fitted on `tune`."""
    fix_random_seed(seed)
    model._build_network()
    model.calibration.copy_(torch.tensor([1.0, 0.0]))
    model.set_scales(each.arrays.inputs for each in train[:: 1 + len(train) // 1000])
    model.train_network([each.arrays for each in train], _EPOCHS, _RATE)
    calibrate(model, outcomes_of(model, tune))


def fit_floor(model: ReaderModel, tune: Sequence[PreparedQuestion]) -> None:
    strays = outcomes_of(model, (each for each in tune if each.type == ELSEWHERE))
    if best := [max(each.scores.values(), default=0.0) for each in strays]:
        model.least.fill_(min(float(np.quantile(best, _SILENT)), model.threshold.item() / 2))


def fit_gate(
    model: ReaderModel, train: Sequence[PreparedQuestion], tune: Sequence[PreparedQuestion]
) -> None:
    """It learns from the guesses of sentences that are facts, or nearly."""
    clues, scores, truths = [], [], []
    known = [each for each in train if each.answer is not None]
    for question, outcome in zip(known, outcomes_of(model, known), strict=True):
        for name, (guess, text) in question.guesses.items():
            if outcome.scores[name] > model.threshold.item() / 2:
                for _ in range(4 if question.type in _ANSWERED else 1):
                    clues.append(guess.clues)
                    scores.append(outcome.scores[name])
                    truths.append(float(is_right_answer(text, question.answer or "")))
    if not truths:
        return
    inputs, wanted = gate_inputs(clues, scores), torch.tensor(truths)

    def loss() -> torch.Tensor:
        some = torch.randint(len(wanted), (256,))
        return F.binary_cross_entropy_with_logits(model.gate(inputs[some]).cpu(), wanted[some])

    model.gate.fit(loss, 1500)
    held = [each for each in tune if each.type in _ANSWERED and each.answer is not None]
    pairs = list(zip(held, outcomes_of(model, held), strict=True))
    for least in np.arange(0, 3, 0.1):
        model.gate.least.fill_(least)
        found = ((q.found_answer(model, outcome), q.answer or "") for q, outcome in pairs)
        right = [is_right_answer(*pair) for pair in found if pair[0]]  # type: ignore[arg-type]
        if sum(right) >= _RIGHT * len(right):
            break


def train_network(
    model: ReaderModel, train: Sequence[PreparedQuestion], tune: Sequence[PreparedQuestion]
) -> None:
    train_cnn(model, train, tune, 0)
    fit_floor(model, tune)
    fit_gate(model, train, tune)
