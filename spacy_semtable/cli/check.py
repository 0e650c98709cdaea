"""`semtable check`: a verdict and citations for each statement of a text."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from typer import Argument, Option

from .._stored import DEFAULT
from ..display.citations import print_claims
from ..display.page import render
from ..display.records import claims_record
from ..document.passages import read_statements
from ..engine import CheckingEngine, Engine, Settings
from ..library.reading import read_text
from .common import Encoder
from .documents import Cache, Html, NoCache, Within, check_page, open_library, write_page


def check(
    text_file: Annotated[
        Path, Argument(help="The text to check, or - for stdin.", allow_dash=True)
    ],
    paths: Annotated[list[Path], Argument(help="Its sources: documents, or folders of them.")],
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    html: Html = None,
    strict: Annotated[
        bool, Option("--strict", help="Exit with 3 unless every claim is supported.")
    ] = False,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="The least score of a supported claim.")
    ] = None,
    model: Annotated[str, Option(help="default, or a pipeline's name or folder.")] = DEFAULT,
    encoder: Encoder = None,
    judge: Annotated[str | None, Option(help="The entailment model's name or folder.")] = None,
    cache: Cache = None,
    no_cache: NoCache = False,
    within: Within = None,
) -> None:
    """Check a text against your files: what supports each claim, and which words are wrong."""
    if text_file in paths:
        raise ValueError(f"{text_file} cannot be both the text to check and its source.")
    check_page(html, [text_file, *paths])
    text = read_statements(read_text(text_file))
    engine = Engine(settings := Settings(model=model, encoder=encoder))
    engine.checker = CheckingEngine(settings, judge=judge)
    library = open_library(paths, engine, cache, no_cache)
    library._collection.leave_out(text_file)  # or it would support itself
    doc = library.check(text, threshold, within=within or None)
    if as_json:
        print(json.dumps(claims_record(doc)))
    else:
        print_claims(doc, Console())
    if html is not None:
        write_page(html, render(doc))
    if strict and any(claim.verdict != "supported" for claim in doc._.claims):
        raise typer.Exit(3)
