"""The steps of the `reader` workflow that follow its data. Each keeps what it has finished."""

import hashlib
import json
import pickle
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import spacy
from spacy.util import fix_random_seed

from ..._progress import track
from ..._stored import DEFAULT, replacing
from ...data.prepared import PreparedQuestion
from ...data.questions import Question
from ...engine import find_support
from ...models.reader.model import ReaderModel
from ...models.weights import dump_weights
from ...pretrained.loading import DEFAULT_ENCODER
from ...pretrained.pairs import TunedRanker
from ..mix.recipe import read_mix
from ..settings import PIPE
from ..upstream import reader_data
from ..upstream.manifest import MANIFEST
from .memory import remember, remember_tuned
from .network import train_network
from .search import fit_search
from .tables import tables_of
from .tuning import choice_of, tune_ranker, write_opinions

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

    def searched(self, questions: list[Question]) -> list[PreparedQuestion]:
        """Their tables, without the tuned ranker's scalars."""
        parts = {"labeller": self.labeller, "encoder": self.encoder}
        return tables_of(questions, {"pretrained": str(self._search_weights()), **parts}, FOLDER)

    @cached_property
    def _tuning(self) -> tuple[TunedRanker, list[list[float]]]:
        ranker = self.searcher().public.ranker
        if not (path := self._file("tuning-{}.pickle", self.encoder)).is_file():
            train = self.questions()[0]
            choices = list(map(choice_of, train, self.searched(train)))
            fix_random_seed(0)
            with replacing(path) as scratch:
                scratch.write_bytes(pickle.dumps(tune_ranker(ranker, choices)))
        change, before = pickle.loads(path.read_bytes())
        remember_tuned(tuned := TunedRanker(ranker, change), path)
        return tuned, before

    def tuned(self) -> ReaderModel:
        """Its search and its ranker are trained, and its CNN is still random."""
        model = self.searcher()
        model.tuned = self._tuning[0]
        return model

    def tables_of(self, questions: list[Question]) -> list[PreparedQuestion]:
        """For questions that the ranker was not tuned on."""
        ranker, found = self._tuning[0], self.searched(questions)
        for question, own in track(list(zip(questions, found, strict=True)), "Ranking"):
            write_opinions(own, ranker.rank(question.text, choice_of(question, own).texts))
        return found

    def tables(self) -> tuple[list[PreparedQuestion], list[PreparedQuestion]]:
        (train, held), before = self.questions(), self._tuning[1]
        for own, logits in zip(found := self.searched(train), before, strict=True):
            write_opinions(own, logits)
        return found, self.tables_of(held)


def search_reader(labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER, limit: int = 0) -> None:
    run = Run(labeller, encoder, limit)
    train, tune = map(run.searched, run.questions())
    print(f"Tables for {len(train):,} training questions, and {len(tune):,} held out.")


def train_reader(
    weights: Path, labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER, limit: int = 0
) -> None:
    run = Run(labeller, encoder, limit)
    train_network(model := run.tuned(), *run.tables())
    with replacing(path := weights / "reader.safetensors") as scratch:
        scratch.write_bytes(dump_weights(model))
    print(f"Wrote {path}")
