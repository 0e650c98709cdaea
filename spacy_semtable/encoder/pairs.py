"""Frozen public models that see a question and a text together: the ranker and the reader."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer

from .._stored import pack_tensors, unpack_tensors
from .._threads import Locked
from .loading import digest, load_pretrained

_VERSION = 1
_LONGEST_ANSWER = 40  # pieces


class _Runtime(NamedTuple):
    session: Any
    tokenizer: Tokenizer
    by_piece: np.ndarray
    by_place: np.ndarray
    by_side: np.ndarray


class _PairModel(Locked):
    """Loads when first needed. `base` names the model that a network was trained with."""

    _transient = ("_runtime",)
    setting: str
    _model_class: str
    _most_pieces: int

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.base: dict[str, str] = {}
        self._loaded: tuple[Any, str] | None = None
        self._runtime: _Runtime | None = None

    def __deepcopy__(self, memo: dict) -> Self:
        return self

    def load(self) -> tuple[Any, str]:
        """The model and its tokenizer's JSON. An OSError means that it cannot be had."""
        with self.lock:
            if self._loaded is None:
                try:
                    # Half precision is what gets saved, so a saved pipeline gives equal scores.
                    model, tokenizer = load_pretrained(
                        self.name, self._model_class, dtype=torch.half
                    )
                except OSError as error:
                    raise OSError(
                        f"Cannot load the {self.setting} '{self.name}'. Without a network, get "
                        f"{self.base.get('name', self.name)} from Hugging Face on another machine "
                        f"and give its folder as the `{self.setting}` setting (--{self.setting})."
                    ) from error.__cause__
                self._check(model := model.cpu().half(), tokenizer)
                self._loaded = model, tokenizer
            return self._loaded

    def _check(self, model: Any, tokenizer: str) -> None:
        if (kind := model.config.model_type) not in ("bert", "roberta"):
            raise ValueError(
                f"The {self.setting} '{self.name}' is a {kind}, not a BERT or RoBERTa."
            )
        described = [
            digest(model.state_dict()),
            sorted(json.loads(tokenizer)["model"]["vocab"].items()),
        ]
        found = hashlib.sha256(json.dumps(described).encode()).hexdigest()
        self.base = self.base or {"name": self.name, "sha256": found}
        if found != self.base["sha256"]:
            raise ValueError(
                f"The {self.setting} '{self.name}' is not the one that these weights were trained "
                f"with: its weights or its tokenizer differ. Use {self.base['name']}, or train "
                "with pretrained = null."
            )

    def _ready(self) -> _Runtime:
        from .export import pieces_session

        with self.lock:
            if self._runtime is None:
                model, described = self.load()
                tokenizer, tables = Tokenizer.from_str(described), model.base_model.embeddings
                tokenizer.no_padding()
                tokenizer.enable_truncation(self._most_pieces)
                tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
                first = model.config.pad_token_id + 1 if model.config.model_type == "roberta" else 0
                self._runtime = _Runtime(
                    pieces_session(model.base_model),
                    tokenizer,
                    tables.word_embeddings.weight.detach().numpy(),
                    _array(tables.position_embeddings.weight[first:]),
                    _array(tables.token_type_embeddings.weight),
                )
            return self._runtime

    def _encode(self, question: str, text: str) -> tuple[Encoding, np.ndarray]:
        session, tokenizer, by_piece, by_place, by_side = self._ready()
        pieces = tokenizer.encode(question, text)
        sides = np.minimum(pieces.type_ids, len(by_side) - 1)
        embedded = by_piece[pieces.ids] + (by_place[: len(pieces)] + by_side[sides])
        return pieces, session.run(None, {"embedded": embedded})[0]

    def to_bytes(self) -> bytes:
        model, tokenizer = self.load()
        meta = {"config": json.loads(model.config.to_json_string()), "tokenizer": tokenizer}
        return pack_tensors(self.setting, _VERSION, model.state_dict(), meta)

    def from_bytes(self, data: bytes) -> None:
        import transformers

        tensors, meta = unpack_tensors(self.setting, _VERSION, data)
        config = transformers.AutoConfig.for_model(**meta["config"])
        with torch.device("meta"):  # random weights would cost a second, and twice the memory
            model = getattr(transformers, self._model_class).from_config(config)
        model.load_state_dict(tensors, assign=True)
        for name, buffer in list(model.base_model.embeddings.named_buffers()):
            setattr(model.base_model.embeddings, name, torch.zeros_like(buffer, device="cpu"))
        self._loaded, self._runtime = (model, meta["tokenizer"]), None


def _array(weight: torch.Tensor) -> np.ndarray:
    return weight.detach().float().numpy()


def _linear(layer: Any, x: np.ndarray) -> np.ndarray:
    return x @ _array(layer.weight).T + _array(layer.bias)


class Ranker(_PairModel):
    """A cross-encoder, which says how relevant a text is to a question."""

    setting, _model_class, _most_pieces = "ranker", "AutoModelForSequenceClassification", 160

    def rank(self, question: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, from about -11 to 11."""
        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            return list(pool.map(self._rank, [question] * len(texts), texts))

    def _rank(self, question: str, text: str) -> float:
        model, first = self.load()[0], self._encode(question, text)[1][0]
        if model.config.model_type == "bert":
            inner, outer = model.bert.pooler.dense, model.classifier
        else:
            inner, outer = model.classifier.dense, model.classifier.out_proj
        return float(_linear(outer, np.tanh(_linear(inner, first)))[-1])


class Answer(NamedTuple):
    """The best span of one stretch of the text, by characters."""

    start: int
    end: int
    margin: float  # its logit, less that of "no answer"


class Reader(_PairModel):
    """An extractive reader that can also say "no answer"."""

    setting, _model_class, _most_pieces = "reader", "AutoModelForQuestionAnswering", 448

    def read(
        self, question: str, text: str, parts: Sequence[tuple[int, int]]
    ) -> list[Answer | None]:
        """The best answer in each part of the text; None for a part that was cut off."""
        pieces, vectors = self._encode(question, text)
        logits, offsets = _linear(self.load()[0].qa_outputs, vectors), np.array(pieces.offsets)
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
