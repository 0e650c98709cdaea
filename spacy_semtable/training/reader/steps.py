"""The steps of the `reader` workflow that follow its data. Each keeps what it has finished."""

import hashlib
import json
import pickle
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.util import fix_random_seed

from ..._stored import DEFAULT, replacing
from ...data.prepared import PreparedQuestion
from ...data.questions import Question
from ...engine import find_support
from ...models.reader.model import ReaderModel
from ...models.weights import dump_weights
from ...pretrained.loading import DEFAULT_ENCODER
from ..mix.recipe import read_mix
from ..settings import PIPE
from ..upstream import reader_data
from ..upstream.manifest import MANIFEST
from .memory import remember
from .network import train_network
from .search import fit_search
from .tables import tables_of

FOLDER, _ASSETS = MANIFEST.parent, Path("assets")


@dataclass(frozen=True)
class Run:
    """`limit` is the most questions or documents to take of each set, or 0 for all."""

    labeller: str = DEFAULT
    encoder: str = DEFAULT_ENCODER
    limit: int = 0

    def _file(self, name: str, *settings: str) -> Path:
        """Named after the data, our own labels and the settings that it depends on."""
        reader_data()
        own = sorted(path for path in _ASSETS.rglob("*.*") if "downloads" not in path.parts)
        parts = [path.read_bytes() for path in (MANIFEST, *own) if path.is_file()]
        digest = hashlib.sha256(b"".join([*parts, json.dumps(settings).encode()])).hexdigest()
        return FOLDER / name.format(digest[:16] + f"-{self.limit}" * bool(self.limit))

    def questions(self) -> tuple[list[Question], list[Question]]:
        """The training questions, and those that are held out."""
        if not (path := self._file("questions-{}.pickle")).is_file():
            mix = read_mix(reader_data(), _ASSETS, FOLDER / "wheels", self.limit or None)
            with replacing(path) as scratch:
                scratch.write_bytes(pickle.dumps(mix))
        return pickle.loads(path.read_bytes())

    def _load(self, pretrained: Path | None) -> ReaderModel:
        config = {"pretrained": pretrained and str(pretrained), "encoder": self.encoder}
        (nlp := spacy.blank("en")).add_pipe(PIPE, config=config)
        weights = find_support(nlp)._weights
        assert isinstance(model := weights.loaded() if pretrained else weights.model, ReaderModel)
        remember(model.public, FOLDER)
        return model

    def _search_weights(self) -> Path:
        if not (path := self._file("search-{}.safetensors", self.encoder)).is_file():
            train, model = self.questions()[0], self._load(None)
            fix_random_seed(0)
            fit_search(model, train, self.encoder)
            with replacing(path) as scratch:
                scratch.write_bytes(dump_weights(model))
        return path

    def searcher(self) -> ReaderModel:
        """Its search is trained, and its CNN is still random."""
        return self._load(self._search_weights())

    def tables_of(self, questions: list[Question]) -> list[PreparedQuestion]:
        parts = {"labeller": self.labeller, "encoder": self.encoder}
        return tables_of(questions, {"pretrained": str(self._search_weights()), **parts}, FOLDER)

    def tables(self) -> list[list[PreparedQuestion]]:
        return list(map(self.tables_of, self.questions()))


def search_reader(labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER, limit: int = 0) -> None:
    train, tune = Run(labeller, encoder, limit).tables()
    print(f"Tables for {len(train):,} training questions, and {len(tune):,} held out.")


def train_reader(
    weights: Path, labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER, limit: int = 0
) -> None:
    run = Run(labeller, encoder, limit)
    train_network(model := run.searcher(), *run.tables())
    with replacing(path := weights / "reader.safetensors") as scratch:
        scratch.write_bytes(dump_weights(model))
    print(f"Wrote {path}")
