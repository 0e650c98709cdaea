"""The paper's model: every passage, nine binary tables, and a network over them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc
from torch import Tensor, nn

from ..document.layout import Layout
from ..srl.frames import Frame, make_frame
from ..tables.article import Article
from ..tables.matchers import Matcher
from ..tables.paper import TABLES, PaperTables
from ..tables.roles import ROLES
from .base import Choice, Most, Solved, Source, SupportModel
from .paper_sources import paper_sources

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


class PaperSheet:
    def __init__(self, article: Article, settings: PaperSettings) -> None:
        self._settings = settings
        self._paper = PaperTables(article, settings.matcher, settings.s, settings.v)
        self.axes, self.inputs = self._paper.axes, {}
        for name, shape in settings.shapes.items():
            tables = [self._table(row, name) for row in range(len(article.sentences))]
            merged = tables if settings.roles else [table.max(-1) for table in tables]
            self.inputs[name] = np.array(merged).reshape(-1, *shape)

    def _table(self, row: int, name: str) -> np.ndarray:
        if name in TABLES:
            return self._paper.table(row, name)
        article, v = self._paper.article, self._settings.v
        sides = self._paper.question.sentence, article.sentences[row]
        frames = [[make_frame(article.doc, frame) for frame in side.frames] for side in sides]
        rows = np.asarray(self._settings.extra_tables[name](*frames), "float32")
        if rows.size and rows.shape[1:] != (len(ROLES),):
            raise ValueError(
                f"The table '{name}' has the shape {rows.shape}, not (n, {len(ROLES)})."
            )
        table = np.zeros((v, len(ROLES)), "float32")
        np.maximum.at(table, np.arange(len(rows)).clip(max=v - 1), rows.reshape(-1, len(ROLES)))
        return table

    def tables(self, row: int) -> dict[str, np.ndarray]:
        return {name: self._table(row, name) for name in (*TABLES, *self._settings.extra_tables)}

    def sources(self, row: int, scores: Sequence[float]) -> Iterator[Source]:
        return paper_sources(self._paper, row, {n: array[row] for n, array in self.inputs.items()})


class PaperModel(SupportModel):
    kind = "PaperCNN"

    def __init__(self, settings: PaperSettings) -> None:
        super().__init__()
        self.settings = settings

    def fit(self, questions: Iterable[Solved], encoder: str) -> None:
        self.restore({}, {})

    def describe(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        return {}, {}

    def restore(self, settings: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self.network = self.settings.network(self.settings.shapes).to(self.calibration.device)

    def choose(self, doc: Doc, layout: Layout, most: Most) -> Choice:
        if isinstance(most, int):
            raise ValueError("The paper's model has no shortlist. Set shortlist to null.")
        return Choice(Article.of(doc, doc.text, layout, range(len(layout.passages))))

    def tabulate(self, choice: Choice) -> PaperSheet:
        return PaperSheet(choice.article, self.settings)

    def forward(self, inputs: dict[str, Tensor], dropout: float = 0.0) -> Tensor:
        return self.score(inputs)[None]

    def score(self, inputs: dict[str, Tensor]) -> Tensor:
        return self.network({name: table.float() for name, table in inputs.items()})
