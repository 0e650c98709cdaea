"""The shortlist's inputs: word overlap with the question, and links between passages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._features import Feature
from ..lexicon import Lexicon
from .query import KINDS, Query
from .terms import SectionTerms


class Overlap(NamedTuple):
    passages: np.ndarray  # (candidates, PASSAGE_FEATURES)
    pairs: np.ndarray  # (candidates, candidates, PAIR_FEATURES), from the first to the second


def _has(groups: Sequence[Sequence[int] | set[int]], index: dict[int, int]) -> np.ndarray:
    """(groups, keys): which of the indexed keys each group holds."""
    table = np.zeros((len(groups), len(index)), "float32")
    wanted = set(index)
    found = [(i, index[key]) for i, keys in enumerate(groups) for key in wanted.intersection(keys)]
    if found:
        table[tuple(zip(*found, strict=True))] = 1
    return table


def _whole(keys: Sequence[int], bigrams: set[tuple[int, int]]) -> bool:
    return all(pair in bigrams for pair in zip(keys, keys[1:], strict=False))


class _Comparison:
    """What the features are computed from. Each array's first axis is the candidate or sentence."""

    def __init__(self, sections: Sequence[SectionTerms], query: Query, lexicon: Lexicon) -> None:
        self.sections, self.query, self.share = sections, query, query.share
        self._sentences = [keys for each in sections for keys in each.sentences]
        self.firsts = np.cumsum([0] + [len(each.sentences) for each in sections[:-1]])
        self._compare_words()
        self._compare_vectors(lexicon)
        self._compare_topics(lexicon)
        names = [each.names.difference(query.index) for each in sections]
        index = {key: i for i, key in enumerate(sorted(set().union(*names)))}
        self.names, self.name_rarity = _has(names, index), lexicon.rarities[lexicon.find(index)]

    def best(self, by_sentence: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(by_sentence, self.firsts)

    def _compare_words(self) -> None:
        query, sections = self.query, self.sections
        in_sentence = _has(self._sentences, query.index)
        self.in_title = _has([each.title for each in sections], query.index)
        self.in_topic = _has([each.topic for each in sections], query.index)
        self.has = has = np.maximum(self.best(in_sentence), self.in_title)
        self.rare = self.share / has.sum(0).clip(min=1)
        self.covered, self.sentence_share = has @ self.share, in_sentence @ self.share
        self.union = _either(has, self.share)
        bigrams = np.array([len(query.bigrams & each.bigrams) for each in sections])
        self.bigrams = bigrams / max(1, len(query.bigrams))

    def _compare_vectors(self, lexicon: Lexicon) -> None:
        # Row 0 opens each passage's words, so that none is empty.
        rows = [lexicon.find([0, *sorted(each.keys.union(each.title))]) for each in self.sections]
        self.sizes, every = [len(each) for each in rows], np.concatenate(rows)
        cuts, vectors = np.cumsum([0, *self.sizes[:-1]]), lexicon.vectors[every]
        closest = np.maximum.reduceat(vectors @ self.query.vectors.T, cuts)
        self.nearest = np.maximum(closest, self.has)
        self.soft = (self.nearest - 0.3).clip(min=0) @ self.share
        self.vectors = np.add.reduceat(vectors * lexicon.rarities[every, None], cuts)
        self.vectors /= np.linalg.norm(self.vectors, axis=1, keepdims=True).clip(min=1e-6)
        asked = self.share @ self.query.vectors
        self.similar = self.vectors @ asked / max(1e-6, float(np.linalg.norm(asked)))

    def _compare_topics(self, lexicon: Lexicon) -> None:
        query, sections = self.query, self.sections
        names = [key for each in sections for key in (*each.topic, *each.opening)]
        index = {key: i for i, key in enumerate(dict.fromkeys(names))}
        rarity = lexicon.rarities[lexicon.find(index)]
        topic = _has([each.topic for each in sections], index) * rarity
        opening = _has([each.opening for each in sections], index) * rarity
        self.weight = topic.sum(1)
        self.topic, self.opening = (
            x / x.sum(1, keepdims=True).clip(min=1e-6) for x in (topic, opening)
        )
        self.in_question = _has([set(query.index)], index)[0]
        self.named = self.topic @ self.in_question
        self.whole = (self.named > 0.999) * [_whole(each.topic, query.bigrams) for each in sections]
        self.says = _has(self._sentences, index)
        self.mention = self.says @ self.topic.T  # (sentences, candidates)
        self.link = self.best(self.mention)
        self.full = self.link > 0.999
        for a, b in zip(*self.full.nonzero(), strict=True):
            self.full[a, b] = a != b and _whole(sections[b].topic, sections[a].bigrams)


def _either(has: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each pair, the weight of the words that either of the two has."""
    return (has @ weights)[:, None] + has @ weights - (has * weights) @ has.T


def _behind(values: np.ndarray) -> np.ndarray:
    return values - values.max()


def _inside_longer(c: _Comparison) -> np.ndarray:
    """A name inside a longer name that the question also holds is rarely the one that is meant."""
    holds = c.in_topic @ c.in_topic.T >= c.in_topic.sum(1)[:, None]
    return c.whole * (holds & (c.weight > c.weight[:, None]) & (c.whole > 0)).any(1)


def _same_title(c: _Comparison) -> list[list[bool]]:
    """A title that all share ties no two of them together."""
    titles = [each.place.label for each in c.sections]
    varied = len(set(titles)) > 1
    return [[varied and a is not None and a == b for b in titles] for a in titles]


def _kind(name: str) -> Feature[_Comparison]:
    return Feature(name, f"The question is of the kind {name}", lambda c: c.query.kinds[name])


# fmt: off
PASSAGE_FEATURES: list[Feature[_Comparison]] = [
    Feature("covered", "Its share of the question's words", lambda c: c.covered),
    Feature("covered_behind", "That, less the best one's", lambda c: _behind(c.covered)),
    Feature("rare", "Its share of the words that few others hold", lambda c: c.has @ c.rare),
    Feature("rare_behind", "That, less the best one's", lambda c: _behind(c.has @ c.rare)),
    Feature("sentence", "Its best sentence's share", lambda c: c.best(c.sentence_share)),
    Feature("sentence_behind", "That, less the best one's",
            lambda c: _behind(c.best(c.sentence_share))),
    Feature("first_sentence", "Its first sentence's share", lambda c: c.sentence_share[c.firsts]),
    Feature("soft", "Its share, counting words of like meaning", lambda c: c.soft),
    Feature("soft_behind", "That, less the best one's", lambda c: _behind(c.soft)),
    Feature("similar", "Its words' closeness to the question's", lambda c: c.similar),
    Feature("similar_behind", "That, less the best one's", lambda c: _behind(c.similar)),
    Feature("rarity", "The rarity of all shared words", lambda c: np.log1p(c.has @ c.query.rarity)),
    Feature("rarest_missed", "The rarest word that it lacks",
            lambda c: ((1 - c.has) * c.query.rarity).max(1, initial=0) / 10),
    Feature("rarest_held", "The rarest word that it shares",
            lambda c: (c.has * c.query.rarity).max(1, initial=0) / 10),
    Feature("bigrams", "Its share of the question's word pairs", lambda c: c.bigrams),
    Feature("bigrams_behind", "That, less the best one's", lambda c: _behind(c.bigrams)),
    Feature("named", "How much of its topic the question names", lambda c: c.named),
    Feature("named_whole", "The question names its topic word for word", lambda c: c.whole),
    Feature("inside_longer", "That name is part of a longer one", _inside_longer),
    Feature("opening_named", "How much of its opening name the question holds",
            lambda c: c.opening @ c.in_question),
    Feature("topic_share", "Its topic's share of the question", lambda c: c.in_topic @ c.share),
    Feature("title_share", "The share of the rest of its title",
            lambda c: (c.in_title - c.in_topic).clip(min=0) @ c.share),
    Feature("topic_rarity", "The rarity of its topic", lambda c: np.log1p(c.weight)),
    Feature("titled", "Its title names its topic", lambda c: [s.titled for s in c.sections]),
    Feature("size", "How many distinct words it has", lambda c: np.log(c.sizes) / 4),
    Feature("linked", "How many others name its topic", lambda c: np.log1p(c.full.sum(0))),
    Feature("candidates", "How many candidates there are", lambda c: np.log(len(c.sections))),
    Feature("best_covered", "The best candidate's share", lambda c: c.covered.max()),
    Feature("question_length", "The question's length", lambda c: np.log1p(c.query.length)),
    *map(_kind, KINDS),
]
PAIR_FEATURES: list[Feature[_Comparison]] = [
    Feature("union", "Their share of the question's words", lambda c: c.union),
    Feature("union_behind", "That, less the best pair's", lambda c: _behind(c.union)),
    Feature("added", "What the second adds to the first", lambda c: c.union - c.covered[:, None]),
    Feature("rare", "Their share of the words that few hold", lambda c: _either(c.has, c.rare)),
    Feature("soft", "Their share, counting words of like meaning",
            lambda c: (np.maximum(c.nearest[:, None], c.nearest) - 0.3).clip(min=0) @ c.share),
    Feature("link", "How much of the second's topic the first names", lambda c: c.link),
    Feature("full_link", "It names that topic word for word", lambda c: c.full),
    Feature("foreign_link", "The link, without words of the first's own topic",
            lambda c: (c.best(c.says) * (c.topic == 0)) @ c.topic.T),
    Feature("unasked_link", "A full link to a topic that the question does not name",
            lambda c: c.full * (1 - c.named)),
    Feature("only_link", "A full link, shared out among the first's others",
            lambda c: c.full / c.full.sum(1, keepdims=True).clip(min=1)),
    Feature("opening_link", "How much of the second's opening name the first holds",
            lambda c: c.best(c.says @ c.opening.T)),
    Feature("asked_link", "A link in a sentence that shares words with the question",
            lambda c: c.best(c.mention**2 * c.sentence_share[:, None])),
    Feature("shared_topic", "How much their topics overlap", lambda c: (c.topic > 0) @ c.topic.T),
    Feature("both_topics", "The question's share that both topics hold",
            lambda c: (c.in_topic * c.share) @ c.in_topic.T),
    Feature("either_topic", "Its share that either holds", lambda c: _either(c.in_topic, c.share)),
    Feature("shared_names", "The rare names that they share",
            lambda c: np.log1p((c.names * c.name_rarity / c.names.sum(0) ** 2) @ c.names.T)),
    Feature("asked_topic", "The question's share that is the second's topic and the first's text",
            lambda c: (c.has * (1 - c.in_topic) * c.share) @ c.in_topic.T),
    Feature("similar", "Their words' closeness in meaning", lambda c: c.vectors @ c.vectors.T),
    Feature("same_title", "They have the same title", _same_title),
]
# fmt: on
FEATURE_NAMES = [f"shortlist.{each.name}" for each in PASSAGE_FEATURES] + [
    f"shortlist.pair.{each.name}" for each in PAIR_FEATURES
]


def measure(candidates: Sequence[SectionTerms], query: Query, lexicon: Lexicon) -> Overlap:
    count, compared = len(candidates), _Comparison(candidates, query, lexicon)
    passages = np.empty((count, len(PASSAGE_FEATURES)), "float32")
    pairs = np.empty((count, count, len(PAIR_FEATURES)), "float32")
    for table, features in ((passages, PASSAGE_FEATURES), (pairs, PAIR_FEATURES)):
        for i, feature in enumerate(features):
            table[..., i] = feature.compute(compared)
    return Overlap(passages, pairs * (1 - np.eye(count, dtype="float32"))[..., None])
