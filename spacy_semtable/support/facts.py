"""What the support pipe leaves in a Doc: facts, possible facts, reasons, scores and the answer."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import index
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from .._stored import check_version
from ..document.layout import (
    Key,
    Layout,
    PassageOffsets,
    find_layout,
    read_layout,
    span_at,
    write_layout,
)
from ..document.places import own_meta
from ..document.sections import Section
from ..document.structure import Structure
from ..document.tokens import text_of
from ..pretrained.pairs import Answer

_KEY, _VERSION = "semtable.support", 3
_LEAST_CHANCE = 1e-6
# By the passage's start. Without it, each fact of a long passage would find its blocks anew.
_STRUCTURES: WeakKeyDictionary[Doc, dict[int, Structure]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Reason:
    """One thing that moved a sentence's logit by `weight`. `str(reason)` says it in plain words.

    `span` is its words in the sentence and `matched_span` those in the question or, for a bridge,
    in the other passage; `linked` is then (passage index, sentence index) of the other fact.
    `cells` index `doc._.role_tables[p][i][table]`.
    """

    weight: float
    table: str
    role: str | None = None
    span: Span | None = None
    matched_role: str | None = None
    matched_span: Span | None = None
    linked: Key | None = None
    cells: tuple[tuple[int, ...], ...] = field(default=(), repr=False)
    _line: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self._line

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": str(self),
            "weight": self.weight,
            "table": self.table,
            "role": self.role,
            "span": None if self.span is None else self.span.text,
            "matched_role": self.matched_role,
            "matched_span": None if self.matched_span is None else self.matched_span.text,
        }


@dataclass(frozen=True)
class Fact:
    """A sentence with its score. `start_char` and `end_char` count its passage's characters."""

    passage_index: int
    sentence_index: int
    title: str | None
    id: Any = field(hash=False)
    meta: Any = field(hash=False)
    text: str
    start_char: int
    end_char: int
    score: float
    span: Span = field(repr=False, compare=False)
    _stored: Mapping[str, Any] = field(repr=False, compare=False)
    _place: PassageOffsets = field(repr=False, compare=False)

    @property
    def _key(self) -> Key:
        return self.passage_index, self.sentence_index

    @property
    def _explained(self) -> Mapping[str, Any]:
        key = f"{self.passage_index}:{self.sentence_index}"
        if key in self._stored["explained"]:
            return self._stored["explained"][key]
        return {"bias": 0.0, "reasons": _unscored(self, key)}

    @cached_property
    def headings(self) -> tuple[str, ...]:
        """The headings above it, outermost first."""
        place, doc = self._place, self.span.doc
        if not self.text:
            return tuple(place.headings or ())
        known = _STRUCTURES.setdefault(doc, {})
        structure = known.setdefault(place.start, Structure(text_of(doc), [place]))
        return structure.headings(place.sentences[self.sentence_index])

    @property
    def bias(self) -> float:
        """The logit of a sentence with empty tables. The reasons' weights add the rest."""
        return self._explained["bias"]

    @cached_property
    def reasons(self) -> list[Reason]:
        """The largest absolute weight first, after the default model's strongest in favour."""

        def span(offsets: Sequence[int] | None) -> Span | None:
            return None if offsets is None else span_at(self.span.doc, offsets[0], offsets[1])

        return [
            Reason(
                weight, table, role, span(own), other_role, span(other),
                linked and tuple(linked), tuple(map(tuple, cells)), line,
            )
            for weight, table, line, role, own, other_role, other, linked, cells
            in self._explained["reasons"]
        ]  # fmt: skip

    def to_dict(self, reasons: bool = False) -> dict[str, Any]:
        names = "passage_index sentence_index title id meta text start_char end_char score"
        found = {name: getattr(self, name) for name in names.split()}
        found |= {"headings": list(self.headings)} if self.headings else {}
        return found | ({"reasons": [each.to_dict() for each in self.reasons]} if reasons else {})


def _unscored(fact: Fact, key: str) -> list[list[Any]]:
    """Why a sentence never reached the network."""
    stored, chance, linked = fact._stored, _LEAST_CHANCE, None
    if stored["scores"] is None:
        return []
    if not fact.text:
        table, line = "blank", "It is blank."
    elif (linked := stored["copies"].get(key)) is not None:
        table, line = "copy", f"It repeats sentence {linked[1] + 1} of passage {linked[0] + 1}."
    else:
        table, (line, found) = "shortlist", _dropped(fact)
        chance = min(max(found, chance), 0.49)
    return [[math.log(chance / (1 - chance)), table, line, None, None, None, None, linked, ()]]


def _dropped(fact: Fact) -> tuple[str, float]:
    """Why the shortlist dropped a sentence, and the chance that it gave it."""
    p, stored = fact.passage_index, fact._stored
    weighed = {Section(*row[:3]): row[3] for row in stored["chances"] if row[0] == p}
    cut = any(section != (p, 0, len(stored["scores"][p])) for section in weighed)
    line = f"The shortlist dropped its {'section' if cut else 'passage'}"
    for section, chance in weighed.items():
        if section.holds((p, fact.sentence_index)):
            return f"{line}, which has a {chance:.1%} chance of being needed.", chance
    why = "repeats another or is further from the question than many others are"
    return f"{line}, which {why}.", 0.0


def _stored(doc: Doc) -> Mapping[str, Any] | None:
    if (stored := doc.user_data.get(_KEY)) is None:
        return None
    check_version("a Doc's facts", stored.get("version"), _VERSION)
    return stored if stored["version"] == _VERSION else _migrated(stored)


