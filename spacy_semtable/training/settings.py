"""What the steps make of the project's variables. They run in the project's folder."""

from pathlib import Path
from typing import Any

import spacy
from spacy.util import import_file, load_config
from thinc.api import Config

CORPUS, STORE = Path("corpus"), Path("corpus/frames.sqlite")
TRAINED = Path("training/model-best")
PIPE = "semtable_support"


def config_path(config: str) -> Path:
    for path in (Path("configs") / f"{config}.cfg", Path(config).expanduser()):
        if path.is_file():
            return path
    raise OSError(
        f"No config '{config}'. Set vars.config to default, lexical, fast, paper or a .cfg file."
    )


def read_config(config: str) -> Config:
    found = load_config(config_path(config))
    if PIPE not in found.get("components", ()) or "workflow" not in found:
        raise ValueError(
            f"The config '{config}' needs the sections [components.{PIPE}] and [workflow]. "
            "Start from a copy of configs/default.cfg."
        )
    return found


def needs_frames(config: Config) -> bool:
    model: dict[str, Any] = config["components"][PIPE].get("model", {})
    return model.get("@architectures") == "semtable.PaperCNN.v1" or model.get("roles", True)


def set_up(code: str = "", gpu: int = -1) -> None:
    if code:
        import_file("semtable_user_code", Path(code).expanduser())
    if gpu >= 0:
        spacy.require_gpu(gpu)
