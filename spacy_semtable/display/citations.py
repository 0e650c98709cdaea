"""A checked text with its citations, for the terminal and for the page."""

from collections import Counter
from typing import NamedTuple

from rich.console import Console
from rich.text import Text
from spacy.tokens import Doc

from ..claims.results import Claim
from ..document.layout import read_layout
from ..document.tokens import text_of
from ..support.facts import Fact
from ..text.printable import printable, printable_lines
from .labels import location

_COLOURS = {"supported": "green", "contradicted": "red", "not_found": "yellow"}


class Cited(NamedTuple):
    before: str  # the text since the last claim
    claim: Claim
    numbers: list[int]  # of its sources, from 1


class Citations(NamedTuple):
    claims: list[Cited]
    rest: str
    sources: list[tuple[str, Fact]]  # each with its place
    summary: str


def cite(doc: Doc) -> Citations:
    layout, text = read_layout(doc), text_of(doc)
    assert layout is not None
    cited, sources, at = [], dict[tuple[int, int], tuple[str, Fact]](), 0
    for claim in doc._.claims:
        keys = [(fact.passage_index, fact.sentence_index) for fact in claim.facts]
        for key, fact in zip(keys, claim.facts, strict=True):
            place = location(fact, text, layout.passages[key[0]])
            sources.setdefault(key, (place or fact.title or f"Passage {key[0] + 1}", fact))
        start = text.index(claim.text, at)
        cited.append(Cited(text[at:start], claim, [list(sources).index(key) + 1 for key in keys]))
        at = start + len(claim.text)
    counts = Counter[str](each.claim.verdict for each in cited)
    said = ", ".join(f"{counts[v]} {v.replace('_', ' ')}" for v in _COLOURS if counts[v])
    rest = text[at : layout.question[-1][1]]
    return Citations(cited, rest, list(sources.values()), f"{said or 'The text makes no claims'}.")


def print_claims(doc: Doc, console: Console) -> None:
    claims, rest, sources, summary = cite(doc)
    shown = Text()
    for before, claim, numbers in claims:
        marks = ", ".join(map(str, numbers))
        if claim.verdict != "supported":
            marks = claim.verdict.replace("_", " ") + f": {marks}" * bool(marks)
        shown.append(printable_lines(before + claim.text)).append(
            f" [{marks}]", _COLOURS[claim.verdict]
        )
    shown.append(printable_lines(rest) + "\n")
    for claim in (each.claim for each in claims if each.claim.verdict != "supported"):
        shown.append(f"\n{claim.verdict.replace('_', ' ').capitalize()}: ", _COLOURS[claim.verdict])
        shown.append(printable(" ".join(claim.text.split())) + "\n")
        shown.append("".join(f"  {printable(str(each))}\n" for each in claim.differences))
    for number, (place, fact) in enumerate(sources, 1):
        shown.append(f"\n[{number}] ").append(printable(place), "bold")
        shown.append("\n    " + printable(" ".join(fact.text.split())))
    console.print(shown.append("\n\n" * bool(sources) + summary), soft_wrap=True)
