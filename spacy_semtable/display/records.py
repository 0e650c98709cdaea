"""A Doc's answer and facts as JSON, for the commands and the server."""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc

from ..support.facts import Fact, answer_text, explain
from .cells import answer_cell
from .labels import PLACE_KEYS


def fact_record(fact: Fact, reasons: bool = True) -> dict[str, Any]:
    """Its file and its place in it come first, where they are known."""
    meta = fact.meta if isinstance(fact.meta, Mapping) else {}
    place = {key: meta[key] for key in PLACE_KEYS if key in meta}
    return place | fact.to_dict(reasons)


def cell_record(doc: Doc) -> dict[str, str | None] | None:
    return None if (cell := answer_cell(doc)) is None else cell._asdict()


def answer_record(doc: Doc) -> dict[str, Any]:
    found: dict[str, Any] = {
        "answer": answer_text(doc),
        "answer_cell": cell_record(doc),
        "facts": list(map(fact_record, doc._.supporting_facts)),
        "possible": list(map(fact_record, doc._.possible_facts)),
    }
    scores = doc._.sentence_scores
    scored = {(p, i): score for p, own in enumerate(scores) for i, score in enumerate(own) if score}
    if scored and not found["facts"]:
        found["closest"] = fact_record(explain(doc, *max(scored, key=scored.__getitem__)))
    return found


def claims_record(doc: Doc) -> dict[str, Any]:
    cited = (
        c.to_dict() | {"facts": [fact_record(f, False) for f in c.facts]} for c in doc._.claims
    )
    return {"claims": list(cited)}
