"""The options, progress bars and error messages that the commands share."""

import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from pydantic import ValidationError
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

T = TypeVar("T")

Model = Annotated[str, typer.Option(help="default, lexical, fast, or a pipeline's name or folder.")]
Encoder = Annotated[str | None, typer.Option(help="The base encoder's name or local folder.")]
Reader = Annotated[str | None, typer.Option(help="The reader's name or local folder.")]
Ranker = Annotated[str | None, typer.Option(help="The ranker's name or local folder.")]
StorePath = Annotated[Path | None, typer.Option(help="A store made by `semtable index`.")]
GoldOnly = Annotated[
    bool, typer.Option("--gold-only", help="Keep only the passages that hold a gold fact.")
]
Threshold = Annotated[float | None, typer.Option(min=0, max=1, help="The least score of a fact.")]
TopK = Annotated[int | None, typer.Option(min=0, help="The most facts for a question.")]
MinFacts = Annotated[int | None, typer.Option(min=0, help="The fewest facts for a question.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="The file to write, in place of stdout.")
]


def track(items: Iterable[T], what: str, total: int | None = None) -> Iterator[T]:
    """Show progress on stderr."""
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as progress:
        yield from progress.track(items, total=total, description=what)


def run(app: typer.Typer) -> None:
    """A user's mistake is a ValueError or an OSError, and ends in one line with no traceback."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: typer.echo(f"Warning: {message}", err=True)  # type: ignore[misc]
            app()
    except ValidationError as error:
        first = error.errors()[0]
        message = f"{first['loc'][0]}: {first['msg']}."
    except (ValueError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and error.strerror
        message = f"{error.filename}: {error.strerror}." if named else str(error)  # type: ignore[union-attr]
    else:
        return
    # Only now is the traceback freed, which ends any progress bar, so the message comes last.
    sys.exit(f"Error: {message}")
