"""The `semtable srl` command."""

import io
import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from .._progress import track
from .._stored import DEFAULT
from ..engine import LabellingEngine, Settings
from ..jobs.files import check_output, writing
from ..jobs.frames import label_text
from ..library.reading import read_text
from .common import Encoder, Output


def srl(
    file: Annotated[Path, Argument(help="A document, or - for stdin.", allow_dash=True)],
    output: Output = None,
    format: Annotated[
        Literal["jsonl", "allennlp"], Option(help="Our lines, or those of AllenNLP's predictor.")
    ] = "jsonl",
    predicates: Annotated[
        Literal["verbs", "all"] | None, Option(help="Verbs only, or nouns and adjectives too.")
    ] = None,
    model: Annotated[
        str, Option(help="default, a pipeline, a labeller's weights or an AllenNLP archive.")
    ] = DEFAULT,
    encoder: Encoder = None,
    rolesets: Annotated[str | None, Option(help="A rolesets.json with PropBank's names.")] = None,
) -> None:
    """Find the predicates and arguments of every sentence in a text."""
    check_output(output, file)
    text = io.StringIO(read_text(file), newline="")
    settings = Settings(model=model, encoder=encoder)
    engine = LabellingEngine(settings, predicates=predicates, rolesets=rolesets)
    with writing(output) as out:
        for record in track(label_text(text, engine, format == "allennlp"), "Labelling"):
            print(json.dumps(record), file=out)
