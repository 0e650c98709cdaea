"""`spacy project run srl` for a few steps, on made-up sentences and a toy encoder."""

from itertools import product

import pytest
import srsly
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.util import load_config

VERBS = {"sold": "sell.01", "designed": "design.01"}


def records():
    sentences = product(["Ada", "Tom", "Piet", "Nadia"], VERBS, ["a", "the"], ["boat", "bridge"])
    arguments = [{"role": "ARG0", "start": 0, "end": 1}, {"role": "ARG1", "start": 2, "end": 4}]
    for number, words in enumerate(2 * list(sentences)):
        frame = {"predicate": 1, "roleset": VERBS[words[1]], "pos_class": "v", "args": arguments}
        yield {
            "id": f"made-up/{number}:0",
            "tokens": [*words, "."],
            "spaces": [True, True, True, False, False],
            "pos": ["NNP", "VBD", "DT", "NN", "."],
            "frames": [frame],
        }


@pytest.fixture(scope="module")
def project(new_project, toy_encoder):
    folder, run = new_project()
    (folder / "my data").mkdir()
    for split in ("train", "dev"):
        srsly.write_jsonl(folder / f"my data/ewt-{split}.jsonl", records())
    config = folder / "configs/srl.cfg"
    hurried = load_config(config)
    hurried["components"]["semtable_srl"]["model"].update(width=16, depth=2, encoder_rate=0.5)
    hurried["training"]["optimizer"]["learn_rate"].update(initial_rate=0.02, warmup_steps=1)
    hurried.to_disk(config, interpolate=False)
    run("srl", srl_corpus="my data", srl_steps=40, encoder=toy_encoder)
    return folder


def test_it_scores_the_exported_weights(project):
    scores = srsly.read_json(project / "metrics/srl.json")
    assert list(scores) == ["ewt-dev, gold predicates", "ewt-dev, own predicates"]
    assert scores["ewt-dev, gold predicates"]["verb"] > 0.9


def test_the_exported_weights_load_into_the_pipe(project, build, toy_encoder):
    weights = str(project / "training/weights/labeller.safetensors")
    nlp = build("semtable_srl", pretrained=weights, encoder=toy_encoder)
    (frame,) = nlp("Ada sold a boat.")._.srl_frames
    assert (frame.roleset, str(frame)) == ("sell.01", "[ARG0: Ada] [V: sold] [ARG1: a boat]")


def test_spacy_train_fine_tunes_it_and_spacy_evaluate_agrees(project, monkeypatch):
    monkeypatch.chdir(project)
    overrides = {"components.semtable_srl.pretrained": "training/srl/model-last"}
    overrides |= {"training.max_steps": 25, "training.eval_frequency": 25}
    train("configs/srl.cfg", "tuned", overrides=overrides)
    scores = evaluate("tuned/model-last", "corpus/srl/tune.spacy")
    wanted = srsly.read_json("tuned/model-last/meta.json")["performance"]
    assert 0.9 < scores["srl_f"] == pytest.approx(wanted["srl_f"])
