"""The `semtable train` command."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config
from typer import Argument, Option

from .._progress import track
from .._stored import DEFAULT
from ..engine import Engine, Settings
from ..jobs.files import check_writable, save_pipeline
from ..jobs.finetune import fine_tune, read_labelled
from .common import Encoder, Model, Ranker, Reader


def train(
    file: Annotated[Path, Argument(help="Questions with passages, and answers as text or facts.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the new pipeline.")],
    model: Model = DEFAULT,
    encoder: Encoder = None,
    reader: Reader = None,
    ranker: Ranker = None,
) -> None:
    """Fine-tune a model on your own questions, and write a pipeline for --model."""
    _check_folder(output, file)
    questions = read_labelled(file)
    engine = Engine(Settings(model=model, encoder=encoder, reader=reader, ranker=ranker))
    held, before, after = fine_tune(engine, questions, track)
    save_pipeline(engine.nlp, output)
    print(f"Trained on {len(questions) - held:,} questions, and held out {held:,}:")
    for name, old in before.items():
        if old is not None and (new := after[name]) is not None:
            print(f"  {name}: {100 * old:.1f} before, {100 * new:.1f} after")
    typer.echo(f"Wrote {output}. Use it with --model {output}", err=True)


def _check_folder(folder: Path, source: Path) -> None:
    """A pipeline is replaced whole, so a folder that holds anything else is refused."""
    if folder.exists():
        known: set[str] = set()
        if (config := folder / "config.cfg").is_file():
            pipes = load_config(config).get("nlp", {}).get("pipeline", ())
            known = {"config.cfg", "meta.json", "tokenizer", "vocab", *pipes}
        others = {path.name for path in folder.iterdir()} - known
        if others or source.resolve().is_relative_to(folder.resolve()):
            raise ValueError(f"{folder} holds other files than a pipeline's. Choose a new folder.")
    check_writable(folder)
