"""What the labeller is trained to output, and how far off it is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional as F

from ...pretrained.pieces import Pieces, Words, make_words
from ..records import KINDS, Argument, GoldSentence
from .batch import Predicates, make_predicates
from .layers import Network
from .spans import END, INSIDE, START, log_partition

_IGNORE, _NO_VERB = -100, -1
_MOST_PIECES = 250


def trainable(sentence: GoldSentence, splitter: Pieces) -> GoldSentence:
    """Drop the words that the encoder cannot see, and the end of a very long sentence."""
    kept = splitter.visible(sentence.words)
    sizes = np.cumsum([len(splitter.of(sentence.words[i])) for i in kept])
    kept = kept[: np.searchsorted(sizes, _MOST_PIECES, side="right")]
    if len(kept) == len(sentence.words):
        return sentence
    moved = np.searchsorted(kept, np.arange(len(sentence.words) + 1)).tolist()
    frames = []
    for frame in (frame.mapped(moved, moved[1:]) for frame in sentence.frames):
        arguments: tuple[Argument, ...] = tuple(a for a in frame.arguments if a.start < a.end)
        if frame.start < frame.end:
            frames.append(frame._replace(arguments=arguments))
    words, tags = ([column[i] for i in kept] for column in (sentence.words, sentence.tags))
    return GoldSentence(words, tags, frames, sentence.partial)


def _unmarked_kind(tag: str) -> int:
    """In a sentence that has frames for verbs only. One with tags lacks some of those too."""
    return _NO_VERB if not tag else _IGNORE * (tag[:2] in ("VB", "NN", "JJ"))


class GoldBatch:
    """A batch of gold sentences: the network's inputs, and the outputs it should give."""

    def __init__(self, sentences: Sequence[GoldSentence], network: Network) -> None:
        inventory = network.inventory
        sentences = [s for s in (trainable(s, network.pieces) for s in sentences) if s.words]
        tag_ids = {tag: i for i, tag in enumerate(inventory.tags) if tag}
        self.roles = {role: i for i, role in enumerate(inventory.roles)}
        self.frames = [frame for sentence in sentences for frame in sentence.frames]
        self.kinds: list[int] = []
        self.tags: list[int] = []
        self.senses: list[int] = []
        heads, candidates = [], []
        for words, tags, frames, partial in sentences:
            first = len(self.kinds)
            self.kinds += [_unmarked_kind(tag) if partial else 0 for tag in tags]
            self.tags += [tag_ids.get(tag, _IGNORE) for tag in tags]
            for frame in frames:
                heads.append(first + frame.start)
                self.kinds[heads[-1]] = 1 + KINDS.index(frame.kind)
                candidates.append(names := inventory.candidates(words, frame.start))
                self.senses.append(
                    names.index(frame.roleset) if frame.roleset in names else _IGNORE
                )
        self.words: Words = make_words([s.words for s in sentences], network.pieces)
        self.predicates: Predicates = make_predicates(
            self.words.word_counts, np.array(heads, "int64"), candidates, inventory
        )

    def loss(self, scores: Sequence[Any]) -> tuple[float, tuple[torch.Tensor, ...]]:
        """The loss for each frame, and its gradient for each of the network's outputs."""
        kinds, tags, spans, senses = leaves = [s.detach().requires_grad_() for s in scores]
        blocked = torch.as_tensor(self.predicates.blocked, device=spans.device)
        gold = np.zeros(spans.shape, "float32")
        for i, frame in enumerate(self.frames):
            for name, start, end in frame.arguments:
                # No labelling has spans that overlap, so rewarding them would never end.
                free = not start <= frame.start < end and not gold[i, start:end, INSIDE].any()
                if free and (role := self.roles.get(name)) is not None:
                    gold[i, start, START, role] = gold[i, end - 1, END, role] = 1
                    gold[i, start:end, INSIDE, role] = 1
        total = log_partition(spans, blocked).sum() - (spans * spans.new_tensor(gold)).sum()
        for weight, predicted, wanted in (
            (0.5, kinds, [_IGNORE if kind == _NO_VERB else kind for kind in self.kinds]),
            (0.2, tags, self.tags),
            (1.0, senses, self.senses),
        ):
            target = torch.tensor(wanted, dtype=torch.int64, device=spans.device)
            total = total + weight * F.cross_entropy(predicted, target, reduction="sum")
        no_verbs = kinds[[i for i, kind in enumerate(self.kinds) if kind == _NO_VERB]]
        total = total - 0.5 * no_verbs.log_softmax(1)[:, [0, 2, 3]].logsumexp(1).sum()
        total = total / max(1, len(self.frames))
        return total.item(), torch.autograd.grad(total, leaves)
