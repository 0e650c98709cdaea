"""Chooses what a page shows of a processed Doc, so that its size has a bound."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.tokens import Doc, Span

from ..document.layout import Key, Layout, read_layout, span_at
from ..document.structure import Structure
from ..srl.frames import Frame
from ..support.facts import Fact, make_facts, read_keys, threshold_of
from ..support.scorer import sentence_namer
from .cells import Cell, answer_cell
from .chain import Link, find_chain
from .heatmaps import HeatMap, HeatMaps
from .labels import location
from .outcomes import Outcome, by_passage, find_outcome

_PASSAGES, _EXPLAINED, _TABULATED = 50, 150, 50


@dataclass
class SentenceView:
    fact: Fact
    start: int  # in the Doc's text
    location: str
    chosen: bool
    scored: bool
    mark: str  # beside gold facts: "right", "wrong", "missed" or ""
    possible: bool = False
    explained: bool = True
    frames: list[Frame] = field(default_factory=list)
    tables: tuple[list[HeatMap], list[HeatMap]] | None = None  # the rich ones, and the paper's

    @property
    def key(self) -> Key:
        return self.fact.passage_index, self.fact.sentence_index


@dataclass
class PassageView:
    number: int
    title: str
    title_at: tuple[int, int]  # a title is not in the Doc's text, so it gets offsets past the end
    sentences: list[SentenceView]

    @property
    def dropped(self) -> bool:
        return not any(
            each.scored or each.chosen or each.mark or each.possible for each in self.sentences
        )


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
    answer: Span | None
    cell: Cell | None
    outcome: Outcome
    possible: list[list[SentenceView]]  # those of each passage, the best passage first
    threshold: float | None


def make_view(doc: Doc, gold: frozenset[Key] | None = None, scope: str | None = None) -> View:
    """With `gold`, mistakes are marked, and only the marked sentences get their tables.

    `scope` says what was searched.
    """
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
    sentences = {
        key: SentenceView(fact, at, where, key in chosen, key in tables, marks.get(key, ""))
        for key, fact, at, where in _placed(doc, text, layout)
    }
    outcome = find_outcome(doc, scope)
    for fact in outcome.possible:
        sentences[fact._key].possible = True
    ranked = sorted(sentences.values(), key=_interest, reverse=True)
    order = list(dict.fromkeys(each.key[0] for each in ranked))
    passages, at = {}, len(text)
    for p in sorted(order[:_PASSAGES]):
        title, count = layout.passages[p].title or "", len(layout.passages[p].sentences)
        own = [sentences[p, i] for i in range(count) if (p, i) in sentences]
        passages[p] = PassageView(p + 1, title, (at, at := at + len(title)), own)

    heat_maps = HeatMaps(doc, text, layout, tables)
    for rank, each in enumerate(s for s in ranked if s.scored and s.key[0] in passages):
        each.explained = rank < _EXPLAINED
        if rank < _TABULATED and (gold is None or each.mark):
            each.frames = _frames(span_at(doc, each.start, each.start + len(each.fact.text)))
            each.tables = heat_maps.draw(each.fact, passages[each.key[0]].title_at)
    facts = [each.fact for each in ranked if each.chosen and each.key[0] in passages]
    links = find_chain(facts, question := span_at(doc, start, end))
    chain = [(link, sentences[link.fact.passage_index, link.fact.sentence_index]) for link in links]
    errors = [each for each in ranked if each.mark in ("wrong", "missed")]
    first = next(iter(errors or [each for _, each in chain] or ranked), None)
    groups = by_passage(outcome, Structure.of(text, layout)).values()
    possible = [
        [sentences[fact._key] for fact in own] for own in groups if own[0].passage_index in passages
    ]
    return View(
        text[start:end], start, _frames(question), chain, len(chosen), list(passages.values()),
        len(order) - len(passages), first, doc._.answer, answer_cell(doc), outcome, possible,
        threshold_of(doc),
    )  # fmt: skip


def _placed(doc: Doc, text: str, layout: Layout) -> Iterator[tuple[Key, Fact, int, str]]:
    """Each sentence that is not blank, with its start in the Doc and its place in a file."""
    keys = [(p, i) for p, place in enumerate(layout.passages) for i in range(len(place.sentences))]
    for key, fact in zip(keys, make_facts(doc, keys), strict=True):
        if fact.text:
            place = layout.passages[key[0]]
            yield key, fact, place.start + fact.start_char, location(fact, text, place)


def _interest(sentence: SentenceView) -> tuple[float, ...]:
    """The one reason of a sentence that was not scored weighs its passage's chance."""
    chance = 0.0 if sentence.scored else sum(reason.weight for reason in sentence.fact.reasons)
    return bool(sentence.mark), sentence.chosen, sentence.possible, sentence.fact.score, chance


def _frames(span: Span) -> list[Frame]:
    return [frame for frame in span._.srl_frames or () if frame.arguments]


def _marks(
    text: str, layout: Layout, chosen: frozenset[Key], gold: frozenset[Key]
) -> dict[Key, str]:
    """As in the scores, a repeated sentence counts as its original."""
    name = sentence_namer(text, layout, by_title=False)
    found, wanted = set(map(name, chosen)), set(map(name, gold))
    missed = {key: "missed" for key in gold if name(key) not in found}
    return missed | {key: "right" if name(key) in wanted else "wrong" for key in chosen}
