"""The shortlist's inputs: word overlap with the question, and links between passages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..tables.lexicon import Lexicon
from ..tables.profile import Profile
from ..tables.query import KINDS, Query

CANDIDATES = 12
_BY_OVERLAP = 9
PASSAGE_INPUTS, PAIR_INPUTS = 29 + len(KINDS), 19


class Overlap(NamedTuple):
    passages: np.ndarray  # (candidates, PASSAGE_INPUTS)
    pairs: np.ndarray  # (candidates, candidates, PAIR_INPUTS), from the first to the second


def _weights(keys: Sequence[int], lexicon: Lexicon) -> list[tuple[int, float]]:
    rarities = [lexicon.rarity(key) for key in keys]
    total = sum(rarities)
    return [(key, rarity / total) for key, rarity in zip(keys, rarities, strict=True)]


def find_candidates(profiles: Sequence[Profile], query: Query, lexicon: Lexicon) -> list[Profile]:
    """The passages worth comparing in pairs, in an order that does not depend on the given one.

    Most are taken for their overlap, and the rest because one of those names their topic. Of
    passages with the same text, only one is taken.
    """
    share = dict(zip(query.index, query.share.tolist(), strict=True))
    topics = {profile.section: _weights(profile.topic, lexicon) for profile in profiles}

    def body(profile: Profile) -> str:
        return profile.text[profile.filled[0][0] : profile.filled[-1][1]]

    def rank(profile: Profile) -> tuple[float, str, str]:
        covered = sum(w for key, w in share.items() if key in profile.keys or key in profile.title)
        named = sum(w * (0.2 + share[key]) for key, w in topics[profile.section] if key in share)
        return -covered - named, profile.place.title or "", body(profile)

    distinct: dict[str, Profile] = {}
    for profile in sorted(profiles, key=rank):
        distinct.setdefault(body(profile), profile)
    ranked = list(distinct.values())
    if len(ranked) <= CANDIDATES:
        return ranked

    def link(profile: Profile) -> float:
        topic = topics[profile.section]
        strength = min(1.0, sum(lexicon.rarity(key) for key, _ in topic) / 12)
        named = (sum(w for key, w in topic if key in other.keys) for other in ranked[:5])
        return max(strength * found**3 / (1 + i / 3) for i, found in enumerate(named))

    rest = list(enumerate(ranked[_BY_OVERLAP:]))
    rest.sort(key=lambda pair: -link(pair[1]) - 0.25 / (1 + pair[0] / 3))
    return (ranked[:_BY_OVERLAP] + [profile for _, profile in rest])[:CANDIDATES]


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


def measure(candidates: Sequence[Profile], query: Query, lexicon: Lexicon) -> Overlap:
    count, share = len(candidates), query.share
    by_sentence = [keys for profile in candidates for keys in profile.sentences]
    firsts = np.cumsum([0] + [len(profile.sentences) for profile in candidates[:-1]])
    in_sentence = _has(by_sentence, query.index)
    in_title = _has([profile.title for profile in candidates], query.index)
    in_topic = _has([profile.topic for profile in candidates], query.index)
    has = np.maximum(np.maximum.reduceat(in_sentence, firsts), in_title)
    rare = share / has.sum(0).clip(min=1)
    covered, sentence_share = has @ share, in_sentence @ share
    best_sentence = np.maximum.reduceat(sentence_share, firsts)

    # Row 0 opens each passage's words, so that none is empty.
    rows = [lexicon.find([0, *sorted(profile.keys.union(profile.title))]) for profile in candidates]
    cuts, every = np.cumsum([0] + [len(each) for each in rows[:-1]]), np.concatenate(rows)
    vectors = lexicon.vectors[every]
    nearest = np.maximum(np.maximum.reduceat(vectors @ query.vectors.T, cuts), has)
    soft = (nearest - 0.3).clip(min=0) @ share
    gist = np.add.reduceat(vectors * lexicon.rarities[every, None], cuts)
    gist /= np.linalg.norm(gist, axis=1, keepdims=True).clip(min=1e-6)
    asked = share @ query.vectors
    similar = gist @ asked / max(1e-6, float(np.linalg.norm(asked)))

    names = [key for profile in candidates for key in (*profile.topic, *profile.opening)]
    index = {key: i for i, key in enumerate(dict.fromkeys(names))}
    rarity = lexicon.rarities[lexicon.find(index)]
    topic = _has([profile.topic for profile in candidates], index) * rarity
    opening = _has([profile.opening for profile in candidates], index) * rarity
    weight = topic.sum(1)
    topic, opening = (x / x.sum(1, keepdims=True).clip(min=1e-6) for x in (topic, opening))
    in_question = _has([set(query.index)], index)[0]
    named = topic @ in_question
    whole = (named > 0.999) * [_whole(profile.topic, query.bigrams) for profile in candidates]
    # A name inside a longer name that the question also holds is rarely the one that is meant.
    inside = (in_topic @ in_topic.T >= in_topic.sum(1)[:, None]) & (weight > weight[:, None])
    bigrams = np.array([len(query.bigrams & profile.bigrams) for profile in candidates])
    bigrams = bigrams / max(1, len(query.bigrams))

    says = _has(by_sentence, index)
    mention = says @ topic.T  # (sentences, candidates)
    in_text = np.maximum.reduceat(says, firsts)
    link = np.maximum.reduceat(mention, firsts)
    full = link > 0.999
    for a, b in zip(*full.nonzero(), strict=True):
        full[a, b] = a != b and _whole(candidates[b].topic, candidates[a].bigrams)
    foreign = (in_text * (topic == 0)) @ topic.T
    union = covered[:, None] + covered - (has * share) @ has.T
    titles = [profile.place.title for profile in candidates]
    if len(set(titles)) == 1:  # a title that all share ties no two of them together
        titles = [None] * count
    common = [profile.names.difference(query.index) for profile in candidates]
    shared_index = {key: i for i, key in enumerate(sorted(set().union(*common)))}
    shared = _has(common, shared_index)
    shared_rarity = lexicon.rarities[lexicon.find(shared_index)]
    others = 1 - np.eye(count, dtype="float32")

    passages = [
        covered, covered - covered.max(), has @ rare, has @ rare - (has @ rare).max(),
        best_sentence, best_sentence - best_sentence.max(), sentence_share[firsts],
        soft, soft - soft.max(), similar, similar - similar.max(),
        np.log1p(has @ query.rarity), ((1 - has) * query.rarity).max(1, initial=0) / 10,
        (has * query.rarity).max(1, initial=0) / 10, bigrams, bigrams - bigrams.max(),
        named, whole, whole * (inside & (whole > 0)).any(1), opening @ in_question,
        in_topic @ share, (in_title - in_topic).clip(min=0) @ share, np.log1p(weight),
        [profile.titled for profile in candidates], np.log([len(each) for each in rows]) / 4,
        np.log1p(full.sum(0)), np.log(count), covered.max(), np.log1p(query.length),
        *query.kinds.values(),
    ]  # fmt: skip
    pairs = [
        union, union - union.max(), union - covered[:, None],
        (has @ rare)[:, None] + has @ rare - (has * rare) @ has.T,
        (np.maximum(nearest[:, None], nearest) - 0.3).clip(min=0) @ share,
        link, full, foreign, full * (1 - named), full / full.sum(1, keepdims=True).clip(min=1),
        np.maximum.reduceat(says @ opening.T, firsts),
        np.maximum.reduceat(mention**2 * sentence_share[:, None], firsts),
        (topic > 0) @ topic.T, (in_topic * share) @ in_topic.T,
        (in_topic @ share)[:, None] + in_topic @ share - (in_topic * share) @ in_topic.T,
        np.log1p((shared * shared_rarity / shared.sum(0) ** 2) @ shared.T),
        (has * (1 - in_topic) * share) @ in_topic.T,
        gist @ gist.T, [[a is not None and a == b for b in titles] for a in titles],
    ]  # fmt: skip
    found = Overlap(
        np.empty((count, PASSAGE_INPUTS), "float32"),
        np.empty((count, count, PAIR_INPUTS), "float32"),
    )
    for table, columns in zip(found, (passages, pairs), strict=True):
        for i, column in zip(range(table.shape[-1]), columns, strict=True):
            table[..., i] = column
    return found._replace(pairs=found.pairs * others[..., None])
