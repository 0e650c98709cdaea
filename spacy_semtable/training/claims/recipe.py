"""Which claims the shipped checker is trained on."""

import random
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import srsly

from ...claims.results import Gold
from ...data.claims import LabelledClaim, labelled_claim, read_claims
from ...document.parsing import split_sentences
from ...document.passages import read_passages
from .generated import TRAINING, generated_claims

_SUMMARIES, _GENERATED, _STRANGERS = 800, 840, 150


def _written(assets: Path) -> Iterator[tuple[str, LabelledClaim]]:
    """A record of assets/claims.jsonl has its passages, or names one of assets/documents.jsonl."""
    records: Any = srsly.read_jsonl(assets / "documents.jsonl")
    documents = {
        each["id"]: [
            {"title": f"{each['title']} ({part['heading']})", "text": " ".join(part["sentences"])}
            for part in each["sections"]
        ]
        for each in records
    }
    record: Any
    for record in srsly.read_jsonl(assets / "claims.jsonl"):
        passages = read_passages(record.get("passages") or documents[record["document"]])
        yield from ((record["set"], labelled_claim(each, passages)) for each in record["claims"])


def _sentences(claims: Sequence[LabelledClaim]) -> Iterator[LabelledClaim]:
    """Each distinct sentence of the summaries: those with the edit, and those of sound ones."""
    seen: set[str] = set()
    for claim in claims:
        own = [
            (claim.text[i:j], [(a - i, b - i) for a, b in claim.gold.faults if i <= a < j])
            for i, j in split_sentences(claim.text)
        ]
        for text, faults in own:
            known = claim.gold.label == "supported" or (
                faults and sum(bool(f) for _, f in own) == 1
            )
            if known and text not in seen:
                seen.add(text)
                yield claim._replace(text=text, gold=Gold(claim.gold.label, faults))


def _supported_part(claim: LabelledClaim) -> LabelledClaim | None:
    """WiCE's training claims are all partly supported. Without the rest, they are wholly so."""
    text = claim.text
    for start, end in claim.gold.faults[::-1]:
        text = text[:start] + text[end:]
    text = re.sub(r"(?:\b(?:and|in|on|of|at|by|the|a|with|for|to)\b|[ ,])*\W*$", ".", text, count=1)
    text = re.sub(r" (?=[,.])|\(\W*\)", "", " ".join(text.split())).lstrip(", ")
    return claim._replace(text=text, gold=Gold("supported")) if len(text.split()) > 6 else None


def read_mix(public: Path, assets: Path) -> Iterator[tuple[str, LabelledClaim]]:
    """Each claim with its set's name. `public` holds wice-train.jsonl and summedits-train.jsonl."""
    rng, written = random.Random(0), list(_written(assets))
    yield from written
    yield from (("generated", claim) for _, claim in generated_claims(TRAINING, _GENERATED))
    for (_, claim), (_, other) in (rng.sample(written, 2) for _ in range(_STRANGERS)):
        if claim.passages is not other.passages:
            yield "strangers", LabelledClaim(claim.text, other.passages, Gold("not_found"))
    for claim in read_claims(public / "wice-train.jsonl"):
        yield from (("wice", each) for each in (claim, _supported_part(claim)) if each)
    sentences = list(_sentences(list(read_claims(public / "summedits-train.jsonl"))))
    for sound in (True, False):
        side = [each for each in sentences if (each.gold.label == "supported") == sound]
        yield from (
            ("summedits", each) for each in rng.sample(side, min(len(side), _SUMMARIES // 2))
        )


def is_held_out(claim: LabelledClaim) -> bool:
    """By its source, so that no source is on both sides."""
    return zlib.crc32(claim.passages[0].text.encode()) % 6 == 0
