"""Picks the sections that the shortlist weighs, by word overlap and by links between topics."""

from collections.abc import Sequence

from ..lexicon import Lexicon
from .query import Query
from .terms import SectionTerms

CANDIDATES = 12
_BY_OVERLAP = 9


def _weights(keys: Sequence[int], lexicon: Lexicon) -> list[tuple[int, float]]:
    rarities = [lexicon.rarity(key) for key in keys]
    total = sum(rarities)
    return [(key, rarity / total) for key, rarity in zip(keys, rarities, strict=True)]


def find_candidates(
    sections: Sequence[SectionTerms], query: Query, lexicon: Lexicon
) -> list[SectionTerms]:
    """The passages worth comparing in pairs, in an order that does not depend on the given one.

    Most are taken for their overlap, and the rest because one of those names their topic. Of
    passages with the same text, only one is taken.
    """
    share = dict(zip(query.index, query.share.tolist(), strict=True))
    topics = {each.section: _weights(each.topic, lexicon) for each in sections}

    def body(each: SectionTerms) -> str:
        return each.text[each.filled[0][0] : each.filled[-1][1]]

    def rank(each: SectionTerms) -> tuple[float, str, str]:
        covered = sum(w for key, w in share.items() if key in each.keys or key in each.title)
        named = sum(w * (0.2 + share[key]) for key, w in topics[each.section] if key in share)
        return -covered - named, each.place.label or "", body(each)

    distinct: dict[str, SectionTerms] = {}
    for each in sorted(sections, key=rank):
        distinct.setdefault(body(each), each)
    ranked = list(distinct.values())
    if len(ranked) <= CANDIDATES:
        return ranked

    def link(each: SectionTerms) -> float:
        topic = topics[each.section]
        strength = min(1.0, sum(lexicon.rarity(key) for key, _ in topic) / 12)
        named = (sum(w for key, w in topic if key in other.keys) for other in ranked[:5])
        return max(strength * found**3 / (1 + i / 3) for i, found in enumerate(named))

    rest = list(enumerate(ranked[_BY_OVERLAP:]))
    rest.sort(key=lambda pair: -link(pair[1]) - 0.25 / (1 + pair[0] / 3))
    return (ranked[:_BY_OVERLAP] + [each for _, each in rest])[:CANDIDATES]
