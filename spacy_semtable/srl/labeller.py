"""A labeller that loads its weights when first needed. Both pipes own one."""

import hashlib
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import srsly
from spacy.tokens import Span

from .._stored import DEFAULT, check_version, find_weights, holds_tensors, unpack_parts
from .._threads import Locked, single_thread_after_fork
from ..pretrained.loading import DEFAULT_ENCODER, digest
from .names import Names, read_names
from .network.layers import Network
from .network.runtime import Runtime
from .network.weights import dump_whole, load_into
from .records import FrameRecord

if TYPE_CHECKING:
    from .allennlp.archive import Archive

_VERSION = 1


def is_archive(source: str) -> bool:
    unpacked = (Path(source) / "weights.th").exists()
    return (
        unpacked or source.endswith((".tar.gz", ".tgz")) or source.startswith(("http:", "https:"))
    )


class Labeller(Locked):
    """`pretrained` is "default", our weights or a pipeline's folder, or an AllenNLP archive."""

    _transient = ("_runtime",)

    def __init__(
        self,
        pretrained: str | None = DEFAULT,
        encoder: str = DEFAULT_ENCODER,
        batch_size: int = 64,
        quantize: bool = True,
        rolesets: str | None = None,
        network: Network | None = None,
    ) -> None:
        super().__init__()
        if batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}.")
        self.pretrained, self.encoder, self.rolesets = pretrained, encoder, rolesets
        self.batch_size, self.quantize = batch_size, quantize
        self.network = network or Network(0, 0)
        self.archive: Archive | None = None
        self.names: Names = {}
        self.loaded = False
        self._runtime: Runtime | None = None
        self._fingerprint: str | None = None

    def load(self) -> None:
        with self.lock:
            if self.loaded:
                return
            if self.pretrained is None:
                raise ValueError(
                    "The role labeller has no weights, since pretrained is null. Train it, call "
                    "nlp.initialize(get_examples), or leave pretrained at its default."
                )
            if is_archive(self.pretrained):
                from .allennlp.archive import Archive

                vocabulary = None if self.encoder == DEFAULT_ENCODER else self.encoder
                self.archive = Archive.open(self.pretrained, vocabulary)
            elif holds_tensors(data := find_weights(self.pretrained, "labeller").read_bytes()):
                load_into(self.network, data, self.encoder)
            else:
                self.from_bytes(data)
            self.mark_loaded()

    def mark_loaded(self) -> None:
        if self.rolesets is not None:
            self.names = read_names(self.rolesets)
        self.loaded = True

    def changed(self) -> None:
        self._runtime = self._fingerprint = None

    def _own_network(self) -> Network:
        """Beside an archive, the shipped network finds the verbs of untagged text."""
        with self.lock:
            self.load()
            if not self.network.filled:
                load_into(self.network, find_weights(DEFAULT, "labeller").read_bytes())
            return self.network

    def runtime(self) -> Runtime:
        with self.lock:
            if self._runtime is None:
                self._runtime = Runtime(self._own_network(), self.quantize)
                single_thread_after_fork()
            return self._runtime

    @property
    def fingerprint(self) -> str:
        """Equal for two labellers only if they give the same frames."""
        self.load()
        if self._fingerprint is None:
            own = self.archive is None
            weights = digest(self.network.state_dict()) if own else self.archive.digest  # type: ignore[union-attr]
            described = json.dumps([weights, self.quantize])
            self._fingerprint = hashlib.sha256(described.encode()).hexdigest()[:32]
        return self._fingerprint

    def label_words(
        self,
        sentences: Sequence[Sequence[str]],
        verbs_only: bool = True,
        given: Sequence[Collection[int]] | None = None,
    ) -> list[list[FrameRecord]]:
        """Frames by word offsets, for the `given` predicates or for those that it finds."""
        self.load()
        if self.archive is None:
            return self.runtime().label(sentences, verbs_only, self.batch_size, given)
        if given is None:
            found = self.runtime().label(sentences, True, self.batch_size)
            given = [[frame.start for frame in frames] for frames in found]
        return self.archive.frames(sentences, given, self.batch_size)

    def label_spans(
        self, sentences: Sequence[Span], verbs_only: bool = True
    ) -> list[list[FrameRecord]]:
        """Frames by the character offsets of each sentence's Doc."""
        if not sentences:
            return []
        self.load()
        tokens = [[token for token in sentence if not token.is_space] for sentence in sentences]
        given = None
        if self.archive is not None and all(token.pos for row in tokens for token in row):
            given = [[i for i, t in enumerate(row) if t.pos_ in ("VERB", "AUX")] for row in tokens]
        found = self.label_words([[t.text for t in row] for row in tokens], verbs_only, given)
        labelled = []
        for row, frames in zip(tokens, found, strict=True):
            starts, ends = [t.idx for t in row], [t.idx + len(t) for t in row]
            labelled.append([frame.mapped(starts, ends) for frame in frames])
        return labelled

    def to_bytes(self) -> bytes:
        """Everything that it needs to run offline, the encoder included."""
        network = dump_whole(self._own_network())
        archive = None if self.archive is None else self.archive.to_bytes()
        stored = {"version": _VERSION, "network": network, "archive": archive, "names": self.names}
        return srsly.msgpack_dumps(stored)

    def from_bytes(self, data: bytes) -> None:
        stored = unpack_parts("a saved labeller", data)
        check_version("a saved labeller", stored.get("version"), _VERSION)
        load_into(self.network, stored["network"])
        self.archive = None
        if stored["archive"] is not None:
            from .allennlp.archive import Archive

            self.archive = Archive.from_bytes(stored["archive"])
        self.names, self.loaded = stored["names"], True
        self.changed()
