"""Joins gold sentences into longer ones. Treebanks hold few long chains of verbs or clauses."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...srl.names import gerund
from ...srl.records import VERB, Argument, FrameRecord, GoldSentence

_LONGEST = 16  # words of each part
_FINITE = ("VBD", "VBZ", "VBP")


def _cut(sentence: GoldSentence, start: int, end: int) -> GoldSentence:
    """Arguments that reach outside are dropped."""
    frames = [
        frame._replace(
            arguments=tuple(a for a in frame.arguments if start <= a.start and a.end <= end)
        ).shifted(-start)
        for frame in sentence.frames
        if start <= frame.start < end
    ]
    words, tags = sentence.words[start:end], sentence.tags[start:end]
    return GoldSentence(words, tags, frames, sentence.partial)


def _plain(text: str) -> GoldSentence:
    words = text.split()
    tags = [{"and": "CC", "but": "CC"}.get(word, word) for word in words]
    return GoldSentence(words, tags, [])


def _joined(parts: Sequence[GoldSentence]) -> GoldSentence:
    words, tags, frames = list[str](), list[str](), list[FrameRecord]()
    for part in parts:
        frames += [frame.shifted(len(words)) for frame in part.frames]
        words += part.words
        tags += part.tags
    return GoldSentence(words, tags, frames, any(part.partial for part in parts))


def _inside(sentence: GoldSentence) -> GoldSentence:
    """Without its full stop and its opening capital."""
    first, named = sentence.words[0], sentence.tags[0][:3] == "NNP" or sentence.words[0] == "I"
    words = [first if named else first.lower(), *sentence.words[1:]]
    return _cut(sentence._replace(words=words), 0, len(words) - 1)


def _main_verb(sentence: GoldSentence) -> FrameRecord | None:
    """The finite verb that follows the opening subject, if its arguments fill the sentence."""
    for frame in sentence.frames:
        if frame.kind == VERB and sentence.tags[frame.start] in _FINITE and frame.arguments:
            first, last = frame.arguments[0], frame.arguments[-1]
            whole = (first.start, first.end, last.end) == (0, frame.start, len(sentence.words) - 1)
            if whole and first.role in ("ARG0", "ARG1"):
                return frame
    return None


def _chain(clauses: Sequence[tuple[GoldSentence, FrameRecord]]) -> GoldSentence:
    """The first clause's subject, with the verb phrase of each."""
    first, size = clauses[0][0], clauses[0][1].start
    chain = _cut(first, 0, len(first.words) - 1)
    for number, (sentence, verb) in enumerate(clauses[1:], 2):
        chain = _joined([chain, _plain("and" if number == len(clauses) else ",")])
        roles = {
            frame.start - verb.start + len(chain.words): a.role
            for frame in sentence.frames
            for a in frame.arguments
            if frame.start >= verb.start and (a.start, a.end) == (0, verb.start)
        }
        chain = _joined([chain, _cut(sentence, verb.start, len(sentence.words) - 1)])
        frames = [
            f._replace(arguments=(Argument(roles[f.start], 0, size), *f.arguments))
            if f.start in roles
            else f
            for f in chain.frames
        ]
        chain = chain._replace(frames=frames)
    return _joined([chain, _plain(".")])


def _with_adjunct(
    chain: GoldSentence, size: int, clause: tuple[GoldSentence, FrameRecord], link: str
) -> GoldSentence:
    """Ends in a phrase such as "before leaving town", whose subject is the first `size` words."""
    sentence, verb = clause
    lemma = (verb.roleset or "").rpartition(".")[0].split("_")[0]
    own = _cut(sentence, verb.start, len(sentence.words) - 1)
    own = own._replace(words=[gerund(lemma), *own.words[1:]], tags=["VBG", *own.tags[1:]])
    start, opening = len(chain.words) - 1, GoldSentence([link], ["IN"], [])
    whole = _joined([_cut(chain, 0, start), opening, own, _plain(".")])
    mains = [
        f.start
        for f in chain.frames
        if chain.tags[f.start] in _FINITE and any(a[1:] == (0, size) for a in f.arguments)
    ]
    role = "ARGM-MNR" if link == "without" else "ARGM-TMP"
    more = {
        max(mains, default=-1): Argument(role, start, len(whole.words) - 1),
        start + 1: Argument(verb.arguments[0].role, 0, size),
    }
    frames = [
        f._replace(arguments=(*f.arguments, more[f.start])) if f.start in more else f
        for f in whole.frames
    ]
    return whole._replace(frames=frames)


def _after_a_list(clause: GoldSentence, nouns: Sequence[str], rng: random.Random) -> GoldSentence:
    """As the last window of a very long sentence looks."""
    words, tags, numbered = list[str](), list[str](), rng.random() < 0.4
    for _ in range(rng.randint(3, 12)):
        words += [rng.choice(nouns), *[str(rng.randrange(999))] * numbered, ","]
        tags += ["NN", *["CD"] * numbered, ","]
    listed = GoldSentence(words, tags, [], partial=True)
    return _joined([listed, _plain(rng.choice(["and", "but"])), _inside(clause), _plain(".")])


def compounds(
    gold: Sequence[GoldSentence], count: int, rng: random.Random
) -> Iterator[GoldSentence]:
    """Chains of verbs under one subject, clauses with the same verb, and clauses after lists."""
    by_tense, by_verb = defaultdict(list), defaultdict(list)
    for sentence in gold:
        short = len(sentence.words) <= _LONGEST and sentence.words[-1] == "."
        if short and (verb := _main_verb(sentence)):
            by_tense[sentence.tags[verb.start]].append((sentence, verb))
            by_verb[sentence.words[verb.start]].append(sentence)
    clauses = [each for same in by_tense.values() for each in same]
    nouns = [w for s in gold for w, tag in zip(s.words, s.tags, strict=True) if tag == "NN"]
    for _ in range(count if clauses and nouns else 0):
        (sentence, verb), draw = rng.choice(clauses), rng.random()
        if draw < 0.55:
            others = rng.choices(by_tense[sentence.tags[verb.start]], k=rng.randint(1, 4))
            chain, last = _chain([(sentence, verb), *others]), rng.choice(clauses)
            if draw < 0.25 and last[1].arguments[0].role == "ARG0":
                link = rng.choice(["before", "after", "while", "without"])
                chain = _with_adjunct(chain, verb.start, last, link)
            yield chain
        elif draw < 0.85:
            joiner = _plain(rng.choice(["and", "and", ", and", "but", ", but"]))
            second = _inside(rng.choice(by_verb[sentence.words[verb.start]]))
            yield _joined([_cut(sentence, 0, len(sentence.words) - 1), joiner, second, _plain(".")])
        else:
            yield _after_a_list(sentence, nouns, rng)
