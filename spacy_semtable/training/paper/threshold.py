"""Chooses a run's threshold on the held-out questions, as the `all` workflow does."""

from collections.abc import Sequence

from ...data.questions import Question
from ...models.base import SupportModel
from ...support.calibration import calibrate
from .splits import as_outcome


def choose_threshold(questions: Sequence[Question], scores: Sequence[Sequence[float]]) -> float:
    """On the scale of the scores as they are given. 0.5 if there is no question."""
    if not questions:
        return 0.5
    scale = SupportModel()
    calibrate(scale, list(map(as_outcome, questions, scores)))
    slope, shift = scale.calibration
    return ((scale.threshold.logit() - shift) / slope).sigmoid().item()
