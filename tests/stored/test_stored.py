"""What each release stored still opens, whole. make.py wrote the folders beside this file."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_semtable.jobs.folders import check_folder
from spacy_semtable.srl.labeller import Labeller

HERE = Path(__file__).parent
# Their readers run on the present search and answers, so only their facts must stay.
SEARCHED_BY_HAND = ("v2", "v3", "v4")
ask, read, semtable = map(runpy.run_path(str(HERE / "make.py")).get, ("ask", "read", "semtable"))


@pytest.fixture(params=sorted(folder.name for folder in HERE.glob("v*")))
def expected(request, tmp_path, monkeypatch):
    """Works in a copy of one release's samples, and gives what that release read from them."""
    monkeypatch.chdir(shutil.copytree(HERE / request.param, tmp_path / "copy"))
    return json.loads(Path("expected.json").read_bytes())


def assert_alike(doc, wanted):
    """Scores may differ a little, since processors round int8 arithmetic differently."""
    found = read(doc)
    assert found.get("answer") == wanted.get("answer")
    assert found["frames"] == wanted["frames"] != []
    assert sum(found["scores"], []) == pytest.approx(sum(wanted["scores"], []), abs=0.02)
    for fact, old in zip(found["facts"], wanted["facts"], strict=True):
        assert fact["reasons"][0]["text"] == old["reasons"][0]["text"]
        assert fact | {"score": 0, "reasons": 0} == old | {"score": 0, "reasons": 0}


def test_docs(expected):
    docs = DocBin().from_disk("docs.spacy").get_docs(spacy.blank("en").vocab)
    assert list(map(read, docs)) == list(expected.values())


def test_a_doc_from_a_file_keeps_its_headings_and_rows():
    (doc,) = DocBin().from_disk(HERE / "v4/structured.spacy").get_docs(spacy.blank("en").vocab)
    assert read(doc) == json.loads((HERE / "v4/structured.json").read_bytes())
    assert {fact.headings for fact in doc._.supporting_facts} == {("Yard", "Sales")}
    assert "row" in {frame.kind for frame in doc._.srl_frames}


def test_a_doc_keeps_its_possible_facts():
    (doc,) = DocBin().from_disk(HERE / "v5/possible.spacy").get_docs(spacy.blank("en").vocab)
    assert read(doc) == json.loads((HERE / "v5/possible.json").read_bytes())
    assert doc._.possible_facts and not doc._.supporting_facts


def test_pipelines(expected, request):
    shutil.rmtree("encoder")
    assert expected.keys() >= {"srl", "roles", "paper", "allennlp"}
    for name, wanted in expected.items():
        doc = ask(spacy.load(Path(name)))
        if name == "reader" and request.node.callspec.id in SEARCHED_BY_HAND:
            facts = [fact.text for fact in doc._.supporting_facts]
            assert facts == [fact["text"] for fact in wanted["facts"]] != []
        else:
            assert_alike(doc, wanted)


def test_a_pipeline_opens_though_the_corpus_reader_that_it_names_is_gone(expected):
    config = Path("srl/config.cfg")
    config.write_text(config.read_text().replace("spacy.Corpus.v1", "semtable.SrlCorpus.v1"))
    assert_alike(ask(spacy.load(Path("srl"))), expected["srl"])


def test_the_record_of_a_written_folder():
    check_folder(HERE / "written-v1", "`semtable train`")
    with pytest.raises(ValueError, match="`semtable train` wrote it"):
        check_folder(HERE / "written-v1", "another command")


def test_weights_files(expected, build):
    weights = {"pretrained": "roles/semtable_support/support", "labeller": "labeller.safetensors"}
    nlp = build("semtable_support", encoder="encoder", threshold=0.5, **weights)
    assert_alike(ask(nlp), expected["roles"])


def test_a_passage_store_spares_the_labeller(expected, monkeypatch):
    labelled, label_spans = [], Labeller.label_spans

    def counted(self, sentences, *rest):
        labelled.extend(sentences)
        return label_spans(self, sentences, *rest)

    monkeypatch.setattr(Labeller, "label_spans", counted)
    nlp = spacy.load(Path("roles"), config={"components.semtable_support.store": "passages.db"})
    assert_alike(ask(nlp), expected["roles"])
    assert labelled == []


def test_an_unfinished_job_is_resumed(expected, capsys):
    command = "predict questions.jsonl -o facts.jsonl --model roles --resume --skip-errors"
    semtable(*command.split())
    assert "Resumed after record 1." in capsys.readouterr().err
    (fact,) = json.loads(Path("facts.jsonl").read_bytes())["facts"]
    assert fact | {"reasons": 0} == expected["roles"]["facts"][0] | {"reasons": 0}


@pytest.mark.parametrize("sample", sorted(HERE.glob("v*/claims.json")), ids=lambda p: p.parent.name)
def test_claims_and_their_pipeline(sample):
    (wanted,), nlp = json.loads(sample.read_bytes()), spacy.load(sample.with_name("check"))
    (doc,) = DocBin().from_disk(sample.with_name("claims.spacy")).get_docs(nlp.vocab)
    assert [claim.to_dict(True) for claim in doc._.claims] == [wanted]
    (claim,) = runpy.run_path(str(HERE / "make.py"))["check"](nlp)._.claims
    assert claim.score == pytest.approx(wanted["score"], abs=0.02)
    assert [fact.text for fact in claim.facts] == [fact["text"] for fact in wanted["facts"]] != []
