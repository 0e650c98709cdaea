"""What the cells of one passage's sentences are measured against."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .article import Role, Sentence
from .lexicon import Lexicon
from .profile import PRONOUNS, Profile, Standing
from .query import Query
from .senses import Sense
from .words import Word, find_words


class Partner(NamedTuple):
    profile: Profile
    chance: float
    topic: dict[int, float]  # each word's share of the topic


class Line:
    """A sentence's words, and the role that each lies in."""

    def __init__(self, text: str, sentence: Sentence, row: int) -> None:
        self.sentence, self.row = sentence, row
        self.words = find_words(text, sentence.start, sentence.end)
        self.first: dict[int, int] = {}  # each content word's first place among the words
        for place, word in enumerate(self.words):
            self.first.setdefault(word.term.key, place)
        self.first.pop(0, None)
        self.pronoun = next((w for w in self.words[:6] if w.term.plain in PRONOUNS), None)
        self._roles = sentence.roles()

    def role(self, word: Word) -> Role | None:
        for role in self._roles:
            if role.start <= word.start < role.end:
                return role
        return None


def topic_shares(profile: Profile, lexicon: Lexicon) -> dict[int, float]:
    total = sum(map(lexicon.rarity, profile.topic))
    return {key: lexicon.rarity(key) / total for key in profile.topic}


class Field:
    """The question, and how its words are spread over the passages that the shortlist weighed."""

    def __init__(
        self,
        query: Query,
        standings: Sequence[Standing],
        lexicon: Lexicon,
        senses: Mapping[int, Sense],
    ) -> None:
        """`senses` is empty, or has the question and each kept sentence by where it starts."""
        self.query, self.lexicon, self.senses = query, lexicon, senses
        self.standings = {standing.profile.section: standing for standing in standings}
        self.share: list[float] = query.share.tolist()
        self.sentences_with = [0.0] * len(self.share)  # weighted by each passage's chance
        self.passages_with = [0] * len(self.share)
        self.names: Counter[int] = Counter()
        asked = set(query.index)
        for standing in standings:
            if standing.chance > 0:
                self.names.update(standing.profile.names)
                for key in asked & standing.profile.keys:
                    self.passages_with[query.index[key]] += 1
            if standing.chance > 0.01:
                for keys in standing.profile.sentences:
                    for key in asked.intersection(keys):
                        self.sentences_with[query.index[key]] += standing.chance


class Context:
    """One passage in its field."""

    def __init__(self, field: Field, standing: Standing, lines: Sequence[Line]) -> None:
        self.field, self.standing, self.lines = field, standing, lines
        profile, lexicon, query = standing.profile, field.lexicon, field.query
        self.topic = topic_shares(profile, lexicon)
        self.counts = Counter(key for line in lines for key in line.first)
        self.opened: dict[int, int] = {}  # the row that first holds each word
        for line in reversed(lines):
            self.opened.update(dict.fromkeys(line.first, line.row))
        others = [(field.standings[p].profile, w) for p, w in standing.partners.items()]
        self.partners = [Partner(other, w, topic_shares(other, lexicon)) for other, w in others]
        self.lacked = [key not in profile.keys and key not in profile.title for key in query.index]
        self.partner_lacks = [
            1 - sum(w for other, w in others if key in other.keys or key in other.title)
            for key in query.index
        ]
        self.named_by = [
            partner.chance * part_of(self.topic, partner.profile.keys - partner.topic.keys()) ** 2
            for partner in self.partners
        ]
        keys = [key for line in lines for key in (0, *line.first)]
        rows = lexicon.find(keys)
        vectors = lexicon.vectors[rows]
        # Each sentence's words start with row 0, so that none is empty.
        self.cuts = np.cumsum([0] + [1 + len(line.first) for line in lines])
        self.gists = np.add.reduceat(vectors * lexicon.rarities[rows, None], self.cuts[:-1])
        self.closeness = vectors @ query.vectors.T  # (words, the question's words)
        self.closeness[[key in query.index for key in keys]] = 0
        self.closest = self.closeness.max(0).tolist()


def part_of(shares: Mapping[int, float], keys: Mapping[int, int] | set[int]) -> float:
    return sum(share for key, share in shares.items() if key in keys)
