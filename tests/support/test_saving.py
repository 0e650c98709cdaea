"""Pipelines and Docs that were saved, pickled or sent to another process."""

import copy
import json
import os
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_semtable import make_question_doc
from spacy_semtable.engine import Engine, Settings


@pytest.fixture(scope="module")
def saved(build, tmp_path_factory):
    """A default pipeline that was saved before it ever predicted."""
    build("semtable_support").to_disk(folder := tmp_path_factory.mktemp("default"))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def results(answer, everything, orla, single):
    return lambda nlp: [everything(answer(nlp, *each, threshold=0)) for each in (orla, single)]


def test_a_saved_pipeline_runs_offline(saved, default_nlp, answer, run_offline, orla, single):
    """It loads without importing us, and its workers start before it has predicted."""
    script = """
        import json, multiprocessing, sys
        import spacy, torch

        if __name__ == "__main__":
            torch.set_num_threads(2)
            nlp = spacy.load(sys.argv[1])
            from spacy_semtable import make_question_doc

            def run(**workers):
                docs = [make_question_doc(nlp, *each) for each in json.loads(sys.argv[2])]
                every = {"semtable_support": {"threshold": 0}}
                docs = nlp.pipe(docs, batch_size=1, component_cfg=every, **workers)
                return [[f.to_dict(True) for f in doc._.supporting_facts] for doc in docs]

            found = {}
            for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
                multiprocessing.set_start_method(method, force=True)
                found[method] = run(n_process=2)
            print(json.dumps(found | {"alone": run()}))
    """
    found = run_offline(script, saved, json.dumps([orla, single]))
    docs = [answer(default_nlp, *each, threshold=0) for each in (orla, single)]
    wanted = [[fact.to_dict(True) for fact in doc._.supporting_facts] for doc in docs]
    assert "gist" in {reason["table"] for reason in wanted[1][0]["reasons"]}  # from the encoder
    assert len(found) > 1 and all(each == wanted for each in found.values())


def test_stored_docs_in_a_new_process(default_nlp, answer, run_offline, orla, tmp_path):
    """It also imports the package twice, and runs `fast` with no encoder to be had."""
    script = """
        import json, sys
        import spacy
        from spacy.tokens import DocBin

        nlp = spacy.blank("en")
        (doc,) = DocBin().from_disk("docs.spacy").get_docs(nlp.vocab)
        facts = [fact.to_dict(True) for fact in doc._.supporting_facts]
        frames = list(map(str, doc._.srl_frames))
        extras = "onnxruntime pyarrow matplotlib ray langchain_core llama_index haystack pooch"
        imported = sorted(sys.modules.keys() & extras.split())
        for name in [name for name in sys.modules if name.startswith("spacy_semtable")]:
            del sys.modules[name]
        import spacy_semtable.support.component

        nlp.add_pipe("semtable_support", config={"pretrained": "fast"})
        again = [fact.text for fact in nlp(doc)._.supporting_facts]
        try:
            nlp.add_pipe("semtable_srl")(nlp.make_doc("Tom eats."))
        except OSError as error:
            print(json.dumps([facts, frames, imported, again, str(error)]))
    """
    doc = answer(default_nlp, *orla)
    DocBin(store_user_data=True, docs=[doc]).to_disk(tmp_path / "docs.spacy")
    facts, frames, imported, again, error = run_offline(script)
    assert facts == [fact.to_dict(True) for fact in doc._.supporting_facts]
    assert frames == list(map(str, doc._.srl_frames)) != []
    assert imported == []
    assert again == [fact["text"] for fact in facts]
    assert "give its folder as the `encoder` setting (--encoder)" in error


def test_bytes_hold_everything(saved, default_nlp, build, results):
    missing = dict.fromkeys(("pretrained", "labeller", "encoder"), "./missing")
    nlp = build("semtable_support", **missing).from_bytes(spacy.load(saved).to_bytes())
    nlp.initialize()
    assert results(nlp) == results(default_nlp)


def test_a_used_pipeline_can_be_pickled(shipped, results):
    wanted = results(shipped)
    assert results(pickle.loads(pickle.dumps(shipped))) == wanted


def test_other_copies_of_a_pipeline(build, fast_nlp, results, tmp_path):
    fast_nlp.to_disk(tmp_path)
    sourced = spacy.blank("en")
    sourced.add_pipe("semtable_support", source=spacy.load(tmp_path))
    copies = [sourced, copy.deepcopy(fast_nlp), build("semtable_support", pretrained=str(tmp_path))]
    assert list(map(results, copies)) == [results(fast_nlp)] * 3


def test_saved_settings_hold_and_can_be_overridden(build, answer, keys, orla, tmp_path):
    build("semtable_support", pretrained="fast", threshold=0, top_k=3).to_disk(tmp_path)
    overridden = spacy.load(tmp_path, config={"components.semtable_support.top_k": 4})
    pipelines = (
        spacy.load(tmp_path),
        overridden,
        Engine(Settings(model=tmp_path, top_k=5, threshold=None)).nlp,
    )
    assert [len(keys(answer(nlp, *orla))) for nlp in pipelines] == [3, 4, 5]


@pytest.mark.parametrize("part", ["support", "labeller", "encoder"])
def test_a_missing_or_damaged_part_is_named(saved, tmp_path, part):
    shutil.copytree(saved, tmp_path / "copy", copy_function=os.link)
    (path := tmp_path / "copy/semtable_support" / part).unlink()
    with pytest.raises(ValueError, match=f"lacks its '{part}' file"):
        spacy.load(tmp_path / "copy")
    path.write_bytes((saved / "semtable_support" / part).read_bytes()[:1_000_000])
    with pytest.raises(ValueError, match="damaged"):
        spacy.load(tmp_path / "copy")


def test_a_doc_outlives_its_pipeline(default_nlp, answer, everything, orla):
    doc = answer(default_nlp, *orla)
    data = pickle.dumps(doc)
    assert b"spacy_semtable.support.attribution" not in data
    copies = pickle.loads(data), Doc(Vocab()).from_bytes(doc.to_bytes()), doc.copy()
    assert list(map(everything, copies)) == [everything(doc)] * 3


def test_a_stored_question_can_be_answered_later(fast_nlp, answer, everything, orla):
    stored = DocBin(store_user_data=True, docs=[make_question_doc(fast_nlp, *orla)]).to_bytes()
    (doc,) = fast_nlp.pipe(DocBin().from_bytes(stored).get_docs(fast_nlp.vocab))
    assert everything(doc) == everything(answer(fast_nlp, *orla))
