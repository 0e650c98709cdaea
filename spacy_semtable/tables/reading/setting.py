"""The scalars of a sentence's place in a long document, and in a list, a table or code."""

import math
from collections.abc import Mapping
from functools import cached_property

from ..._features import Feature
from ...document.groups import Groups
from ...document.layout import Offsets
from ...search.keywords import Keywords
from ...text.words import find_terms
from ..features import AGAINST, FOR, ScalarGroup, Statement
from ..lexical.context import SentenceContext

_FEW = 12  # sections, among which rarity says little


class Setting:
    """For one question. `chances` are the search's."""

    def __init__(
        self, keywords: Keywords, groups: Groups, chances: Mapping[Offsets, float]
    ) -> None:
        self.keywords, self.groups = keywords, groups
        self.length = min(1.0, max(0.0, math.log(max(1, len(keywords.scores)) / _FEW)))
        best = max(chances.values(), default=1.0)
        self.shares, self.nearness = chances, {at: value / best for at, value in chances.items()}


class SetSentence(SentenceContext):
    setting: Setting

    @cached_property
    def part(self) -> tuple[str, Offsets | None]:
        return self.setting.groups.part(self.line.sentence.offsets)

    @cached_property
    def covered(self) -> float:
        return self.setting.keywords.share(self.line.first, self.section.candidate.terms.title)

    @property
    def keywords(self) -> float:
        return self.setting.keywords.scores[self.line.sentence.section]


def _from_lead(s: SetSentence) -> float:
    if (lead := s.part[1]) is None:
        return 0.0
    keys = {term.key for term in find_terms(s.text, *lead)}
    title = s.section.candidate.terms.title
    return s.setting.keywords.share(s.line.first, title, keys) - s.covered


def _section_covers(s: SetSentence) -> float:
    terms = s.section.candidate.terms
    return s.setting.keywords.share(terms.keys, terms.title)


# fmt: off
SETTING = ScalarGroup[SetSentence]("setting", Statement(
    "It or its passage holds words of the question that are rare in these documents.",
    Feature("keywords", "Its passage's BM25", lambda s: s.keywords / 15 * s.setting.length),
    Feature("of_best", "That, as a part of the best passage's",
            lambda s: s.keywords / max(1e-9, s.setting.keywords.best) * s.setting.length),
    Feature("covered", "How much of the question it covers",
            lambda s: s.covered * s.setting.length),
    Feature("passage_covers", "How much its passage does",
            lambda s: _section_covers(s) * s.setting.length),
    tone=FOR,
), Statement(
    "By words and meaning together, it is among the best of a long text.",
    Feature("promise", "Its chance by the search",
            lambda s: s.setting.shares.get(s.line.sentence.offsets, 0) * s.setting.length),
    Feature("near_best", "How near the best it comes",
            lambda s: s.setting.nearness.get(s.line.sentence.offsets, 0) * s.setting.length),
    tone=FOR,
), Statement(
    "Its header or lead-in holds words of the question that it lacks itself.",
    Feature("from_lead", "Their share", _from_lead),
    tone=FOR,
), Statement(
    "It only names columns, or draws a line.",
    Feature("header", "It is a table's header", lambda s: s.part[0] == "header"),
    Feature("rule", "It is a fence or a rule",
            lambda s: s.structure.kind(s.line.sentence.offsets) == "rule"),
    tone=AGAINST,
), Statement(
    "It is an item, a row or code, or leads in to one.",
    Feature("lead", "It leads in", lambda s: s.part[0] == "lead"),
    Feature("item", "It is an item", lambda s: s.part[0] in ("list", "steps")),
    Feature("row", "It is a row", lambda s: s.part[0] == "table"),
    Feature("code", "It is code", lambda s: s.part[0] == "code"),
), Statement(
    None, Feature("length", "How long the text is", lambda s: s.setting.length),
))
# fmt: on
