"""What the models that put a CNN over role tables share: their arrays, network and loss."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from spacy.util import minibatch
from torch import Tensor, nn

from ..document.sections import Section
from ..tables.cells import RoleTables
from ..tables.features import PLAIN_COLUMNS, ROLE_COLUMNS, Features
from .base import Arrays, Source, SupportModel, TrainingArrays, join
from .cnn import RoleCNN
from .rivals import RIVALS
from .sources import find_sources

DEFAULTS = {"roles": True, "senses": True, "filters": 32, "hidden": 64, "members": 4}
BATCH, _DROPOUT, _DECAY = 32, 0.1, 0.1


class RoleInputs:
    def __init__(self, tables: RoleTables) -> None:
        self._tables, self.axes = tables, tables.axes
        firsts: dict[Section, int] = {}
        passage = [firsts.setdefault(line.sentence.section, line.row) for line in tables.lines]
        self.inputs = {
            "cells": tables.cells,
            "scalars": tables.scalars,
            "passage": np.array(passage, "int64"),
            "question": np.zeros(len(passage), "int64"),
        }

    def tables(self, row: int) -> dict[str, np.ndarray]:
        return self._tables.tables(row)

    def sources(self, row: int, scores: Sequence[float]) -> Iterator[Source]:
        return find_sources(self._tables, row, scores, self.inputs["rivals"][row])


class RoleModel(SupportModel):
    features: Features
    _f1_weight = 6

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__()
        self.settings = self._asked = settings

    def _build_network(self) -> None:
        sizes = {name: self.settings[name] for name in ("filters", "hidden", "members")}
        self.needs_frames = self.settings["roles"]
        columns = len(ROLE_COLUMNS * self.needs_frames + PLAIN_COLUMNS)
        self.cnn = RoleCNN(self.features, columns, **sizes)
        self.to(self.calibration.device)

    def _restore_settings(self, settings: dict[str, Any]) -> None:
        for name, value in self._asked.items():
            if value not in (DEFAULTS[name], settings[name]):
                raise ValueError(
                    f"The model has {name} = {value}, but its pretrained weights have "
                    f"{settings[name]}. Choose weights that fit, or train with pretrained = null."
                )
        self.settings = settings

    def feature_names(self) -> list[str]:
        rivals = (f"{RIVALS.name}.{scalar.name}" for scalar in RIVALS.scalars)
        return [*self.features.channel_names(), *self.features.scalar_names(), *rivals]

    def set_scales(self, sample: Iterable[Arrays]) -> None:
        inputs = self.tensors(join(list(sample)))
        self.cnn.set_scales(inputs["cells"][:, -1], inputs["scalars"])

    def train_network(self, batch: Sequence[TrainingArrays], epochs: int, rate: float) -> None:
        """Train the CNN on arrays that are already prepared, as the configs' optimizer would."""
        examples = [each for each in batch if len(each.truths)]
        steps = epochs * math.ceil(len(examples) / BATCH)
        optimizer = torch.optim.AdamW(self.cnn.parameters(), rate, weight_decay=_DECAY)
        warm_up = min(50, steps // 10) + 1
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / warm_up, 1 - step / max(1, steps))
        )
        for _ in range(epochs):
            for some in minibatch(random.sample(examples, len(examples)), BATCH):
                logits = self(self.tensors(join([each.inputs for each in some])), _DROPOUT)
                truths = logits.new_tensor(np.concatenate([each.truths for each in some]))
                sizes = logits.new_tensor([len(each.truths) for each in some]).long()
                self.loss(logits, truths, sizes).backward()
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()

    def forward(self, inputs: dict[str, Tensor], dropout: float = 0.0) -> Tensor:
        return torch.cat(self.cnn(inputs, dropout)[:2])

    def loss(self, logits: Tensor, truths: Tensor, sizes: Tensor) -> Tensor:
        """Also rewards each question's F1, so that a doubtful best sentence still gets chosen."""
        scores, rows = logits[: self.cnn.members].sigmoid(), torch.repeat_interleave(sizes)
        questions = nn.functional.one_hot(rows).to(scores)
        facts = truths @ questions
        none = facts == 0
        f1 = (2 * (scores * truths) @ questions + none) / (scores @ questions + facts + none)
        return super().loss(logits, truths, sizes) + self._f1_weight * (1 - f1.mean())

    def complete(self, inputs: dict[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
        logits, _, rivals = self.cnn(inputs)
        return logits.mean(0), {
            "cells": inputs["cells"],
            "scalars": inputs["scalars"],
            "rivals": rivals,
        }

    def score(self, inputs: dict[str, Tensor]) -> Tensor:
        return self.cnn.score(inputs)
