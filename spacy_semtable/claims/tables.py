"""A claim's table, with a row for each word in its role, and its scalars."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .._features import Feature
from ..pretrained.judge import Judge
from ..search.evidence import Pick, Sources
from ..search.lexicon import shipped_lexicon
from ..tables.cells import column_of
from ..text.words import Term
from .conflicts import (
    KINDS,
    Conflict,
    find_replacements,
    find_small_words,
    find_swaps,
    match_quantities,
)
from .lines import Line

_CLAUSE = re.compile(r"[,;] (?:and |but |while )?| (?:and|but|while|after|before|because|when) ")
_LEAST_PART, _MOST_PARTS = 6, 3  # words, and parts


@dataclass
class Row:
    """What the sources make of one word of the claim."""

    term: Term
    content: bool
    rarity: float
    in_best: bool = False
    in_evidence: bool = False
    nearby: bool = False
    anywhere: bool = False
    paired: bool = False
    akin: float = 0.0
    in_context: float = 0.0
    counted: bool = False
    borne_out: float = 0.0
    part: float = 0.0
    conflicts: dict[str, float] = field(default_factory=dict)

    @property
    def lacking(self) -> float:
        return (
            (1 - self.borne_out) if self.counted else float(self.content and not self.in_evidence)
        )


def _conflict(kind: str) -> Feature[Row]:
    return Feature(
        kind, f"It has a conflict of the kind {kind}", lambda r: r.conflicts.get(kind, 0.0)
    )


# fmt: off
CHANNELS: list[Feature[Row]] = [
    Feature("content", "It is no stop word", lambda r: r.content),
    Feature("in_best", "The best sentence has it", lambda r: r.content and r.in_best),
    Feature("paired", "The evidence has it beside the same word", lambda r: r.paired),
    Feature("lacking", "The evidence lacks it", lambda r: r.lacking),
    Feature("rare", "That, by its rarity", lambda r: r.lacking * r.rarity),
    Feature("not_nearby", "So do its titles and neighbours", lambda r: r.lacking * (not r.nearby)),
    Feature("nowhere", "So do all the sources", lambda r: r.lacking * (not r.anywhere)),
    Feature("name", "It is a name that the evidence lacks", lambda r: r.lacking * r.term.capital),
    Feature("unknown_name", "It is a name that all the sources lack",
            lambda r: r.lacking * r.term.capital * (not r.anywhere)),
    Feature("quantity", "It is a number or date that is not borne out",
            lambda r: r.lacking * r.counted),
    Feature("unknown_quantity", "All the sources lack that",
            lambda r: r.lacking * r.counted * (not r.anywhere)),
    Feature("borne_out", "It is a number or date that is", lambda r: r.borne_out),
    Feature("no_kin", "How far the nearest word is, by static vectors",
            lambda r: r.lacking * (1 - r.akin)),
    Feature("far", "How far it is, by the encoder's", lambda r: r.content * (1 - r.in_context)),
    Feature("lacking_far", "That, where the evidence lacks it",
            lambda r: r.lacking * (1 - r.in_context)),
    Feature("clause", "The judge's doubt of its clause", lambda r: r.content * r.part),
    *map(_conflict, KINDS),
]
# fmt: on


class Comparison:
    """One claim beside its evidence. `judged` has log chances, by how much the judge was shown."""

    def __init__(self, claim: Line, picks: list[Pick], sources: Sources, judge: Judge) -> None:
        self.claim, self.picks, self.size = claim, picks, len(sources)
        self.evidence = [Line(sources.text, p.sentence, sources.said(p.sentence)) for p in picks]
        self.rows = self._rows(sources)
        self.conflicts: list[Conflict] = [
            each
            for find in (find_swaps, find_small_words, find_replacements)
            for each in find(claim, self.evidence)
        ]
        self._judge(self._count(), sources, judge)
        for kind, places, _, fit in self.conflicts:
            for row in (self.rows[i] for i in places):
                row.conflicts[kind] = max(fit, row.conflicts.get(kind, 0))

    def _rows(self, sources: Sources) -> list[Row]:
        claim, lexicon = self.claim, shipped_lexicon()
        keys = [line.keys[i] for line in self.evidence for i in line.content]
        pairs, nearby = (
            set(zip(keys, keys[1:], strict=False)),
            sources.context([p.sentence for p in self.picks]),
        )
        own, *others = sources.embed([line.said.text for line in (claim, *self.evidence)])
        in_context = (own.words @ np.concatenate([each.words for each in others]).T).max(
            1, initial=0
        )
        vectors = [lexicon.vectors[lexicon.find(each)] for each in (claim.keys, keys)]
        akin = (vectors[0] @ vectors[1].T).max(1, initial=0)
        rows = [
            Row(
                term, i in claim.content, lexicon.rarity(term.key) / 10,
                term.key in self.evidence[0].keys, term.key in keys, term.key in nearby,
                term.key in sources.keys, akin=float(akin[i]),
                in_context=float(in_context[i]) if own.words[i].any() else float(term.key in keys),
            )
            for i, (_, _, term) in enumerate(claim.words)
        ]  # fmt: skip
        for i, j in zip(claim.content, claim.content[1:], strict=False):
            if (claim.keys[i], claim.keys[j]) in pairs:
                rows[i].paired = rows[j].paired = True
        return rows

    def _count(self) -> list[tuple[int, int, str]]:
        """Marks the quantities. Gives the source's words for those that only differ in form."""
        rewritten = []
        for claimed, level, words, conflict in match_quantities(self.claim, self.evidence):
            for i in self.claim.quantities[claimed]:
                self.rows[i].counted, self.rows[i].borne_out = True, level
            self.conflicts += [conflict] if conflict else []
            if level == 1 and claimed.kind not in ("date", "count") and not claimed.bound:
                rewritten.append((claimed.start, claimed.end, words))
        return rewritten

    def _judge(
        self, rewritten: Sequence[tuple[int, int, str]], sources: Sources, judge: Judge
    ) -> None:
        def statement(start: int, end: int) -> str:
            """The judge cannot convert units."""
            text = self.claim.said.text[:end]
            for i, j, words in rewritten[::-1]:
                text = text[:i] + words + text[j:] if start <= i and j <= end else text
            return text[start:]

        sentences, parts = [pick.sentence for pick in self.picks], _parts(self.claim)
        whole = statement(0, len(self.claim.said.text))
        pairs = [(sources.premise(sentences), whole), (sources.premise(sentences[:1]), whole)]
        pairs = pairs[:1] * 2 if parts else pairs
        for part in (statement(*each) for each in parts):
            pairs.append((sources.premise([sources.best_for(part, sentences)]), part))
        found = dict(zip(set(pairs), judge.judge(list(set(pairs))), strict=True))
        self.together, self.alone, *self.clauses = (found[pair] for pair in pairs)
        for (start, end), outcome in zip(parts, self.clauses, strict=True):
            for row, word in zip(self.rows, self.claim.own, strict=True):
                row.part = 1 - math.exp(outcome[0]) if start <= word.start < end else row.part

    def arrays(self) -> dict[str, np.ndarray]:
        columns = [column_of(self.claim.role(word)) for word in self.claim.words]
        return {
            "cells": np.array([[c.compute(row) for c in CHANNELS] for row in self.rows], "float32"),
            "columns": np.array(columns, "int64"),
            "scalars": np.array([scalar.compute(self) for scalar in SCALARS], "float32"),
        }

    def share(self, channel: str) -> float:
        (feature,) = (each for each in CHANNELS if each.name == channel)
        return sum(map(feature.compute, self.rows)) / max(1, len(self.claim.content))