def _migrated(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Version 1 has no answers and no threshold, and version 2 no possible facts."""
    return {"answers": [], "threshold": None, "possible": [], **stored, "version": _VERSION}


def write_facts(
    doc: Doc,
    facts: Iterable[Key],
    scores: list[list[float]] | None = None,
    explained: Mapping[str, Any] | None = None,
    chances: Mapping[Section, float] | None = None,
    copies: Mapping[Key, Key] | None = None,
    by_title: bool = False,
    answers: Mapping[Key, Answer] | None = None,
    possible: Iterable[Key] = (),
    threshold: float | None = None,
) -> None:
    """Without `scores`, these are gold facts."""
    doc.user_data[_KEY] = {
        "version": _VERSION,
        "facts": sorted(facts),
        "scores": scores,
        "explained": {} if explained is None else explained,
        "chances": [[*section, chance] for section, chance in (chances or {}).items()],
        "copies": {f"{p}:{i}": first for (p, i), first in (copies or {}).items()},
        "by_title": by_title,
        "possible": list(possible),
        "threshold": threshold,
        "answers": [[*key, *answer] for key, answer in (answers or {}).items()],
    }


def read_keys(doc: Doc) -> frozenset[Key] | None:
    stored = _stored(doc)
    return None if stored is None else frozenset((p, i) for p, i in stored["facts"])


def passage_chances(doc: Doc) -> dict[int, float]:
    """By the search, for each passage that it weighed: that of its likeliest section."""
    rows = (_stored(doc) or {}).get("chances", ())
    return {row[0]: row[3] for row in sorted(rows, key=lambda row: row[3])}


def threshold_of(doc: Doc) -> float | None:
    return (_stored(doc) or {}).get("threshold")


def labelled_by_title(doc: Doc) -> bool:
    return bool((_stored(doc) or {}).get("by_title"))


def forget_facts(doc: Doc) -> None:
    doc.user_data.pop(_KEY, None)


def in_range(layout: Layout, key: Key) -> bool:
    p, i = key
    return 0 <= p < len(layout.passages) and 0 <= i < len(layout.passages[p].sentences)


def make_facts(doc: Doc, keys: Iterable[Key]) -> list[Fact]:
    stored, layout = _stored(doc), read_layout(doc)
    if stored is None or layout is None:
        return []
    known = (key for key in keys if in_range(layout, key))
    scores = stored["scores"]
    return [
        make_fact(doc, layout, (p, i), scores[p][i] if scores else 1.0, stored) for p, i in known
    ]


def make_fact(doc: Doc, layout: Layout, key: Key, score: float, stored: Mapping[str, Any]) -> Fact:
    """`stored["explained"]` has its reasons."""
    place = layout.passages[key[0]]
    start, end = place.sentences[key[1]]
    span = span_at(doc, start, end) if start < end else doc[0:0]
    skip = start - span.start_char
    text, offsets = span.text[skip : skip + end - start], (start - place.start, end - place.start)
    meta = own_meta(doc, place.meta, *key)
    return Fact(*key, place.title, place.id, meta, text, *offsets, score, span, stored, place)


def explain(doc: Doc, passage_index: int, sentence_index: int) -> Fact:
    """Any sentence of a processed Doc with its score and reasons, whether chosen or not."""
    if _stored(doc) is None:
        raise ValueError("This Doc has no scores. Run semtable_support on a question Doc first.")
    for fact in make_facts(doc, [(passage_index, sentence_index)]):
        return fact
    raise ValueError(f"There is no sentence {sentence_index} in passage {passage_index}.")


def _get_facts(doc: Doc) -> list[Fact]:
    return make_facts(doc, sorted(read_keys(doc) or ()))


def _set_facts(doc: Doc, facts: Iterable[Fact | Key]) -> None:
    if (layout := find_layout(doc)) is None:
        raise ValueError("Only a Doc with a question can have facts. Use make_question_doc.")
    try:
        pairs = ((f.passage_index, f.sentence_index) if isinstance(f, Fact) else f for f in facts)
        keys = {(index(p), index(i)) for p, i in pairs}
    except (TypeError, ValueError):
        raise TypeError("Assign a list of facts, or of (passage_index, sentence_index).") from None
    if (stored := _stored(doc)) is None:
        write_facts(doc, keys)
    else:  # the scores and reasons still hold
        doc.user_data[_KEY] = {**stored, "facts": sorted(keys)}
    write_layout(doc, layout)


def _get_possible(doc: Doc) -> list[Fact]:
    """One that a user has since made a supporting fact is left out."""
    if (stored := _stored(doc)) is None:
        return []
    sure = read_keys(doc) or ()
    return make_facts(doc, ((p, i) for p, i in stored["possible"] if (p, i) not in sure))


def _get_scores(doc: Doc) -> list[list[float]]:
    return [list(scores) for scores in (_stored(doc) or {}).get("scores") or ()]


def _get_answer(doc: Doc) -> Span | None:
    """Each sentence keeps its own answer, so this follows the facts when a user filters them."""
    stored, facts = _stored(doc) or {}, read_keys(doc) or ()
    own = [(margin, at) for p, i, *at, margin in stored.get("answers", ()) if (p, i) in facts]
    return span_at(doc, *max(own)[1]) if own else None


def answer_text(doc: Doc) -> str | None:
    return None if (span := _get_answer(doc)) is None else span.text


def register_extensions() -> None:
    if not Doc.has_extension("answer"):
        Doc.set_extension("answer", getter=_get_answer)
    if not Doc.has_extension("supporting_facts"):
        Doc.set_extension("supporting_facts", getter=_get_facts, setter=_set_facts)
    if not Doc.has_extension("possible_facts"):
        Doc.set_extension("possible_facts", getter=_get_possible)
    if not Doc.has_extension("sentence_scores"):
        Doc.set_extension("sentence_scores", getter=_get_scores)


register_extensions()
