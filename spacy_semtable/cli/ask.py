"""`semtable ask`: the sentences in documents that support the answer to a question."""

import json
from typing import Annotated

import typer
from rich.console import Console

from .._stored import DEFAULT
from ..display.outcomes import name_scope
from ..display.page import render_question
from ..display.records import answer_record
from ..display.terminal import print_facts
from ..document.passages import read_question
from ..engine import Engine, Settings
from .common import Encoder, MinFacts, Model, Ranker, Reader, StorePath, Threshold, TopK
from .documents import Cache, Html, NoCache, Paths, Within, check_page, open_library, write_page


def ask(
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    files: Paths = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every reason.")] = False,
    html: Html = None,
    threshold: Threshold = None,
    top_k: TopK = None,
    min_facts: MinFacts = None,
    model: Model = DEFAULT,
    encoder: Encoder = None,
    reader: Reader = None,
    ranker: Ranker = None,
    store: StorePath = None,
    cache: Cache = None,
    no_cache: NoCache = False,
    within: Within = None,
) -> None:
    """Show the sentences in your files that support the answer to a question, and why."""
    read_question(question)
    check_page(html, files or [])
    settings = Settings(
        model=model,
        encoder=encoder,
        reader=reader,
        ranker=ranker,
        store=store,
        threshold=threshold,
        top_k=top_k,
        min_facts=min_facts,
    )
    library = open_library(files, Engine(settings), cache, no_cache)
    doc = library.ask(question, within=within or None)
    scope = name_scope(library.files, within or ())
    if as_json:
        print(json.dumps({"question": question, **answer_record(doc)}))
    else:
        print_facts(doc, Console(), scope)
    if html is not None:
        write_page(html, render_question(doc, scope))
