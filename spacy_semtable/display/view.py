"""Chooses what a page shows of a processed Doc, so that its size has a bound."""

from dataclasses import dataclass, field
from itertools import groupby

from spacy.tokens import Doc

from ..document.layout import Layout, read_layout, span_at
from ..srl.frames import Frame
from ..support.base import Key
from ..support.facts import Fact, make_facts, read_keys
from ..support.scorer import sentence_namer
from .chain import Link, find_chain
from .heatmaps import Group, HeatMaps
from .labels import location

_PASSAGES, _EXPLAINED, _TABULATED = 50, 150, 50


@dataclass
class SentenceView:
    fact: Fact
    start: int  # in the Doc's text
    location: str
    chosen: bool
    scored: bool
    mark: str  # beside gold facts: "right", "wrong", "missed" or ""
    explained: bool = True
    frames: list[Frame] = field(default_factory=list)
    tables: tuple[Group, Group] | None = None

    @property
    def key(self) -> Key:
        return self.fact.passage_index, self.fact.sentence_index


@dataclass
class PassageView:
    title: str
    title_at: tuple[int, int]  # a title is not in the Doc's text, so it gets offsets past the end
    sentences: list[SentenceView]

    @property
    def dropped(self) -> bool:
        return not any(each.scored or each.chosen or each.mark for each in self.sentences)


@dataclass
class View:
    question: str
    start: int  # of the question, in the Doc's text
    frames: list[Frame]
    chain: list[tuple[Link, SentenceView]]
    facts: int
    passages: list[PassageView]
    omitted: int  # passages
    first: SentenceView | None  # the sentence that is open at first


def make_view(doc: Doc, gold: frozenset[Key] | None = None) -> View:
    """With `gold`, mistakes are marked, and only the marked sentences get their tables."""
    layout, chosen = read_layout(doc), read_keys(doc)
    if layout is None or chosen is None or (layout.passages and not doc._.sentence_scores):
        raise ValueError("This Doc has no scores. Run semtable_support on a question Doc first.")
    text, (start, end) = doc.text, (layout.question[0][0], layout.question[-1][1])
    tables = {
        (p, i): each
        for p, passage in enumerate(doc._.role_tables)
        for i, each in enumerate(passage)
        if each is not None
    }
    marks = {} if gold is None else _marks(text, layout, chosen, gold)
    filled = [
        (p, i)
        for p, place in enumerate(layout.passages)
        for i, offsets in enumerate(place.sentences)
        if offsets[0] < offsets[1]
    ]
    sentences = {}
    for key, fact in zip(filled, make_facts(doc, filled), strict=True):
        place = layout.passages[key[0]]
        at, where = place.start + fact.start_char, location(fact, text, place)
        sentences[key] = SentenceView(
            fact, at, where, key in chosen, key in tables, marks.get(key, "")
        )
    ranked = sorted(sentences.values(), key=_interest, reverse=True)
    shown = dict.fromkeys(each.key[0] for each in ranked)
    omitted = max(0, len(shown) - _PASSAGES)
    passages, at = {}, len(text)
    for p, group in groupby(sentences.values(), lambda each: each.key[0]):
        title = layout.passages[p].title or f"Passage {p + 1}"
        passages[p] = PassageView(title, (at, at := at + len(title)), list(group))
    passages = {p: passages[p] for p in sorted(list(shown)[:_PASSAGES])}
    ranked = [each for each in ranked if each.key[0] in passages]

    heat_maps = HeatMaps(doc, text, layout, tables)
    for rank, each in enumerate(each for each in ranked if each.scored):
        each.explained = rank < _EXPLAINED
        if rank < _TABULATED and (gold is None or each.mark):
            each.frames = _frames(doc, each.start, each.start + len(each.fact.text))
            each.tables = heat_maps.groups(each.fact, passages[each.key[0]].title_at)
    links = find_chain([each.fact for each in ranked if each.chosen], end)
    chain = [(link, sentences[link.fact.passage_index, link.fact.sentence_index]) for link in links]
    errors = [each for each in ranked if each.mark in ("wrong", "missed")]
    first = next(iter(errors or [each for _, each in chain] or ranked), None)
    return View(
        text[start:end], start, _frames(doc, start, end), chain, len(chosen & sentences.keys()),
        list(passages.values()), omitted, first,
    )  # fmt: skip


def _interest(sentence: SentenceView) -> tuple[float, ...]:
    """The one reason of a sentence that was not scored weighs its passage's chance."""
    chance = 0.0 if sentence.scored else sum(reason.weight for reason in sentence.fact.reasons)
    return bool(sentence.mark), sentence.chosen, sentence.fact.score, chance


def _frames(doc: Doc, start: int, end: int) -> list[Frame]:
    return [frame for frame in span_at(doc, start, end)._.srl_frames or () if frame.arguments]


def _marks(
    text: str, layout: Layout, chosen: frozenset[Key], gold: frozenset[Key]
) -> dict[Key, str]:
    """As in the scores, a repeated sentence counts as its original."""
    name = sentence_namer(text, layout, by_title=False)
    found, wanted = set(map(name, chosen)), set(map(name, gold))
    missed = {key: "missed" for key in gold if name(key) not in found}
    return missed | {key: "right" if name(key) in wanted else "wrong" for key in chosen}
