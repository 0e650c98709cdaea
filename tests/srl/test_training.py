"""Training, saving and loading `semtable_srl`, on a toy encoder."""

import copy
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_semtable.srl import Frame
from spacy_semtable.srl.network.weights import dump_change

TEXTS = ["Ada sold a boat.", "Tom designed a bridge.", "Piet sold a bridge."]
MODEL = {"@architectures": "semtable.RoleLabeller.v1", "width": 16, "depth": 2}


def example(nlp, text, arguments=((0, 1, "ARG0"), (2, 4, "ARG1"))):
    gold = nlp.make_doc(text)
    roleset = {"sold": "sell.01", "designed": "design.01"}[gold[1].text]
    gold._.srl_frames = [Frame(gold[1:2], roleset, [Span(gold, *each) for each in arguments])]
    return Example(nlp.make_doc(text), gold)


def train(nlp, examples, steps):
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    return [nlp.update(examples, sgd=optimizer)["semtable_srl"] for _ in range(steps)]


def lines(nlp):
    return [(f.roleset, str(f)) for doc in nlp.pipe(TEXTS) for f in doc._.srl_frames]


@pytest.fixture(scope="module")
def trained(build, toy_encoder):
    fix_random_seed(0)
    nlp = build("semtable_srl", pretrained=None, encoder=toy_encoder, model=MODEL)
    train(nlp, [example(nlp, text) for text in TEXTS], 60)
    return nlp


@pytest.fixture(scope="module")
def folder(trained, tmp_path_factory):
    trained.to_disk(folder := tmp_path_factory.mktemp("srl"))
    return folder


def test_it_learns_from_random_weights(trained):
    assert trained.evaluate([example(trained, text) for text in TEXTS])["srl_f"] == 1
    assert lines(trained)[0] == ("sell.01", "[ARG0: Ada] [V: sold] [ARG1: a boat]")
    assert trained.get_pipe("semtable_srl").labels == ("ARG0", "ARG1")


def test_predict_leaves_docs_untouched(trained):
    doc = trained.make_doc(TEXTS[0])
    before = doc.to_bytes()
    assert trained.get_pipe("semtable_srl").predict([doc])[0]
    assert doc.to_bytes() == before


def test_every_kind_of_copy_gives_the_same_frames(trained, folder, build):
    sourced = spacy.blank("en")
    sourced.add_pipe("semtable_srl", source=spacy.load(folder))
    copies = [
        sourced,
        build("semtable_srl").from_bytes(trained.to_bytes()),
        build("semtable_srl", pretrained=str(folder)),
        pickle.loads(pickle.dumps(trained)),
        copy.deepcopy(trained),
    ]
    assert list(map(lines, copies)) == [lines(trained)] * len(copies)


def test_a_change_to_the_base_gives_the_same_frames(trained, build, toy_encoder, tmp_path):
    network = trained.get_pipe("semtable_srl").model.shims[0]._model
    for name in ("labeller.safetensors", "renamed.bin"):
        (tmp_path / name).write_bytes(dump_change(network, toy_encoder))
    for source in (tmp_path / "labeller.safetensors", tmp_path / "renamed.bin"):
        nlp = build("semtable_srl", pretrained=str(source), encoder=toy_encoder)
        assert lines(nlp) == lines(trained)


def test_initialize_keeps_loaded_weights(trained, folder):
    nlp = spacy.load(folder)
    nlp.initialize()
    assert lines(nlp) == lines(trained)


def test_fine_tuning_changes_the_next_prediction(folder):
    nlp = spacy.load(folder)
    assert lines(nlp)[0][1] == "[ARG0: Ada] [V: sold] [ARG1: a boat]"
    train(nlp, [example(nlp, TEXTS[0], [(0, 1, "ARG1")])], 30)
    assert lines(nlp)[0][1] == "[ARG1: Ada] [V: sold]"


def test_the_shipped_weights_can_be_fine_tuned(build):
    nlp = build("semtable_srl")
    examples = [example(nlp, TEXTS[0], [(0, 1, "ARG2")])]
    optimizer = nlp.resume_training()
    first, _, last = (nlp.update(examples, sgd=optimizer)["semtable_srl"] for _ in range(3))
    assert 0 < last < first


def test_overlapping_gold_arguments_keep_the_loss_bounded(folder):
    nlp = spacy.load(folder)
    arguments = [(0, 1, "ARG0"), (0, 1, "ARG1"), (2, 4, "ARG1"), (3, 4, "ARG0"), (0, 4, "ARG0")]
    assert min(train(nlp, [example(nlp, TEXTS[0], arguments)], 30)) > -1e-4


def test_a_role_that_the_weights_lack_is_warned_of(folder):
    nlp = spacy.load(folder)
    with pytest.warns(UserWarning, match="BUYER.*pretrained = null"):
        train(nlp, [example(nlp, TEXTS[0], [(0, 1, "BUYER")])], 1)


def test_examples_without_frames(folder, build, toy_encoder):
    nlp = spacy.load(folder)
    bare = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in ("Ada sold it.", "")]
    assert train(nlp, bare, 1) == [0]
    with pytest.raises(ValueError, match="no frames with arguments"):
        train(build("semtable_srl", pretrained=None, encoder=toy_encoder), bare, 1)


@pytest.mark.parametrize("keep", [0, 1, 300, -9, None])
def test_a_damaged_pipeline_is_named(folder, tmp_path, keep):
    saved = shutil.copytree(folder, tmp_path / "copy") / "semtable_srl" / "labeller"
    if keep is None:
        saved.unlink()
    else:
        saved.write_bytes(saved.read_bytes()[:keep])
    with pytest.raises(ValueError, match="damaged|lacks its 'labeller'"):
        spacy.load(tmp_path / "copy")
