"""The `semtable_support` pipe."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, torch2xp, xp2torch

from .._lazy import Lazy
from .._pipe import PartedPipe
from .._stored import DEFAULT
from ..document.layout import find_layout, write_layout
from ..document.sections import whole_passages
from ..models.base import (
    Part,
    Prepared,
    PublicModels,
    Question,
    ShortlistSize,
    TrainingArrays,
    join,
    truths,
)
from ..models.role_model import RoleModel
from ..models.weights import Weights
from ..paper.tables import WithPaperTables
from ..pretrained.embedder import Embedder
from ..pretrained.loading import DEFAULT_ENCODER, DEFAULT_RANKER, DEFAULT_READER
from ..pretrained.pairs import Ranker, Reader
from ..search.lexicon import shipped_lexicon
from ..srl import frames as frame_extensions
from ..srl.frames import write_records
from ..srl.labeller import Labeller
from ..srl.store import Store
from ..tables import extension as table_extensions
from ..tables.extension import Tabulated
from ..text.language import is_foreign
from . import facts as fact_extensions
from .attribution import Scored
from .candidates import find_candidates
from .companions import add_companions
from .examples import gold_question
from .facts import read_keys
from .framing import supply_frames
from .selection import Selection, choose_possible

_QUESTIONS_FOR_SCALES = 500
_MOST_DOCS = 16


@Language.factory(
    "semtable_support",
    assigns=[
        "doc._.supporting_facts",
        "doc._.possible_facts",
        "doc._.answer",
        "doc._.sentence_scores",
        "doc._.role_tables",
    ],
    default_config={
        "model": {"@architectures": "semtable.ReaderCNN.v1"},
        "threshold": None,
        "top_k": None,
        "min_facts": 0,
        "shortlist": "auto",
        "store": None,
        "pretrained": DEFAULT,
        "labeller": DEFAULT,
        "encoder": DEFAULT_ENCODER,
        "reader": DEFAULT_READER,
        "ranker": DEFAULT_RANKER,
        "batch_size": 64,
        "rolesets": None,
        "scorer": {"@scorers": "semtable.SupportScorer.v1"},
    },
    default_score_weights={"facts_f1": 1.0, "facts_em": 0.0, "facts_accuracy": 0.0},
)
def make_support(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float | None,
    top_k: int | None,
    min_facts: int,
    shortlist: int | str | None,
    store: str | None,
    pretrained: str | None,
    labeller: str,
    encoder: str,
    reader: str,
    ranker: str,
    batch_size: int,
    rolesets: str | None,
    scorer: Callable | None,
) -> "SupportFinder":
    if shortlist not in (None, "auto") and not (isinstance(shortlist, int) and shortlist > 0):
        raise ValueError(f'shortlist must be at least 1, "auto" or null, not {shortlist!r}.')
    model.shims[0]._model.public = PublicModels(Embedder(encoder), Ranker(ranker), Reader(reader))
    return SupportFinder(
        nlp.vocab,
        model,
        name,
        Weights(model.shims[0], pretrained),
        Labeller(labeller, encoder, batch_size, rolesets=rolesets),
        None if store is None else Store(store),
        shortlist,  # type: ignore[arg-type]
        Selection(threshold, top_k, min_facts),
        scorer,
    )


class Prediction(NamedTuple):
    prepared: Prepared
    scored: Scored | None  # None if there is no sentence
    selection: Selection


class SupportFinder(PartedPipe):
    """Finds the sentences that support the answer to a Doc's question."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        weights: Weights,
        labeller: Labeller,
        store: Store | None,
        shortlist: ShortlistSize,
        selection: Selection,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self._weights, self._labeller, self._store = weights, labeller, store
        self._shortlist, self._selection, self.scorer = shortlist, selection, scorer
        self._warned = False
        _register_extensions()

    def _configure(self, settings: dict[str, Any]) -> None:
        """Change a loaded pipe's settings. It holds its own public models, and needs no others."""
        if "store" in settings:
            self._store = Store(settings["store"])
        others = "store", "encoder", "reader", "ranker"
        selection = {k: v for k, v in settings.items() if k not in others}
        self._selection = self._selection.overridden(selection)

    def __call__(self, doc: Doc, **selection: Any) -> Doc:
        return next(self.pipe([doc], **selection), doc)

    def pipe(
        self, stream: Iterable[Doc], *, batch_size: int = 16, **selection: Any
    ) -> Iterator[Doc]:
        # A pipeline's own batch size suits sentences, but a question Doc holds a hundred of them.
        size = min(batch_size, _MOST_DOCS)
        return self._each_batch(stream, size, lambda docs: self.predict(docs, **selection))

    def _prepare(self, questions: Sequence[Question]) -> list[Prepared]:
        add_frames = partial(supply_frames, labeller=self._labeller, store=self._store)
        return self._weights.loaded().prepare(questions, self._shortlist, add_frames)

    def predict(self, docs: Iterable[Doc], **selection: Any) -> list[Prediction | None]:
        wanted, model = self._selection.overridden(selection), self._weights.frozen()
        layouts = [(doc, find_layout(doc)) for doc in docs]
        prepared = iter(self._prepare([(doc, layout) for doc, layout in layouts if layout]))

        def finish(each: Prepared) -> Prediction:
            scored = Scored.of(model, each.tables) if each.article.sentences else None
            return Prediction(each, scored, wanted)

        return [finish(next(prepared)) if layout else None for _, layout in layouts]

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[Prediction | None]) -> None:
        _register_extensions()
        for doc, prediction in zip(docs, found, strict=True):
            if prediction is not None:
                self._annotate(doc, *prediction)

    def _annotate(
        self, doc: Doc, prepared: Prepared, scored: Scored | None, wanted: Selection
    ) -> None:
        article, places = prepared.article, prepared.article.layout.passages
        write_layout(doc, article.layout)
        if not self._warned and is_foreign(article.text, article.layout.question[-1][1]):
            self._warned = True
            warnings.warn(
                "This text does not look like English, the only language that spacy-semtable "
                "reads. Its facts and scores will mean little.",
                stacklevel=2,
            )
        if article.new_frames:
            write_records(doc, article.new_frames, self._labeller.names)
        scores = [[0.0] * len(place.sentences) for place in places]
        explained: Mapping[str, Any] | None = None
        model, own = self._weights.loaded(), scores
        floor = 1.0
        if scored is not None:
            floor = model.floor(prepared.tables.inputs, max(scored.scores))
            for sentence, score in zip(article.sentences, scored.scores, strict=True):
                own[sentence.passage][sentence.index] = score
            scores, reasons = [list(each) for each in own], Lazy(article.rows(), scored.explain)
            explained = add_companions(prepared, scores, reasons, floor)
        tables: Tabulated | None = scored.tables if scored else None
        if tables and isinstance(model, RoleModel) and model.needs_frames:
            tables = WithPaperTables(article, tables)
        table_extensions.write_tables(doc, article, tables)
        # Among equal scores, `min_facts` takes the sentences of the likeliest section first.
        ranked = {
            (section.passage, i): scores[section.passage][i]
            for section in (*prepared.chances, *whole_passages(article.layout))
            for i in section.filled(places[section.passage])
        }
        stored = model.threshold.item()
        facts = wanted.pick(ranked, stored)
        candidates = find_candidates(prepared, own, facts, floor)
        possible = choose_possible(candidates, facts, floor, wanted.top_k)
        fact_extensions.write_facts(
            doc,
            facts,
            scores,
            explained,
            prepared.chances,
            prepared.copies,
            answers=model.marked(prepared.guesses, [own[p][i] for p, i in prepared.guesses]),
            possible=sorted(possible, key=lambda key: (-scores[key[0]][key[1]], key)),
            threshold=float(stored if wanted.threshold is None else wanted.threshold),
        )

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Keep or load the pretrained weights. Without any, start from random ones."""
        weights = self._weights
        if not weights.model.filled and weights.pretrained is None:
            validate_get_examples(get_examples, "SupportFinder.initialize")
            model, questions = weights.model, list(filter(None, map(gold_question, get_examples())))
            model.fit(questions, shipped_lexicon())
            model.filled = True
            some = questions[:: 1 + len(questions) // _QUESTIONS_FOR_SCALES]
            model.set_scales(self._prepare([(q.doc, q.layout)])[0].tables.inputs for q in some)
        weights.loaded()

    def _arrays(self, examples: Iterable[Example]) -> list[TrainingArrays]:
        """Training changes only the CNN, so each example's tables are built once."""
        self._weights.loaded()
        cache = self._weights.examples
        slots = [
            (eg, cache.setdefault(eg.reference, {}), read_keys(eg.reference)) for eg in examples
        ]
        new = [
            (known, facts, gold_question(eg)) for eg, known, facts in slots if facts not in known
        ]
        labelled = [(known, facts, question) for known, facts, question in new if question]
        prepared = self._prepare([(question.doc, question.layout) for *_, question in labelled])
        for (known, facts, question), each in zip(labelled, prepared, strict=True):
            known[facts] = TrainingArrays(each.tables.inputs, truths(each.article, question))
        found = (known.get(facts) for _, known, facts in slots)
        return [each for each in found if each is not None and len(each.truths)]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples, "SupportFinder.update")
        if batch := self._arrays(examples):
            logits, backprop = self.model.begin_update((join([x.inputs for x in batch]), drop))
            loss, gradient = self.get_loss(examples, logits)
            backprop(gradient)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Iterable[Example], logits: Any) -> tuple[float, Any]:
        """The loss of logits (outputs, sentences), and its gradient."""
        batch, guesses = self._arrays(examples), xp2torch(logits).requires_grad_()
        wanted = guesses.new_tensor(np.concatenate([each.truths for each in batch]))
        sizes = wanted.new_tensor([len(each.truths) for each in batch]).long()
        loss = self._weights.loaded().loss(guesses, wanted, sizes)
        (gradient,) = torch.autograd.grad(loss, guesses)
        return loss.item(), torch2xp(gradient, ops=self.model.ops)

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)
        self._weights.changed()

    def _needed_parts(self) -> dict[str, Part]:
        model = self._weights.loaded()
        return ({"labeller": self._labeller} if model.needs_frames else {}) | model.parts()  # type: ignore[operator]

    def _dump_parts(self) -> dict[str, bytes]:
        parts = {name: part.to_bytes() for name, part in self._needed_parts().items()}
        return parts | {"support": self._weights.to_bytes()}

    def _load_parts(self, parts: dict[str, bytes]) -> None:
        def saved(name: str) -> bytes:
            if name not in parts:
                raise ValueError(f"The saved pipe '{self.name}' lacks its '{name}' file.")
            return parts[name]

        self._weights.from_bytes(saved("support"))
        for name, part in self._needed_parts().items():
            part.from_bytes(saved(name))


def _register_extensions() -> None:
    for module in (frame_extensions, table_extensions, fact_extensions):
        module.register_extensions()
