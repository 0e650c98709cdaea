"""`semtable evaluate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .._progress import track
from .._stored import DEFAULT
from ..data.evaluation import Evaluation, answered
from ..data.questions import Question, read_entries
from ..data.records import count_records
from ..display.errors import Mistake, render_errors
from ..engine import Engine, Settings
from ..jobs.files import check_output, is_stream, writing
from .common import Encoder, GoldOnly, MinFacts, Model, Ranker, Reader, StorePath, Threshold, TopK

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
    html: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write a page of the errors.")
    ] = None,
    model: Model = DEFAULT,
    encoder: Encoder = None,
    reader: Reader = None,
    ranker: Ranker = None,
    store: StorePath = None,
    threshold: Threshold = None,
    top_k: TopK = None,
    min_facts: MinFacts = None,
) -> None:
    """Score a model on questions with gold facts, beside trivial baselines."""
    check_output(html, file, store)
    total = None if is_stream(file) else count_records(file)
    settings = Settings(
        model=model,
        encoder=encoder,
        reader=reader,
        ranker=ranker,
        store=store,
        threshold=threshold,
        top_k=top_k,
        min_facts=min_facts,
    )
    nlp = Engine(settings).nlp
    evaluation, mistakes = Evaluation(), list[Mistake]()
    questions = labelled_questions(file, gold_only)
    for question, doc in track(answered(nlp, questions), "Evaluating", total):
        found = evaluation.add(question, doc)
        if html and found.predicted != found.gold and len(mistakes) < _MOST_MISTAKES:
            mistakes.append(
                Mistake(
                    question.id,
                    question.type,
                    doc,
                    question.facts or frozenset(),
                    len(found.gold - found.predicted),
                    len(found.predicted - found.gold),
                )
            )
    if not evaluation.outcomes:
        raise ValueError(f"{file} holds no questions.")
    if ids := evaluation.unreachable:
        typer.echo(
            f"Warning: a gold fact's title or index names no sentence in {len(ids):,} of the "
            f"questions, first in {ids[0]}. Such facts count as missed.",
            err=True,
        )
    summary = evaluation.summary()
    if as_json:
        print(json.dumps(summary))
    else:
        print_scores(summary)
    if html is not None:
        wrong = sum(each.predicted != each.gold for each in evaluation.outcomes)
        page = render_errors({"all": summary} | summary["by_type"], mistakes, wrong)
        with writing(html) as out:
            out.write(page)
        typer.echo(f"Wrote {html}", err=True)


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
    if summary["answer_f1"] is not None:
        print(f"Answer F1: {100 * summary['answer_f1']:.1f}")
    print(f"Expected calibration error: {summary['calibration_error']:.3f}")
