"""The scalars of a sentence: its place and form, its passage, the question, and its rivals."""

import math
import unicodedata
from collections.abc import Callable

from ..._features import Feature
from ...search.lexical.query import KINDS
from ..features import ScalarGroup, Statement, Values
from .context import SentenceContext, part_of
from .question_words import MATCH

_CLOSE = 0.35
# `match` is the first table of every model that reads these scalars.
_BEYOND_TOPIC = [channel.name for channel in MATCH.channels].index("beyond_topic")
_Group = ScalarGroup[SentenceContext]


def _length(s: SentenceContext) -> float:
    return math.log((len(s.line.words) + 1) / 20)


def _is_fragment(s: SentenceContext) -> bool:
    opening, closing = s.text[s.line.sentence.start], s.text[s.line.sentence.end - 1]
    unclosed = closing.isalnum() or unicodedata.combining(closing) > 0
    return (not s.index and opening.islower()) or (s.last and unclosed and opening.isalpha())


def _names_partner(s: SentenceContext) -> float:
    own = s.section.candidate.terms.keys - s.section.topic.keys()
    return sum(p.chance * part_of(p.topic, own) ** 2 for p in s.section.partners)


def _missed_by_pair(s: SentenceContext) -> float:
    pairs = zip(s.section.missed, s.section.partner_lacks, strict=True)
    return sum(share * lacks for share, lacks in pairs)


def _heading(s: SentenceContext) -> float:
    """The similarity of the heading or FAQ question above the sentence, fading with distance."""
    for distance, line in enumerate(s.section.lines[s.index :: -1] if s.similar.embedded else ()):
        if s.structure.leads_in(line.sentence.offsets):
            return float(s.similar.whole[line.row]) / 2 ** (distance - 1) if distance else 0.0
    return 0.0


def _best_share(s: SentenceContext) -> float:
    if s.similar.best_share is None:
        s.similar.best_share = s.similar.likeliest(s.cells[:, -1, _BEYOND_TOPIC].tolist())
    return s.similar.best_share


def _share(s: SentenceContext, step: int = 0) -> float:
    return float(s.cells[s.row + step, -1, _BEYOND_TOPIC])


def _kind(name: str) -> Feature[SentenceContext]:
    return Feature(name, f"The question is of the kind {name}", lambda s: s.query.kinds[name])


def _names(share: float) -> str:
    return "names" if share > 0.9 else "names part of" if share > 0.1 else "does not name"


def _mentions(share: float) -> str:
    return "mentions" if share > 0.5 else "hints at"


def _closeness(subject: str, name: str) -> Callable[[Values], str]:
    def reason(v: Values) -> str:
        degree = "close" if v[name] > _CLOSE else "only loosely related"
        return f"{subject} is {degree} in meaning to the question."

    return reason


def _closest_words(v: Values) -> str:
    behind = v["behind_passage"]
    rank = "Another sentence of its passage has" if behind else "Of its passage, it has"
    return f"{rank} the words closest in meaning to the question's."


def _closest_whole(v: Values) -> str:
    rank = "another sentence is closer" if v["behind_all"] else "it is the sentence closest"
    return f"Read as a whole, {rank} in meaning to the question."


# fmt: off
POSITION = _Group("position", Statement(
    lambda v: f"It is sentence {v['index'] + 1} of its passage, not the first.",
    Feature("not_first", "It is not its passage's first", lambda s: s.index > 0),
    Feature("depth", "How far in it is", lambda s: math.log1p(min(s.index, 12))),
    Feature("past_second", "It comes after the second", lambda s: s.index > 1),
    Feature("last", "It is the last", lambda s: s.last and s.index > 0),
))

FORM = _Group("form", Statement(
    lambda v: f"It is on the {'short' if v['short'] else 'long'} side.",
    Feature("short", "How far it is under 20 words", lambda s: max(0.0, -_length(s))),
    Feature("long", "How far it is over them", lambda s: min(2.0, max(0.0, _length(s)))),
), Statement(
    lambda v: f"It looks like a {'heading' if v['heading'] else 'fragment'}.",
    Feature("fragment", "A chunk's edge seems to cut it", _is_fragment),
    Feature("heading", "It is a heading",
            lambda s: s.structure.kind(s.line.sentence.offsets) == "heading"),
), Statement(
    "It asks a question itself.",
    Feature("question", "It ends in ?", lambda s: s.text[s.line.sentence.end - 1] == "?"),
))

