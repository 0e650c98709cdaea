"""The `semtable_srl` pipe."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from .._pipe import PartedPipe
from .._stored import DEFAULT
from ..document.layout import find_sentences, set_missing_boundaries, span_at
from ..pretrained.loading import DEFAULT_ENCODER, load_base
from .context import in_context
from .frames import LabelledText, read_records, register_extensions, write_records
from .gold import read_gold
from .labeller import Labeller
from .network.inventory import Inventory
from .network.loss import GoldBatch
from .records import GoldSentence


@Language.factory(
    "semtable_srl",
    assigns=["doc._.srl_frames", "span._.srl_frames"],
    default_config={
        "model": {"@architectures": "semtable.RoleLabeller.v1"},
        "predicates": "verbs",
        "pretrained": DEFAULT,
        "encoder": DEFAULT_ENCODER,
        "batch_size": 64,
        "quantize": True,
        "rolesets": None,
        "scorer": {"@scorers": "semtable.SrlScorer.v1"},
    },
    default_score_weights={"srl_f": 1.0, "srl_p": 0.0, "srl_r": 0.0, "srl_per_kind": None},
)
def make_srl(
    nlp: Language,
    name: str,
    model: Model,
    predicates: Literal["verbs", "all"],
    pretrained: str | None,
    encoder: str,
    batch_size: int,
    quantize: bool,
    rolesets: str | None,
    scorer: Callable | None,
) -> "RoleLabeller":
    if predicates not in ("verbs", "all"):
        raise ValueError(f'predicates must be "verbs" or "all", not {predicates!r}.')
    labeller = Labeller(pretrained, encoder, batch_size, quantize, rolesets, model.shims[0]._model)
    return RoleLabeller(nlp.vocab, model, name, labeller, predicates == "verbs", scorer)


def _gold(examples: Iterable[Example]) -> list[GoldSentence]:
    docs = (example.reference for example in examples)
    found = (read_gold(span_at(doc, *offsets)) for doc in docs for offsets in find_sentences(doc))
    return [sentence for sentence in found if sentence is not None]


def _warn_of_new_roles(batch: GoldBatch) -> None:
    used = {argument.role for frame in batch.frames for argument in frame.arguments}
    for role in sorted(used - batch.roles.keys()):
        warnings.warn(
            f"Skipped the role {role}, which these weights lack. To learn new roles, train with "
            "pretrained = null.",
            stacklevel=3,
        )


class RoleLabeller(PartedPipe):
    """Finds predicates and their PropBank arguments in every sentence that has no frames yet."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        labeller: Labeller,
        verbs_only: bool,
        scorer: Callable | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self._labeller, self._verbs_only, self.scorer = labeller, verbs_only, scorer
        self._chose_roles = False  # and so left out the rarest on purpose
        register_extensions()

    @property
    def labels(self) -> tuple[str, ...]:
        network = self._labeller.network
        return tuple(network.inventory.roles) if network.filled else ()

    def predict(self, docs: Iterable[Doc]) -> list[list[LabelledText]]:
        wanted = [
            in_context(
                doc,
                [s for s in find_sentences(doc) if read_records(doc, *s) is None],
                self._labeller,
            )
            for doc in docs
        ]
        spans = [span for each in wanted for sentence in each for span in sentence.spans]
        found = iter(self._labeller.label_spans(spans, self._verbs_only))
        return [[sentence.labelled(found) for sentence in each] for each in wanted]

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[list[LabelledText]]) -> None:
        register_extensions()
        for doc, labelled in zip(docs, found, strict=True):
            set_missing_boundaries(doc)
            write_records(doc, labelled, self._labeller.names)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict | str | None = None,
    ) -> None:
        """Keep or load the pretrained weights. Without any, start from the base encoder.

        `labels` may be a JSON file's path, which is read only now.
        """
        labeller = self._labeller
        if labeller.loaded or labeller.pretrained is not None:
            labeller.load()
            return
        validate_get_examples(get_examples, "RoleLabeller.initialize")
        given: Any = srsly.read_json(labels) if isinstance(labels, str) else labels
        inventory = Inventory(**given) if given else Inventory.collect(_gold(get_examples()))
        labeller.network.fill(*load_base(labeller.encoder), inventory)
        labeller.mark_loaded()
        self._chose_roles = True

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
        validate_examples(examples, "RoleLabeller.update")
        self._labeller.load()
        if self._labeller.archive is not None:
            raise ValueError(f"An AllenNLP archive cannot be trained. Freeze '{self.name}'.")
        batch = GoldBatch(_gold(examples), self._labeller.network)
        if not self._chose_roles:
            _warn_of_new_roles(batch)
        if batch.frames:
            self._labeller.network.dropout = drop
            scores, backprop = self.model.begin_update(batch)
            loss, gradients = batch.loss(scores)
            backprop(gradients)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        return GoldBatch(_gold(examples), self._labeller.network).loss(scores)

    def finish_update(self, sgd: Optimizer) -> None:
        def step(key: tuple[int, str], weights: Any, gradient: Any) -> Any:
            rate = self.model.attrs["encoder_rate"] if key[1].startswith("bert.") else 1.0
            return sgd(key, weights, gradient, lr_scale=rate)

        self.model.finish_update(step)  # type: ignore[arg-type]
        self._labeller.changed()

    def _dump_parts(self) -> dict[str, bytes]:
        return {"labeller": self._labeller.to_bytes()}

    def _load_parts(self, parts: dict[str, bytes]) -> None:
        if "labeller" not in parts:
            raise ValueError(f"The saved pipe '{self.name}' lacks its 'labeller' file.")
        self._labeller.from_bytes(parts["labeller"])
