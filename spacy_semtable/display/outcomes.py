"""Which of the three outcomes a Doc has, in the words that every view uses."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from spacy.tokens import Doc

from ..document.layout import Offsets, read_layout
from ..document.structure import Structure
from ..support.facts import Fact, Reason

_STDIN, _MOST_NAMES = "<stdin>", 3
_MOST, _LEAST_WEIGHT = 3, 0.05
# These say what is wrong with the sentence itself, and not how it compares with others.
_OWN_FAULTS = ("conflict", "missing", "reader", "relevance")


class Outcome(NamedTuple):
    """`line` stands above the possible facts, or alone where there is nothing."""

    kind: Literal["sure", "unsure", "nothing"]
    line: str
    facts: list[Fact]
    possible: list[Fact]


def name_scope(files: Collection[str], within: Sequence[Path] = ()) -> str | None:
    """What a search of these files covered, such as "24 files". Standard input is no file."""
    if len(within) > _MOST_NAMES:
        return f"the {len(within):,} paths that were named"
    if within:
        return " or ".join(map(str, within))
    return None if _STDIN in files else _counted(len(files), "file")


def find_outcome(doc: Doc, scope: str | None = None) -> Outcome:
    """`scope` is from `name_scope`. A Doc knows only its passages, and not the other files."""
    facts, possible = doc._.supporting_facts, doc._.possible_facts
    if facts:
        return Outcome("sure", "Less sure. These may add to it:", facts, possible)
    if possible:
        return Outcome("unsure", "No sure answer. These may help:", facts, possible)
    return Outcome("nothing", _nothing(doc, scope), facts, possible)


def _nothing(doc: Doc, scope: str | None) -> str:
    layout = read_layout(doc)
    assert layout is not None
    if scope or any(start < end for place in layout.passages for start, end in place.sentences):
        return f"Nothing on this in {scope or _counted(len(layout.passages), 'passage')}."
    return "Nothing on this. There is no text."


def _counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'s' * (count != 1)}"


def by_passage(outcome: Outcome, structure: Structure) -> dict[Fact, list[Fact]]:
    """Each passage's best possible fact, best first, with all of its own in reading order.

    They are shown apart from the facts, so a fact that is their header or lead-in comes again.
    """

    def offsets(fact: Fact) -> Offsets:
        return fact._place.sentences[fact.sentence_index]

    sure, groups = {offsets(fact): fact for fact in outcome.facts}, dict[int, list[Fact]]()
    for fact in outcome.possible:
        above = [*structure.leads(offsets(fact)), *structure.header(offsets(fact))]
        again = [sure.pop(at) for at in above if at in sure]
        groups.setdefault(fact.passage_index, []).extend([fact, *again])
    return {own[0]: sorted(own, key=offsets) for own in groups.values()}


def shortcomings(fact: Fact) -> list[Reason]:
    """What keeps a possible fact from being sure."""
    against = [reason for reason in fact.reasons if reason.weight < -_LEAST_WEIGHT]
    own = [reason for reason in against if reason.table in _OWN_FAULTS]
    return sorted(own or against, key=lambda reason: reason.span is reason.matched_span)[:_MOST]
