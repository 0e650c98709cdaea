"""The `semtable` command."""

import typer

from .ask import ask
from .check import check
from .common import run
from .evaluate import evaluate
from .index import index
from .predict import predict
from .serve import serve
from .show import show
from .srl import srl
from .train import train

_app = typer.Typer(
    help="Find the sentences that support an answer, and say why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _command in (ask, predict, evaluate, srl, index, train, check, serve, show):
    _app.command()(_command)


def main() -> None:
    run(_app)
