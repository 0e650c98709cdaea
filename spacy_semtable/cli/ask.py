"""`semtable ask`: the sentences in text files that support the answer to a question."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from spacy.tokens import Doc

from .._stored import DEFAULT
from ..display.labels import fact_line
from ..display.misses import closest_miss
from ..display.page import render
from ..display.terminal import print_facts
from ..document.layout import read_layout
from ..engine import Engine, Settings
from ..ingest.texts import SUFFIXES, read_texts
from ..jobs.files import check_output, writing
from ..support.facts import Fact, answer_text
from .common import Encoder, MinFacts, Model, Ranker, Reader, StorePath, Threshold, TopK


def ask(
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Text or Markdown files, or folders. None, or -, reads stdin."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every reason.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="OUT", dir_okay=False, help="Also write a page here.")
    ] = None,
    threshold: Threshold = None,
    top_k: TopK = None,
    min_facts: MinFacts = None,
    model: Model = DEFAULT,
    encoder: Encoder = None,
    reader: Reader = None,
    ranker: Ranker = None,
    store: StorePath = None,
) -> None:
    """Show the sentences in your files that support the answer to a question, and why."""
    if html is not None and html.suffix.lower() in SUFFIXES:
        raise ValueError(f"--html would overwrite {html}. Give it the page's name: --html out.html")
    check_output(html, *files or [])
    passages = read_texts(files or [])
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
    doc = Engine(settings).ask(question, passages)
    if as_json:
        found = {"answer": answer_text(doc), "facts": _records(doc, doc._.supporting_facts)}
        miss = (
            {}
            if (closest := closest_miss(doc)) is None
            else {"closest": _records(doc, [closest])[0]}
        )
        print(json.dumps({"question": question, **found, **miss}))
    else:
        print_facts(doc, Console())
    if html is not None:
        with writing(html) as page:
            page.write(render(doc))
        typer.echo(f"Wrote {html}", err=True)


def _records(doc: Doc, facts: list[Fact]) -> list[dict]:
    layout, text = read_layout(doc), doc.text
    assert layout is not None
    return [
        {
            "file": fact.meta["file"],
            "line": fact_line(fact, text, layout.passages[fact.passage_index]),
            **fact.to_dict(reasons=True),
        }
        for fact in facts
    ]