PASSAGE = _Group("passage", Statement(
    lambda v: f"By word overlap, its passage is {min(0.99, 1 - v['doubt']):.0%} likely to be "
    "needed.",
    Feature("doubt", "The chance that it is not needed", lambda s: 1 - s.section.candidate.chance),
    Feature("log_doubt", "The same, on a log scale",
            lambda s: -math.log(max(s.section.candidate.chance, 1e-5)) / 4),
), Statement(
    lambda v: f"Its passage has a {v['alone']:.0%} chance of needing no second one.",
    Feature("alone", "That chance", lambda s: s.section.candidate.alone),
), Statement(
    "Its passage has no title that names its topic.",
    Feature("untitled", "It has none", lambda s: not s.section.candidate.terms.titled),
), Statement(
    lambda v: f"Its passage has {'many' if v['length'] > 0 else 'few'} sentences.",
    Feature("length", "Their number", lambda s: math.log(min(len(s.section.lines), 16) / 3)),
), Statement(
    lambda v: f"The question {_names(1 - v['topic_not_asked'])} its passage's topic.",
    Feature("topic_not_asked", "The part of it that the question lacks",
            lambda s: 1 - part_of(s.section.topic, s.query.index)),
), Statement(
    lambda v: f"The question {_names(1 - v['partner_not_asked'])} the other likely passage's "
    "topic.",
    Feature("partner_not_asked", "The part of it that the question lacks", lambda s: sum(
        p.chance * (1 - part_of(p.topic, s.query.index)) for p in s.section.partners)),
), Statement(
    lambda v: f"Its passage {_mentions(v['names_partner'])} the topic of another likely passage.",
    Feature("names_partner", "How much of that topic", _names_partner),
), Statement(
    lambda v: f"Another likely passage {_mentions(v['named_by_partner'])} its passage's topic.",
    Feature("named_by_partner", "How much of this topic", lambda s: sum(s.section.named_by)),
), Statement(
    lambda v: f"Its passage lacks {v['question_missed']:.0%} of the question's words, by rarity.",
    Feature("question_missed", "That share", lambda s: sum(s.section.missed)),
    Feature("question_missed_by_pair", "The share that its partner lacks too", _missed_by_pair),
))

# These are the same for all of a question's sentences, so they cannot say why one was chosen.
QUESTION = _Group("question", Statement(
    None,
    *map(_kind, KINDS),
    Feature("length", "The question's length", lambda s: math.log((s.query.length + 1) / 16)),
))

MEANING = _Group("meaning", Statement(
    _closest_words,
    Feature("similarity", "Its closeness by static vectors", lambda s: s.similar.static[s.row]),
    Feature("behind_passage", "How far its passage's best is ahead",
            lambda s: max(s.similar.static[s.section.rows]) - s.similar.static[s.row]),
    Feature("behind_all", "How far the best of all is ahead",
            lambda s: max(0.0, s.similar.best_static - s.similar.static[s.row])),
))

# Users' programs and stored Docs know this group by the name "gist".
EMBEDDING = _Group("gist", Statement(
    _closest_whole,
    Feature("read", "The encoder read the sentences", lambda s: s.similar.embedded),
    Feature("similarity", "Its closeness by the encoder", lambda s: s.similar.whole[s.row]),
    Feature("behind_passage", "How far its passage's best is ahead",
            lambda s: s.similar.whole[s.section.rows].max() - s.similar.whole[s.row]),
    Feature("behind_all", "How far the best of all is ahead",
            lambda s: s.similar.best_whole - s.similar.whole[s.row]),
    Feature("share", "Its softmax among all", lambda s: s.similar.share[s.row]),
    Feature("passage_behind", "How far the closest passage is ahead of its own",
            lambda s: s.similar.best_passage - s.similar.passage[s.row]),
), Statement(
    _closeness("The sentence before it", "previous"),
    Feature("previous", "That closeness", lambda s: s.index and s.similar.whole[s.row - 1]),
), Statement(
    _closeness("The heading above it", "heading"),
    Feature("heading", "That closeness", _heading),
))

RIVALS = _Group("rivals", Statement(
    "Another sentence holds more of the question's words.",
    Feature("share_behind_passage", "How far its passage's best is ahead",
            lambda s: float(s.cells[s.section.rows, -1, _BEYOND_TOPIC].max()) - _share(s)),
    Feature("share_behind_all", "How far the best of all is ahead",
            lambda s: max(0.0, _best_share(s) - _share(s))),
), Statement(
    "The sentence before or after it holds some of the question's words.",
    Feature("share_before", "The share before it", lambda s: s.index and _share(s, -1)),
    Feature("share_after", "The share after it", lambda s: 0.0 if s.last else _share(s, 1)),
), Statement(
    "The next sentence starts with a pronoun.",
    Feature("pronoun_after", "It does",
            lambda s: not s.last and s.section.lines[s.index + 1].pronoun is not None),
))
# fmt: on
