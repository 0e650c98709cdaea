"""Turns a rerank request's documents into passages, and the answered Doc into its results."""

import json
from typing import Any

from spacy.tokens import Doc

from ..display.records import fact_record
from ..support.facts import passage_chances
from .schemas import RerankRequest

_DROPPED = 0.01
_LATER = 1e-6


def passages_of(request: RerankRequest) -> list[dict[str, Any]]:
    return [
        _passage(number, document, request.rank_fields)
        for number, document in enumerate(request.documents)
    ]


def _passage(
    number: int, document: str | dict[str, Any], fields: list[str] | None
) -> dict[str, Any]:
    if isinstance(document, str):
        return {"text": document}
    if not fields:
        if not isinstance(document.get("text"), str):
            raise ValueError(f'Document {number} needs a string "text", or give rank_fields.')
        return {"text": document["text"], "title": document.get("title")}
    if document.keys().isdisjoint(fields):
        raise ValueError(f"Document {number} has none of the rank_fields: {', '.join(fields)}.")
    values = (document[field] for field in fields if document.get(field) is not None)
    texts = (x if isinstance(x, str) else json.dumps(x, ensure_ascii=False) for x in values)
    return {"text": "\n\n".join(texts)}


def results_of(
    doc: Doc, passages: list[dict[str, Any]], request: RerankRequest
) -> list[dict[str, Any]]:
    """A document that the search dropped scores a small part of the chance that it gave it.

    Of those that it cannot tell apart, the retriever's first stays ahead.
    """
    chances = passage_chances(doc)
    results: list[dict[str, Any]] = [
        {
            "index": i,
            "relevance_score": max([*scores, _DROPPED * chances.get(i, 0.0) * (1 - i * _LATER)]),
            "facts": [],
            "possible": [],
        }
        for i, scores in enumerate(doc._.sentence_scores)
    ]
    if request.return_documents:
        for result, passage, given in zip(results, passages, request.documents, strict=True):
            result["document"] = {"text": passage["text"]} | (
                {} if isinstance(given, str) else given
            )
    for fact in doc._.supporting_facts:
        results[fact.passage_index]["facts"].append(fact_record(fact))
    for fact in doc._.possible_facts:
        results[fact.passage_index]["possible"].append(fact_record(fact))
    return sorted(results, key=lambda result: -result["relevance_score"])[: request.top_n]
