"""Describes a prepared question's sentences as the choice of possible facts needs them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..document.groups import Groups
from ..document.layout import Key
from ..models.base import Companion, Prepared
from ..models.reader.companions import find_companions
from .selection import Candidate


def find_candidates(
    prepared: Prepared, scores: Sequence[Sequence[float]], facts: Iterable[Key], floor: float
) -> dict[Key, Candidate]:
    """The facts, the sentences that reach `floor`, and the companions of both.

    `scores` are the sentences' own, before `add_companions` raises any.
    """
    article = prepared.article
    anchors = dict.fromkeys(facts)
    for each in article.sentences:
        if scores[each.passage][each.index] >= floor:
            anchors[each.passage, each.index] = None
    needs: dict[Key, set[Key]] = defaultdict(set)
    brings: dict[Key, set[Key]] = defaultdict(set)
    for companion in prepared.companions or _leading(prepared, anchors):
        p, ties = companion.passage, needs if _leads(companion) else brings
        for i in companion.anchors:
            if ties is needs or (p, i) in anchors:
                ties[p, i].update((p, j) for j in companion.wanted if j != i)

    def text_at(key: Key) -> str:
        return article.text[slice(*article.layout.passages[key[0]].sentences[key[1]])]

    found: dict[Key, Candidate] = {}
    waiting = list(anchors)
    for key in waiting:
        if key not in found:
            p, i = key
            nearest = sorted(brings[key], key=lambda other: (abs(other[1] - i), other[1] < i))
            needed = sorted(needs[key])
            # The same item under "You may:" and under "You may not:" is no repeat.
            wording = tuple(" ".join(map(text_at, [*needed, key])).casefold().split())
            found[key] = Candidate(scores[p][i], len(text_at(key)), needed, nearest, wording)
            waiting += [*needed, *nearest]
    return found


def _leads(companion: Companion) -> bool:
    """A heading, lead-in, header or rule stands above every sentence that needs it."""
    return max(companion.wanted, default=0) < min(companion.anchors, default=0)


def _leading(prepared: Prepared, anchors: dict[Key, None]) -> list[Companion]:
    """For a model whose scores know no companions."""
    article = prepared.article
    own = [each for each in article.sentences if (each.passage, each.index) in anchors]
    found = find_companions(replace(article, sentences=own), Groups(article.structure), ())
    return list(filter(_leads, found))
