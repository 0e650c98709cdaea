"""The reader: a CNN over lexical, alignment and reading tables."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc
from torch import Tensor

from ..._stored import DEFAULT
from ...document.layout import Layout
from ...encoder.pairs import Answer
from ...retrieve.lexicon import Lexicon
from ...tables.alignment.context import AlignedSentence
from ...tables.alignment.features import ALIGNMENT, CONFLICT, MISSING
from ...tables.cells import RoleTables
from ...tables.features import Features
from ...tables.lexical import LEXICAL
from ...tables.reading.context import Findings, ReadSentence
from ...tables.reading.features import NO_ANSWER, READING, RELEVANCE
from ..base import (
    AddFrames,
    GoldQuestion,
    Prepared,
    Question,
    ShortlistSize,
    SupportModel,
    Weighed,
)
from ..lexical.model import LexicalModel
from ..role_model import RoleInputs, RoleModel
from .first_pass import FirstPass
from .reasons import plain_reasons
from .search import Search
from .window import choose_window, read_window

_MOST_READ, _MOST_LABELLED = 6, 3
_LEAST_MARGIN = -2.0  # of a span that is given as the answer
_YES_OR_NO = re.compile(
    r"(?:is|are|was|were|am|do|does|did|can|could|has|have|will|would|should|shall|may|must)\b"
    r"(?!.*\b(?:or|who|whom|what|which|where|how)\b)"
)


class _Sentence(AlignedSentence, ReadSentence):
    pass


class ReaderModel(RoleModel):
    kind, default_weights = "ReaderCNN", DEFAULT
    features = Features(
        [*LEXICAL.tables.values(), ALIGNMENT, CONFLICT, MISSING, READING],
        [*LEXICAL.groups, RELEVANCE, NO_ANSWER],
    )

    _f1_weight = 3  # more would make it bolder where the answer is in doubt

    def stand_in(self, kind: str) -> SupportModel:
        if kind != LexicalModel.kind:
            return self
        model = LexicalModel(self._asked).to(self.calibration.device)
        model.public = self.public
        return model

    def feature_names(self) -> list[str]:
        return super().feature_names() + [f"first.{name}" for name in FirstPass().feature_names()]

    def parts(self) -> dict[str, Any]:
        embedder, ranker, reader = self.public
        optional = {"encoder": embedder} if self.settings["senses"] else {}
        return {"reader": reader, "ranker": ranker, **optional}

    def fit(self, questions: Iterable[GoldQuestion], encoder: str) -> None:
        self.first = FirstPass().to(self.calibration.device)
        self.first.fit(questions, encoder)
        self.first.requires_grad_(False)
        self._build_network()

    def describe(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        for part in self.parts().values():
            if not part.base:
                part.load()
        bases = {name: part.base for name, part in self.parts().items()}
        return self.settings | bases, self.first.lexicon.tensors()

    def restore(self, settings: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self._restore_settings(settings)
        for name, part in self.parts().items():
            part.base = settings[name]
        self.first = FirstPass()
        self.first.build(Lexicon.taken_from(tensors))
        self.first.requires_grad_(False)
        self._build_network()

    def prepare(
        self, questions: Sequence[Question], shortlist: ShortlistSize, add_frames: AddFrames
    ) -> list[Prepared]:
        return [self._prepare(doc, layout, shortlist, add_frames) for doc, layout in questions]

    # OpenBLAS now and then flags a product of finite numbers as invalid, though it is right.
    @np.errstate(invalid="ignore")
    def _prepare(
        self, doc: Doc, layout: Layout, size: ShortlistSize, add_frames: AddFrames
    ) -> Prepared:
        search = Search(doc, layout, self.first, self.public.ranker)
        article, asked, copies = search.run(
            size, self.public.embedder if self.settings["senses"] else None
        )
        kept = {sentence.offsets: sentence for sentence in article.sentences}
        best = [kept[at] for at in search.best() if at in kept]
        window = choose_window(article, best[:_MOST_READ])
        answers = read_window(self.public.reader, search.question, article, window)
        if hop := search.hop:
            own = [sentence for sentence in window if sentence.section == hop.section]
            for at, found in read_window(self.public.reader, hop.question, article, own).items():
                answers[at] = max(found, answers.get(at, found), key=lambda each: each.margin)
        if self.needs_frames and best:
            answering = [
                s for s in window if (a := answers.get(s.start)) and a.margin > _LEAST_MARGIN
            ]
            labelled = {s.start: s for s in (*best[:_MOST_LABELLED], *answering)}
            add_frames([replace(article, sentences=list(labelled.values()))])
        relevance, closeness = (
            {at: value for at, value in found.items() if at in kept}
            for found in (search.relevance, search.closeness)
        )
        findings = Findings(relevance, closeness, answers, article.text)
        sentences = _Sentence.of(article, asked)
        for each in sentences:
            each.findings, each.roles = findings, self.needs_frames
        tables = RoleTables(article, self.features, sentences, self.needs_frames)
        spans = {
            (s.passage, s.index): _bare(answer, article.text)
            for s in ([] if _YES_OR_NO.match(asked.query.spelt) else window)
            if (answer := answers.get(s.start)) and answer.margin > _LEAST_MARGIN
        }
        closest = (best[0].passage, best[0].index) if best else None
        return Prepared(article, RoleInputs(tables), search.chances, copies, spans, closest)

    def worded(self, weighed: Weighed, score: float) -> Weighed:
        return plain_reasons(weighed, is_fact=score >= self.threshold.item())


def _bare(answer: Answer, text: str) -> Answer:
    """Without the punctuation that ends its clause."""
    length = len(text[answer.start : answer.end].rstrip(".,;: "))
    return answer._replace(end=answer.start + max(1, length))
