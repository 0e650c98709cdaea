"""Chooses the sentences to score, each step costlier than the last and given fewer of them."""

import math
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np
from spacy.tokens import Doc

from ..document.context import own_words, path_of, spell_out
from ..document.layout import Layout, Offsets
from ..document.sections import Section
from ..document.structure import Structure
from ..document.tokens import text_of
from ..pretrained.embedder import Embedder, Embedding
from ..pretrained.pairs import Ranker
from ..text.tidy import tidied
from .article import Article
from .copies import drop_copies
from .hops import SecondHop, find_second_hop
from .keywords import Keywords
from .lexical.paraphrase import is_settled
from .lexical.query import Query
from .lexical.shortlist import ShortlistSize, keep, keep_passages
from .lexical.terms import Candidate, SectionTerms
from .lexicon import Lexicon
from .meaning import closest_by_words
from .question import QuestionContext

# How many sentences the ranker sees for their words, and then for their meaning.
_BY_WORDS, _BY_MEANING, _BY_MEANING_AMONG_MANY = 6, 6, 12
# Among fewer sentences than _MANY, this relevance ends the search. Less does, for a clear two hops.
_MANY, _SURE, _SURE_OF_A_PAIR = 80, 4.0, 0.0
_MOST_EMBEDDED = 150
_TITLE_WEIGHT, _WORDS_WEIGHT = 0.5, 0.03  # in closeness, beside the sentence's own vector
_KEYWORDS_WEIGHT = 0.015
_OF_SECOND_HOP = 4
_HOPELESS = 13.0  # how far a sentence's promise may lie behind the best
_BEST = 4  # sentences whose sections are kept, besides those that the shortlist keeps
_LONGEST_ROW = 400
_LONGEST = 1200  # characters, which fill the ranker's window


class FirstPass(Protocol):
    """A model that weighs sections and sentences by their words alone."""

    lexicon: Lexicon

    def weigh(
        self, text: str, layout: Layout
    ) -> tuple[Query, list[SectionTerms], list[Candidate]]: ...

    def drafts(self, article: Article, asked: QuestionContext) -> list[float]: ...


