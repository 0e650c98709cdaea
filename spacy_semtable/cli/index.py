"""The `semtable index` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .._progress import track
from .._stored import DEFAULT
from ..engine import Settings
from ..jobs.files import check_output
from ..jobs.index import Indexer, read_items
from ..srl.store import Store
from .common import Encoder, Model


def index(
    files: Annotated[
        list[Path], Argument(help="Question files, documents, or folders of documents.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The store to make or add to.")],
    model: Model = DEFAULT,
    encoder: Encoder = None,
) -> None:
    """Label passages once, so that `--store` can skip the labeller."""
    check_output(output, *files)
    if missing := [file for file in files if not file.exists() and str(file) != "-"]:
        raise OSError(f"There is no file or folder {missing[0]}.")
    indexer = Indexer(Settings(model=model, encoder=encoder))
    if not indexer.needs_store:
        typer.echo(f"The model '{model}' runs no labeller, so it needs no store.", err=True)
        return
    read, new = indexer.add(track(read_items(files), "Indexing"), Store(output))
    typer.echo(f"Sentences: {read:,}. New in {output}: {new:,}.", err=True)
