"""Frozen public models that see a question and a text together: the ranker and the reader."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer

from .._abandon import stop_if_abandoned
from .._stored import pack_tensors, unpack_tensors
from .._threads import Locked
from .change import changed
from .loading import advice_on_mismatch, digest, load_pretrained
from .tree import Tree

_VERSION = 1
_LONGEST_ANSWER = 40  # pieces


class PairModel(Locked):
    """Loads when first needed. `base` names the model that a network was trained with."""

    _transient: tuple[str, ...] = ("_runtime",)
    setting: str
    _model_class: str
    _most_pieces: int
    _first = False  # whether it reads the first piece's vector alone
    _kinds: tuple[str, ...] = ("bert", "roberta")

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.base: dict[str, str] = {}
        self._loaded: tuple[Any, str] | None = None
        self._runtime: tuple[Tokenizer, Callable[[Encoding], np.ndarray]] | None = None

    def __deepcopy__(self, memo: dict) -> Self:
        return self

    def load(self) -> tuple[Any, str]:
        """The model and its tokenizer's JSON. An OSError means that it cannot be had."""
        with self.lock:
            if self._loaded is None:
                model, tokenizer = load_pretrained(self.name, self.setting, self._model_class)
                # Half precision is what gets saved, so a saved pipeline gives equal scores.
                self._check(model := model.cpu().half(), tokenizer)
                self._loaded = model, tokenizer
            return self._loaded

    def _check(self, model: Any, tokenizer: str) -> None:
        if (kind := model.config.model_type) not in self._kinds:
            kinds = " or ".join(self._kinds)
            raise ValueError(f"The {self.setting} '{self.name}' is a {kind}, not a {kinds}.")
        described = [
            digest(model.state_dict()),
            self._vocabulary(json.loads(tokenizer)["model"]["vocab"]),
        ]
        found = hashlib.sha256(json.dumps(described).encode()).hexdigest()
        self.base = self.base or {"name": self.name, "sha256": found}
        if found != self.base["sha256"]:
            raise ValueError(
                f"The {self.setting} '{self.name}' is not the one that these weights were trained "
                "with: its weights or its tokenizer differ. "
                f"{advice_on_mismatch(self.name, self.base['name'])}, or train with "
                "pretrained = null."
            )

    def _vocabulary(self, pieces: Any) -> list:
        return sorted(pieces.items())

    def _export(self, model: Any) -> Callable[[Encoding], np.ndarray]:
        """From a pair's pieces to a vector for each."""
        from .export import pieces_session

        session, tables = pieces_session(model, self._first), model.base_model.embeddings
        first = model.config.pad_token_id + 1 if model.config.model_type == "roberta" else 0
        by_piece = tables.word_embeddings.weight.detach().numpy()
        by_place = as_array(tables.position_embeddings.weight[first:])
        by_side = as_array(tables.token_type_embeddings.weight)

        def run(pieces: Encoding) -> np.ndarray:
            sides = np.minimum(pieces.type_ids, len(by_side) - 1)
            embedded = by_piece[pieces.ids] + (by_place[: len(pieces)] + by_side[sides])
            return session.run(None, {"embedded": embedded})[0]

        return run

    @classmethod
    def tokenizer_of(cls, described: str) -> Tokenizer:
        tokenizer = Tokenizer.from_str(described)
        tokenizer.no_padding()
        tokenizer.enable_truncation(cls._most_pieces)
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        return tokenizer

    def _encode(self, first: str, second: str) -> tuple[Encoding, np.ndarray]:
        with self.lock:
            if self._runtime is None:
                model, described = self.load()
                self._runtime = self.tokenizer_of(described), self._export(model)
            tokenizer, run = self._runtime
        return (pieces := tokenizer.encode(first, second)), run(pieces)

    def to_bytes(self) -> bytes:
        model, tokenizer = self.load()
        meta = {"config": vars(model.config), "tokenizer": tokenizer}
        return pack_tensors(self.setting, _VERSION, model.state_dict(), meta)

    def from_bytes(self, data: bytes) -> None:
        tensors, meta = unpack_tensors(self.setting, _VERSION, data)
        model = Tree(meta["config"], tensors)
        self._loaded, self._runtime = (model, meta["tokenizer"]), None


def as_array(weight: torch.Tensor) -> np.ndarray:
    return weight.detach().float().numpy()


def linear(layer: Any, x: np.ndarray) -> np.ndarray:
    return x @ as_array(layer.weight).T + as_array(layer.bias)


class Ranker(PairModel):
    """A cross-encoder, which says how relevant a text is to a question."""

    setting, _model_class, _most_pieces = "ranker", "AutoModelForSequenceClassification", 224
    _first = True

    def rank(self, question: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, from about -11 to 11."""
        stop_if_abandoned()
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return list(pool.map(self._rank, [question] * len(texts), texts))

    def _rank(self, question: str, text: str) -> float:
        model, first = self.load()[0], self._encode(question, text)[1][0]
        if model.config.model_type == "bert":
            inner, outer = model.bert.pooler.dense, model.classifier
        else:
            inner, outer = model.classifier.dense, model.classifier.out_proj
        return float(linear(outer, np.tanh(linear(inner, first)))[-1])


class TunedRanker(Ranker):
    """The ranker with our `change`, which is stored among a support model's weights."""

    _transient, _most_pieces = ("_runtime", "_loaded"), 144

    def __init__(self, ranker: Ranker, change: Mapping[str, torch.Tensor]) -> None:
        super().__init__(ranker.name)
        self._ranker, self.change = ranker, change

    def load(self) -> tuple[Any, str]:
        with self.lock:
            if self._loaded is None:
                base, tokenizer = self._ranker.load()
                model = Tree(vars(base.config), changed(base.state_dict(), self.change))
                self._loaded = model.half(), tokenizer
            return self._loaded


class Answer(NamedTuple):
    """The best span of one stretch of the text, by characters."""

    start: int
    end: int
    margin: float  # its logit, less that of "no answer"


class Reader(PairModel):
    """An extractive reader that can also say "no answer"."""

    setting, _model_class, _most_pieces = "reader", "AutoModelForQuestionAnswering", 448

    def read(
        self, question: str, text: str, parts: Sequence[tuple[int, int]]
    ) -> list[Answer | None]:
        """The best answer in each part of the text; None for a part that was cut off."""
        stop_if_abandoned()
        pieces, vectors = self._encode(question, text)
        logits, offsets = linear(self.load()[0].qa_outputs, vectors), np.array(pieces.offsets)
        usable = np.array([side == 1 for side in pieces.sequence_ids]) & (
            offsets[:, 0] < offsets[:, 1]
        )
        found: list[Answer | None] = []
        for start, end in parts:
            own = np.flatnonzero(usable & (offsets[:, 1] > start) & (offsets[:, 1] <= end))
            if not len(own):
                found.append(None)
                continue
            lengths = own - own[:, None]
            spans = logits[own, 0, None] + logits[own, 1]
            spans[(lengths < 0) | (lengths >= _LONGEST_ANSWER)] = -np.inf
            first, last = own[list(np.unravel_index(spans.argmax(), spans.shape))]
            margin = float(spans.max() - logits[0].sum())
            found.append(Answer(max(start, int(offsets[first, 0])), int(offsets[last, 1]), margin))
        return found
