"""The lexical model: a shortlist by word overlap, then tables of shared and similar words."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from torch import Tensor

from ...document.layout import Key, Layout
from ...document.sections import find_sections
from ...document.structure import Structure
from ...document.tokens import text_of
from ...pretrained.embedder import Embedding
from ...search.article import Article
from ...search.copies import drop_copies
from ...search.lexical.candidates import find_candidates
from ...search.lexical.overlap import FEATURE_NAMES, measure
from ...search.lexical.paraphrase import is_settled, widen
from ...search.lexical.query import Query
from ...search.lexical.shortlist import Shortlist, keep, keep_passages
from ...search.lexical.terms import Candidate, SectionTerms
from ...search.lexicon import Lexicon
from ...search.question import QuestionContext
from ...tables.cells import RoleTables
from ...tables.lexical import LEXICAL
from ...tables.lexical.context import SentenceContext
from ...text.words import find_words
from ..base import AddFrames, GoldQuestion, Part, Prepared, Question, ShortlistSize
from ..role_model import RoleInputs, RoleModel


def _read(text: str, layout: Layout, lexicon: Lexicon) -> tuple[Query, list[SectionTerms]]:
    query = Query(find_words(text, layout.question[0][0], layout.question[-1][1]), lexicon)
    sections = find_sections(Structure.of(text, layout), layout)
    return query, [SectionTerms(text, s, layout.passages[s.passage]) for s in sections]


def fit_shortlist(
    shortlist: Shortlist, questions: Iterable[tuple[str, Layout, frozenset[Key]]], lexicon: Lexicon
) -> None:
    examples = []
    for text, layout, facts in questions:
        query, sections = _read(text, layout, lexicon)
        candidates = find_candidates(sections, query, lexicon)
        right = np.array([any(map(each.section.holds, facts)) for each in candidates])
        if candidates and right.any() == bool(facts):
            examples.append((measure(candidates, query, lexicon), right))
    if not examples:
        raise ValueError("The training examples hold no question with passages and facts.")
    shortlist.requires_grad_().fit(examples)


class LexicalModel(RoleModel):
    kind, features = "RoleCNN", LEXICAL

    def build(self, lexicon: Lexicon) -> None:
        self.lexicon, self.shortlist = lexicon, Shortlist()
        self._build_network()

    def feature_names(self) -> list[str]:
        return super().feature_names() + FEATURE_NAMES

    def parts(self) -> dict[str, Part]:
        return {"encoder": self.public.embedder} if self.settings["senses"] else {}

    def fit(self, questions: Iterable[GoldQuestion], lexicon: Lexicon) -> None:
        self.build(lexicon)
        fit_shortlist(self.shortlist, ((q.doc.text, q.layout, q.facts) for q in questions), lexicon)

    def describe(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        if self.settings["senses"] and not self.public.embedder.base:
            self.public.embedder.load()
        settings = self.settings | {"encoder": self.public.embedder.base}
        return settings, self.lexicon.tensors()

    def restore(self, settings: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self._restore_settings(settings)
        self.public.embedder.base = settings["encoder"]
        self.build(Lexicon.taken_from(tensors))

    def _choose(
        self, doc: Doc, layout: Layout, size: ShortlistSize
    ) -> tuple[Article, QuestionContext, dict]:
        text = text_of(doc)
        query, sections = _read(text, layout, self.lexicon)
        ranked = self.shortlist.rank(sections, query, self.lexicon)
        chances = {each.terms.section: each.chance for each in ranked}
        if size == "auto":
            kept = keep(ranked)
        else:
            ranked += [Candidate(each) for each in sections if each.section not in chances]
            kept = keep_passages(ranked, size)
        embeddings: dict[int, Embedding] = {}
        if self.settings["senses"] and kept and not is_settled(ranked):
            kept, embeddings = widen(
                kept, ranked if size == "auto" else [], layout, self.public.embedder
            )
        article = Article.of(doc, text, layout, [each.terms.section for each in kept])
        return article, QuestionContext(query, ranked, self.lexicon, embeddings), chances

    # OpenBLAS now and then flags a product of finite numbers as invalid, though it is right.
    @np.errstate(invalid="ignore")
    def prepare(
        self, questions: Sequence[Question], shortlist: ShortlistSize, add_frames: AddFrames
    ) -> list[Prepared]:
        chosen = [self._choose(doc, layout, shortlist) for doc, layout in questions]
        copies = [drop_copies(article) for article, _, _ in chosen]
        if self.needs_frames:
            add_frames([article for article, _, _ in chosen])
        prepared = []
        for (article, asked, chances), repeats in zip(chosen, copies, strict=True):
            sentences = SentenceContext.of(article, asked)
            tables = RoleTables(article, self.features, sentences, self.needs_frames)
            prepared.append(Prepared(article, RoleInputs(tables), chances, repeats))
        return prepared
