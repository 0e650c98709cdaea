"""A small lexical model that says which sentences the costlier steps should see first."""

from collections.abc import Iterable

import torch

from ...models.base import truths
from ...search.article import Article
from ...search.lexicon import Lexicon
from ...search.question import QuestionContext
from ...tables.cells import RoleTables
from ...tables.lexical.context import SentenceContext
from ..base import GoldQuestion, TrainingArrays
from ..lexical.model import LexicalModel
from ..role_model import RoleInputs

_SETTINGS = {"roles": False, "senses": False, "filters": 16, "hidden": 48, "members": 1}
_EPOCHS, _RATE = 6, 0.004


class FirstPass(LexicalModel):
    """Its scores only choose what is read. The reader's network never sees them."""

    def __init__(self) -> None:
        super().__init__(_SETTINGS)

    def fit(self, questions: Iterable[GoldQuestion], lexicon: Lexicon) -> None:
        super().fit(questions := list(questions), lexicon)
        arrays = []
        for question in questions:
            (each,) = self.prepare([(question.doc, question.layout)], "auto", lambda _: None)
            arrays.append(TrainingArrays(each.tables.inputs, truths(each.article, question)))
        self.set_scales(each.inputs for each in arrays[:: 1 + len(arrays) // 500])
        self.train_network(arrays, _EPOCHS, _RATE)

    @torch.no_grad()
    def drafts(self, article: Article, asked: QuestionContext) -> list[float]:
        """Each sentence's chance of being a fact, by words alone."""
        tables = RoleTables(article, self.features, SentenceContext.of(article, asked), False)
        return self.complete(self.tensors(RoleInputs(tables).inputs))[0].sigmoid().tolist()