class Search:
    """Sentences are known by their offsets in the Doc."""

    def __init__(self, doc: Doc, layout: Layout, first: FirstPass, ranker: Ranker) -> None:
        self._doc, self._layout, self._first, self._ranker = doc, layout, first, ranker
        self._text = text = text_of(doc)
        self._asked = layout.question[0][0], layout.question[-1][1]
        self.question = tidied(text[slice(*self._asked)][:_LONGEST])
        self._query, sections, self._ranked = first.weigh(text, layout)
        self.hop = find_second_hop(self.question, self._ranked)
        self.chances = {each.terms.section: each.chance for each in self._ranked}
        self._candidates = {each.section: Candidate(each) for each in sections}
        self._candidates |= {each.terms.section: each for each in self._ranked}
        self._many = sum(len(each.filled) for each in sections) >= _MANY
        self.size = len(sections)
        self.keywords, self.structure = Keywords(sections, self._query), Structure.of(text, layout)
        self._sections: dict[Offsets, Section] = {}
        self._embeddings: dict[int, Embedding] = {}
        self.drafts: dict[Offsets, float] = {}
        self.relevance: dict[Offsets, float] = {}
        self.closeness: dict[Offsets, float] = {}

    def run(
        self, size: ShortlistSize, embedder: Embedder | None
    ) -> tuple[Article, QuestionContext, dict]:
        """The article, what its words are measured against, and the repeats that it leaves out."""
        kept = keep(self._ranked)
        if kept:
            self._by_words(kept)
            if self.hop:
                self._rank_second_hop(self.hop)
            own = [value for at, value in self.relevance.items() if not self.structure.leads_in(at)]
            sure = _SURE_OF_A_PAIR if is_settled(self._ranked) else _SURE
            if self._many or max(own, default=-_SURE) < sure:
                self._by_meaning(embedder)
        best = [self._candidates[self._sections[at]] for at in self.best()[:_BEST]]
        if size == "auto":
            kept = _distinct([*kept, *best])
        else:
            order = [*kept[:2], *best] if kept and is_settled(self._ranked) else [*best, *kept]
            kept = keep_passages(
                _distinct([*order, *self._ranked, *self._candidates.values()]), size
            )
        if self._embeddings and embedder:
            self._embed(embedder, (at for each in kept for at in each.terms.filled))
        article = self._article(kept)
        weighed = _distinct([*self._ranked, *kept])
        asked = QuestionContext(self._query, weighed, self._first.lexicon, self._embeddings)
        return article, asked, drop_copies(article)

    def promise(self, at: Offsets) -> float:
        """Of a ranked sentence, on the scale of the ranker's logits."""
        meaning = self.closeness.get(at, 0) + self._by_keywords(at)
        return self.relevance[at] + 5 * self.drafts.get(at, 0) + 10 * meaning

    def _by_keywords(self, at: Offsets) -> float:
        return _KEYWORDS_WEIGHT * self.keywords.scores[self._sections[at]] * self._many

    def best(self) -> list[Offsets]:
        """The ranked sentences that could be facts, the most promising first."""
        promise = self.promise
        found = sorted(self.relevance, key=promise, reverse=True)
        found = [at for at in found if self._text[at[1] - 1] != "?"] or found
        return [
            at
            for at in found
            if promise(at) > promise(found[0]) - _HOPELESS or self.drafts.get(at, 0) > 0.2
        ]

    def _is_rule(self, at: Offsets) -> bool:
        return self.structure.kind(at) == "rule"

    def _article(self, kept: Sequence[Candidate]) -> Article:
        return Article.of(self._doc, self._text, self._layout, [c.terms.section for c in kept])

    def _by_words(self, kept: Sequence[Candidate]) -> None:
        drop_copies(article := self._article(kept))
        asked = QuestionContext(self._query, self._ranked, self._first.lexicon, {})
        for sentence, draft in zip(
            article.sentences, self._first.drafts(article, asked), strict=True
        ):
            self._sections[sentence.offsets] = sentence.section
            self.drafts[sentence.offsets] = draft
        said = [at for at in self.drafts if not self._is_rule(at)]
        self._rank(sorted(said, key=lambda at: -self.drafts[at])[:_BY_WORDS])

    def _by_meaning(self, embedder: Embedder | None) -> None:
        sections = [each.terms for each in self._candidates.values()]
        distinct: dict[tuple, Offsets] = {}
        for terms, at in closest_by_words(
            sections, self.structure, self._query, self._first.lexicon, _MOST_EMBEDDED
        ):
            self._sections[at] = terms.section
            distinct.setdefault((terms.place.label, self._text[slice(*at)]), at)
        known = {self._titled(at) for at in self.relevance}
        found = [at for at in distinct.values() if self._titled(at) not in known]
        found = [at for at in found if not self._is_rule(at)]
        if embedder:
            self._measure_closeness(embedder, [*self.relevance, *found])
            prior = {at: _WORDS_WEIGHT * math.log(rank + 5) for rank, at in enumerate(found)}
            found.sort(key=lambda at: prior[at] - self.closeness[at] - self._by_keywords(at))
        self._rank(found[: _BY_MEANING_AMONG_MANY if self._many else _BY_MEANING])

    def _measure_closeness(self, embedder: Embedder, wanted: Sequence[Offsets]) -> None:
        """A sentence's title counts too, since manuals name their subject once, in a heading."""
        self._embed(embedder, [self._asked, *wanted])
        titles = [title for title in dict.fromkeys(map(self._title, wanted)) if title]
        titled = {
            title: each.whole for title, each in zip(titles, embedder.read(titles), strict=True)
        }
        asked = self._embeddings[self._asked[0]].whole
        rows = [at for at in wanted if self.structure.header(at)]
        spelt = embedder.read([own_words(self.structure, at, _LONGEST_ROW).text for at in rows])
        named = dict(zip(rows, spelt, strict=True))
        for at in wanted:
            both = named.get(at, self._embeddings[at[0]]).whole + _TITLE_WEIGHT * titled.get(
                self._title(at), 0
            )
            self.closeness[at] = float(both @ asked / max(1e-9, float(np.linalg.norm(both))))

    def _embed(self, embedder: Embedder, wanted: Iterable[Offsets]) -> None:
        texts = {at[0]: self._text[slice(*at)] for at in wanted if at[0] not in self._embeddings}
        distinct = list(dict.fromkeys(texts.values()))
        read = dict(zip(distinct, embedder.read(distinct), strict=True))
        self._embeddings |= {start: read[text] for start, text in texts.items()}

    def _title(self, at: Offsets) -> str:
        return path_of(self.structure, at)

    def _titled(self, at: Offsets) -> str:
        return spell_out(self.structure, [at], _LONGEST, ": ").text

    def _rank(self, wanted: Sequence[Offsets]) -> None:
        """A sentence that leads in brings the next one with it."""
        every = dict.fromkeys(wanted)
        for at in wanted:
            filled = self._candidates[self._sections[at]].terms.filled
            after = (each for each in filled if each > at and not self._is_rule(each))
            if self.structure.leads_in(at) and (following := next(after, None)):
                every[following], self._sections[following] = None, self._sections[at]
        new = [at for at in every if at not in self.relevance]
        scores = self._ranker.rank(self.question, list(map(self._titled, new)))
        self.relevance.update(zip(new, scores, strict=True))

    def _rank_second_hop(self, hop: SecondHop) -> None:
        """A rewritten question can be nonsense, so each sentence keeps the better of its scores."""
        own = [at for at in self.drafts if self._sections[at] == hop.section]
        own = sorted(own, key=lambda at: -self.drafts[at])[:_OF_SECOND_HOP]
        scores = self._ranker.rank(hop.question, list(map(self._titled, own)))
        for at, score in zip(own, scores, strict=True):
            self.relevance[at] = max(score, self.relevance.get(at, score))


def _distinct(candidates: Iterable[Candidate]) -> list[Candidate]:
    return list({each.terms.section: each for each in candidates}.values())
