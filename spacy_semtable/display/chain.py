"""Orders facts into a chain that starts at the question, along their heaviest reasons."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..support.facts import Fact, Reason

_LONGEST = 12


class Link(NamedTuple):
    """A fact, and the reasons that tie it to its `source`.

    `source` is 0 for the question, and n for the chain's n-th fact. A fact that has no reasons for
    its link to another fact stands in the same passage.
    """

    fact: Fact
    source: int
    reasons: list[Reason]

    @property
    def words(self) -> list[str]:
        spans = (r.span or r.matched_span for r in self.reasons)
        return list(dict.fromkeys(span.text for span in spans if span))[:3]


def find_chain(facts: Sequence[Fact], question_end: int) -> list[Link]:
    """The best few facts. `question_end` is the character at which the question ends."""
    chain: list[Link] = []
    waiting = sorted(facts, key=lambda fact: -fact.score)[:_LONGEST]
    while waiting:
        links = (link for fact in waiting for link in _links(fact, chain, question_end))
        chain.append(max(links, key=_strength))
        waiting.remove(chain[-1].fact)
    return chain


def _strength(link: Link) -> tuple[float, int]:
    return sum(reason.weight for reason in link.reasons), link.source


def _links(fact: Fact, chain: list[Link], question_end: int) -> Iterator[Link]:
    asked = [r for r in fact.reasons if r.matched_span and r.matched_span.end_char <= question_end]
    yield Link(fact, 0, [reason for reason in asked if reason.weight > 0])
    for number, (other, _, _) in enumerate(chain, 1):
        bridges = _bridges(fact, other) + _bridges(other, fact)
        if bridges or other.passage_index == fact.passage_index:
            yield Link(fact, number, sorted(bridges, key=lambda reason: -reason.weight)[:1])


def _bridges(fact: Fact, to: Fact) -> list[Reason]:
    linked = (reason for reason in fact.reasons if reason.weight > 0)
    return [r for r in linked if r.linked and r.linked[0] == to.passage_index != fact.passage_index]
