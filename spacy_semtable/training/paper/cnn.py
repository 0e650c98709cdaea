"""Trains the paper's network as the `all` workflow does, on tables that runs share."""

import copy
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.util import fix_random_seed, minibatch, registry
from thinc.api import Config, Optimizer

from ..._stored import replacing
from ...models.base import Arrays, join
from ...models.weights import dump_weights
from ...paper.model import PaperInputs, PaperModel, PaperSettings
from ...paper.tables import TABLES
from ...support.scorer import summarise
from ..settings import PIPE
from .articles import Articles, LabelledQuestion, kept
from .report.statistics import METRICS
from .runs import Result, Run, digest
from .splits import as_outcome, sentence_keys
from .threshold import choose_threshold

_PREDICTED_TOGETHER = 32


def cnn_recipe(config: Config, epochs: int) -> dict[str, Any]:
    """The part of a training config that a run depends on. With 0 `epochs`, the config's own."""
    config = config.interpolate()
    model, training = config["components"][PIPE].get("model", {}), config["training"]
    if model.get("@architectures") != "semtable.PaperCNN.v1":
        raise ValueError("The paper's experiments need the architecture semtable.PaperCNN.v1.")
    return {
        "model": model,
        "epochs": epochs or config["workflow"]["epochs"],
        "batch_size": training["batcher"]["size"],
        "optimizer": training["optimizer"],
    }


def tables_name(run: Run) -> str:
    """Equal for runs that can read the same tables."""
    model = run.config.get("model", {})
    return digest({k: v for k, v in model.items() if k not in ("features", "tables", "network")})


def _optimizer(config: dict[str, Any], steps: int) -> Optimizer:
    config = copy.deepcopy(config)
    if isinstance(schedule := config.get("learn_rate"), dict):
        if "total_steps" in schedule:
            schedule["total_steps"] = steps
        if "warmup_steps" in schedule:
            schedule["warmup_steps"] = min(schedule["warmup_steps"], steps // 10)
    return registry.resolve({"optimizer": config})["optimizer"]


class CnnTrainer:
    """Keeps the tables of its latest run, so give it runs in the order of `tables_name`."""

    def __init__(self, articles: Articles) -> None:
        self._articles, self._name = articles, ""
        self._tables: dict[LabelledQuestion, Arrays] = {}

    def _inputs(self, batch: Sequence[LabelledQuestion], settings: PaperSettings) -> Arrays:
        for each in batch:
            if each not in self._tables:
                whole = replace(settings, tables=list(TABLES))
                self._tables[each] = PaperInputs(each.article, whole).inputs
        return join([self._tables[each] for each in batch])

    def _predict(self, model: PaperModel, part: Sequence[LabelledQuestion]) -> list[list[float]]:
        scores: list[float] = []
        with torch.no_grad():
            for batch in minibatch(part, _PREDICTED_TOGETHER):
                inputs = model.tensors(self._inputs(batch, model.settings))
                scores += model.eval().score(inputs).sigmoid().tolist()
        flat = iter(scores)
        return [list(islice(flat, len(each.article.sentences))) for each in part]

    def run(self, run: Run, weights: Path) -> Result:
        """Also writes the `weights`, unless the setting leaves nothing to train on or to score."""
        articles, config = self._articles, run.config
        train = kept(articles.train, run.setting)[: run.size]
        tune, dev = kept(articles.tune, run.setting), kept(articles.dev, run.setting)
        if not train or not dev:
            return Result([None] * len(articles.dev), train_questions=len(train))
        if self._name != tables_name(run):
            self._name, self._tables = tables_name(run), {}
        fix_random_seed(run.seed)
        wrapped = registry.resolve({"model": config["model"]})["model"]
        model: PaperModel = wrapped.shims[0]._model
        model.restore({}, {})
        steps = config["epochs"] * math.ceil(len(train) / config["batch_size"])
        optimizer, xp, curve = _optimizer(config["optimizer"], steps), wrapped.ops.xp, []
        truths = {each: _truths(each) for each in train}
        for _ in range(config["epochs"]):
            for batch in minibatch(random.sample(train, len(train)), config["batch_size"]):
                logits, backprop = wrapped.begin_update((self._inputs(batch, model.settings), 0.0))
                wanted = xp.asarray(np.concatenate([truths[each] for each in batch]))
                backprop(((1 + xp.tanh(logits / 2)) / 2 - wanted) / len(batch))
                wrapped.finish_update(optimizer)
                optimizer.step_schedules()
            if config.get("by_epoch"):
                pairs = zip(dev, self._predict(model, dev), strict=True)
                found = summarise([as_outcome(each.question, scores) for each, scores in pairs])
                curve.append({metric: found[metric] for metric in METRICS})
        threshold = choose_threshold([each.question for each in tune], self._predict(model, tune))
        model.threshold.fill_(threshold)
        with replacing(weights) as scratch:
            scratch.write_bytes(dump_weights(model))
        scored = dict(zip(dev, self._predict(model, dev), strict=True))
        parameters = sum(weight.numel() for weight in model.parameters())
        by_question = [scored.get(each) for each in articles.dev]
        return Result(by_question, threshold, len(train), parameters, epochs=curve)


def _truths(each: LabelledQuestion) -> np.ndarray:
    facts = each.question.facts or ()
    return np.array([key in facts for key in sentence_keys(each.question)], "float32")
