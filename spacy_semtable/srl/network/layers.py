"""The labeller's network: one encoder pass for a sentence, one small LSTM pass for a predicate."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ...pretrained.forward import drop, encode
from ...pretrained.pieces import CASES, Pieces
from ..records import KINDS
from .inventory import Inventory

REACH = 24
_SENSE_WIDTH = 48


def _in_blocks(layer: nn.Module, x: Tensor) -> Tensor:
    """In bfloat16 each new number of rows compiles a kernel, which costs more than padding."""
    if not torch.is_autocast_enabled("cpu"):
        return layer(x)
    rows = x.flatten(0, -2)
    block = max(32, 1 << len(rows).bit_length() >> 4)
    return layer(F.pad(rows, (0, 0, 0, -len(rows) % block)))[: len(rows)].unflatten(0, x.shape[:-1])


class Head(nn.Module):
    """Finds predicates among word vectors, then each one's roleset and arguments."""

    def __init__(self, hidden: int, inventory: Inventory, width: int, depth: int) -> None:
        super().__init__()
        self.case = nn.Embedding(CASES, hidden)
        self.kind = nn.Linear(hidden, 1 + len(KINDS))
        self.tag = nn.Linear(hidden, max(1, len(inventory.tags)))
        self.sense = nn.Linear(hidden, _SENSE_WIDTH)
        self.senses = nn.Embedding(1 + len(inventory.rows), _SENSE_WIDTH)
        self.word = nn.Linear(hidden, 2 * width)
        self.predicate = nn.Linear(hidden, 3 * width)
        self.distance = nn.Embedding(2 * REACH + 1, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth + 1))
        self.lstms = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(depth))
        self.mix = nn.Linear(width, width)
        self.spans = nn.Linear(width, 3 * len(inventory.roles))
        nn.init.normal_(self.case.weight, std=0.05)
        nn.init.normal_(self.distance.weight, std=0.3)
        nn.init.zeros_(self.senses.weight)
        with torch.no_grad():
            self.spans.bias.view(3, -1).copy_(torch.tensor([[-3.0], [-0.5], [-3.0]]))

    def read_words(self, encoded: Tensor, edges: Tensor, cases: Tensor) -> Tensor:
        return (encoded[edges[:, 0]] + encoded[edges[:, 1]]) / 2 + self.case(cases)

    def read_frames(
        self,
        vectors: Tensor,
        heads: Tensor,
        words: Tensor,
        mirror: Tensor,
        senses: Tensor,
        dropout: float = 0.0,
    ) -> tuple[Tensor, Tensor]:
        """Span scores (frames, words, 3, roles) and roleset scores (frames, candidates)."""
        word, word_key = F.embedding(words, _in_blocks(self.word, vectors)).chunk(2, -1)
        own, own_key, late = self.predicate(vectors[heads])[:, None].chunk(3, -1)
        distance = (words - heads[:, None]).clamp(-REACH, REACH) + REACH
        x = word + own + word_key * own_key + self.distance(distance)
        rows = torch.arange(len(words), device=words.device)[:, None]
        flip = (rows * words.shape[1] + mirror).flatten()
        # The layers alternate in direction. Padding stays last, so it never reaches a word.
        for depth, lstm in enumerate(self.lstms):
            read = self.norms[depth](x)
            if depth % 2:
                read = lstm(read.flatten(0, 1).index_select(0, flip).view_as(x))[0]
                read = read.flatten(0, 1).index_select(0, flip).view_as(x)
            else:
                read = lstm(read)[0]
            x = x + 2 * drop(read, dropout)
        spans = _in_blocks(self.spans, F.gelu(_in_blocks(self.mix, self.norms[-1](x)) + late))
        fits = (self.senses(senses) * self.sense(vectors[heads])[:, None]).sum(-1)
        return spans.unflatten(-1, (3, -1)), fits


class Network(nn.Module):
    """Encoder and head. It is empty until `fill`, because a factory must load nothing."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width, self.depth = width, depth
        self.dropout = 0.0
        self.filled = False

    def fill(self, bert: Any, pieces: Pieces, inventory: Inventory) -> None:
        self.bert, self.pieces, self.inventory = bert, pieces, inventory
        self.head = Head(bert.config.hidden_size, inventory, self.width, self.depth)
        self.head.to(bert.device)
        # Leaving these alone speeds training up and keeps our change to the base small.
        bert.embeddings.requires_grad_(False)
        bert.encoder.layer[0].requires_grad_(False)
        self.filled = True

    def forward(self, words: tuple[Tensor, ...], predicates: tuple[Tensor, ...]) -> tuple:
        """Scores of kinds and tags for each word, and of spans and rolesets for given frames."""
        pieces, counts, edges, cases, _ = words
        heads, rows, mirror, _, senses, priors = predicates
        dropout = self.dropout if self.training else 0.0
        fast = self.training and not pieces.is_cuda and torch.cpu._is_avx512_bf16_supported()
        with torch.autocast("cpu", torch.bfloat16, enabled=fast):
            encoded = encode(self.bert, pieces, counts, dropout)
            vectors = drop(self.head.read_words(encoded, edges, cases), dropout)
            spans, fits = self.head.read_frames(vectors, heads, rows, mirror, senses, dropout)
        return self.head.kind(vectors), self.head.tag(vectors), spans.float(), fits + priors
