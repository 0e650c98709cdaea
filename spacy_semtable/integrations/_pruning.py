"""What the RAG adapters share: their settings, and cutting documents down to their facts."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from spacy.language import Language

from ..document.layout import make_question_doc
from ..support.facts import Fact
from ..support.loading import find_support, load_pipeline

FACTS_KEY = "supporting_facts"
_PATH_KEYS = ("file_path", "source")
TITLE_KEYS = ("title", "document_title", "file_name", "filename", *_PATH_KEYS)
_LOADING = threading.Lock()

_Name = Annotated[str | Path, AfterValidator(os.fspath)]  # a string fits in JSON and YAML


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'This adapter needs an extra: pip install "spacy-semtable[{extra}]"'
        raise ModuleNotFoundError(f"{error}. {advice}", name=error.name) from error


class Settings(BaseModel):
    """A setting that is None keeps the model's own value."""

    model_config = ConfigDict(extra="forbid", validate_assignment=True)

    model: _Name = "default"
    encoder: _Name | None = None
    store: _Name | None = None
    threshold: float | None = Field(default=None, ge=0, le=1)
    top_k: int | None = Field(default=None, ge=0)
    min_facts: int | None = Field(default=None, ge=0)
    reasons: bool = True
    title_keys: list[str] = list(TITLE_KEYS)


@dataclass(frozen=True)
class Pruned:
    """What is left of the document at `index`. Ids can repeat, so only its position names it."""

    index: int
    text: str
    metadata: dict[str, Any]


def load(settings: Settings) -> Language:
    """Adapters hold no pipeline, so they are cheap to build for each request and to pickle."""
    with _LOADING:
        return _load(settings.model, settings.encoder, settings.store)


@lru_cache(maxsize=4)
def _load(model: str, encoder: str | None, store: str | None) -> Language:
    nlp = load_pipeline(model, encoder=encoder, store=store)
    nlp(make_question_doc(nlp, "Who ran?", ["Tom ran."]))  # weights load at their first use
    return nlp


def prune(
    settings: Settings,
    question: str,
    texts: Sequence[str],
    metadata: Sequence[Mapping[str, Any]],
    **overrides: float | None,
) -> list[Pruned]:
    """The documents that have facts, in the order given. `overrides` select for this call only."""
    if not any(text.strip() for text in texts):
        return []
    nlp = load(settings)
    own = [(name, getattr(settings, name)) for name in ("threshold", "top_k", "min_facts")]
    selection = {name: value for name, value in [*own, *overrides.items()] if value is not None}
    # Ids and metadata stay out of the Doc, which takes only JSON.
    passages = [
        {"text": text, "title": _title(meta, settings.title_keys) if text.strip() else None}
        for text, meta in zip(texts, metadata, strict=True)
    ]
    doc = make_question_doc(nlp, question, passages)
    doc = nlp(doc, component_cfg={find_support(nlp).name: selection})
    pruned = []
    for index, group in groupby(doc._.supporting_facts, lambda fact: fact.passage_index):
        facts = list(group)
        records = [fact.to_dict(settings.reasons) for fact in facts]
        for record in records:
            del record["id"], record["meta"]
        text = _join(texts[index], facts)
        pruned.append(Pruned(index, text, {**metadata[index], FACTS_KEY: records}))
    return pruned


def _title(metadata: Mapping[str, Any], keys: Sequence[str]) -> str | None:
    for key in keys:
        value = metadata.get(key)
        if isinstance(value, str | os.PathLike) and (title := os.fsdecode(value).strip()):
            # A path's folders are not its topic. A Windows path splits at both kinds of slash.
            return PureWindowsPath(title).name if key in _PATH_KEYS else title
    return None


def _join(text: str, facts: Sequence[Fact]) -> str:
    """Neighbours keep the spaces between them, and lines stay lines, so lists and tables hold."""
    parts = [facts[0].text]
    for before, fact in pairwise(facts):
        gap = text[before.end_char : fact.start_char]
        if gap.strip():
            gap = "\n" if "\n" in gap else " "
        parts += gap, fact.text
    return "".join(parts)
