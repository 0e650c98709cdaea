"""Reads labelled claims, as JSON Lines of {claim, label, passages}."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..claims.examples import LABELS
from ..claims.results import Gold, write_gold
from ..document.layout import Offsets, make_claim_doc
from ..document.passages import Passage, read_passages, read_statements


class LabelledClaim(NamedTuple):
    text: str
    passages: list[Passage]
    gold: Gold
    evidence: frozenset[int] = frozenset()  # sentences of the first passage


def edits(text: str, before: str) -> list[Offsets]:
    """The words that an edit put in. Where it took some out, the words on either side."""
    own, old = (list(re.finditer(r"\w+", each)) for each in (text, before))
    matcher = SequenceMatcher(None, [m[0] for m in own], [m[0] for m in old], autojunk=False)
    changed = ((i, j) for tag, i, j, _, _ in matcher.get_opcodes() if tag != "equal")
    stretches = (own[i:j] or own[max(0, i - 1) : i + 1] for i, j in changed)
    return [(words[0].start(), words[-1].end()) for words in stretches if words]


def _faults(record: dict[str, Any]) -> list[Offsets]:
    """From `faults`, SummEdits' `before_edit`, or WiCE's `tokens` and `unsupported`."""
    text, found, at = record["claim"], [], 0
    if record["label"] == "supported":
        return []
    if record.get("before_edit"):
        return edits(text, record["before_edit"])
    for i, token in enumerate(record.get("tokens", ())):
        if (start := text.find(token, at)) >= 0:
            at = start + len(token)
            found += [(start, at)] * (i in record["unsupported"])
    return found or [(int(start), int(end)) for start, end in record.get("faults", ())]


def labelled_claim(record: dict[str, Any], passages: list[Passage]) -> LabelledClaim:
    if record["label"] not in LABELS:
        raise ValueError(f"The label must be one of {', '.join(LABELS)}, not {record['label']!r}.")
    evidence = frozenset(i for each in record.get("evidence") or () for i in each)
    gold = Gold(record["label"], _faults(record))
    return LabelledClaim(read_statements(record["claim"]), passages, gold, evidence)


def read_claims(path: Path) -> Iterator[LabelledClaim]:
    """A line may hold several `claims` about the same passages."""
    record: Any
    for number, record in enumerate(srsly.read_jsonl(path), 1):
        try:
            passages = read_passages(record["passages"])
            yield from (labelled_claim(each, passages) for each in record.get("claims", [record]))
        except KeyError as error:
            raise ValueError(f"{path}, record {number}: it has no {error}.") from None
        except (TypeError, ValueError) as error:
            raise ValueError(f"{path}, record {number}: {error}") from None


def claim_example(nlp: Language, claim: LabelledClaim) -> Example:
    predicted = make_claim_doc(nlp, claim.text, claim.passages)
    write_gold(reference := predicted.copy(), claim.gold)
    return Example(predicted, reference)


@registry.readers("semtable.ClaimCorpus.v1")
def make_claim_corpus(path: Path | None, limit: int = 0) -> Callable[[Language], Iterator[Example]]:
    """Read a file of labelled claims."""

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ValueError("The claim corpus has no path. Set paths.train and paths.dev.")
        return (claim_example(nlp, each) for each in islice(read_claims(Path(path)), limit or None))

    return read
