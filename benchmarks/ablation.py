"""What the roles, and other parts of the tables, are worth: the CNN retrained without each.

The tables are built once, with the shipped shortlist and lexicon. Each variant then trains its CNN
from random weights with configs/default.cfg's recipe, and is calibrated on the held-out slice.
Run `spacy project run rebuild` first, for the questions in corpus/mix.
"""

import argparse
import copy
import math
import pickle
import random
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from spacy.util import fix_random_seed, minibatch
from suites import NO_ANSWER, read_suites

from spacy_semtable import make_question_doc
from spacy_semtable.data.questions import Question, read_questions
from spacy_semtable.engine import Engine, Settings, find_support
from spacy_semtable.models.base import Arrays, GoldQuestion, join
from spacy_semtable.models.cnn import RoleCNN
from spacy_semtable.models.lexical.model import LexicalModel
from spacy_semtable.support.calibration import calibrate
from spacy_semtable.support.examples import truths
from spacy_semtable.support.scorer import Outcome, sentence_namer, summarise
from spacy_semtable.tables.features import (
    CHANNEL_SLICES,
    CHANNELS,
    PLAIN_COLUMNS,
    ROLE_COLUMNS,
)
from spacy_semtable.training.settings import STORE, read_config

Change = Callable[[np.ndarray], np.ndarray]


class Tabled(NamedTuple):
    inputs: Arrays
    truths: np.ndarray
    names: list[Hashable]
    gold: frozenset[Hashable]


def without(*names: str, columns: slice = slice(None)) -> Change:
    """Empties the channels "table.channel", and keeps only `columns`."""
    parts = (name.split(".") for name in names)
    emptied = [CHANNEL_SLICES[table].start + CHANNELS[table].index(own) for table, own in parts]

    def change(cells: np.ndarray) -> np.ndarray:
        cells = cells[:, columns].copy()
        cells[..., emptied] = 0
        return cells

    return change


def without_outside(cells: np.ndarray) -> np.ndarray:
    cells, outside = cells.copy(), ROLE_COLUMNS.index("outside")
    cells[:, -1] -= cells[:, outside]
    cells[:, outside] = 0
    return cells


_ASKED = "answer.asked_role", "answer.asked_role_of_verb"
_MERGED = without(
    *_ASKED, "match.same_role", "match.question_verb", columns=slice(-len(PLAIN_COLUMNS), None)
)
VARIANTS: dict[str, tuple[str, Change]] = {
    "default": ("default", without()),
    "merged": ("default", _MERGED),
    "fast": ("fast", without()),
    "no-asked-role": ("default", without(*_ASKED)),
    "no-answer-table": ("default", without(*(f"answer.{name}" for name in CHANNELS["answer"]))),
    "no-stand-ins": (
        "default",
        without("topic.pronoun", "topic.description", "topic.stands_for_question"),
    ),
    "no-outside": ("default", without_outside),
}


def tabulate(model: str, sets: dict[str, Iterable[Question]]) -> dict[str, list[Tabled]]:
    nlp = Engine(Settings(model=model, store=STORE)).nlp
    pipe, found = find_support(nlp), {name: [] for name in sets}
    for name, questions in sets.items():
        for q in questions:
            doc = make_question_doc(nlp, q.text, q.passages)
            ((choice, _),) = pipe._choose([doc])
            article = choice.article
            namer = sentence_namer(article.text, article.layout, q.by_title)
            real = frozenset(k for k in q.facts if k[1] < len(q.passages[k[0]].sentences))
            found[name].append(
                Tabled(
                    pipe._weights.loaded().tabulate(choice).inputs,
                    truths(article, GoldQuestion(doc, article.layout, real)),
                    [namer((s.passage, s.index)) for s in article.sentences],
                    frozenset(map(namer, q.facts)),
                )
            )
    return found


@torch.no_grad()
def predict(model: LexicalModel, questions: list[Tabled]) -> list[Outcome]:
    outcomes = []
    for batch in minibatch(questions, 64):
        logits, _ = model.complete(model.tensors(join([each.inputs for each in batch])))
        scores = iter(model.calibrated(logits).sigmoid().tolist())
        for each in batch:
            own = dict(sorted(zip(each.names, scores, strict=False), key=lambda pair: pair[1]))
            outcomes.append(Outcome(frozenset(), each.gold, own).at(model.threshold.item()))
    return outcomes


def train(shipped: LexicalModel, sets: dict[str, list[Tabled]], seed: int) -> LexicalModel:
    fix_random_seed(seed)
    config, questions = read_config("default"), [q for q in sets["train"] if q.names]
    epochs, size = config["workflow"]["epochs"], config["training"]["batcher"]["size"]
    model, columns = copy.deepcopy(shipped), questions[0].inputs["cells"].shape[1]
    sizes = (model.settings[name] for name in ("filters", "hidden", "members"))
    model.cnn = RoleCNN(columns, *sizes)
    model.set_scales(each.inputs for each in questions[::10])
    model.calibration.copy_(torch.tensor([1.0, 0.0]))
    optimizer = torch.optim.AdamW(
        model.cnn.parameters(),
        config["workflow"]["rate_from_random"],
        weight_decay=config["training"]["optimizer"]["L2"],
    )
    steps = epochs * math.ceil(len(questions) / size)
    warm_up = config["training"]["optimizer"]["learn_rate"]["warmup_steps"]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min(step / warm_up, (steps - step) / (steps - warm_up))
    )
    for _ in range(epochs):
        for batch in minibatch(random.sample(questions, len(questions)), size):
            inputs = model.tensors(join([each.inputs for each in batch]))
            wanted = torch.as_tensor(np.concatenate([each.truths for each in batch]))
            lengths = torch.tensor([len(each.truths) for each in batch])
            model.loss(model(inputs, config["training"]["dropout"]), wanted, lengths).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    calibrate(model, predict(model, sets["tune"]))
    return model


def report(name: str, model: str, sets: dict[str, list[Tabled]], seeds: int) -> None:
    shipped = find_support(Engine(Settings(model=model)).nlp)._weights.loaded()
    models = [train(shipped, sets, seed) for seed in range(seeds)]
    for test in (test for test in sets if test != "train"):
        runs = [summarise(predict(each, sets[test])) for each in models]
        f1, em = (100 * np.array([run[metric] for run in runs]) for metric in ("f1", "em"))
        scores = f"{f1.mean():.1f} ± {f1.std(ddof=1):.1f} / {em.mean():.1f}"
        own = f"{em.mean():.1f} ± {em.std(ddof=1):.1f}% empty" if test == NO_ANSWER else scores
        print(f"| {name} | {test} | {own} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with the test sets: see suites.py")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--cache", type=Path, default=Path("corpus/mix"), help="keeps the tables")
    options = parser.parse_args()
    for name in options.variants:
        model, change = VARIANTS[name]
        if not (cache := options.cache / f"{model}-tables.pickle").exists():
            sets = {x: read_questions(Path(f"corpus/mix/{x}.jsonl")) for x in ("train", "tune")}
            cache.write_bytes(pickle.dumps(tabulate(model, sets | read_suites(options.data))))
        tables = pickle.loads(cache.read_bytes())
        for each in (each for questions in tables.values() for each in questions):
            each.inputs["cells"] = change(each.inputs["cells"])
        report(name, model, tables, options.seeds)


if __name__ == "__main__":
    main()
