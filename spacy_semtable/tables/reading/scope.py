"""The table of the codes and periods that a question names, and the scalars of named documents."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..._features import Feature
from ...search.scope import Held, Scope
from ...text.words import Word, term
from ..features import AGAINST, FOR, Hit, ScalarGroup, Statement, Table
from ..lexical.context import SentenceContext


class ScopedSentence(SentenceContext):
    scope: Scope


@dataclass(slots=True)
class Named(Hit):
    held: Held


def _named(s: ScopedSentence) -> Iterator[Named]:
    for held in s.scope.held(s.section.candidate.terms, s.line.sentence.offsets):
        yield Named(None, Word(held.code.start, held.code.end, term("a")), None, held)


def _lacking(period: bool) -> list[Feature[Named]]:
    name = "period" if period else "code"

    def of(value: str) -> Callable[[Named], float]:
        return lambda n: (n.held.code.period == period) * (1 - getattr(n.held, value))

    return [
        Feature(name, f"The sentence and all that it is read under lack this {name}", of("here")),
        Feature(f"{name}_from_passage", "So does its passage", of("in_section")),
        Feature(f"{name}_from_all", "So do all the others", of("anywhere")),
        Feature(
            f"other_{name}",
            "It has another of the same form",
            lambda n: (n.held.code.period == period) * n.held.rival,
            f"It is about another {name} than {{other}}.",
        ),
    ]


def _document(s: ScopedSentence) -> float:
    return s.scope.document(s.section.candidate.terms)


# fmt: off
IN_SCOPE: Table[ScopedSentence, Named] = Table(
    "in_scope", _named, "It is about {other}, which the question names.", [
    Feature("code", "It or a heading has this code or version",
            lambda n: n.held.here == 1 and not n.held.code.period),
    Feature("period", "It or a heading has this period",
            lambda n: n.held.here == 1 and n.held.code.period),
], on_question=True)

OUT_OF_SCOPE: Table[ScopedSentence, Named] = Table(
    "out_of_scope", _named, "It is not clearly about {other}.", [*_lacking(False), *_lacking(True)],
    tone=AGAINST, on_question=True)

SCOPE = ScalarGroup[ScopedSentence]("scope", Statement(
    "The question names its document.",
    Feature("document", "How surely", lambda s: max(0.0, _document(s))),
    Feature("one_of_two", "It names another too", lambda s: max(0.0, _document(s)) * (
        sorted([0.0, 0.0, *s.scope.named.values()])[-2] / 12)),
    tone=FOR,
), Statement(
    "The question names another document.",
    Feature("other_document", "How surely", lambda s: max(0.0, -_document(s))),
    tone=AGAINST,
), Statement(
    "The question names a heading or title above it.",
    Feature("title", "The question's share", lambda s: s.scope.in_title(s.section.candidate.terms)),
    tone=FOR,
), Statement(
    "The question names the heading or title of another passage.",
    Feature("other_title", "The question's share",
            lambda s: s.scope.in_other_title(s.section.candidate.terms)),
    tone=AGAINST,
))
# fmt: on
