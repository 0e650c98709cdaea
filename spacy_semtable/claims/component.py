"""The `semtable_check` pipe."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, torch2xp, xp2torch

from .._pipe import PartedPipe
from .._stored import DEFAULT, find_weights
from ..document.layout import is_claim_doc, read_layout
from ..document.sections import Section
from ..document.tokens import text_of
from ..pretrained.embedder import Embedder
from ..pretrained.judge import Judge
from ..pretrained.loading import DEFAULT_ENCODER, DEFAULT_JUDGE
from ..search.article import Article, Sentence
from ..search.evidence import Sources
from ..srl.frames import write_records
from ..srl.labeller import Labeller
from ..support.framing import supply_frames
from .examples import truths
from .lines import Line
from .network import Arrays, ClaimCNN, Truth, dump_network, load_network, loss_of
from .results import read_gold, register_extensions, write_claims
from .statements import find_statements, resolve
from .tables import Comparison
from .verdicts import make_record, unsourced

Labelled = list[tuple[Arrays, Truth]]
# Training changes only the CNN, so each example's tables are built once for each pipe.
_TABLES: WeakKeyDictionary[Doc, dict[int, Labelled]] = WeakKeyDictionary()


@Language.factory(
    "semtable_check",
    assigns=["doc._.claims"],
    default_config={
        "model": {"@architectures": "semtable.ClaimCNN.v1"},
        "threshold": 0.5,
        "pretrained": DEFAULT,
        "labeller": DEFAULT,
        "encoder": DEFAULT_ENCODER,
        "judge": DEFAULT_JUDGE,
        "scorer": {"@scorers": "semtable.CheckScorer.v1"},
    },
    default_score_weights={"claims_accuracy": 1.0},
)
def make_check(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    pretrained: str | None,
    labeller: str,
    encoder: str,
    judge: str,
    scorer: Callable | None,
) -> "ClaimChecker":
    parts = Labeller(labeller, encoder), Embedder(encoder), Judge(judge)
    return ClaimChecker(nlp.vocab, model, name, pretrained, *parts, _checked(threshold), scorer)


def _checked(threshold: Any) -> float:
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be from 0 to 1, not {threshold!r}.")
    return threshold


class ClaimChecker(PartedPipe):
    """Gives each statement of a claim Doc a verdict. Other Docs pass through."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        pretrained: str | None,
        labeller: Labeller,
        embedder: Embedder,
        judge: Judge,
        threshold: float,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self._pretrained, self._threshold, self.scorer = pretrained, threshold, scorer
        self._labeller, self._embedder, self._judge = labeller, embedder, judge
        register_extensions()

    def _network(self) -> ClaimCNN:
        network = self.model.shims[0]._model
        with self._judge.lock:
            if not network.filled:
                if self._pretrained is None:
                    raise ValueError(
                        "semtable_check has no weights, since pretrained is null. Train it, call "
                        "nlp.initialize(), or leave pretrained at its default."
                    )
                self._take(find_weights(self._pretrained, "check").read_bytes())
        return network

    def _take(self, data: bytes) -> None:
        bases = load_network(self.model.shims[0]._model, data).bases
        self._embedder.base, self._judge.base = bases["encoder"], bases["judge"]

    # OpenBLAS now and then flags a product of finite numbers as invalid, though it is right.
    @np.errstate(invalid="ignore")
    def _compare(self, doc: Doc) -> tuple[list[Line], list[Comparison]]:
        """A Doc's claims, and each beside its evidence unless the passages hold no text."""
        layout, text = read_layout(doc), text_of(doc)
        assert layout is not None
        found = [
            (Sentence(Section(-1, 0, 0), 0, *at), said)
            for at, said in find_statements(text, layout)
        ]
        article = Article(doc, text, layout, [sentence for sentence, _ in found], [])
        supply_frames([article], self._labeller, None)
        claims, sources = list(resolve(text, found)), Sources(text, layout, self._embedder)
        picks = [sources.pick(claim.said.text) for claim in claims]
        article.question = []
        article.sentences = list(
            {p.sentence.start: p.sentence for own in picks for p in own[:2]}.values()
        )
        supply_frames([article], self._labeller, None)
        write_records(doc, article.new_frames, self._labeller.names)
        pairs = zip(claims, picks, strict=True)
        return claims, [Comparison(claim, own, sources, self._judge) for claim, own in pairs if own]

    def __call__(self, doc: Doc, threshold: float | None = None) -> Doc:
        return next(self.pipe([doc], threshold=threshold), doc)

    def pipe(
        self, stream: Iterable[Doc], *, batch_size: int = 1, threshold: float | None = None
    ) -> Iterator[Doc]:
        return self._each_batch(stream, 1, lambda docs: self.predict(docs, threshold))

    def predict(
        self, docs: Iterable[Doc], threshold: float | None = None
    ) -> list[list[dict] | None]:
        least = self._threshold if threshold is None else _checked(threshold)
        return [self._records(doc, least) if is_claim_doc(doc) else None for doc in docs]

    def _records(self, doc: Doc, threshold: float) -> list[dict]:
        network, text, names = self._network(), text_of(doc), self._labeller.names
        claims, compared = self._compare(doc)
        records = [
            make_record(text, c, network.chances(c.arrays()), threshold, names) for c in compared
        ]
        return records or [unsourced(text, claim.sentence.offsets) for claim in claims]

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[list[dict] | None]) -> None:
        register_extensions()
        for doc, records in zip(docs, found, strict=True):
            if records is not None:
                write_claims(doc, records)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Keep or load the pretrained weights. Without any, start from random ones."""
        if self._pretrained is None:
            self.model.shims[0]._model.filled = True
        self._network()

    def _labelled(self, examples: Iterable[Example]) -> Labelled:
        self._network()
        found: Labelled = []
        for example in examples:
            if (gold := read_gold(example.reference)) is None:
                continue
            if not is_claim_doc(example.predicted):
                raise ValueError(
                    "The predicted Doc has lost its passages. Read with semtable.ClaimCorpus.v1."
                )
            if id(self) not in (known := _TABLES.setdefault(example.reference, {})):
                claims, compared = self._compare(example.predicted)
                pairs = zip(compared, truths(gold, claims), strict=False)
                known[id(self)] = [(c.arrays(), truth) for c, truth in pairs if truth]
            found += known[id(self)]
        return found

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
        validate_examples(examples, "ClaimChecker.update")
        if batch := self._labelled(examples):
            logits, backprop = self.model.begin_update(([arrays for arrays, _ in batch], drop))
            loss, gradient = self.get_loss(examples, logits)
            backprop(gradient)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Iterable[Example], logits: Any) -> tuple[float, Any]:
        guesses = xp2torch(logits).requires_grad_()
        loss = loss_of(guesses, [truth for _, truth in self._labelled(examples)])
        return loss.item(), torch2xp(torch.autograd.grad(loss, guesses)[0], ops=self.model.ops)

    def _dump_network(self) -> bytes:
        network = self._network()
        for part in (self._embedder, self._judge):
            part.load()
        network.bases = {"encoder": self._embedder.base, "judge": self._judge.base}
        return dump_network(network)

    def _parts(self) -> dict[str, Any]:
        return {"labeller": self._labeller, "encoder": self._embedder, "judge": self._judge}

    def _dump_parts(self) -> dict[str, bytes]:
        own = {"check": self._dump_network()}
        return own | {name: part.to_bytes() for name, part in self._parts().items()}

    def _load_parts(self, parts: dict[str, bytes]) -> None:
        if missing := {"check", *self._parts()} - parts.keys():
            raise ValueError(f"The saved pipe '{self.name}' lacks its '{min(missing)}' file.")
        self._take(parts["check"])
        for name, part in self._parts().items():
            part.from_bytes(parts[name])
