"""Runs one step of project.yml."""

import sys

import typer

from ..cli.common import run
from .checker import rebuild_checker
from .labeller import convert_srl, evaluate_srl, export_srl, fetch_srl
from .paper.step import reproduce
from .prepare import annotate, convert, fetch
from .reader.steps import search_reader, train_reader
from .release import evaluate, package, package_checker
from .single_pipe import train_config
from .training import rebuild, train
from .upstream.step import fetch_reader

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for step in (
    fetch,
    convert,
    annotate,
    train,
    evaluate,
    package,
    rebuild,
    fetch_reader,
    search_reader,
    train_reader,
    rebuild_checker,
    package_checker,
    train_config,
    reproduce,
):
    app.command()(step)
for srl_step in (fetch_srl, convert_srl, export_srl, evaluate_srl):
    app.command()(srl_step)

if __name__ == "__main__":
    # On Windows, `spacy project run` passes on the quotes around a value.
    sys.argv = [x[1:-1] if len(x) > 1 and x[0] == x[-1] == '"' else x for x in sys.argv]
    run(app)
