"""The `semtable index` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .._progress import track
from .._stored import DEFAULT
from ..engine import Engine, Settings
from ..jobs.files import check_output
from ..jobs.index import Indexer, read_items
from ..srl.store import Store
from .common import Encoder, Model
from .documents import Cache, open_library


def index(
    files: Annotated[
        list[Path], Argument(help="Question files, documents, or folders of documents.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A passage store to make or add to.")
    ] = None,
    model: Model = DEFAULT,
    encoder: Encoder = None,
    cache: Cache = None,
) -> None:
    """Build or update the index of documents. With -o, label passages once for `--store`."""
    if output is None:
        library = open_library(files, Engine(Settings()), cache, False)
        typer.echo(f"Files in the index: {len(library.files):,}.", err=True)
        return
    check_output(output, *files)
    if missing := [file for file in files if not file.exists() and str(file) != "-"]:
        raise OSError(f"There is no file or folder {missing[0]}.")
    indexer = Indexer(Settings(model=model, encoder=encoder))
    if not indexer.needs_store:
        typer.echo(f"The model '{model}' runs no labeller, so it needs no store.", err=True)
        return
    read, new = indexer.add(track(read_items(files), "Indexing"), Store(output))
    typer.echo(f"Sentences: {read:,}. New in {output}: {new:,}.", err=True)
