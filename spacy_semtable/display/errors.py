"""The page of `semtable evaluate --html`: scores by question type, and the mistakes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..document.layout import Key
from .page import fill_template
from .view import make_view


class Mistake(NamedTuple):
    id: str | int
    type: str | None
    doc: Doc
    gold: frozenset[Key]
    missed: int  # as the scores count them, which includes facts that name no sentence
    wrong: int


def render_errors(
    summary: Mapping[str, Mapping[str, float]], mistakes: Sequence[Mistake], total_mistakes: int
) -> str:
    """`summary` maps "all" and each question type to the result of `scorer.summarise`."""
    views = [(mistake, make_view(mistake.doc, mistake.gold)) for mistake in mistakes]
    return fill_template("errors.html", summary=summary, mistakes=views, total=total_mistakes)
