"""`semtable evaluate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .._stored import replacing
from ..corpus.evaluation import Evaluation, answered
from ..corpus.questions import Question, read_entries
from ..display.errors import Mistake, render_errors
from ..support.loading import load_pipeline
from .common import Encoder, GoldOnly, Model, StorePath, track

_MOST_MISTAKES = 50
_COLUMNS = {
    "f1": "F1",
    "em": "EM",
    "precision": "Precision",
    "recall": "Recall",
    "accuracy": "Accuracy",
}


def evaluate(
    file: Annotated[Path, typer.Argument(help="Questions with gold facts.")],
    gold_only: GoldOnly = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print fractions as JSON.")] = False,
    html: Annotated[Path | None, typer.Option(help="Write a page that shows the errors.")] = None,
    model: Model = "default",
    encoder: Encoder = None,
    store: StorePath = None,
    threshold: Annotated[float | None, typer.Option(help="The least score of a fact.")] = None,
) -> None:
    """Score a model on questions with gold facts, beside trivial baselines."""
    if html is not None and html.exists() and html.samefile(file):
        raise ValueError(f"--html would overwrite the questions in {file}.")
    nlp = load_pipeline(model, encoder=encoder, store=store, threshold=threshold)
    evaluation, mistakes = Evaluation(), list[Mistake]()
    for question, doc in track(answered(nlp, labelled_questions(file, gold_only)), "Evaluating"):
        found = evaluation.add(question, doc)
        if html and found.predicted != found.gold and len(mistakes) < _MOST_MISTAKES:
            mistakes.append(Mistake(question.id, question.type, doc, question.facts or frozenset()))
    if not evaluation.outcomes:
        raise ValueError(f"{file} holds no questions.")
    summary = evaluation.summary()
    if as_json:
        print(json.dumps(summary))
    else:
        print_scores(summary)
    if html is not None:
        wrong = sum(each.predicted != each.gold for each in evaluation.outcomes)
        page = render_errors({"all": summary} | summary["by_type"], mistakes, wrong)
        with replacing(html) as scratch:
            scratch.write_text(page, encoding="utf-8")


def labelled_questions(file: Path, gold_only: bool) -> Iterator[Question]:
    for entry in read_entries(file):
        question = entry.parse()
        if question.facts is None:
            raise ValueError(f"{entry.position}: it has no facts to be scored against.")
        yield question.keeping(question.gold_passages()) if gold_only else question


def print_scores(summary: dict[str, Any]) -> None:
    table = Table("", box=None, pad_edge=False)
    for title in (*_COLUMNS.values(), "Questions"):
        table.add_column(title, justify="right")
    rows = [("model", summary), *((f"  {name}", x) for name, x in summary["by_type"].items())]
    rows += [(name.replace("_", " "), x) for name, x in summary["baselines"].items()]
    for name, scores in rows:
        cells = (f"{100 * scores[column]:.1f}" for column in _COLUMNS)
        table.add_row(Text(name), *cells, str(scores["questions"]))
    Console().print(table)
    print(f"Expected calibration error: {summary['calibration_error']:.3f}")
