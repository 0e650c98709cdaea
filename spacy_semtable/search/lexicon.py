"""How rare each stem is, and a vector for its meaning. Stems are kept as hashes only."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property

import numpy as np
import torch
from safetensors import safe_open

from .._stored import find_weights
from ..pretrained.forward import encode
from ..pretrained.loading import load_base
from ..pretrained.pieces import Pieces, make_words
from ..text.words import find_terms, term

_WIDTH = 96
_MOST_STEMS = 26_000
# Rarity is measured as if in this many passages, so that it keeps its scale on any corpus.
_PASSAGES = 20_000
RAREST = math.log(_PASSAGES)


@dataclass(frozen=True)
class Lexicon:
    """Row 0 stands for every stem that is not listed: as rare as can be, and with no vector."""

    keys: np.ndarray  # (stems,) int64
    rarities: np.ndarray  # (stems,) inverse document frequency
    codes: np.ndarray  # (stems, width) int8

    def __deepcopy__(self, memo: dict) -> "Lexicon":
        return self

    @cached_property
    def rows(self) -> dict[int, int]:
        return {key: row for row, key in enumerate(self.keys.tolist())}

    @cached_property
    def _rarity(self) -> dict[int, float]:
        return dict(zip(self.keys.tolist(), self.rarities.tolist(), strict=True))

    @cached_property
    def vectors(self) -> np.ndarray:
        vectors = self.codes.astype("float32")
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)

    def rarity(self, key: int) -> float:
        return self._rarity.get(key, RAREST)

    def find(self, keys: Iterable[int]) -> np.ndarray:
        rows = self.rows
        return np.array([rows.get(key, 0) for key in keys], "int64")

    def tensors(self) -> dict[str, torch.Tensor]:
        return {f"lexicon.{name}": torch.as_tensor(array) for name, array in asdict(self).items()}

    @classmethod
    def taken_from(cls, tensors: dict[str, torch.Tensor]) -> "Lexicon":
        """Removes its own arrays from a model's stored `tensors`."""
        return cls(*(tensors.pop(f"lexicon.{n}").numpy() for n in ("keys", "rarities", "codes")))

    @classmethod
    def collect(cls, passages: Iterable[str], encoder: str) -> "Lexicon":
        """Count stems in passages, and distil their vectors from the encoder, a word at a time.

        Only for public text: a guess at a word can be checked against the hashes.
        """
        stems: Counter[int] = Counter()
        forms: Counter[str] = Counter()
        distinct = dict.fromkeys(passages)
        for passage in distinct:
            terms = [found for found in find_terms(passage) if found.key]
            stems.update({found.key for found in terms})
            forms.update(found.plain for found in terms)
        bert, pieces = load_base(encoder)
        listed = [word for word in pieces.vocabulary() if word.isascii() and word.isalpha()]
        words: dict[int, str] = {}
        for word in [word for word, _ in forms.most_common()] + listed:
            words.setdefault(term(word).key, word)
        words.pop(0, None)
        known = {term(word).key for word in listed}
        keys = [key for key in words if key in known or stems[key] > 2][:_MOST_STEMS]
        rarities = [-math.log(stems[k] / (len(distinct) + 50) + 1 / _PASSAGES) for k in keys]
        # The encoder's guess at a word that it has to spell out says little about its meaning.
        rows = [i for i, key in enumerate(keys, 1) if key in known and pieces.of(words[key])]
        vectors = _distil(bert, pieces, [words[keys[i - 1]] for i in rows])
        codes = np.zeros((1 + len(keys), vectors.shape[1]), "int8")
        codes[rows] = (vectors / np.abs(vectors).max(1, keepdims=True) * 127).round()
        return cls(np.array([0, *keys], "int64"), np.array([RAREST, *rarities], "float32"), codes)


@cache
def shipped_lexicon() -> Lexicon:
    """That of the `fast` model. It is frozen, so indexes and weights can rest on it.

    A model that is trained from random weights takes this one, and so lists no user's words.
    """
    with safe_open(find_weights("fast", "support"), "numpy") as file:
        return Lexicon(*(file.get_tensor(f"lexicon.{n}") for n in ("keys", "rarities", "codes")))


@torch.no_grad()
def _distil(bert: torch.nn.Module, pieces: Pieces, words: Sequence[str]) -> np.ndarray:
    """The main axes of the words' mean piece vectors."""
    device, means = next(bert.parameters()).device, []
    for at in range(0, len(words), 512):
        batch = make_words([[word] for word in words[at : at + 512]], pieces)
        ids, counts = (torch.as_tensor(array, device=device) for array in batch[:2])
        means.append(torch.segment_reduce(encode(bert, ids, counts), "mean", lengths=counts).cpu())
    vectors = torch.nn.functional.normalize(torch.cat(means))
    vectors -= vectors.mean(0)
    return (vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_WIDTH:]).numpy()
