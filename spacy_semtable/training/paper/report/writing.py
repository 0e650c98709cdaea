"""Writes report.md with its pictures."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from ..runner import Runner
from . import markdown
from .costs import describe_costs
from .explanation import describe_figure1
from .findings import LEAST_QUESTIONS, MARGIN, Findings, Measured
from .markdown import NOTHING
from .plots import plot
from .statistics import METRICS

_LEGEND = f"""\
Scores are percentages on the dev questions, with their gold passages only: the mean over seeds ± \
its standard deviation. F1 and EM are means over questions; accuracy and sentence F1 pool all \
sentences. Each run's threshold is chosen on the held-out questions. Intervals are 95% bootstrap \
intervals over questions, and those of a difference also resample the seeds.

A claim that A > B holds if the interval of A − B is above 0, and fails if it is not above 0 \
anywhere. A claim that A ≈ B holds if it lies within ±{100 * MARGIN:.0f} points, and fails if it \
lies wholly outside. Otherwise, or with fewer than {LEAST_QUESTIONS} questions, it cannot be told.\
"""


def _cells(each: Measured, first: Measured) -> dict[str, str]:
    paper, metrics = each.row.published, each.metrics
    cells = {
        "": each.row.label,
        "Trained on": markdown.count(each.results[0].train_questions),
        "Scored": markdown.count(each.questions),
    }
    cells |= {title: markdown.mean(metrics[name]) for name, title in METRICS.items() if metrics}
    if metrics:
        cells["F1 interval"] = markdown.bounds(metrics["f1"].interval())
    if metrics and first.metrics and each is not first:
        gap = metrics["f1"].minus(first.metrics["f1"])
        cells[f"F1 less {first.row.label}"] = markdown.difference(gap)
    if paper:
        cells["Paper: scored"] = markdown.count(paper.questions)
        cells["Paper: accuracy / EM / F1"] = " / ".join(f"{x:.1f}" for x in paper[1:])
    return cells


def _scores(findings: Findings) -> str:
    rows = list(findings.rows.values())
    head = ["", "Trained on", "Scored", *METRICS.values(), "F1 interval"]
    if findings.experiment.against_first:
        head.append(f"F1 less {rows[0].row.label}")
    if any(each.row.published for each in rows):
        head += ["Paper: scored", "Paper: accuracy / EM / F1"]
    cells = (_cells(each, rows[0]) for each in rows)
    return markdown.table(head, ([each.get(title, NOTHING) for title in head] for each in cells))


def _claims(findings: Findings) -> str:
    rows = []
    for verdict in findings.verdicts:
        claim = verdict.claim
        sides = f"({claim.row}) {'≈' if claim.close else '>'} ({claim.other or 'the paper'})"
        gap = markdown.difference(verdict.difference)
        rows.append((claim.text, f"{METRICS[claim.metric]}: {sides}", gap, verdict.word))
    return markdown.table(("Claim", "Test", "Difference", "Verdict"), rows)


def _section(name: str, findings: Findings, runner: Runner, folder: Path) -> Iterator[str]:
    title, picture = findings.experiment.title, folder / f"{name}.png"
    yield f"## {title}"
    if name == "figure1":
        yield describe_figure1(findings, runner, picture.with_suffix(".html"))
        return
    yield findings.experiment.note
    yield _scores(findings)
    if not all(each.metrics for each in findings.rows.values()):
        yield "Where a row is empty, the corpus has no question to train on or none to score."
    if name == "table3":
        yield describe_costs(findings, runner)
    if plot(name, findings, picture):
        yield f"![{title}]({picture.name})"
    if findings.verdicts:
        yield _claims(findings)


def write_report(folder: Path, corpus: str, found: Mapping[str, Findings], runner: Runner) -> None:
    articles = runner.articles
    parts = [
        "# The paper's experiments",
        f"Corpus: `{corpus}`, with {len(articles.train):,} questions to train on, "
        f"{len(articles.tune):,} held out and {len(articles.dev):,} dev questions."
        + " This is the small, model-labelled sample, so its scores mean little."
        * (corpus == "sample"),
        _LEGEND,
    ]
    for name, findings in found.items():
        parts += _section(name, findings, runner, folder)
    (folder / "report.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
