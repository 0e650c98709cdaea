"""What the workflows write holds none of the user's words, and replaces none of their files."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
from spacy.cli.train import train as spacy_train
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import load_config

from spacy_semtable._strings import without_text
from spacy_semtable.engine import find_support
from spacy_semtable.search.lexicon import shipped_lexicon
from spacy_semtable.srl import Frame
from spacy_semtable.training import labeller, prepare, release, single_pipe, training
from spacy_semtable.training.download import content_digest

SECRETS = ["Zorblequist", "83417265", "vexmarlow", "frobnic"]
PRIVATE = "Zorblequist earns 83417265 pounds. Write to vexmarlow@example.test."


@pytest.fixture
def project(new_project, monkeypatch):
    """Its own questions are in `own`, and its claims in `own/claims`."""
    monkeypatch.chdir(folder := new_project()[0])
    for name in ("own/claims", "corpus", "packages", "metrics"):
        Path(name).mkdir(parents=True)
    for name in ("train", "dev", "claims/train", "claims/dev"):
        records = list(srsly.read_jsonl(f"assets/sample/{name}.jsonl"))[:12]
        for number, record in enumerate(records):
            record["passages"].append(f"{PRIVATE} It is note {number}.")
        srsly.write_jsonl(f"own/{name}.jsonl", records)
    yield folder
    shutil.rmtree(folder)


def train_fast(ner="", **settings):
    config = load_config("configs/fast.cfg")
    config["components"]["semtable_support"].update(settings)
    config.to_disk("own.cfg", interpolate=False)
    prepare.fetch("own", "own.cfg")
    prepare.convert("own.cfg")
    prepare.annotate("own.cfg", ner=ner)
    training.train("own.cfg", ner=ner)
    return spacy.load("training/model-best")


def test_training_from_random_weights(project, find_words):
    lexicon = find_support(train_fast(pretrained=None))._weights.loaded().lexicon
    release.package()
    assert find_words(SECRETS, "corpus/train.jsonl") == ["train.jsonl"]
    assert find_words(SECRETS, "training", *Path("packages").iterdir()) == []
    assert np.array_equal(lexicon.keys, shipped_lexicon().keys)
    assert np.array_equal(lexicon.rarities, shipped_lexicon().rarities)


def test_fine_tuning_beside_a_recogniser(project, find_words, english, fast_nlp, capsys):
    trained, text = train_fast("en_core_web_sm"), "Ada built two mills in London."
    assert find_words(SECRETS, "training") == []
    assert trained(text).to_json()["ents"] == english(text).to_json()["ents"] != []
    assert "Kept the starting weights" in capsys.readouterr().out
    assert find_support(trained)._weights.to_bytes() == find_support(fast_nlp)._weights.to_bytes()


def test_spacy_train_with_our_config(project, find_words):
    overrides = {"paths.train": "own/train.jsonl", "paths.dev": "own/dev.jsonl"}
    spacy_train("configs/fast.cfg", "out", overrides=overrides | {"training.max_steps": 2})
    assert find_words(SECRETS, "out/model-best", "out/model-last") == []


def test_labels_and_vectors_are_kept_without_a_list_of_strings(english, find_words, tmp_path):
    nlp, text = spacy.load(english.path), "Ada built two mills in London."
    nlp.vocab.set_vector("weirpool", np.ones(4, "float32"))
    nlp(PRIVATE)
    without_text(nlp).to_disk(tmp_path)
    assert find_words(SECRETS, tmp_path) == []
    assert (loaded := spacy.load(tmp_path))(text).to_json() == nlp(text).to_json()
    assert [loaded.vocab.strings[key] for key in loaded.vocab.vectors] == ["weirpool"]


def test_a_pipe_that_needs_the_strings_is_not_saved_broken(build):
    with pytest.raises(ValueError, match="trainable_lemmatizer needs"):
        without_text(build("trainable_lemmatizer"))


def test_the_checker(project, find_words, check_nlp, capsys):
    single_pipe.train_config(Path("configs/check.cfg"), Path("training/check"), data="own/claims")
    release.package_checker()
    assert find_words(SECRETS, "training", *Path("packages").iterdir()) == []
    assert "Kept the starting weights" in capsys.readouterr().out
    saved = Path("training/check/model-last/semtable_check/check").read_bytes()
    assert saved == check_nlp.get_pipe("semtable_check")._dump_network()


def write_propbank():
    frame = {"predicate": 1, "roleset": "frobnicate.01", "pos_class": "v"}
    frame["args"] = [{"role": "ARG0", "start": 0, "end": 1}]
    record = {"tokens": ["Zorblequist", "vexmarlowed"], "spaces": [True, False], "frames": [frame]}
    Path("own/srl").mkdir()
    records = (record | {"id": f"own/{n}:0", "pos": ["NNP", "VBD"]} for n in range(60))
    srsly.write_jsonl(path := Path("own/srl/ewt-train.jsonl"), records)
    labeller.fetch_srl("own/srl")
    return path


def test_the_labeller(project, find_words, toy_encoder):
    write_propbank()
    labeller.convert_srl()
    single_pipe.train_config(Path("configs/srl.cfg"), Path("training/srl"), 2, toy_encoder)
    labeller.export_srl(Path("training/weights"), toy_encoder)
    assert Path("training/srl/model-best").exists() and find_words(SECRETS, "training") == []


def test_the_corpus_that_project_yml_records_gives_its_own_rolesets(project):
    config, path = srsly.read_yaml("project.yml"), write_propbank()
    config["assets"][-1]["content"][path.name] = content_digest(path.name, path.read_bytes())
    srsly.write_yaml("project.yml", config)
    labeller.convert_srl()
    assert list(srsly.read_json("corpus/srl/labels.json")["rolesets"]) == ["frobnicate.01"]


def test_a_labeller_that_is_initialized_in_python(build, find_words, toy_encoder, tmp_path):
    nlp = build("semtable_srl", pretrained=None, encoder=toy_encoder)
    gold = nlp.make_doc("Zorblequist vexmarlowed")
    gold._.srl_frames = [Frame(gold[1:2], "frobnicate.01", [Span(gold, 0, 1, "ARG0")])]
    nlp.initialize(lambda: [Example(nlp.make_doc(gold.text), gold)])
    nlp.to_disk(tmp_path)
    assert find_words(SECRETS, tmp_path) == ["strings.json"]  # which is spaCy's own


@pytest.mark.parametrize(
    ("folder", "step"),
    [
        ("training/model-best", training.train),
        (
            "training/check/model-last",
            lambda: single_pipe.train_config(Path("configs/check.cfg"), Path("training/check")),
        ),
    ],
)
def test_another_pipeline_is_refused_before_training(project, folder, step):
    Path(folder).mkdir(parents=True)
    spacy.blank("en").to_disk(folder)
    with pytest.raises(ValueError, match="Cannot replace training"):
        step()
    assert spacy.load(folder).pipe_names == []


def test_an_interrupted_run_keeps_its_checkpoints(project, monkeypatch):
    def interrupted(config, output, **_):
        (output / "model-best").mkdir()
        raise KeyboardInterrupt

    monkeypatch.setattr(single_pipe, "spacy_train", interrupted)
    with pytest.raises(KeyboardInterrupt):
        single_pipe.train_config(Path("configs/srl.cfg"), Path("training/srl"))
    assert sorted(map(str, Path("training").rglob("*"))) == [
        "training/srl-2",
        "training/srl-2/model-best",
    ]
