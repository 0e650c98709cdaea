"""The reader: a CNN over lexical, alignment and reading tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from spacy.tokens import Doc
from torch import Tensor, nn

from ..._stored import DEFAULT, find_weights
from ...document.groups import Groups
from ...document.layout import Layout
from ...document.tokens import text_of
from ...pretrained.pairs import Answer
from ...search.cascade import Cascade
from ...search.clues import CLUES
from ...search.field import Field
from ...search.lexical.overlap import FEATURE_NAMES
from ...search.lexical.shortlist import Shortlist
from ...search.lexicon import Lexicon
from ...search.sentences import Found
from ...search.steps import Models
from ...tables.alignment.context import AlignedSentence
from ...tables.alignment.features import ALIGNMENT, CONFLICT, MISSING
from ...tables.cells import RoleTables
from ...tables.features import Features
from ...tables.lexical import LEXICAL
from ...tables.reading.context import Findings
from ...tables.reading.features import NO_ANSWER, READING, RELEVANCE
from ...tables.reading.kinds import KIND, OFFER, OfferingSentence
from ...tables.reading.scope import IN_SCOPE, OUT_OF_SCOPE, SCOPE, ScopedSentence
from ...tables.reading.search import SEARCH, SearchedSentence, Standings
from ...tables.reading.setting import SETTING, SetSentence, Setting
from ..base import (
    AddFrames,
    GoldQuestion,
    Guess,
    Name,
    Prepared,
    Question,
    ShortlistSize,
    SupportModel,
    Weighed,
)
from ..lexical.model import LexicalModel, fit_shortlist
from ..role_model import RoleInputs, RoleModel
from .answers import GUESS_CLUES, LEAST_MARGIN, Guesses
from .companions import find_companions
from .gate import Gate, gate_inputs
from .migration import FIRST_PASS, widen
from .reasons import plain_reasons
from .window import choose_window, read_window

_MOST_READ, _MOST_LABELLED = 6, 3


class _Sentence(AlignedSentence, OfferingSentence, SetSentence, SearchedSentence, ScopedSentence):
    pass


def _shipped_parts() -> dict[str, Tensor]:
    """The search and the gate need thousands of questions, so other readers take these."""
    tensors = load_file(find_weights(DEFAULT, "support"))
    return {k: value for k, value in tensors.items() if k.startswith(("cascade.", "gate."))}


class ReaderModel(RoleModel):
    kind = "ReaderCNN"
    features = Features(
        [*LEXICAL.tables.values(), ALIGNMENT, CONFLICT, MISSING, READING]
        + [KIND, IN_SCOPE, OUT_OF_SCOPE],
        [*LEXICAL.groups, RELEVANCE, NO_ANSWER, SETTING, SEARCH, SCOPE, OFFER],
    )

    _f1_weight = 3  # more would make it bolder where the answer is in doubt

    def stand_in(self, kind: str) -> SupportModel:
        if kind != LexicalModel.kind:
            return self
        model = LexicalModel(self._asked).to(self.calibration.device)
        model.public = self.public
        return model

    def feature_names(self) -> list[str]:
        clues = [f"cascade.{name}" for name in CLUES] + [f"gate.{name}" for name in GUESS_CLUES]
        return super().feature_names() + FEATURE_NAMES + clues

    def migrate(self, names: list[str] | None, tensors: dict[str, Tensor]) -> list[str] | None:
        earlier = names and any(name.startswith(FIRST_PASS) for name in names)
        if not (names and earlier and widen(names, tensors, self.features)):
            return names
        tensors.update(_shipped_parts(), least=torch.tensor(SupportModel.floor))
        return self.feature_names()

    @property
    def floor(self) -> float:  # type: ignore[override]
        return self.least.item()

    def parts(self) -> dict[str, Any]:
        embedder, ranker, reader = self.public
        optional = {"encoder": embedder} if self.settings["senses"] else {}
        return {"reader": reader, "ranker": ranker, **optional}

    def build(self, lexicon: Lexicon) -> None:
        self.lexicon, self.shortlist = lexicon, Shortlist().requires_grad_(False)
        self.cascade, self.gate = Cascade(), Gate()
        self.least = nn.Buffer(torch.tensor(SupportModel.floor, dtype=torch.float64))
        self._build_network()

    def fit(self, questions: Iterable[GoldQuestion], lexicon: Lexicon) -> None:
        self.build(lexicon)
        fit_shortlist(self.shortlist, ((q.doc.text, q.layout, q.facts) for q in questions), lexicon)
        self.shortlist.requires_grad_(False)
        self.load_state_dict(_shipped_parts(), strict=False)

    def describe(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        for part in self.parts().values():
            if not part.base:
                part.load()
        bases = {name: part.base for name, part in self.parts().items()}
        return self.settings | bases, self.lexicon.tensors()

    def restore(self, settings: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self._restore_settings(settings)
        for name, part in self.parts().items():
            part.base = settings[name]
        self.build(Lexicon.taken_from(tensors))

    @property
    def searching(self) -> Models:
        return Models(self.public.embedder if self.settings["senses"] else None, self.public.ranker)

    def prepare(
        self, questions: Sequence[Question], shortlist: ShortlistSize, add_frames: AddFrames
    ) -> list[Prepared]:
        return [self._prepare(doc, layout, shortlist, add_frames) for doc, layout in questions]

    # OpenBLAS now and then flags a product of finite numbers as invalid, though it is right.
    @np.errstate(invalid="ignore")
    def _prepare(
        self, doc: Doc, layout: Layout, size: ShortlistSize, add_frames: AddFrames
    ) -> Prepared:
        field = Field(text_of(doc), layout, self.lexicon, self.shortlist)
        found = Found(doc, layout, field, self.cascade.run(field, self.searching), size)
        article, best, groups = found.article, found.best(), Groups(field.structure)
        window = choose_window(article, best[:_MOST_READ], groups)
        read = read_window(self.public.reader, field.question, window, field.structure)
        if self.needs_frames and best:
            answering = [s for s in window if (a := read.get(s.start)) and a.margin > LEAST_MARGIN]
            labelled = {s.start: s for s in (*best[:_MOST_LABELLED], *answering)}
            add_frames([replace(article, sentences=list(labelled.values()))])
        relevance, closeness = map(found.measured, (field.relevance, field.closeness))
        findings = Findings(relevance, closeness, read, article.text)
        standings, guesses = Standings(found), Guesses(article, field, read, groups)
        setting = Setting(field.keywords, groups, standings.chances)
        sentences = _Sentence.of(article, found.context(self.searching.embedder))
        for each in sentences:
            each.findings, each.setting, each.roles = findings, setting, self.needs_frames
            each.standings, each.scope = standings, field.scope
            each.kind, each.offers = guesses.kind, guesses.offers
        inputs = RoleInputs(RoleTables(article, self.features, sentences, self.needs_frames))
        companions = list(find_companions(article, groups, field.query.index))
        return Prepared(
            article, inputs, found.sections, found.copies, guesses.guesses(), companions
        )

    @torch.no_grad()
    def marked(self, guesses: Mapping[Name, Guess], scores: Sequence[float]) -> dict[Name, Answer]:
        odds = self.gate(gate_inputs([each.clues for each in guesses.values()], scores)).tolist()
        return {
            key: Answer(guess.start, guess.end, own)
            for (key, guess), own in zip(guesses.items(), odds, strict=True)
            if own >= self.gate.least
        }

    def worded(self, weighed: Weighed, score: float) -> Weighed:
        return plain_reasons(weighed, is_fact=score >= self.threshold.item())
