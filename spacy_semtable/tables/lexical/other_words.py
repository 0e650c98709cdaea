"""The tables of words that name the topic, link to another passage, or could be the answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..._features import Feature
from ...srl.names import base_role
from ...text.words import Term
from ..features import Hit, Table
from .context import SentenceContext, part_of

_PLACE_WORDS = frozenset("in at near from".split())


@dataclass(slots=True)
class Mention(Hit):
    share: float = 0.0  # of the topic, for a word of its name
    first: bool = False
    pronoun: bool = False
    described: bool = False
    meant: float = 0.0  # the question's share that it stands for


def _find_mentions(s: SentenceContext) -> Iterator[Mention]:
    line, section, words = s.line, s.section, s.line.words
    for key, share in section.topic.items():
        if key in line.first:
            yield Mention(words[line.first[key]], None, None, share, section.opened[key] == s.row)
    if not s.index:
        return
    # "The film" stands for the topic as a pronoun does.
    described = (
        len(words) > 1 and words[0].term.plain in ("the", "this") and not words[1].term.capital
    )
    if (word := words[1] if described else line.pronoun) is not None:
        index = s.query.index
        meant = [index[key] for key in section.topic if key in index and key not in line.first]
        share = sum(s.asked.share[j] for j in meant)
        yield Mention(word, None, None, pronoun=not described, described=described, meant=share)


@dataclass(slots=True)
class Bridge(Hit):
    """A word of the other passage's topic, of this one's, or just one that the two share."""

    topic: float = 0.0  # its share of the other's topic, times that passage's chance
    whole: float = 0.0  # how much of that topic the sentence holds
    first: bool = False
    in_question: bool = False
    named_by: float = 0.0
    shared: float = 0.0
    name: float = 0.0
    passages: int = 0  # that hold it as a name


def _find_bridges(s: SentenceContext) -> Iterator[Bridge]:
    line, section, asked = s.line, s.section, s.query.index
    for (other, chance, topic), named_by in zip(section.partners, section.named_by, strict=True):
        whole = part_of(topic, line.first) ** 2
        for key, place in line.first.items():
            if key not in other.keys and key not in topic:
                continue
            hit = Bridge(word := line.words[place], None, other.section)
            if key in section.topic:
                if not named_by:
                    continue
                hit.named_by = named_by * section.topic[key]
            elif key in topic:
                hit.topic, hit.whole = chance * topic[key], whole
                hit.first, hit.in_question = section.opened[key] == s.row, key in asked
            elif key not in asked and (value := chance * s.asked.lexicon.rarity(key) / 10) > 0.1:
                hit.shared, hit.passages = value / section.counts[key], s.asked.names[key]
                hit.name = hit.shared * word.term.capital
            else:
                continue
            yield hit


@dataclass(slots=True)
class Guess(Hit):
    """A name, date or number that the question does not give."""

    term: Term
    part: float  # a long list of names is no likelier to hold the answer than a short one
    time: float
    amount: float
    place: float
    person: float
    fits: float  # how well it suits the kind of question
    gap: int | None  # words to the nearest match
    first: bool
    same_role: bool
    same_verb: bool


def _find_guesses(s: SentenceContext) -> Iterator[Guess]:
    line, section, query, words = s.line, s.section, s.query, s.line.words
    kinds, wanted = query.kinds, query.wh and s.question.role(query.wh)
    matched = [
        p for key, p in line.first.items() if key in query.index and key not in section.topic
    ]
    verbs = {words[place].start for place in matched}
    found = [
        (place, words[place])
        for key, place in line.first.items()
        if key not in query.index and key not in section.topic
        if (term := words[place].term).date or term.number or (term.capital and place)
    ]
    for place, word in found:
        term, own, part = word.term, line.role(word), len(found) ** -0.5
        name = part * term.capital
        before = [each.term.plain for each in words[max(0, place - 2) : place]]
        time = term.date * max(kinds["time"], kinds["order"])
        amount = term.number * max(kinds["number"], kinds["choice"])
        where = term.capital * kinds["place"] * (not _PLACE_WORDS.isdisjoint(before))
        same = bool(wanted and own and base_role(own.name) == base_role(wanted.name))
        yield Guess(
            word, query.wh, None, term, part, time, amount, where,
            person=kinds["person"] * name * (1 + ("by" in before)),
            fits=max(time, amount, where, name * (1 - max(kinds["time"], kinds["number"]))),
            gap=min((abs(place - other) for other in matched), default=None),
            first=section.opened[term.key] == s.row,
            same_role=same,
            same_verb=bool(same and own and own.frame.start in verbs),
        )  # fmt: skip


def _could_be(kind: str) -> str:
    return f"{{subject}} could be the {kind} that the question asks for."


# fmt: off
TOPIC: Table[SentenceContext, Mention] = Table(
    "topic", _find_mentions, "{subject} stands for this {unit}'s topic.", [
    Feature("name", "The word's share of the topic's name", lambda m: m.share,
            "{subject} names this {unit}'s topic."),
    Feature("first_naming", "No earlier sentence holds it", lambda m: m.share * m.first),
    Feature("pronoun", "A pronoun opens the sentence", lambda m: float(m.pronoun)),
    Feature("description", 'A phrase such as "the film" opens it', lambda m: float(m.described)),
    Feature("stands_for_question", "The question's share that this stands for", lambda m: m.meant),
])

BRIDGE: Table[SentenceContext, Bridge] = Table(
    "bridge", _find_bridges, "{subject} links to {link}", [
    Feature("partner_topic", "The word is of the other passage's topic", lambda b: b.topic),
    Feature("whole_topic", "The sentence holds all of that topic", lambda b: b.topic * b.whole),
    Feature("first_mention", "No earlier sentence holds it", lambda b: b.topic * b.whole * b.first),
    Feature("beyond_question", "The question does not hold it",
            lambda b: b.topic * b.whole * (not b.in_question)),
    Feature("shared_name", "Both passages hold this name", lambda b: b.name),
    Feature("rare_shared_name", "Few others do", lambda b: b.name / max(1, b.passages - 1)),
    Feature("shared_word", "Both hold this rare word", lambda b: b.shared - b.name),
    Feature("named_by_partner", "The other passage names this topic", lambda b: b.named_by),
])

ANSWER: Table[SentenceContext, Guess] = Table(
    "answer", _find_guesses, "{subject} is a name or number that the question does not give.", [
    Feature("new_name", "The word is a name", lambda g: g.part * g.term.capital),
    Feature("date", "It is a date", lambda g: g.term.date * g.part),
    Feature("number", "It is a number", lambda g: g.term.number * g.part),
    Feature("asked_time", "A time is asked for", lambda g: g.time, _could_be("time")),
    Feature("asked_number", "A number is asked for", lambda g: g.amount, _could_be("number")),
    Feature("asked_place", "A place is asked for", lambda g: g.place, _could_be("place")),
    Feature("asked_person", "A person is asked for", lambda g: g.person, _could_be("name")),
    Feature("beside_match", "It is near a word of the question",
            lambda g: 0.0 if g.gap is None else g.fits / g.gap),
    Feature("first_of_kind", "No earlier sentence holds it", lambda g: g.fits * g.first * g.part),
    Feature("asked_role", "It has the wh-word's role", lambda g: g.fits * g.same_role),
    Feature("asked_role_of_verb", "The question has its verb too", lambda g: g.fits * g.same_verb),
])
# fmt: on
