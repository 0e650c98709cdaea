"""The reader: a CNN over lexical, alignment and reading tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc
from torch import Tensor
from torch.nn import functional as F

from ...document.groups import Groups
from ...document.layout import Layout
from ...search.lexicon import Lexicon
from ...search.sentences import Search
from ...tables.alignment.context import AlignedSentence
from ...tables.alignment.features import ALIGNMENT, CONFLICT, MISSING
from ...tables.cells import RoleTables
from ...tables.features import Features
from ...tables.lexical import LEXICAL
from ...tables.reading.context import Findings, ReadSentence
from ...tables.reading.features import NO_ANSWER, READING, RELEVANCE
from ...tables.reading.setting import SETTING, SetSentence, Setting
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
from .answers import LEAST_MARGIN, usable_answers
from .companions import find_companions
from .first_pass import FirstPass
from .reasons import plain_reasons
from .window import choose_window, read_window

_MOST_READ, _MOST_LABELLED = 6, 3


class _Sentence(AlignedSentence, ReadSentence, SetSentence):
    pass


class ReaderModel(RoleModel):
    kind = "ReaderCNN"
    features = Features(
        [*LEXICAL.tables.values(), ALIGNMENT, CONFLICT, MISSING, READING],
        [*LEXICAL.groups, RELEVANCE, NO_ANSWER, SETTING],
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

    def migrate(self, names: list[str] | None, tensors: dict[str, Tensor]) -> list[str] | None:
        """Weights without the scalars of the setting, which come last, give them no weight."""
        own, count = self.feature_names(), len(SETTING.scalars)
        if names != [name for name in own if not name.startswith(f"{SETTING.name}.")]:
            return names
        tensors["cnn.scalar_scale"] = F.pad(tensors["cnn.scalar_scale"], (0, count), value=1)
        tensors["cnn.whole.weight"] = F.pad(tensors["cnn.whole.weight"], (0, 0, 0, count))
        return own

    def parts(self) -> dict[str, Any]:
        embedder, ranker, reader = self.public
        optional = {"encoder": embedder} if self.settings["senses"] else {}
        return {"reader": reader, "ranker": ranker, **optional}

    def fit(self, questions: Iterable[GoldQuestion], lexicon: Lexicon) -> None:
        self.first = FirstPass().to(self.calibration.device)
        self.first.fit(questions, lexicon)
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
        groups = Groups(article.structure)
        window = choose_window(article, best[:_MOST_READ], groups)
        read = partial(read_window, self.public.reader, structure=article.structure)
        answers = read(search.question, window=window)
        if hop := search.hop:
            own = [sentence for sentence in window if sentence.section == hop.section]
            for at, found in read(hop.question, window=own).items():
                answers[at] = max(found, answers.get(at, found), key=lambda each: each.margin)
        if self.needs_frames and best:
            answering = [
                s for s in window if (a := answers.get(s.start)) and a.margin > LEAST_MARGIN
            ]
            labelled = {s.start: s for s in (*best[:_MOST_LABELLED], *answering)}
            add_frames([replace(article, sentences=list(labelled.values()))])
        relevance, closeness = (
            {at: value for at, value in found.items() if at in kept}
            for found in (search.relevance, search.closeness)
        )
        findings = Findings(relevance, closeness, answers, article.text)
        promise = {at: search.promise(at) for at in relevance}
        setting = Setting(search.keywords, groups, promise, search.size)
        sentences = _Sentence.of(article, asked)
        for each in sentences:
            each.findings, each.setting, each.roles = findings, setting, self.needs_frames
        tables = RoleTables(article, self.features, sentences, self.needs_frames)
        spans = usable_answers(article, answers, asked.query, groups)
        closest = (best[0].passage, best[0].index) if best else None
        companions = list(find_companions(article, groups, asked.query.index))
        inputs = RoleInputs(tables)
        return Prepared(article, inputs, search.chances, copies, spans, closest, companions)

    def worded(self, weighed: Weighed, score: float) -> Weighed:
        return plain_reasons(weighed, is_fact=score >= self.threshold.item())
