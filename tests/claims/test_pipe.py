"""The checker as a spaCy pipe: stored, shared, trained and packaged."""

import pickle
import zipfile
from pathlib import Path

import pytest
import spacy
import torch
from spacy.tokens import DocBin
from transformers import DebertaV2Config, DebertaV2Model

from spacy_semtable import make_claim_doc, make_question_doc
from spacy_semtable.data.claims import claim_example, edits, read_claims
from spacy_semtable.pretrained.judge import Judge
from spacy_semtable.training.claims.generated import TESTING, TRAINING, generated_claims

SAMPLE = Path(__file__).parents[2] / "assets/sample/claims"


def make(nlp):
    return make_claim_doc(
        nlp,
        "Ada sold 3 boats. Tom paid.",
        [{"text": "Ada sold 5 boats. Tom paid.", "meta": {"a": [1]}}],
    )


def read(doc):
    return [claim.to_dict(reasons=True) for claim in doc._.claims]


def test_claims_survive_storing_and_other_processes(check_nlp):
    doc = check_nlp(make(check_nlp))
    assert [claim["verdict"] for claim in read(doc)] == ["contradicted", "supported"]
    stored = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes())
    others = check_nlp.pipe([make(check_nlp), make(check_nlp)], n_process=2, batch_size=1)
    for each in (*stored.get_docs(doc.vocab), pickle.loads(pickle.dumps(doc)), doc.copy(), *others):
        assert read(each) == read(doc)


def test_each_pipe_takes_its_own_kind_of_doc(build):
    nlp = build("semtable_support", pretrained="fast", min_facts=1)
    pipe = nlp.add_pipe("semtable_check")
    asked = nlp(make_question_doc(nlp, "Who paid?", ["Tom paid."]))
    assert asked._.supporting_facts and asked._.claims == nlp("Tom paid.")._.claims == []
    assert pipe._judge._loaded is None  # it loads only when claims are checked
    checked = nlp(make(nlp), component_cfg={"semtable_check": {"threshold": 0}})
    assert checked._.supporting_facts == [] and {c.verdict for c in checked._.claims} == {
        "supported"
    }


def test_it_learns_from_random_weights(build):
    nlp = build("semtable_check", pretrained=None)
    examples = [claim_example(nlp, claim) for claim in read_claims(SAMPLE / "train.jsonl")]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.02
    losses = [nlp.update(examples, sgd=optimizer)["semtable_check"] for _ in range(40)]
    assert losses[-1] < losses[0] / 3 and nlp.evaluate(examples)["claims_accuracy"] == 1


def test_the_workflow_packages_a_pipeline_that_runs_offline(new_project, run_offline):
    folder, run = new_project()
    run("check")
    (wheel,) = folder.glob("packages/en_semtable_check-*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"check", "judge", "NOTICE"} <= {Path(name).name for name in names}
    script = """
        import json, spacy, sys
        from spacy_semtable import make_claim_doc
        nlp = spacy.load(sys.argv[1])
        doc = nlp(make_claim_doc(nlp, "Ada sold 3 boats.", ["Ada sold 5 boats."]))
        print(json.dumps(doc._.claims[0].verdict))
    """
    assert run_offline(script, str(folder / "training/check/model-last")) == "contradicted"


@pytest.mark.parametrize("count", [5, 40])
@torch.no_grad()
def test_the_judge_agrees_with_transformers(count):
    torch.manual_seed(0)
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=32,
        intermediate_size=48,
        num_attention_heads=2,
        num_hidden_layers=2,
        relative_attention=True,
        position_buckets=16,
        max_position_embeddings=400,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
        initializer_range=0.2,
    )
    model, ids = DebertaV2Model(config).eval(), torch.randint(50, (count,))
    pieces = type("Pieces", (), {"ids": ids.tolist(), "__len__": lambda self: count})()
    assert Judge("")._export(model)(pieces) == pytest.approx(
        model(ids[None])[0][0].numpy(), abs=0.2
    )


def test_training_and_testing_share_no_generated_claim():
    train, test = (
        {claim.text for _, claim in generated_claims(each, 400)} for each in (TRAINING, TESTING)
    )
    assert len(test) > 200 and not train & test


def test_edits_and_bad_records(tmp_path):
    assert edits("Ada sold 3 boats.", "Ada sold 5 boats.") == [(9, 10)]
    (tmp_path / "a.jsonl").write_text('{"claim": "Tom paid.", "label": "true", "passages": []}')
    with pytest.raises(ValueError, match="record 1: The label must be one of supported"):
        list(read_claims(tmp_path / "a.jsonl"))


def test_a_missing_part_is_named(tmp_path):
    nlp = spacy.blank("en")
    with pytest.raises(ValueError, match="lacks its 'check' file"):
        nlp.add_pipe("semtable_check").from_disk(tmp_path)
