"""`semtable show`: a file as it was read."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from ..display.labels import place_in_file
from ..engine import Engine, Settings
from ..text.printable import printable, printable_lines
from .documents import open_library


def show(
    file: Annotated[Path, typer.Argument(help="A document, or - for stdin.", allow_dash=True)],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
) -> None:
    """Print a file's passages as they are read, each with its place and headings."""
    library, console = open_library([file], Engine(Settings()), None, True), Console()
    for passage in (each for name in library.files for each in library.read(name)):
        if as_json:
            print(json.dumps(passage))
            continue
        place, headings = place_in_file(passage["meta"]), " > ".join(passage["headings"])
        above = Text.assemble((printable(place), "bold"), printable(f"  {headings}".rstrip()))
        console.print(above, Text(printable_lines(passage["text"])), "", sep="\n", soft_wrap=True)
