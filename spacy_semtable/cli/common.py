"""The options, progress bars and error messages that the commands share."""

import io
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from ..text.printable import printable, printable_lines

Model = Annotated[str, typer.Option(help="default, lexical, fast, or a pipeline's name or folder.")]
Encoder = Annotated[str | None, typer.Option(help="The base encoder's name or local folder.")]
Reader = Annotated[str | None, typer.Option(help="The reader's name or local folder.")]
Ranker = Annotated[str | None, typer.Option(help="The ranker's name or local folder.")]
StorePath = Annotated[Path | None, typer.Option(help="A store made by `semtable index`.")]
GoldOnly = Annotated[
    bool, typer.Option("--gold-only", help="Keep only the passages that hold a gold fact.")
]
Threshold = Annotated[float | None, typer.Option(min=0, max=1, help="The least score of a fact.")]
TopK = Annotated[int | None, typer.Option(min=0, help="The most facts, with the possible ones.")]
MinFacts = Annotated[int | None, typer.Option(min=0, help="The fewest facts for a question.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="The file to write, in place of stdout.")
]


def run(app: typer.Typer) -> None:
    """A user's mistake is a ValueError or an OSError, and ends in one line with no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack a document's characters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: typer.echo(
                printable_lines(f"Warning: {message}"), err=True
            )  # type: ignore[misc]
            app()
    except KeyboardInterrupt:
        sys.exit(130)
    except ValidationError as error:
        first = error.errors()[0]
        message = f"{first['loc'][0]}: {first['msg']}."
    except (ValueError, OSError, ModuleNotFoundError) as error:
        named = isinstance(error, OSError) and error.filename and error.strerror
        message = printable(f"{error.filename}: {error.strerror}.") if named else str(error)  # type: ignore[union-attr]
    else:
        return
    # Only now is the traceback freed, which ends any progress bar, so the message comes last.
    sys.exit(printable_lines(f"Error: {message}"))
