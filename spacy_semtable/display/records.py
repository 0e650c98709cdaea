"""A Doc's answer and facts as JSON, for the commands and the server."""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc

from ..support.facts import Fact, answer_text
from .labels import PLACE_KEYS
from .misses import closest_miss


def fact_record(fact: Fact, reasons: bool = True) -> dict[str, Any]:
    """Its file and its place in it come first, where they are known."""
    meta = fact.meta if isinstance(fact.meta, Mapping) else {}
    place = {key: meta[key] for key in PLACE_KEYS if key in meta}
    return place | fact.to_dict(reasons)


def answer_record(doc: Doc) -> dict[str, Any]:
    found = {"answer": answer_text(doc), "facts": list(map(fact_record, doc._.supporting_facts))}
    return found if (miss := closest_miss(doc)) is None else found | {"closest": fact_record(miss)}


def claims_record(doc: Doc) -> dict[str, Any]:
    cited = (
        c.to_dict() | {"facts": [fact_record(f, False) for f in c.facts]} for c in doc._.claims
    )
    return {"claims": list(cited)}