def _parts(claim: Line) -> list[tuple[int, int]]:
    """The clauses of a long claim, so that a wrong half cannot hide behind a right one."""
    text, found, start = claim.said.text, [], 0
    least = max(_LEAST_PART, len(claim.own) // (_MOST_PARTS + 1) + 1)
    for cut in _CLAUSE.finditer(text):
        sizes = len(text[start : cut.start()].split()), len(text[cut.end() :].split())
        if min(sizes) >= least:
            found.append((start, cut.start()))
            start = cut.end()
    return [*found, (start, len(text))] if found else []


def _odds(outcome: np.ndarray, i: int) -> float:
    return float(outcome[i] - np.logaddexp.reduce(np.delete(outcome, i))) / 4


def _clauses(c: Comparison, i: int) -> list[float]:
    return [_odds(each, i) for each in c.clauses or [c.together]]


def _mean_of(channel: str) -> Feature[Comparison]:
    return Feature(
        f"mean_{channel}", "That channel, over its words", lambda c: 2 * c.share(channel)
    )


# fmt: off
SCALARS: list[Feature[Comparison]] = [
    Feature("entailed", "The judge's odds that the evidence bears it out",
            lambda c: _odds(c.together, 0)),
    Feature("denied", "Its odds that the evidence denies it", lambda c: _odds(c.together, 1)),
    Feature("open", "Its odds that the evidence leaves it open", lambda c: _odds(c.together, 2)),
    Feature("surely_denied", "The chance of a denial", lambda c: math.exp(c.together[1])),
    Feature("entailed_alone", "The same for the best sentence alone", lambda c: _odds(c.alone, 0)),
    Feature("denied_alone", "Likewise", lambda c: _odds(c.alone, 1)),
    Feature("worst_clause", "The odds for its weakest clause", lambda c: min(_clauses(c, 0))),
    Feature("mean_clause", "The mean over its clauses", lambda c: float(np.mean(_clauses(c, 0)))),
    Feature("denied_clause", "The odds that a clause is denied", lambda c: max(_clauses(c, 1))),
    Feature("covered", "The share of it that the best sentence has", lambda c: c.picks[0].covers),
    Feature("gathered", "The share that all the evidence has",
            lambda c: sum(p.gain for p in c.picks)),
    Feature("closeness", "How close the best sentence is in meaning",
            lambda c: c.picks[0].closeness),
    Feature("spread", "How many sentences it rests on", lambda c: (len(c.picks) - 1) / 3),
    Feature("length", "How long it is", lambda c: math.log1p(len(c.claim.content)) / 3),
    Feature("unread", "The part of the sources that is not evidence",
            lambda c: 1 - len(c.picks) / c.size),
    *map(_mean_of, ("lacking", "nowhere", "far", "paired")),
]
# fmt: on
FEATURE_NAMES = [each.name for each in CHANNELS] + [each.name for each in SCALARS]
