"""The paper's model: every passage, nine binary tables, and a network over them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor, nn

from ..models.base import (
    AddFrames,
    GoldQuestion,
    Prepared,
    Question,
    ShortlistSize,
    Source,
    SupportModel,
)
from ..search.article import Article
from ..search.lexicon import Lexicon
from ..srl.frames import Frame, make_frame
from ..tables.roles import ROLES
from .matchers import Matcher
from .sources import paper_sources
from .tables import TABLES, PaperTables

Shapes = Mapping[str, tuple[int, ...]]
# From the question's frames and the sentence's to a row of ROLES for each of the sentence's frames.
ExtraTable = Callable[[list[Frame], list[Frame]], Any]


@dataclass(frozen=True)
class PaperSettings:
    s: int
    v: int
    matcher: Matcher
    tables: Sequence[str]
    extra_tables: Mapping[str, ExtraTable]
    roles: bool
    network: Callable[[Shapes], nn.Module]

    def __deepcopy__(self, memo: dict) -> "PaperSettings":
        return self

    @property
    def shapes(self) -> Shapes:
        flat = self.v, len(ROLES) if self.roles else 1
        deep = {name for name in self.tables if "a" in TABLES[name]}
        return {
            name: (self.s,) * (name in deep) + flat for name in (*self.tables, *self.extra_tables)
        }


class PaperInputs:
    def __init__(self, article: Article, settings: PaperSettings) -> None:
        self._paper = paper = PaperTables(article, settings.matcher, settings.s, settings.v)
        self._extra = {name: _extra(paper, name, f) for name, f in settings.extra_tables.items()}
        rows = range(len(article.sentences))
        self.axes = paper.axes
        self.inputs = {name: paper.stack(name, rows) for name in settings.tables} | self._extra
        if not settings.roles:
            self.inputs = {name: each.max(-1, keepdims=True) for name, each in self.inputs.items()}

    def tables(self, row: int) -> dict[str, np.ndarray]:
        return self._paper.tables(row) | {name: each[row] for name, each in self._extra.items()}

    def sources(self, row: int, scores: Sequence[float]) -> Iterator[Source]:
        inputs = {name: each[row] for name, each in self.inputs.items()}
        return paper_sources(self._paper, row, inputs, self.tables(row))


def _extra(paper: PaperTables, name: str, build: ExtraTable) -> np.ndarray:
    """A user's table for each sentence, (sentences, v, roles)."""
    article, width = paper.article, len(ROLES)
    question = [make_frame(article.doc, frame) for frame in paper.question.sentence.frames]
    tables = np.zeros((len(article.sentences), paper.v, width), "float32")
    for table, sentence in zip(tables, article.sentences, strict=True):
        frames = [make_frame(article.doc, frame) for frame in sentence.frames]
        rows = np.asarray(build(question, frames), "float32")
        if rows.size and rows.shape[1:] != (width,):
            raise ValueError(f"The table '{name}' has the shape {rows.shape}, not (n, {width}).")
        if rows.size:
            last = min(len(rows), paper.v) - 1
            table[:last], table[last] = rows[:last], rows[last:].max(0)
    return tables


class PaperModel(SupportModel):
    kind = "PaperCNN"

    def __init__(self, settings: PaperSettings) -> None:
        super().__init__()
        self.settings = settings

    def fit(self, questions: Iterable[GoldQuestion], lexicon: Lexicon) -> None:
        self.restore({}, {})

    def describe(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        return {}, {}

    def restore(self, settings: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self.network = self.settings.network(self.settings.shapes).to(self.calibration.device)

    def feature_names(self) -> list[str]:
        return list(self.settings.shapes)

    def prepare(
        self, questions: Sequence[Question], shortlist: ShortlistSize, add_frames: AddFrames
    ) -> list[Prepared]:
        if questions and isinstance(shortlist, int):
            raise ValueError("The paper's model has no shortlist. Set shortlist to null.")
        articles = [Article.of(doc, doc.text, layout) for doc, layout in questions]
        add_frames(articles)
        return [Prepared(article, PaperInputs(article, self.settings)) for article in articles]

    def forward(self, inputs: dict[str, Tensor], dropout: float = 0.0) -> Tensor:
        return self.score(inputs)[None]

    def score(self, inputs: dict[str, Tensor]) -> Tensor:
        logits = self.network({name: inputs[name].float() for name in self.settings.shapes})
        if logits.ndim != 1:
            raise ValueError(
                f"The network must give one logit a sentence, not the shape {tuple(logits.shape)}."
            )
        return logits
