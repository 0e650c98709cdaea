"""The table of the words that read as the answer, and the scalars of the ranker and the reader."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..._features import Feature
from ...text.words import Word, find_terms, term
from ..features import AGAINST, FOR, Hit, ScalarGroup, Statement, Table
from .context import ReadSentence

_Group = ScalarGroup[ReadSentence]
_PLAUSIBLE = -4.0  # a margin below which a span is not worth naming


@dataclass(slots=True)
class Span(Hit):
    margin: float
    share: float
    repeated: float


def _find_span(s: ReadSentence) -> Iterator[Span]:
    if (answer := s.answer) is not None and answer.margin > _PLAUSIBLE:
        keys = [each.key for each in find_terms(s.text, answer.start, answer.end) if each.key]
        repeated = sum(key in s.query.index for key in keys) / max(1, len(keys))
        word, share = (
            Word(answer.start, answer.end, term("a")),
            s.findings.margin_share(answer.margin),
        )
        yield Span(word, s.query.wh, None, answer.margin, share, repeated)


def _ranked(compute: Callable[[ReadSentence, float], float]) -> Callable[[ReadSentence], float]:
    return lambda s: 0.0 if (value := s.relevance) is None else compute(s, value)


def _read(compute: Callable[[ReadSentence, float], float]) -> Callable[[ReadSentence], float]:
    return lambda s: 0.0 if (answer := s.answer) is None else compute(s, answer.margin)


def _neighbour(s: ReadSentence, step: int, leading: bool = False) -> float:
    """How far the sentence beside it stands out by relevance, from 0 to 1."""
    if not 0 <= s.index + step < len(s.section.lines):
        return 0.0
    other = s.section.lines[s.index + step].sentence
    value = s.findings.relevance.get(other.offsets)
    if value is None or leading != s.structure.leads_in(other.offsets):
        return 0.0
    return s.findings.relevance_share(value) * (1 / (1 + math.exp(-value / 3)) if leading else 1)


def _closeness(s: ReadSentence) -> float:
    return s.findings.closeness.get(s.line.sentence.offsets, 0.0)


def _echoes(s: ReadSentence) -> float:
    """The part of its words that only repeat the question."""
    return (sum(key in s.query.index for key in s.line.first) / max(1, len(s.line.first))) ** 4


# fmt: off
READING: Table[ReadSentence, Span] = Table(
    "reading", _find_span, "{own} might be the answer.", [
    Feature("reads_as_answer", 'Its margin over "no answer"', lambda a: max(0.0, a.margin) / 8,
            "{own} reads as the answer."),
    Feature("plausible", "That margin as a chance", lambda a: 1 / (1 + math.exp(-a.margin / 2))),
    Feature("best_answer", "Its share among the sentences that were read", lambda a: a.share),
    Feature("from_question", "The part of it that the question holds", lambda a: a.repeated),
])

RELEVANCE = _Group("relevance", Statement(
    "Read beside the question, it is on the point.",
    Feature("relevant", "The ranker's logit, above 0", _ranked(lambda s, x: max(0.0, x) / 5)),
    tone=FOR,
), Statement(
    "Read beside the question, it is not clearly on the point.",
    Feature("irrelevant", "That logit, below 0", _ranked(lambda s, x: max(0.0, -x) / 5)),
    tone=AGAINST,
), Statement(
    lambda v: f"It is {'the most' if v['leads'] else 'among the more'} relevant of the sentences.",
    Feature("share", "Its softmax among all", _ranked(lambda s, x: s.findings.relevance_share(x))),
    Feature("leads", "It is the best", _ranked(lambda s, x: x >= s.findings.best_relevance)),
    tone=FOR,
), Statement(
    "Another sentence is more relevant to the question.",
    Feature("behind", "By how much",
            _ranked(lambda s, x: max(0.0, s.findings.best_relevance - x) / 5)),
    Feature("unranked", "It was not worth ranking", lambda s: s.relevance is None),
    tone=AGAINST,
), Statement(
    "It comes just after a heading or question that matches this one.",
    Feature("lead_in", "That line's relevance", lambda s: _neighbour(s, -1, leading=True)),
    tone=FOR,
), Statement(
    "A sentence beside it is relevant to the question.",
    Feature("previous", "The share of the one before", lambda s: _neighbour(s, -1)),
    Feature("next", "The share of the one after", lambda s: _neighbour(s, 1)),
), Statement(
    lambda v: f"With its title, it is {'not the closest' if v['less_close'] else 'closest'} "
    "in meaning to the question.",
    Feature("closeness", "That closeness, by the encoder", _closeness),
    Feature("less_close", "How far the best is ahead",
            lambda s: s.findings.best_closeness - _closeness(s)),
), Statement(
    "It adds little to the question's own words.",
    Feature("echo", "The part of its words that the question holds", _echoes),
    tone=AGAINST,
))

NO_ANSWER = _Group("reader", Statement(
    "None of its words clearly reads as the answer.",
    Feature("no_answer", 'How far "no answer" is ahead', _read(lambda s, x: max(0.0, -x) / 8)),
    tone=AGAINST,
), Statement(
    "Another sentence is likelier to hold the answer.",
    Feature("behind", "By how much", _read(lambda s, x: (s.findings.best_margin - x) / 8)),
    Feature("unread", "It was not worth reading", lambda s: s.answer is None),
    tone=AGAINST,
), Statement(
    "No sentence here clearly holds the answer.",
    Feature("none", 'How far "no answer" leads all',
            lambda s: max(0.0, -s.findings.best_margin) / 8),
    tone=AGAINST,
), Statement(
    "Of the sentences that were read, it comes close to an answer.",
    Feature("share", "Its share among them, where the margin is low",
            _read(lambda s, x: s.findings.margin_share(x) * (x <= _PLAUSIBLE))),
    tone=FOR,
))
# fmt: on
