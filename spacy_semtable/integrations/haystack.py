"""A Haystack component."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from .._stored import DEFAULT
from ..engine import Engine
from ._pruning import TITLE_KEYS, AdapterSettings, needs_extra, prune

with needs_extra("haystack"):
    from haystack import Document, component, default_from_dict, default_to_dict

__all__ = ["SemtablePruner"]


@component
class SemtablePruner:
    """Cuts each document down to its facts, and drops those that have none.

    `meta["supporting_facts"]` gives each fact's offsets, score and reasons, and whether it is
    `sure`. With `possible`, the possible facts are kept too.
    """

    def __init__(
        self,
        *,
        model: str | Path = DEFAULT,
        encoder: str | Path | None = None,
        store: str | Path | None = None,
        threshold: float | None = None,
        top_k: int | None = None,
        min_facts: int | None = None,
        reasons: bool = True,
        title_keys: Sequence[str] = TITLE_KEYS,
        reader: str | Path | None = None,
        ranker: str | Path | None = None,
        possible: bool = True,
    ) -> None:
        self._settings = AdapterSettings(
            model=model,
            encoder=encoder,
            reader=reader,
            ranker=ranker,
            store=store,
            threshold=threshold,
            top_k=top_k,
            min_facts=min_facts,
            possible=possible,
            reasons=reasons,
            title_keys=title_keys,  # type: ignore[arg-type]  # list() would split a lone string
        )

    def to_dict(self) -> dict[str, Any]:
        return default_to_dict(self, **self._settings.model_dump())

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return default_from_dict(cls, data)

    def warm_up(self) -> None:
        Engine.shared(self._settings)

    async def warm_up_async(self) -> None:
        await asyncio.to_thread(self.warm_up)

    @component.output_types(documents=list[Document])
    def run(
        self,
        query: str,
        documents: list[Document],
        threshold: float | None = None,
        top_k: int | None = None,
        min_facts: int | None = None,
    ) -> dict[str, list[Document]]:
        """`threshold`, `top_k` and `min_facts` replace the component's own for this run."""
        texts, metadata = [d.content or "" for d in documents], [d.meta for d in documents]
        selection = {"threshold": threshold, "top_k": top_k, "min_facts": min_facts}
        stale: dict[str, Any] = {"embedding": None, "sparse_embedding": None}
        return {
            "documents": [
                replace(documents[kept.index], content=kept.text, meta=kept.metadata, **stale)
                for kept in prune(self._settings, query, texts, metadata, **selection)
            ]
        }

    @component.output_types(documents=list[Document])
    async def run_async(
        self,
        query: str,
        documents: list[Document],
        threshold: float | None = None,
        top_k: int | None = None,
        min_facts: int | None = None,
    ) -> dict[str, list[Document]]:
        return await asyncio.to_thread(self.run, query, documents, threshold, top_k, min_facts)
