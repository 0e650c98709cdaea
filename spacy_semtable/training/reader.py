"""The step that trains the shipped reader from random weights."""

import pickle
from collections.abc import Sequence
from pathlib import Path

import spacy
import torch
from spacy.util import fix_random_seed

from .._progress import track
from .._stored import DEFAULT, replacing
from ..data.held_out import hold_out
from ..data.prepared import PreparedQuestion, gold_of, outcomes_of, prepare_question
from ..data.questions import Question
from ..engine import find_support
from ..models.role_model import RoleModel
from ..pretrained.loading import DEFAULT_ENCODER
from ..search.lexicon import Lexicon
from ..support.calibration import calibrate
from .mix.recipe import read_sets, varied_set
from .settings import PIPE

# benchmarks/ablation.py retrains on these.
TABLES = Path("corpus/reader-tables.pickle")
_EPOCHS, _RATE = 7, 0.004


def train_cnn(
    model: RoleModel, train: Sequence[PreparedQuestion], tune: Sequence[PreparedQuestion], seed: int
) -> None:
    """From random weights. The scale of the scores and the threshold are fitted on `tune`."""
    fix_random_seed(seed)
    model._build_network()
    model.calibration.copy_(torch.tensor([1.0, 0.0]))
    model.set_scales(each.arrays.inputs for each in train[:: 1 + len(train) // 1000])
    model.train_network([each.arrays for each in train], _EPOCHS, _RATE)
    calibrate(model, outcomes_of(model, tune))


def rebuild_reader(
    qa: Path, everyday: Path, weights: Path, labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER
) -> None:
    splits: tuple[list[Question], list[Question]] = [], []
    for name, questions in read_sets(qa, everyday, Path("assets"), Path("corpus/packaged")).items():
        for split, part in zip(splits, hold_out(questions), strict=True):
            split.extend(varied_set(name, part))
    nlp = spacy.blank("en")
    nlp.add_pipe(PIPE, config={"pretrained": None, "labeller": labeller, "encoder": encoder})
    stored = find_support(nlp)._weights
    assert isinstance(model := stored.model, RoleModel)
    fix_random_seed(0)
    # The search should follow every link, and leave it to the CNN to say when one does not matter.
    gold = [gold_of(nlp, q) for q in splits[0] if q.type != "linked"]
    texts = ((each.doc.text, each.layout.passages) for each in gold)
    # This recipe reads only public sets, so their words may be counted.
    model.fit(gold, Lexicon.collect((t[p.start : p.end] for t, own in texts for p in own), encoder))
    model.filled = True
    train, tune = ([prepare_question(nlp, q) for q in track(each, "Reading")] for each in splits)
    with replacing(TABLES) as scratch:
        scratch.write_bytes(pickle.dumps((train, tune)))
    train_cnn(model, train, tune, 0)
    with replacing(weights / "reader.safetensors") as scratch:
        scratch.write_bytes(stored.to_bytes())
    print(f"Wrote {weights / 'reader.safetensors'}")
