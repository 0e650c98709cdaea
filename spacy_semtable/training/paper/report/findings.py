"""Scores an experiment's rows, and judges its claims."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..plan import Claim, Experiment, Row
from ..runner import Runner
from ..runs import Result
from .statistics import METRICS, Bootstrap, Estimate, Interval

MARGIN = 0.02  # within it, two scores are close
LEAST_QUESTIONS = 30  # a bootstrap over fewer is too sure of itself
HOLDS, FAILS, UNKNOWN = "holds", "fails", "cannot be told"


@dataclass(frozen=True)
class Measured:
    """`metrics` is empty if the corpus has no question for the row."""

    row: Row
    results: Sequence[Result]
    questions: int
    metrics: Mapping[str, Estimate]


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    difference: Interval | None
    word: str


@dataclass(frozen=True)
class Findings:
    experiment: Experiment
    rows: Mapping[str, Measured]
    verdicts: Sequence[Verdict]


def _measure(row: Row, runner: Runner, bootstrap: Bootstrap) -> Measured:
    results, setting = list(map(runner.result, row.runs)), row.scored or row.runs[0].setting
    shown = [each.fits(setting) for each in runner.articles.dev]
    if not any(own and fits for own, fits in zip(results[0].scores, shown, strict=True)):
        return Measured(row, results, sum(shown), {})
    by_seed = [
        bootstrap.measure(
            [own if fits else None for own, fits in zip(result.scores, shown, strict=True)],
            row.threshold or result.threshold,
        )
        for result in results
    ]
    metrics = {name: Estimate(np.array([each[name] for each in by_seed])) for name in METRICS}
    return Measured(row, results, sum(shown), metrics)


def decide(difference: Interval, close: bool) -> str:
    _, low, high = difference
    if not close:
        return HOLDS if low > 0 else FAILS if high <= 0 else UNKNOWN
    if low >= -MARGIN and high <= MARGIN:
        return HOLDS
    return FAILS if low > MARGIN or high < -MARGIN else UNKNOWN


def _judge(claim: Claim, rows: Mapping[str, Measured]) -> Verdict:
    own, other = rows.get(claim.row), rows.get(claim.other or claim.row)
    if not (own and other and own.metrics and other.metrics):
        return Verdict(claim, None, UNKNOWN)
    against = other.metrics[claim.metric]
    if claim.other is None:
        against = Estimate(np.full((1, 1), getattr(own.row.published, claim.metric) / 100))
    difference = own.metrics[claim.metric].minus(against)
    enough = min(own.questions, other.questions) >= LEAST_QUESTIONS
    return Verdict(claim, difference, decide(difference, claim.close) if enough else UNKNOWN)


def find(experiment: Experiment, runner: Runner, bootstrap: Bootstrap) -> Findings:
    rows = {row.label: _measure(row, runner, bootstrap) for row in experiment.rows}
    return Findings(experiment, rows, [_judge(claim, rows) for claim in experiment.claims])
