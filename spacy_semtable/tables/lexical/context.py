"""What a sentence's cells and scalars are measured against: its section, and the question."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from ...document.structure import Structure
from ...pretrained.embedder import Embedding
from ...search.article import Article
from ...search.lexical.terms import Candidate, SectionTerms
from ...search.lexicon import Lexicon
from ...search.question import QuestionContext
from ..cells import SentenceWords

_SHARPNESS = 15


class Partner(NamedTuple):
    terms: SectionTerms
    chance: float
    topic: dict[int, float]  # each word's share of the topic


def topic_shares(terms: SectionTerms, lexicon: Lexicon) -> dict[int, float]:
    total = sum(map(lexicon.rarity, terms.topic))
    return {key: lexicon.rarity(key) / total for key in terms.topic}


class SectionContext:
    """One section among the candidates."""

    def __init__(
        self, asked: QuestionContext, candidate: Candidate, lines: Sequence[SentenceWords]
    ) -> None:
        self.asked, self.candidate, self.lines = asked, candidate, lines
        terms, lexicon, query = candidate.terms, asked.lexicon, asked.query
        self.topic = topic_shares(terms, lexicon)
        self.counts = Counter(key for line in lines for key in line.first)
        self.opened: dict[int, int] = {}  # the row that first holds each word
        for line in reversed(lines):
            self.opened.update(dict.fromkeys(line.first, line.row))
        others = [(asked.candidates[p].terms, w) for p, w in candidate.partners.items()]
        self.partners = [Partner(other, w, topic_shares(other, lexicon)) for other, w in others]
        self.lacked = [key not in terms.keys and key not in terms.title for key in query.index]
        self.partner_lacks = [
            1 - sum(w for other, w in others if key in other.keys or key in other.title)
            for key in query.index
        ]
        self.named_by = [
            partner.chance * part_of(self.topic, partner.terms.keys - partner.topic.keys()) ** 2
            for partner in self.partners
        ]
        keys = [key for line in lines for key in (0, *line.first)]
        rows = lexicon.find(keys)
        vectors = lexicon.vectors[rows]
        # Each sentence's words start with row 0, so that none is empty.
        self.cuts = np.cumsum([0] + [1 + len(line.first) for line in lines])
        self.vectors = np.add.reduceat(vectors * lexicon.rarities[rows, None], self.cuts[:-1])
        self.closeness = vectors @ query.vectors.T  # (words, the question's words)
        self.closeness[[key in query.index for key in keys]] = 0
        self.closest = self.closeness.max(0).tolist()
        self.rows = slice(lines[0].row, lines[-1].row + 1)
        self.missed = [w * lacked for w, lacked in zip(asked.share, self.lacked, strict=True)]


def part_of(shares: Mapping[int, float], keys: Mapping[int, int] | set[int]) -> float:
    return sum(share for key, share in shares.items() if key in keys)


class Similarities:
    """How close each sentence is to the question, by static vectors and by the encoder's."""

    def __init__(self, question: SentenceWords, sections: Sequence[SectionContext]) -> None:
        self._question, self._sections, self._asked = question, sections, sections[0].asked
        query = self._asked.query
        self.chances = [each.candidate.chance for each in sections for _ in each.lines]
        vectors, asked = np.concatenate([c.vectors for c in sections]), query.share @ query.vectors
        norms = np.linalg.norm(vectors, axis=1) * np.linalg.norm(asked)
        self.static: list[float] = (vectors @ asked / norms.clip(min=1e-6)).tolist()
        self.best_static = self.likeliest(self.static)
        self.embedded = bool(self._asked.embeddings)
        # By the encoder, for each sentence. Without it, all are 0.
        self.whole: np.ndarray = np.zeros(len(self.chances), "float32")
        self.passage, self.share = self.whole, self.whole
        if self.embedded:
            self._compare_embeddings()
        self.best_whole, self.best_passage = self.whole.max(), self.passage.max()
        self.best_share: float | None = None  # of the question's words, once the cells are known

    def likeliest(self, values: Sequence[float]) -> float:
        """The best of the sentences' values, each weighed by its section's chance."""
        return max(value * chance for value, chance in zip(values, self.chances, strict=True))

    def _embedding(self, line: SentenceWords) -> Embedding:
        return self._asked.embeddings[line.sentence.start]

    def _compare_embeddings(self) -> None:
        asked = self._embedding(self._question).whole
        wholes = [np.array([self._embedding(x).whole for x in c.lines]) for c in self._sections]
        similar = [each @ asked for each in wholes]
        passages = [each.sum(0) @ asked / np.linalg.norm(each.sum(0)) for each in wholes]
        self.whole = np.concatenate(similar)
        self.passage = np.repeat(passages, [len(each) for each in similar])
        best = self.whole.max()
        weights = [np.exp(_SHARPNESS * (each - best)) for each in similar]
        self.share = np.concatenate(weights) / sum(each.sum() for each in weights)

    @cached_property
    def words(self) -> dict[int, np.ndarray]:
        """By row, the closeness of (the sentence's words, the question's words)."""
        if not self.embedded:
            return {}
        asked = self._embedding(self._question).words[self._asked.query.places].T
        lines = (line for each in self._sections for line in each.lines if line.first)
        return {x.row: self._embedding(x).words[list(x.first.values())] @ asked for x in lines}

    @cached_property
    def closest_words(self) -> list[float]:
        """For each word of the question, the closeness of the nearest word in any sentence."""
        return np.array([table.max(0) for table in self.words.values()]).max(0).tolist()


class SentenceContext:
    """All that the tables and scalars of one sentence are computed from."""

    cells: np.ndarray

    def __init__(
        self,
        line: SentenceWords,
        question: SentenceWords,
        section: SectionContext,
        similar: Similarities,
        structure: Structure,
    ) -> None:
        self.line, self.question, self.section, self.similar = line, question, section, similar
        self.asked, self.query, self.row = section.asked, section.asked.query, line.row
        self.index, self.last = line.row - section.rows.start, line is section.lines[-1]
        self.text, self.structure = structure.text, structure

    @classmethod
    def of(cls, article: Article, asked: QuestionContext) -> list[Self]:
        question = SentenceWords(article.text, article.whole_question(), -1)
        lines = [SentenceWords(article.text, s, row) for row, s in enumerate(article.sentences)]
        sections = [
            SectionContext(asked, asked.candidates[section], list(own))
            for section, own in groupby(lines, lambda line: line.sentence.section)
        ]
        if not sections:
            return []
        similar = Similarities(question, sections)
        return [
            cls(line, question, each, similar, article.structure)
            for each in sections
            for line in each.lines
        ]
