"""The reader: a CNN over lexical, alignment and reading tables."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from spacy.tokens import Doc
from torch import Tensor
from torch.nn import functional as F

from ..._stored import DEFAULT, find_weights
from ...document.groups import Groups
from ...document.layout import Layout
from ...document.tokens import text_of
from ...pretrained.change import take_change
from ...pretrained.pairs import Answer, TunedRanker
from ...search.cascade import Cascade
from ...search.clues import CLUES
from ...search.field import Field
from ...search.lexical.overlap import FEATURE_NAMES
from ...search.lexical.shortlist import Shortlist
from ...search.lexicon import Lexicon
from ...search.sentences import Found
from ...search.steps import Models, as_ranked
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
from ...tables.reading.tuned import TUNED, Opinion, opinions_of, worth_reading
from ..base import (
    AddFrames,
    Arrays,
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
from .answers import GUESS_CLUES, LEAST_MARGIN, Guesses, is_credible
from .companions import find_companions
from .gate import Gate
from .migration import FIRST_PASS, widen
from .reasons import plain_reasons
from .window import choose_window, read_window

_MOST_READ, _MOST_LABELLED = 6, 3
_OF_SEVERAL = 1.5  # what a missed fact costs more, where a question has several
_SUBJECT_CLUES = ("search.best_closeness", "search.best_passage")
_FAINTEST, _OF_BEST = 0.003, 0.02  # the least score of a possible fact, and share of the best


class _Sentence(AlignedSentence, OfferingSentence, SetSentence, SearchedSentence, ScopedSentence):
    opinion: Opinion


def _shipped_parts() -> dict[str, Tensor]:
    """The search and the gates need thousands of questions, so other readers take these."""
    tensors = load_file(find_weights(DEFAULT, "support"))
    return {k: v for k, v in tensors.items() if k.startswith(("cascade.", "gate.", "subject."))}


class ReaderModel(RoleModel):
    kind = "ReaderCNN"
    features = Features(
        [*LEXICAL.tables.values(), ALIGNMENT, CONFLICT, MISSING, READING]
        + [KIND, IN_SCOPE, OUT_OF_SCOPE],
        [*LEXICAL.groups, RELEVANCE, NO_ANSWER, SETTING, SEARCH, SCOPE, OFFER, TUNED],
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
        tensors.update(_shipped_parts())
        return self.feature_names()

    def parts(self) -> dict[str, Any]:
        embedder, ranker, reader = self.public
        optional = {"encoder": embedder} if self.settings["senses"] else {}
        return {"reader": reader, "ranker": ranker, **optional}

    def build(self, lexicon: Lexicon) -> None:
        self.lexicon, self.shortlist = lexicon, Shortlist().requires_grad_(False)
        self.cascade, self.gate, self.subject = Cascade(), Gate(GUESS_CLUES), Gate(_SUBJECT_CLUES)
        self.tuned: TunedRanker | None = None  # Only the `reader` workflow trains one.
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
        change = self.tuned.change if self.tuned else {}
        return self.settings | bases, {**self.lexicon.tensors(), **change}

    def restore(self, settings: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self._restore_settings(settings)
        for name, part in self.parts().items():
            part.base = settings[name]
        self.build(Lexicon.taken_from(tensors))
        if change := take_change(tensors):
            self.tuned = TunedRanker(self.public.ranker, change)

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
        for each, opinion in zip(sentences, self._opinions(standings), strict=True):
            each.opinion = opinion
            each.findings, each.setting, each.roles = findings, setting, self.needs_frames
            each.standings, each.scope = standings, field.scope
            each.kind, each.offers = guesses.kind, guesses.offers
        inputs = RoleInputs(RoleTables(article, self.features, sentences, self.needs_frames))
        companions = list(find_companions(article, groups, field.query.index))
        return Prepared(
            article, inputs, found.sections, found.copies, guesses.guesses(), companions
        )

    def _opinions(self, standings: Standings) -> list[Opinion]:
        field, places = standings.field, [s.offsets for s in standings.found.article.sentences]
        chances = np.array([standings.chances.get(at, 0.0) for at in places], "float32")
        if not self.tuned or not (rows := worth_reading(chances, standings.best_closeness)):
            return opinions_of(chances, [], [])
        texts = [as_ranked(field.structure, places[row]) for row in rows]
        return opinions_of(chances, rows, self.tuned.rank(field.question, texts))

    def loss(self, logits: Tensor, truths: Tensor, sizes: Tensor) -> Tensor:
        """The threshold is high, to keep quiet in doubt. A second fact must still reach it."""
        facts = torch.stack([each.sum() for each in truths.split(sizes.tolist())])
        missed = F.softplus(-logits) * truths * (facts > 1).repeat_interleave(sizes)
        return super().loss(logits, truths, sizes) + _OF_SEVERAL * missed.mean(0).sum() / len(sizes)

    def subject_clues(self, inputs: Arrays) -> list[float]:
        """Every sentence has the same. Where the encoder did not run, the subject is clear."""
        names = list(self.features.scalar_names())
        closeness, passage = (inputs["scalars"][0, names.index(name)] for name in _SUBJECT_CLUES)
        return [3 * (closeness or 0.5), passage]

    def floor(self, inputs: Arrays, best: float) -> float:
        """None reaches it if the question is on another subject."""
        (odds,) = self.subject.odds([self.subject_clues(inputs)], [best])
        return max(_FAINTEST, _OF_BEST * best) if odds >= self.subject.least else math.inf

    def marked(self, guesses: Mapping[Name, Guess], scores: Sequence[float]) -> dict[Name, Answer]:
        """Each is judged by the best score, since a second hop scores less and has the answer."""
        guesses = {key: guess for key, guess in guesses.items() if is_credible(guess)}
        odds = self.gate.odds([g.clues for g in guesses.values()], [max(scores) for _ in guesses])
        return {
            key: Answer(guess.start, guess.end, own)
            for (key, guess), own in zip(guesses.items(), odds, strict=True)
            if own >= self.gate.least
        }

    def worded(self, weighed: Weighed, score: float) -> Weighed:
        return plain_reasons(weighed, is_fact=score >= self.threshold.item())
