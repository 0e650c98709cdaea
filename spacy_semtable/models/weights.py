"""A support model's weights: their stored format, and loading them when first needed."""

import copy
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from .._stored import find_weights, pack_tensors, unpack_tensors
from .._threads import Locked
from ..document.layout import Key
from .base import SupportModel, TrainingArrays

_FORMAT, _VERSION = "support", 3  # Version 1 does not name its features, and 2 has no cascade.
_Examples = WeakKeyDictionary[Doc, dict[frozenset[Key] | None, TrainingArrays]]


def dump_weights(model: SupportModel) -> bytes:
    settings, tensors = model.describe()
    meta = {"kind": model.kind, "settings": settings, "features": model.feature_names()}
    return pack_tensors(_FORMAT, _VERSION, model.state_dict() | tensors, meta)


def _mismatch(stored: list[str] | None, own: list[str]) -> str | None:
    if stored is None or stored == own:
        return None
    if unknown := [name for name in stored if name not in own]:
        return f"it does not compute {', '.join(unknown)}"
    if missing := [name for name in own if name not in stored]:
        return f"they were trained without {', '.join(missing)}"
    return (
        f"they have {next(a for a, b in zip(stored, own, strict=True) if a != b)} in another place"
    )


def load_weights(model: SupportModel, data: bytes, device: Any = None) -> SupportModel:
    tensors, meta = unpack_tensors(_FORMAT, _VERSION, data)
    advice = "Choose weights that fit, or train with pretrained = null."
    if meta["kind"] != (model := model.stand_in(meta["kind"])).kind:
        raise ValueError(
            f"The model is a {model.kind}, but the weights are a {meta['kind']}'s. {advice} "
            'The shipped "default" ones are a ReaderCNN\'s, and "lexical" and "fast" a RoleCNN\'s.'
        )
    if problem := _mismatch(model.migrate(meta.get("features"), tensors), model.feature_names()):
        raise ValueError(f"The weights do not fit the model's features: {problem}. {advice}")
    model.restore(meta["settings"], tensors)
    try:
        model.load_state_dict(tensors)
    except RuntimeError as error:
        raise ValueError(f"The weights do not fit the model's settings. {advice}") from error
    model.filled = True
    return model.eval()


class Weights(Locked):
    _transient = ("_frozen", "_examples")

    def __init__(self, shim: Any, pretrained: str | None) -> None:
        """Thinc's `shim` holds the model, which the weights of another kind may replace."""
        super().__init__()
        self._shim, self._configured, self.pretrained = shim, shim._model, pretrained
        self._frozen: SupportModel | None = None
        self._examples: _Examples | None = None

    @property
    def model(self) -> SupportModel:
        return self._shim._model

    def loaded(self) -> SupportModel:
        with self.lock:
            if not self.model.filled:
                if self.pretrained is None:
                    raise ValueError(
                        "semtable_support has no weights, since pretrained is null. Train it, call "
                        "nlp.initialize(get_examples), or leave pretrained at its default."
                    )
                self.from_bytes(find_weights(self.pretrained, "support").read_bytes())
            return self.model

    def frozen(self) -> SupportModel:
        """A copy that training never changes, since a Doc asks it for reasons at any later time."""
        with self.lock:
            if self._frozen is None:
                self._frozen = copy.deepcopy(self.loaded()).eval().requires_grad_(False)
            return self._frozen

    @property
    def examples(self) -> _Examples:
        """The inputs that these weights' tables gave, by each reference Doc and its facts."""
        if self._examples is None:
            self._examples = WeakKeyDictionary()
        return self._examples

    def changed(self) -> None:
        self._frozen = None

    def to_bytes(self) -> bytes:
        return dump_weights(self.loaded())

    def from_bytes(self, data: bytes) -> None:
        self._shim._model = load_weights(self._configured, data)
        self._frozen = self._examples = None
