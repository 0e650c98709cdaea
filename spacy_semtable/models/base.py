"""What the support pipe asks of a model: to prepare arrays from Docs, and to score them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor, nn

from ..document.layout import Key, Layout, Offsets
from ..document.sections import Section
from ..pretrained.embedder import Embedder
from ..pretrained.pairs import Answer, Ranker, Reader
from ..search.article import Article
from ..search.copies import identity
from ..search.lexical.shortlist import ShortlistSize
from ..search.lexicon import Lexicon
from ..tables.extension import Tabulated
from ..tables.features import NEUTRAL

Arrays = dict[str, np.ndarray]  # a network's inputs; the first axis of each is the sentence
Question = tuple[Doc, Layout]
Name = TypeVar("Name")  # of a sentence
AddFrames = Callable[[Sequence[Article]], None]  # sets the frames of every sentence in them


class GoldQuestion(NamedTuple):
    """A training question with its facts."""

    doc: Doc
    layout: Layout
    facts: frozenset[Key]


class TrainingArrays(NamedTuple):
    inputs: Arrays
    truths: np.ndarray  # (sentences,)


@dataclass
class Source:
    """The part of a sentence's inputs that one reason speaks of."""

    table: str
    line: str
    parts: list[tuple[str, tuple[int, ...], float]]  # (input, index within the sentence, value)
    cells: list[tuple[int, ...]] = field(default_factory=list)  # indices into `table`
    role: str | None = None
    span: Offsets | None = None
    matched_role: str | None = None
    matched_span: Offsets | None = None
    linked: Key | None = None
    tone: int = NEUTRAL


Weighed = list[tuple[float, Source]]  # each source, with what it adds to the logit


class Tables(Tabulated, Protocol):
    """The tables of one article, and the arrays that the network reads of them."""

    inputs: Arrays

    def sources(self, row: int, scores: Sequence[float]) -> Iterator[Source]:
        """Split a sentence's inputs into sources. Those left out count towards the bias."""


class Companion(NamedTuple):
    """Each of a passage's `anchors` needs the sentences `wanted`. `line` takes the anchor."""

    passage: int
    anchors: Sequence[int]
    wanted: Sequence[int]
    line: str


class Guess(NamedTuple):
    """Words that may be the answer, by the Doc's characters."""

    start: int
    end: int
    clues: Sequence[float]


@dataclass
class Prepared:
    """The sentences to score, their tables, and why the others were left out."""

    article: Article
    tables: Tables
    chances: dict[Section, float] = field(default_factory=dict)  # likeliest first
    copies: dict[Key, Key] = field(default_factory=dict)  # each repeat, and what it repeats
    guesses: dict[Key, Guess] = field(default_factory=dict)  # each sentence's own, if it has one
    companions: list[Companion] = field(default_factory=list)


class Part(Protocol):
    """A pretrained model that is saved with the pipe."""

    def to_bytes(self) -> bytes: ...

    def from_bytes(self, data: bytes) -> None: ...


class PublicModels(NamedTuple):
    """The frozen models that any support model may run. Each loads when it is first needed."""

    embedder: Embedder
    ranker: Ranker
    reader: Reader


class SupportModel(nn.Module):
    """Tables and the network that reads them. It is empty until `fit` or `restore`."""

    kind: str
    public: PublicModels  # given by the pipe, whose settings say where they are
    needs_frames = True

    def __init__(self) -> None:
        super().__init__()
        self.filled = False
        self.calibration = nn.Buffer(torch.tensor([1.0, 0.0]))  # a slope and a shift for the logit
        self.threshold = nn.Buffer(torch.tensor(0.5, dtype=torch.float64))

    def fit(self, questions: Iterable[GoldQuestion], lexicon: Lexicon) -> None:
        """Start from random weights, and learn whatever the tables depend on."""
        raise NotImplementedError

    def set_scales(self, sample: Iterable[Arrays]) -> None:
        """After `fit`, learn how large the inputs are from those of some questions."""

    def describe(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """Settings and arrays to store beside the network's weights."""
        raise NotImplementedError

    def restore(self, settings: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        raise NotImplementedError

    def feature_names(self) -> list[str]:
        """What its arrays hold, in order. Weights that were trained on others are refused."""
        raise NotImplementedError

    def migrate(self, names: list[str] | None, tensors: dict[str, Tensor]) -> list[str] | None:
        """Bring the `tensors` of an earlier release up to date, and give their features' names."""
        return names

    def parts(self) -> dict[str, Part]:
        """The pretrained models that it runs, besides the labeller, by their files' names."""
        return {}

    def stand_in(self, kind: str) -> "SupportModel":
        """The model that takes this one's place where the weights are of that `kind`."""
        return self

    def prepare(
        self, questions: Sequence[Question], shortlist: ShortlistSize, add_frames: AddFrames
    ) -> list[Prepared]:
        raise NotImplementedError

    def forward(self, inputs: dict[str, Tensor], dropout: float = 0.0) -> Tensor:
        """Logits to train, (outputs, sentences)."""
        raise NotImplementedError

    def loss(self, logits: Tensor, truths: Tensor, sizes: Tensor) -> Tensor:
        """The mean loss of `forward`'s logits, for questions with `sizes` sentences each."""
        each = nn.functional.softplus(logits) - truths * logits
        return each.mean(0).sum() / len(sizes)

    def complete(self, inputs: dict[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
        """The sentences' raw logits, and all that `score` needs to give each one on its own."""
        return self.score(inputs), inputs

    def score(self, inputs: dict[str, Tensor]) -> Tensor:
        """Raw logits. No sentence affects another."""
        raise NotImplementedError

    def floor(self, inputs: Arrays, best: float) -> float:
        """The least score of a possible fact, for a question with those arrays and best score."""
        return 0.02

    def marked(self, guesses: Mapping[Name, Guess], scores: Sequence[float]) -> dict[Name, Answer]:
        """The guesses that are likely to be right, given their sentences' scores."""
        return {}

    def worded(self, weighed: Weighed, score: float) -> Weighed:
        """A sentence's reasons as users read them, once their weights are known."""
        return weighed

    def calibrated(self, logits: Tensor) -> Tensor:
        return logits * self.calibration[0] + self.calibration[1]

    def tensors(self, inputs: Arrays) -> dict[str, Tensor]:
        device = self.calibration.device
        return {name: torch.as_tensor(array, device=device) for name, array in inputs.items()}


def join(batch: Sequence[Arrays]) -> Arrays:
    """Several questions' inputs as one. Whole-number inputs point at rows, and move with them."""
    firsts = np.cumsum([0] + [len(next(iter(inputs.values()))) for inputs in batch])
    return {
        name: np.concatenate(
            [
                inputs[name] + first if inputs[name].dtype == np.int64 else inputs[name]
                for inputs, first in zip(batch, firsts, strict=False)
            ]
        )
        for name in batch[0]
    }


def truths(article: Article, question: GoldQuestion) -> np.ndarray:
    text, places = article.text, article.layout.passages
    gold = {identity(text, places[p], places[p].sentences[i]) for p, i in question.facts}
    found = [identity(text, places[s.passage], s.offsets) in gold for s in article.sentences]
    return np.array(found, "float32")
