"""The tables of words that the question holds too, or that are close in meaning to its words.

A word's "share" is its part of the question, weighted by rarity.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ..._features import Feature
from ...srl.names import base_role
from ..features import Hit, Phrase, Table
from .context import SentenceContext

_NEAR, _VERY_NEAR = 0.3, 0.55
_CLOSE = "{subject} is close in meaning to {other} in the question."


@dataclass(slots=True)
class Match(Hit):
    """The defaults are those of a word in the title."""

    s: SentenceContext
    j: int  # the word's index in the query
    share: float
    new: float = 0.0  # the share, unless the word is of the topic: that picks no one sentence
    count: float = float("inf")  # of the section's sentences that hold it
    first: bool = False
    paired: bool = False
    same_role: bool = False
    verb: bool = False


def _find_matches(s: SentenceContext) -> Iterator[Match]:
    line, section, query = s.line, s.section, s.query
    sequence = [word.term.key for word in line.words if word.term.key]
    pairs = query.bigrams.intersection(zip(sequence, sequence[1:], strict=False))
    paired = {key for pair in pairs for key in pair}
    for key, j in query.index.items():
        share, asked = s.asked.share[j], query.words[j]
        if key in line.first:
            word = line.words[line.first[key]]
            own, other = line.role(word), s.question.role(asked)
            yield Match(
                word, asked, None, s, j, share,
                new=0.0 if key in section.topic else share,
                count=section.counts[key],
                first=section.opened[key] == line.row,
                paired=key in paired,
                same_role=bool(own and other and base_role(own.name) == base_role(other.name)),
                verb=bool(other and other.name == "V"),
            )  # fmt: skip
        elif key in section.candidate.terms.title:
            yield Match(None, asked, None, s, j, share)


def _rare_among_sentences(m: Match) -> float:
    if not m.new:
        return 0.0
    spread = m.s.asked.sentences_with[m.j] + m.count * (1 - m.s.section.candidate.chance)
    return m.new / max(1.0, spread)


def _match_reason(p: Phrase) -> str:
    if not p.own:
        return f"{p.other} in the question is in this passage's title."
    if p.own.lower() != p.other.lower():
        return f"{p.other} in the question matches {p.subject.removesuffix(',')}."
    return f"{p.other} in the question {f'is {p.where}' if p.where else 'also appears'} here."


@dataclass(slots=True)
class Neighbour(Hit):
    """A sentence's nearest word to one of the question's."""

    s: SentenceContext
    j: int
    share: float
    close: float
    same: bool = False  # the sentence has the question's word itself

    @property
    def value(self) -> float:
        return self.share * (self.close - _NEAR)

    @property
    def lacked(self) -> float:
        return self.value * self.s.section.lacked[self.j]


def _find_near(s: SentenceContext) -> Iterator[Neighbour]:
    line, section, query = s.line, s.section, s.query
    closeness = section.closeness[section.cuts[s.index] : section.cuts[s.index + 1]]
    places = list(line.first.values())
    found = zip(query.index, closeness.argmax(0).tolist(), closeness.max(0).tolist(), strict=True)
    for j, (key, best, close) in enumerate(found):
        if close > _NEAR and key not in line.first and key not in section.topic:
            word = line.words[places[best - 1]]
            yield Neighbour(word, query.words[j], None, s, j, s.asked.share[j], close)


def _find_near_in_context(s: SentenceContext) -> Iterator[Neighbour]:
    if (table := s.similar.words.get(s.row)) is None:
        return
    line, query, places = s.line, s.query, list(s.line.first.values())
    found = zip(query.index, table.argmax(0).tolist(), table.max(0).tolist(), strict=True)
    for j, (key, best, close) in enumerate(found):
        if close > _NEAR:
            word, share = line.words[places[best]], s.asked.share[j]
            yield Neighbour(word, query.words[j], None, s, j, share, close, key in line.first)


# fmt: off
MATCH: Table[SentenceContext, Match] = Table("match", _find_matches, _match_reason, [
    Feature("share", "The word's share", lambda m: m.share),
    Feature("rarity", "Its rarity", lambda m: m.s.asked.rarity[m.j]),
    Feature("count", "The same for every word", lambda m: 0.25),
    Feature("beyond_topic", "Its share, unless it names the topic", lambda m: m.new),
    Feature("first_in_passage", "No earlier sentence holds it", lambda m: m.new * m.first),
    Feature("only_in_passage", "No other sentence holds it", lambda m: m.new * (m.count == 1)),
    Feature("not_in_partner", "The other likely passage lacks it",
            lambda m: m.new * m.s.section.partner_lacks[m.j] / m.count),
    Feature("rare_among_sentences", "Few likely sentences hold it", _rare_among_sentences),
    Feature("rare_among_passages", "Few passages hold it",
            lambda m: m.share / max(1, m.s.asked.passages_with[m.j]) if m.word else 0.0),
    Feature("bigram", "Its neighbour matches too", lambda m: m.new * m.paired),
    Feature("name", "It is a name", lambda m: m.new * bool(m.word and m.word.term.capital)),
    Feature("number", "It is a date or number",
            lambda m: float(bool(m.word and (m.word.term.date or m.word.term.number)))),
    Feature("common_word", "It is no name",
            lambda m: 0.25 * bool(m.new and m.word and not m.word.term.capital) / m.count),
    Feature("focus", "It follows the wh-word", lambda m: (m.j == m.s.query.focus) / m.count),
    Feature("near_wh_word", "It is near the wh-word", lambda m: m.new * m.s.query.nearness[m.j]),
    Feature("same_role", "It has the same role in both", lambda m: m.share * m.same_role),
    Feature("question_verb", "It is a verb of the question", lambda m: m.verb / m.count),
])

# By static vectors, for the words of the question that the sentence lacks.
NEAR: Table[SentenceContext, Neighbour] = Table("near", _find_near, _CLOSE, [
    Feature("share", "The word's share, by how close it is", lambda n: n.value),
    Feature("strong", "It is very close", lambda n: n.share * max(0.0, n.close - _VERY_NEAR)),
    Feature("not_in_passage", "The passage lacks the word itself", lambda n: n.lacked),
    Feature("not_in_pair", "So does the other likely passage",
            lambda n: n.lacked * n.s.section.partner_lacks[n.j]),
    Feature("best_in_passage", "No word of the passage is closer",
            lambda n: n.lacked * (n.close >= n.s.section.closest[n.j] - 1e-5)),
    Feature("focus", "It follows the wh-word",
            lambda n: (n.close - _NEAR) * (n.j == n.s.query.focus)),
])

# By the encoder's reading of each word in its sentence.
SENSE: Table[SentenceContext, Neighbour] = Table("sense", _find_near_in_context, _CLOSE, [
    Feature("share", "The word's share, by how close it is", lambda n: n.value * (not n.same)),
    Feature("strong", "It is very close",
            lambda n: n.share * max(0.0, n.close - _VERY_NEAR) * (not n.same)),
    Feature("best_anywhere", "No word of any sentence is closer",
            lambda n: n.value * (n.close >= n.s.similar.closest_words[n.j])),
    Feature("same_word", "The same word is used alike", lambda n: n.value * n.same,
            "{subject} is used much as {other} is in the question."),
    Feature("focus", "It follows the wh-word",
            lambda n: (n.close - _NEAR) * (n.j == n.s.query.focus)),
])
# fmt: on
