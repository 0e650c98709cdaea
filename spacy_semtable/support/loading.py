"""Builds the pipeline that a command or an adapter names as its `model`."""

from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .component import SupportFinder


def load_pipeline(model: str | Path = "default", **settings: Any) -> Language:
    """`model` is "default", "fast", a file of weights, or a pipeline's name or folder.

    The `settings` that are not None go to its `semtable_support`, which is added if it has none.
    """
    given = {key: str(x) if isinstance(x, Path) else x for key, x in settings.items()}
    given = {key: value for key, value in given.items() if value is not None}
    model = str(model)
    if model in ("default", "fast") or model.endswith(".safetensors"):
        nlp = spacy.blank("en")
        nlp.add_pipe("semtable_support", config=given | {"pretrained": model})
        return nlp
    folder = Path(model).expanduser()
    saved = bool(model) and (folder / "config.cfg").is_file()
    if not saved and model not in entry_points(group="spacy_models").names:
        raise OSError(
            f"There is no model '{model}'. Give default, fast, or a pipeline's name or folder."
        )
    nlp = spacy.load(folder if saved else model)
    if not any(isinstance(pipe, SupportFinder) for _, pipe in nlp.pipeline):
        nlp.add_pipe("semtable_support", config=given)
    else:
        find_support(nlp)._configure(given)
    return nlp


def find_support(nlp: Language) -> SupportFinder:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, SupportFinder):
            return pipe
    raise ValueError('The pipeline has no semtable_support. Call nlp.add_pipe("semtable_support").')
