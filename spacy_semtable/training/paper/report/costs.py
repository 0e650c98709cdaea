"""The parameters and prediction time of Table 3's models."""

import time
from collections.abc import Sequence
from functools import partial

from spacy.tokens import Doc

from ....support.component import SupportFinder
from ..articles import LabelledQuestion, kept
from ..runner import Runner
from ..runs import Run
from . import markdown
from .findings import Findings

_MOST_QUESTIONS = 200


def _seconds_a_question(pipe: SupportFinder, dev: Sequence[LabelledQuestion], label: bool) -> float:
    docs: list[Doc] = [each.article.doc.copy() for each in (dev[0], *dev)]
    for doc in docs if label else ():
        doc._.srl_frames = None
    pipe(docs.pop(0))  # the first call loads the weights
    started = time.process_time()
    list(pipe.pipe(docs))
    return (time.process_time() - started) / len(docs)


def _cnn_costs(runner: Runner, run: Run) -> dict[str, float]:
    pipe, dev = runner.pipe(run), kept(runner.articles.dev, run.setting)[:_MOST_QUESTIONS]
    seconds = [_seconds_a_question(pipe, dev, label) for label in (False, True)]
    labeller = pipe._labeller
    # Beside an archive, this network only finds the verbs.
    parameters = 0 if labeller.archive else sum(w.numel() for w in labeller.network.parameters())
    return {"stored": seconds[0], "new": seconds[1], "labeller": parameters}


def describe_costs(findings: Findings, runner: Runner) -> str:
    rows: list[tuple[str, int | None, float | None]] = []
    for label, measured in findings.rows.items():
        run, result = measured.row.runs[0], measured.results[0]
        if not measured.metrics or result.parameters is None:
            continue
        if run.model == "bert":
            rows.append((label, result.parameters, result.seconds_a_question))
            continue
        found = runner.journal.once(["costs", runner.job(run)], partial(_cnn_costs, runner, run))
        both = found["labeller"] + result.parameters if found["labeller"] else None
        rows.append((f"{label}, frames stored", result.parameters, found["stored"]))
        rows.append((f"{label} and its labeller", both, found["new"]))
    return markdown.table(
        ("Model", "Parameters", "Processor time a question"),
        ((label, markdown.count(n), f"{1000 * (s or 0):.1f} ms") for label, n, s in rows),
    )
