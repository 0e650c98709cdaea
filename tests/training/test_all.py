"""`spacy project run all` on the sample."""

import zipfile

import pytest
import spacy
import srsly

from spacy_semtable import make_question_doc
from spacy_semtable.data.question_examples import make_question_corpus


@pytest.fixture(scope="module")
def trained(sample_run):
    return spacy.load(sample_run[0] / "training/model-best")


def test_it_says_that_this_was_the_sample(sample_run):
    ending = "\n".join(sample_run[2].splitlines()[-40:])
    assert "model-labelled sample" in ending and "--vars.corpus hotpotqa" in ending


def test_the_trained_pipeline_is_a_useful_one(sample_run, trained):
    scores = srsly.read_json(sample_run[0] / "metrics/dev.json")
    assert scores["all_passages"]["questions"] == 15
    for each in scores.values():
        assert each["f1"] > max(0.7, *(baseline["f1"] for baseline in each["baselines"].values()))
    passages = ["Rye bread is dark.", "Ines Valk designed the Orla Bridge. It is 90 m long."]
    doc = trained(make_question_doc(trained, "Who designed the Orla Bridge?", passages))
    assert [fact.text for fact in doc._.supporting_facts] == ["Ines Valk designed the Orla Bridge."]


def test_spacys_own_scoring_gives_the_same_figures(sample_run, trained):
    examples = list(make_question_corpus(sample_run[0] / "assets/sample/dev.jsonl")(trained))
    wanted = srsly.read_json(sample_run[0] / "metrics/dev.json")["all_passages"]
    found = trained.evaluate(examples)
    for name in ("f1", "em", "precision", "recall", "accuracy"):
        assert found[f"facts_{name}"] == pytest.approx(wanted[name])


def test_the_corpus_has_frames_and_gives_no_facts_away(sample_run):
    examples = list(make_question_corpus(sample_run[0] / "corpus/tune.spacy")(spacy.blank("en")))
    assert any(example.reference._.supporting_facts for example in examples)
    for example in examples:
        assert example.predicted._.srl_frames and not example.predicted._.supporting_facts


def test_the_wheel_holds_the_whole_pipeline(sample_run):
    (wheel,) = (sample_run[0] / "packages").glob("en_semtable-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        parts = {n.rpartition("/")[2] for n in archive.namelist() if "/semtable_support/" in n}
        metadata = archive.read(next(n for n in archive.namelist() if n.endswith("/METADATA")))
    assert parts == {"support", "labeller", "encoder", "reader", "ranker", "NOTICE"}
    assert b"Requires-Dist: spacy-semtable>=" in metadata


def test_a_finished_step_is_not_run_again(sample_run):
    assert "Skipping 'annotate'" in sample_run[1]("annotate")


def test_a_missing_corpus_stops_the_first_step(new_project):
    folder, run = new_project()
    printed = run("all", fails=True, corpus="no such folder")
    assert "No corpus at 'no such folder'" in printed and "Traceback" not in printed
    assert not list((folder / "corpus").iterdir())
