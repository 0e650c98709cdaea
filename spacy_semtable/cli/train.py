"""The `semtable train` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .._progress import track
from .._stored import DEFAULT
from .._strings import own_strings, without_text
from ..engine import Engine, Settings
from ..jobs.finetune import fine_tune, read_labelled
from ..jobs.folders import check_folder, replacing_folder
from .common import Encoder, Model, Ranker, Reader

_WRITER = "`semtable train`"


def train(
    file: Annotated[Path, Argument(help="Questions with passages, and answers as text or facts.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the new pipeline.")],
    model: Model = DEFAULT,
    encoder: Encoder = None,
    reader: Reader = None,
    ranker: Ranker = None,
) -> None:
    """Fine-tune a model on your own questions, and write a pipeline for --model."""
    check_folder(output, _WRITER)
    questions = read_labelled(file)
    engine = Engine(Settings(model=model, encoder=encoder, reader=reader, ranker=ranker))
    strings = own_strings(engine.nlp)
    gain, before, after = fine_tune(engine, questions, track)
    print(
        f"Trained on {len(questions) - gain.held_out:,} questions, and held out {gain.held_out:,}:"
    )
    for name, old in before.items():
        if old is not None and (new := after[name]) is not None:
            print(f"  {name}: {100 * old:.1f} before, {100 * new:.1f} after")
    print(gain.describe("questions"))
    with replacing_folder(output, _WRITER) as folder:
        without_text(engine.nlp, strings).to_disk(folder)
    use = f"Use it with --model {output}" if gain.better else f"It answers as {model} did."
    typer.echo(f"Wrote {output}. {use}", err=True)
