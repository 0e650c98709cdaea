"""The registered architecture of the paper's model."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..models.architectures import wrap
from .cnn import FEATURES, PaperCNN
from .matchers import content_words
from .model import PaperModel, PaperSettings
from .tables import TABLES, check_size


@registry.architectures("semtable.PaperCNN.v1")
def build_paper_cnn_v1(
    s: int = 10,
    v: int = 4,
    features: list[str] | None = None,
    matcher: Callable | None = None,
    tables: list[str] | None = None,
    extra_tables: dict[str, Any] | None = None,  # confection checks them before it resolves them
    roles: bool = True,
    network: Callable | None = None,
) -> Model:
    """The paper's model. docs/paper.md shows how to replace its matcher, tables and network."""
    check_size(s, v)
    features = ["local", "global"] if features is None else features
    tables = list(TABLES) if tables is None else tables
    for what, given, known in (("features", features, FEATURES), ("tables", tables, TABLES)):
        if not given or not set(given) <= set(known):
            raise ValueError(f"{what} must be some of {', '.join(known)}, not {given}.")
    if taken := TABLES.keys() & (extra_tables or {}):
        raise ValueError(f"An extra table needs a name of its own, not '{min(taken)}'.")
    network = network or partial(PaperCNN, features=features)
    matcher = matcher or content_words
    return wrap(
        PaperModel(PaperSettings(s, v, matcher, tables, extra_tables or {}, roles, network))
    )
