"""Runs the `srl_bert` model of an AllenNLP archive."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import torch
from thinc.api import get_torch_default_device
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from ..._stored import pack_tensors, unpack_tensors
from ..._threads import single_thread_after_fork
from ...pretrained.loading import digest
from ..records import FrameRecord
from .bio import read_frame
from .contents import Settings, read_contents
from .pieces import Row, Splitter
from .viterbi import best_paths, make_transitions

_FORMAT, _VERSION = "AllenNLP labeller", 1


class _Tagger(nn.Module):
    """Its attributes are named as the archive's weights are."""

    def __init__(self, config: BertConfig, labels: int) -> None:
        super().__init__()
        self.bert_model = BertModel(config, add_pooling_layer=False)
        self.tag_projection_layer = nn.Linear(config.hidden_size, labels)

    def forward(self, ids: Tensor, marks: Tensor, mask: Tensor) -> Tensor:
        """From three (rows, pieces) to probabilities (rows, pieces, labels)."""
        vectors = self.bert_model(input_ids=ids, token_type_ids=marks, attention_mask=mask)[0]
        return self.tag_projection_layer(vectors).softmax(-1)


class Archive:
    """A frozen model that gives the tags that allennlp-models 2.10.1 gives."""

    def __init__(self, settings: Settings, weights: Mapping[str, Tensor]) -> None:
        config = BertConfig(**settings.bert)
        self._settings = settings
        self._tagger = _Tagger(config, len(settings.labels))
        shapes = {name: value.shape for name, value in self._tagger.state_dict().items()}
        for name in sorted(shapes.keys() | weights.keys()):
            if shapes.get(name) != getattr(weights.get(name), "shape", None):
                raise ValueError(
                    f"its weights and its BERT config disagree about {name}. If you set `encoder`, "
                    "it must be the BERT that the archive was trained from."
                )
        self._tagger.load_state_dict(weights)
        self._device = get_torch_default_device()
        self._tagger.to(self._device).eval()
        window = config.max_position_embeddings
        self._splitter = Splitter(settings.vocabulary, settings.lowercase, window)
        self._transitions = make_transitions(settings.labels)
        single_thread_after_fork()

    @classmethod
    def open(cls, source: str, vocabulary: str | None = None) -> "Archive":
        """Read a .tar.gz, its unpacked folder or a URL.

        `vocabulary` is a BERT's name or folder, to be used in place of the one the archive names.
        """
        settings, weights = read_contents(source, vocabulary)
        try:
            return cls(settings, weights)
        except ValueError as error:
            raise ValueError(f"Cannot run the AllenNLP archive '{source}': {error}") from error

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of everything that decides the tags."""
        described = [asdict(self._settings), digest(self._tagger.state_dict())]
        return hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()

    def tags(
        self,
        sentences: Sequence[Sequence[str]],
        predicate_positions: Sequence[Collection[int]],
        batch_size: int,
    ) -> list[dict[int, list[str]]]:
        """For each sentence, its predicates' positions in order, each with a tag for every word."""
        found = [
            {position: ["O"] * len(words) for position in sorted(positions)}
            for words, positions in zip(sentences, predicate_positions, strict=True)
        ]
        rows = [
            (row, tags[row.predicate])
            for words, tags in zip(sentences, found, strict=True)
            for row in self._splitter.rows(words, tags)
        ]
        rows.sort(key=lambda pair: -len(pair[0].ids))
        for at in range(0, len(rows), batch_size):
            batch = rows[at : at + batch_size]
            for (row, tags), path in zip(batch, self._run([r for r, _ in batch]), strict=True):
                for word, piece in enumerate(row.word_pieces, row.first_word):
                    tags[word] = self._settings.labels[path[piece]]
        return found

    def frames(
        self,
        sentences: Sequence[Sequence[str]],
        predicate_positions: Sequence[Collection[int]],
        batch_size: int,
    ) -> list[list[FrameRecord]]:
        """One frame for each predicate, by word offsets."""
        return [
            [read_frame(tags, position) for position, tags in found.items()]
            for found in self.tags(sentences, predicate_positions, batch_size)
        ]

    @torch.no_grad()
    def _run(self, rows: Sequence[Row]) -> list[list[int]]:
        lengths = [len(row.ids) for row in rows]
        inputs = torch.zeros(3, len(rows), max(lengths), dtype=torch.int64)
        ids, marks, mask = inputs
        for i, row in enumerate(rows):
            ids[i, : lengths[i]] = torch.tensor(row.ids)
            marks[i, row.marked] = 1
            mask[i, : lengths[i]] = 1
        # AllenNLP decodes on the CPU too; a GPU would settle ties in another way.
        probabilities = self._tagger(*inputs.to(self._device)).cpu()
        return best_paths(probabilities, lengths, self._transitions)

    def to_bytes(self) -> bytes:
        """Everything that it needs to run offline, the vocabulary included."""
        meta = {"settings": asdict(self._settings)}
        return pack_tensors(_FORMAT, _VERSION, self._tagger.state_dict(), meta)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Archive":
        weights, meta = unpack_tensors(_FORMAT, _VERSION, data)
        return cls(Settings(**meta["settings"]), weights)

    def __reduce__(self) -> tuple[Any, ...]:
        return Archive.from_bytes, (self.to_bytes(),)
