"""What the RAG adapters share: their settings, and cutting documents down to their facts."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import PureWindowsPath
from typing import Any

from ..document.layout import read_layout
from ..document.structure import Outline
from ..document.tokens import text_of
from ..engine import Engine, Settings, selection_of
from ._excerpt import excerpt

FACTS_KEY, ANSWER_KEY = "supporting_facts", "supporting_answer"
_PATH_KEYS = ("file_path", "source")
TITLE_KEYS = ("title", "document_title", "file_name", "filename", *_PATH_KEYS)


@contextmanager
def needs_extra(extra: str, what: str = "adapter") -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'This {what} needs an extra: pip install "spacy-semtable[{extra}]"'
        raise ModuleNotFoundError(f"{error}. {advice}", name=error.name) from error


class AdapterSettings(Settings):
    possible: bool = True
    reasons: bool = True
    title_keys: list[str] = list(TITLE_KEYS)


@dataclass(frozen=True)
class Pruned:
    """What is left of the document at `index`. Ids can repeat, so only its position names it."""

    index: int
    text: str
    metadata: dict[str, Any]


def prune(
    settings: AdapterSettings,
    question: str,
    texts: Sequence[str],
    metadata: Sequence[Mapping[str, Any]],
    **overrides: float | None,
) -> list[Pruned]:
    """The documents that have facts, in the order given. `overrides` select for this call only."""
    if not any(text.strip() for text in texts):
        return []
    selection = selection_of(settings) | {k: v for k, v in overrides.items() if v is not None}
    # Ids and metadata stay out of the Doc, which takes only JSON.
    passages = [
        {"text": text, "title": _title(meta, settings.title_keys) if text.strip() else None}
        for text, meta in zip(texts, metadata, strict=True)
    ]
    # Adapters hold no pipeline, so they are cheap to build for each request and to pickle.
    doc = Engine.shared(settings).ask(question, passages, **selection)
    pruned, answer, layout, whole = [], doc._.answer, read_layout(doc), text_of(doc)
    assert layout is not None
    sure = {fact._key: fact for fact in doc._.supporting_facts}
    kept = sure | {fact._key: fact for fact in (doc._.possible_facts if settings.possible else ())}
    for index, keys in groupby(sorted(kept), lambda key: key[0]):
        facts = [kept[key] for key in keys]
        records = [fact.to_dict(settings.reasons) | {"sure": fact._key in sure} for fact in facts]
        for record in records:
            del record["id"], record["meta"]
        outline = Outline(whole, layout.passages[index])
        text = excerpt(outline, (fact.sentence_index for fact in facts))
        own = {key: value for key, value in metadata[index].items() if key != ANSWER_KEY}
        if answer is not None and any(answer[0] in fact.span for fact in facts):
            own[ANSWER_KEY] = answer.text
        pruned.append(Pruned(index, text, own | {FACTS_KEY: records}))
    return pruned


def _title(metadata: Mapping[str, Any], keys: Sequence[str]) -> str | None:
    for key in keys:
        value = metadata.get(key)
        if isinstance(value, str | os.PathLike) and (title := os.fsdecode(value).strip()):
            # A path's folders are not its topic. A Windows path splits at both kinds of slash.
            return PureWindowsPath(title).name if key in _PATH_KEYS else title
    return None
