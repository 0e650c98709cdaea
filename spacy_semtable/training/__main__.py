"""Runs one step of project.yml."""

import typer

from ..cli.common import run
from .labeller import convert_srl, evaluate_srl, export_srl, fetch_srl
from .paper.step import reproduce
from .prepare import annotate, convert, fetch
from .reader import rebuild_reader
from .release import evaluate, package
from .training import rebuild, train

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for step in (
    fetch,
    convert,
    annotate,
    train,
    evaluate,
    package,
    rebuild,
    rebuild_reader,
    reproduce,
):
    app.command()(step)
for srl_step in (fetch_srl, convert_srl, export_srl, evaluate_srl):
    app.command()(srl_step)

if __name__ == "__main__":
    run(app)
