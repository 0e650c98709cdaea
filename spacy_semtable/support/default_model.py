"""The default model: a shortlist, rich tables and the CNN over their role columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor, nn

from ..document.layout import Key, Layout
from ..document.tokens import text_of
from ..tables.article import Article
from ..tables.channels import PLAIN_COLUMNS, ROLE_COLUMNS
from ..tables.context import Field
from ..tables.lexicon import Lexicon
from ..tables.matchers import content_words
from ..tables.paper import PaperTables
from ..tables.profile import Profile, Standing
from ..tables.query import Query
from ..tables.rich import RichTables
from ..tables.sections import Section, find_sections
from ..tables.senses import Sense
from .base import Arrays, Choice, Most, Solved, Source, SupportModel, join
from .copies import drop_copies
from .overlap import find_candidates, measure
from .paraphrase import is_settled, widen
from .rich_sources import rich_sources
from .role_cnn import RoleCNN
from .shortlist import Shortlist, keep, keep_passages

DEFAULTS = {"roles": True, "senses": True, "filters": 32, "hidden": 64, "members": 4}
_PAPER_S, _PAPER_V = 10, 4
_F1_WEIGHT = 6


class RichSheet:
    def __init__(self, choice: Choice, roles: bool) -> None:
        self._rich = rich = RichTables(choice.article, choice.notes, roles)
        self._paper: PaperTables | None = None
        firsts: dict[Section, int] = {}
        passage = [firsts.setdefault(line.sentence.section, line.row) for line in rich.lines]
        self.axes = rich.axes
        self.inputs = {
            "cells": rich.cells,
            "scalars": rich.scalars,
            "passage": np.array(passage, "int64"),
            "question": np.zeros(len(passage), "int64"),
        }

    def tables(self, row: int) -> dict[str, np.ndarray]:
        if not self._rich.roles:
            return self._rich.tables(row)
        if self._paper is None:
            self._paper = PaperTables(self._rich.article, content_words, _PAPER_S, _PAPER_V)
        return self._paper.tables(row) | self._rich.tables(row)

    def sources(self, row: int, scores: Sequence[float]) -> Iterator[Source]:
        return rich_sources(self._rich, row, scores, self.inputs["rivals"][row])


class DefaultModel(SupportModel):
    kind = "RoleCNN"

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__()
        self.settings = self._asked = settings

    def _build(self, lexicon: Lexicon) -> None:
        sizes = {name: self.settings[name] for name in ("filters", "hidden", "members")}
        self.needs_frames, self.needs_senses = self.settings["roles"], self.settings["senses"]
        self.lexicon, self.shortlist = lexicon, Shortlist()
        self.cnn = RoleCNN(len(ROLE_COLUMNS * self.needs_frames + PLAIN_COLUMNS), **sizes)
        self.to(self.calibration.device)

    def _profiles(self, text: str, layout: Layout) -> tuple[Query, list[Profile], list[Profile]]:
        query = Query(text, layout.question[0][0], layout.question[-1][1], self.lexicon)
        profiles = [
            Profile(text, s, layout.passages[s.passage]) for s in find_sections(text, layout)
        ]
        return query, profiles, find_candidates(profiles, query, self.lexicon)

    def fit(self, questions: Iterable[Solved], encoder: str) -> None:
        solved = [(question, question.doc.text) for question in questions]
        texts = (
            text[p.start : p.end] for question, text in solved for p in question.layout.passages
        )
        self._build(Lexicon.collect(texts, encoder))
        lessons = []
        for (_, layout, facts), text in solved:
            query, _, candidates = self._profiles(text, layout)
            gold = np.array([any(map(each.section.holds, facts)) for each in candidates])
            if candidates and gold.any() == bool(facts):
                lessons.append((measure(candidates, query, self.lexicon), gold))
        if not lessons:
            raise ValueError("The training examples hold no question with passages and facts.")
        self.shortlist.fit(lessons)

    def set_scales(self, sample: Iterable[Arrays]) -> None:
        inputs = self.tensors(join(list(sample)))
        self.cnn.set_scales(inputs["cells"][:, -1], inputs["scalars"])

    def describe(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        arrays = asdict(self.lexicon)
        if self.needs_senses and not self.senses.base:
            self.senses.load()
        settings = self.settings | {"encoder": self.senses.base}
        return settings, {f"lexicon.{name}": torch.as_tensor(a) for name, a in arrays.items()}

    def restore(self, settings: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        for name, value in self._asked.items():
            if value not in (DEFAULTS[name], settings[name]):
                raise ValueError(
                    f"The model has {name} = {value}, but its pretrained weights have "
                    f"{settings[name]}. Choose weights that fit, or train with pretrained = null."
                )
        self.settings, self.senses.base = settings, settings["encoder"]
        arrays = (tensors.pop(f"lexicon.{name}").numpy() for name in ("keys", "rarities", "codes"))
        self._build(Lexicon(*arrays))

    # OpenBLAS now and then flags a product of finite numbers as invalid, though it is right.
    @np.errstate(invalid="ignore")
    def choose(self, doc: Doc, layout: Layout, most: Most) -> Choice:
        text = text_of(doc)
        query, profiles, candidates = self._profiles(text, layout)
        ranked = []
        if candidates:
            ranked = self.shortlist.rank(candidates, measure(candidates, query, self.lexicon))
        chances = {standing.profile.section: standing.chance for standing in ranked}
        if most == "auto":
            kept = keep(ranked)
        else:
            ranked += [Standing(each) for each in profiles if each.section not in chances]
            kept = keep_passages(ranked, most)
        senses: dict[int, Sense] = {}
        if self.needs_senses and kept and not is_settled(ranked):
            kept, senses = widen(kept, ranked if most == "auto" else [], layout, self.senses)
        article = Article.of(doc, text, layout, [standing.profile.section for standing in kept])
        copies: dict[Key, Key] = drop_copies(article)
        return Choice(article, chances, copies, Field(query, ranked, self.lexicon, senses))

    @np.errstate(invalid="ignore")
    def tabulate(self, choice: Choice) -> RichSheet:
        return RichSheet(choice, self.needs_frames)

    def forward(self, inputs: dict[str, Tensor], dropout: float = 0.0) -> Tensor:
        return torch.cat(self.cnn(inputs, dropout)[:2])

    def loss(self, logits: Tensor, truths: Tensor, sizes: Tensor) -> Tensor:
        """Also rewards each question's F1, so that a doubtful best sentence still gets chosen."""
        scores, rows = logits[: self.cnn.members].sigmoid(), torch.repeat_interleave(sizes)
        questions = nn.functional.one_hot(rows).to(scores)
        facts = truths @ questions
        none = facts == 0
        f1 = (2 * (scores * truths) @ questions + none) / (scores @ questions + facts + none)
        return super().loss(logits, truths, sizes) + _F1_WEIGHT * (1 - f1.mean())

    def complete(self, inputs: dict[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
        logits, _, rivals = self.cnn(inputs)
        return logits.mean(0), {
            "cells": inputs["cells"],
            "scalars": inputs["scalars"],
            "rivals": rivals,
        }

    def score(self, inputs: dict[str, Tensor]) -> Tensor:
        return self.cnn.score(inputs)
