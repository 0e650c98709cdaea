"""What the commands that read users' documents share."""

import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..engine import Engine
from ..jobs.files import check_output, writing
from ..library.files import warn_of
from ..library.formats.html import OWN_PAGE
from ..library.formats.types import SUFFIXES, is_document
from ..library.library import Library

_PAGES = (".html", ".htm", ".xhtml")
Paths = Annotated[
    list[Path] | None,
    typer.Argument(help="Documents, or folders of them. None, or -, reads stdin."),
]
Html = Annotated[
    Path | None, typer.Option(metavar="OUT", dir_okay=False, help="Also write a page here.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Keep no index, and write nothing.")]
Within = Annotated[
    list[Path] | None, typer.Option(help="Search only this file or folder of them. Repeatable.")
]
Cache = Annotated[Path | None, typer.Option(file_okay=False, help="The folder for the index.")]


def open_library(
    paths: Sequence[Path] | None, engine: Engine, cache: Path | None, no_cache: bool
) -> Library:
    if not paths and sys.stdin.isatty():
        raise ValueError("Name some files or folders, or pipe text in.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* not read( whole)?: ")
        library = Library(paths or ["-"], cache=False if no_cache else cache, _engine=engine)
    if not library.files:
        if len(skipped := library.skipped) == 1:
            raise ValueError(f"Cannot read {skipped[0].file}: {skipped[0].reason}.")
        warn_of(skipped)
        named = ", ".join(map(str, paths or ()))
        raise ValueError(f"{named} holds no text that can be read ({', '.join(SUFFIXES)}).")
    warn_of(library.skipped)
    return library


def check_page(html: Path | None, paths: Sequence[Path]) -> None:
    """The page must not take the place of a document."""
    if html is None:
        return
    among = any(html.resolve().is_relative_to(path.resolve()) for path in paths)
    source = among and html.is_file() and OWN_PAGE.encode() not in html.read_bytes()
    if source or (is_document(html.name) and html.suffix.lower() not in _PAGES):
        raise ValueError(f"--html would overwrite {html}. Give it the page's name: --html out.html")
    check_output(html, *paths)


def write_page(html: Path, page: str) -> None:
    with writing(html) as file:
        file.write(page)
    typer.echo(f"Wrote {html}", err=True)
