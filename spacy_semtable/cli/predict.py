"""The `semtable predict` command."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from .._progress import track
from .._stored import DEFAULT
from ..integrations.ray import run_on_ray
from ..jobs.files import is_stream
from ..jobs.predict import Job
from ..jobs.processes import run_in_processes
from ..jobs.worker import JobSettings, Runner, run_here
from .common import (
    Encoder,
    GoldOnly,
    MinFacts,
    Model,
    Output,
    Ranker,
    Reader,
    StorePath,
    Threshold,
    TopK,
)


def predict(
    file: Annotated[Path, Argument(help="Questions as JSON, JSON Lines, CSV or Parquet.")],
    address: Annotated[
        str | None, Argument(help="After --ray: a running cluster's HOST:PORT, or auto.")
    ] = None,
    output: Output = None,
    format: Annotated[
        Literal["jsonl", "hotpot"], Option(help="A line for each question, or HotpotQA's file.")
    ] = "jsonl",
    model: Model = DEFAULT,
    encoder: Encoder = None,
    reader: Reader = None,
    ranker: Ranker = None,
    store: StorePath = None,
    gold_only: GoldOnly = False,
    reasons: Annotated[bool, Option("--reasons", help="Say why each fact was chosen.")] = False,
    threshold: Threshold = None,
    top_k: TopK = None,
    min_facts: MinFacts = None,
    workers: Annotated[int | None, Option(min=1, help="How many processes hold a model.")] = None,
    ray: Annotated[
        bool, Option("--ray", help="Run on Ray Data: on this machine, or at the address after it.")
    ] = False,
    resume: Annotated[bool, Option("--resume", help="Carry on where the job stopped.")] = False,
    skip_errors: Annotated[
        bool, Option("--skip-errors", help="Put bad records in OUTPUT.rejects.jsonl and go on.")
    ] = False,
    rejects: Annotated[
        Path | None, Option(help="Like --skip-errors, but put the bad records in this file.")
    ] = None,
) -> None:
    """Find the supporting facts of every question in a file."""
    # Typer has no option whose value may be left out, so the address is an argument.
    if address is not None and not ray:
        raise ValueError(f"predict reads one file. To write to {address}, put -o before it.")
    if address is not None and not file.exists() and Path(address).exists():
        file, address = Path(address), str(file)
    runner: Runner = run_here
    if ray:
        runner = partial(run_on_ray, address, workers)
    elif workers and workers > 1:
        runner = partial(run_in_processes, workers)
    if skip_errors and rejects is None:
        rejects = Path(f"{output if output and not is_stream(output) else file.name}.rejects.jsonl")
    settings = JobSettings(
        model=model,
        encoder=encoder,
        reader=reader,
        ranker=ranker,
        store=store,
        threshold=threshold,
        top_k=top_k,
        min_facts=min_facts,
        gold_only=gold_only,
        reasons=reasons,
    )
    typer.echo(Job(file, output, rejects, format, settings, runner, track).run(resume), err=True)
