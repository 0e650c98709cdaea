"""The step that trains the shipped claim checker from random weights."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy
import torch
from spacy.util import fix_random_seed, minibatch

from .._progress import track
from .._stored import DEFAULT, replacing
from ..claims.component import ClaimChecker, Labelled
from ..claims.examples import balanced_accuracy
from ..claims.network import ClaimCNN, loss_of
from ..data.claims import claim_example
from ..pretrained.loading import DEFAULT_ENCODER
from .claims.recipe import is_held_out, read_mix

_EPOCHS, _BATCH, _RATE, _DECAY, _DROPOUT = 14, 32, 0.005, 0.1, 0.2


def train_cnn(network: ClaimCNN, train: Labelled, tune: Sequence[Labelled], seed: int = 0) -> None:
    """From random weights. A score of 0.5 is then put where the `tune` sets are told apart best."""
    fix_random_seed(seed)
    network.build(**network.sizes)
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY)
    steps = _EPOCHS * math.ceil(len(train) / _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, steps, pct_start=0.1)
    for _ in range(_EPOCHS):
        for batch in minibatch(random.sample(train, len(train)), _BATCH):
            inputs, truths = zip(*batch, strict=True)
            loss_of(network(inputs, _DROPOUT), truths).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    network.shift.zero_()
    sets = [[(network.chances(x)[0][0], bool(y.verdicts[0])) for x, y in each] for each in tune]

    def merit(cut: float) -> float:
        least = 1 / (1 + math.exp(-cut))
        return sum(balanced_accuracy((p >= least, y) for p, y in each) or 0 for each in sets)

    # Averaged over its neighbours, since a few hundred claims give a ragged curve.
    cuts = np.linspace(-2, 2, 41)
    network.shift.fill_(-cuts[np.convolve(list(map(merit, cuts)), np.ones(9), "same").argmax()])


def rebuild_checker(
    claims: Path, weights: Path, labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER
) -> None:
    nlp = spacy.blank("en")
    config = {"pretrained": None, "labeller": labeller, "encoder": encoder}
    assert isinstance(pipe := nlp.add_pipe("semtable_check", config=config), ClaimChecker)
    pipe.initialize(list)
    train: Labelled = []
    tune: dict[str, Labelled] = {}
    for name, claim in track(list(read_mix(claims, Path("assets"))), "Comparing"):
        side = tune.setdefault(name, []) if is_held_out(claim) else train
        side += pipe._labelled([claim_example(nlp, claim)])
    train_cnn(pipe._network(), train, list(tune.values()))
    with replacing(weights / "check.safetensors") as scratch:
        scratch.write_bytes(pipe._dump_network())
    print(f"Wrote {weights / 'check.safetensors'}")
