"""From the search's chances to the sections that get tables, and the sentences that are read."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..document.layout import Layout, Offsets
from ..document.sections import Section
from ..pretrained.embedder import Embedder, Embedding
from .article import Article, Sentence
from .copies import drop_copies
from .field import Field
from .lexical.shortlist import ShortlistSize, keep_passages
from .lexical.terms import Candidate, SectionTerms
from .question import QuestionContext
from .steps import best_of_sections, likeliest

_ENOUGH, _FEWEST, _MOST = 0.97, 2, 6  # of the chance, and sections
_HOPELESS = 0.005  # of the best sentence's chance


def keep_sections(field: Field, chances: np.ndarray) -> list[Candidate]:
    """The likeliest first. A pair that the shortlist is sure of is never parted."""
    rows = likeliest(best_of_sections(field, chances), _ENOUGH, _FEWEST, _MOST)
    kept = [field.entries[row].candidate for row in rows]
    return _distinct([*kept, *field.shortlisted[: 2 * field.paired]])


class Found:
    """What the search leaves: an `article` without its `copies`, and each section's chance."""

    def __init__(
        self, doc: Doc, layout: Layout, field: Field, chances: np.ndarray, size: ShortlistSize
    ) -> None:
        self.field, self.chances = field, chances
        summed = best_of_sections(field, chances)
        order = (row for row in np.argsort(-summed, kind="stable") if summed[row])
        self.sections: dict[Section, float] = {
            field.entries[row].terms.section: min(1.0, float(summed[row])) for row in order
        }
        self.kept = keep_sections(field, chances)
        if size != "auto":
            ranked = [field.candidates[section] for section in self.sections]
            self.kept = keep_passages(_distinct([*ranked, *field.candidates.values()]), size)
        self.article = Article.of(doc, field.text, layout, [c.terms.section for c in self.kept])
        self.article.structure = field.structure
        self.copies = drop_copies(self.article)
        rows = ((s, field.row_of(self._terms(s), s.offsets)) for s in self.article.sentences)
        self.rows = {sentence.offsets: row for sentence, row in rows if row is not None}

    def _terms(self, sentence: Sentence) -> SectionTerms:
        return self.field.candidates[sentence.section].terms

    def measured(self, values: np.ndarray) -> dict[Offsets, float]:
        """Of the article's sentences."""
        return {at: float(values[i]) for at, i in self.rows.items() if not np.isnan(values[i])}

    def best(self) -> list[Sentence]:
        """Those that the ranker read and that could be facts, the likeliest first."""
        chances, ranked = self.measured(self.chances), self.measured(self.field.relevance)
        found = [each for each in self.article.sentences if each.offsets in ranked]
        found = [each for each in found if self.field.text[each.end - 1] != "?"] or found
        found.sort(key=lambda each: -chances[each.offsets])
        return [s for s in found if chances[s.offsets] >= _HOPELESS * chances[found[0].offsets]]

    def context(self, embedder: Embedder | None) -> QuestionContext:
        field, embeddings = self.field, dict[int, Embedding]()
        if embedder and self.kept and not field.paired:
            texts = {s.start: field.text[s.start : s.end] for s in self.article.sentences}
            texts[field.asked[0]] = field.restated.text
            embeddings = dict(zip(texts, embedder.read(list(texts.values())), strict=True))
        weighed = _distinct([*field.shortlisted, *self.kept])
        return QuestionContext(field.query, weighed, field.lexicon, embeddings)


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    return list({each.terms.section: each for each in candidates}.values())
