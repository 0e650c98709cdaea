"""What the network should make of a labelled text, and scoring what it did."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.training import Example
from spacy.util import registry

from .lines import Line
from .network import Truth
from .results import Gold, read_gold

# Of supported, contradicted and not_found, the verdicts that each label allows.
LABELS = {
    "supported": (1, 0, 0),
    "contradicted": (0, 1, 0),
    "not_found": (0, 0, 1),
    "partially_supported": (0, 1, 1),
    "not_supported": (0, 1, 1),
}


def truths(gold: Gold, claims: Sequence[Line]) -> list[Truth | None]:
    """A sentence without a fault is supported. Several without any given faults are left out."""
    found: list[Truth | None] = []
    for claim in claims:
        marked = [any(i < w.end and w.start < j for i, j in gold.faults) for w in claim.words]
        faults, label = np.array(marked, "float32"), gold.label
        if label != "supported" and not any(marked):
            if gold.faults and len(claims) > 1:
                label = "supported"
            elif len(claims) > 1:
                found.append(None)
                continue
            else:
                faults -= 1
        found.append(Truth(np.array(LABELS[label], "float32"), faults))
    return found


def balanced_accuracy(pairs: Iterable[tuple[bool, bool]]) -> float | None:
    """Of (found, wanted): the mean of the accuracies on each side."""
    sides: dict[bool, list[bool]] = {}
    for found, wanted in pairs:
        sides.setdefault(wanted, []).append(found == wanted)
    return float(np.mean([np.mean(each) for each in sides.values()])) if sides else None


def score_claims(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """A text counts as supported when all its claims are."""
    pairs = (
        (
            all(claim.verdict == "supported" for claim in eg.predicted._.claims),
            gold.label == "supported",
        )
        for eg in examples
        if (gold := read_gold(eg.reference))
    )
    return {"claims_accuracy": balanced_accuracy(pairs)}


@registry.scorers("semtable.CheckScorer.v1")
def make_check_scorer() -> Callable[..., dict[str, Any]]:
    return score_claims
