"""Orders facts into a chain that starts at the question, along their heaviest reasons."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ..paper.matchers import content_words
from ..support.facts import Fact, Reason
from ..text.words import find_terms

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
        """The heaviest few of its own words that tie it to its source, in reading order.

        Where the source names only its passage's title, they are the source's words.
        """
        own = self.fact.span
        every = (s for r in self.reasons for s in (r.span, r.matched_span if self.source else None))
        spans = [span for span in every if span and own.start <= span.start < own.end]
        if self.source and not spans:
            spans = [reason.span for reason in self.reasons if reason.span]
        heaviest = list({span.text: span for span in spans}.values())[:3]
        return [span.text for span in sorted(heaviest, key=lambda span: span.start)]


def with_companions(facts: Sequence[Fact]) -> dict[Fact, list[Fact]]:
    """Each fact that stands by itself, and all that it brought, in reading order."""
    by_key = {(fact.passage_index, fact.sentence_index): fact for fact in facts}
    groups: dict[Fact, list[Fact]] = {}
    for fact in facts:
        anchor = fact
        while brought := [r.linked for r in anchor.reasons if r.table == "companion"]:
            if brought[0] not in by_key:
                break
            anchor = by_key[brought[0]]
        groups.setdefault(anchor, []).append(fact)
    return groups


def find_chain(facts: Sequence[Fact], question: Span) -> list[Link]:
    """The best few facts. The first holds the most of the question's names."""
    names = {term.key for term in find_terms(question.text) if term.key and term.capital}

    def strength(link: Link) -> tuple[int, float, int]:
        terms = [] if chain else find_terms(f"{link.fact.title or ''} {link.fact.text}")
        named = len(names.intersection(term.key for term in terms))
        return named, sum(reason.weight for reason in link.reasons), link.source

    chain: list[Link] = []
    waiting = sorted(facts, key=lambda fact: -fact.score)[:_LONGEST]
    while waiting:
        links = (link for fact in waiting for link in _links(fact, chain, question))
        chain.append(max(links, key=strength))
        waiting.remove(chain[-1].fact)
    return chain


def _shares_words(reason: Reason, question: Span) -> bool:
    asked = reason.matched_span
    if asked is None or asked.end > question.end or not content_words(asked):
        return False
    # Without words in the sentence, only a match in the title shares any.
    return reason.table == "match" or (reason.span is not None and reason.table != "conflict")


def _links(fact: Fact, chain: list[Link], question: Span) -> Iterator[Link]:
    shared = [reason for reason in fact.reasons if _shares_words(reason, question)]
    yield Link(fact, 0, [reason for reason in shared if reason.weight > 0] or shared)
    for number, (other, _, _) in enumerate(chain, 1):
        bridges = _bridges(fact, other) + _bridges(other, fact)
        if bridges or other.passage_index == fact.passage_index:
            yield Link(fact, number, sorted(bridges, key=lambda reason: -reason.weight)[:1])


def _bridges(fact: Fact, to: Fact) -> list[Reason]:
    linked = (reason for reason in fact.reasons if reason.weight > 0)
    return [r for r in linked if r.linked and r.linked[0] == to.passage_index != fact.passage_index]
