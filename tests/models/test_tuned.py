"""The fine-tuned ranker, and the network that tells whether a question is on the subject."""

import pickle

import numpy as np
import pytest
import spacy
import srsly
import torch

from spacy_semtable import make_question_doc
from spacy_semtable.data.prepared import prepare_question
from spacy_semtable.data.questions import read_questions
from spacy_semtable.engine import find_support
from spacy_semtable.pretrained.change import change_of, changed
from spacy_semtable.pretrained.pairs import TunedRanker
from spacy_semtable.pretrained.tree import Tree
from spacy_semtable.tables.reading.tuned import opinions_of
from spacy_semtable.training.reader.tuning import _logits, choice_of, write_opinions

TERMS = """# Supply terms

## Staff
The Buyer shall not solicit or employ any person who works for the Supplier.

## Delivery
Goods are sent within ten days. The Buyer shall inspect them on arrival.

Risk passes to the Buyer at the gate.
"""
HIRING = "Can we hire their people?"


def model_of(nlp):
    return find_support(nlp)._weights.loaded()


def ask(nlp, question):
    return nlp(make_question_doc(nlp, question, [TERMS]))


def test_a_change_gives_the_tuned_weights_back_and_shares_the_rest():
    torch.manual_seed(0)
    base = {"moved": torch.randn(5, 7), "still": torch.randn(3)}
    tuned = base | {"moved": base["moved"] + torch.randn(5, 7) / 100}
    again = changed(base, change_of(tuned, base))
    assert again["still"] is base["still"]
    assert (again["moved"] - tuned["moved"]).abs().max() < 2e-4


def test_shares_leave_room_for_no_answer():
    chances = np.array([0.6, 0.3, 0.1])
    sure, unsure = (opinions_of(chances, [0, 1], logits) for logits in ([-9, 9], [-9, -9]))
    assert sure[1].share > 0.95 and sum(each.share for each in unsure) < 0.1
    assert (sure[2].odds, sure[2].best) == (None, sure[1].odds)


def test_training_sees_the_scalars_that_a_user_gets(default_nlp, tmp_path, monkeypatch):
    record = {
        "question": HIRING,
        "passages": [TERMS],
        "facts": [{"passage_index": 0, "sentence_index": 2}],
    }
    srsly.write_jsonl(tmp_path / "q.jsonl", [record])
    (question,), model = read_questions(tmp_path / "q.jsonl"), model_of(default_nlp)
    used, tuned = prepare_question(default_nlp, question).arrays.inputs["scalars"], model.tuned
    monkeypatch.setattr(model, "tuned", None)
    tables = prepare_question(default_nlp, question)
    assert not np.allclose(tables.arrays.inputs["scalars"], used)
    write_opinions(tables, logits := tuned.rank(HIRING, (own := choice_of(question, tables)).texts))
    assert tables.arrays.inputs["scalars"] == pytest.approx(used, abs=1e-3)

    network, described = tuned.load()
    network = Tree(vars(network.config), {k: v.float() for k, v in network.state_dict().items()})
    (learning,) = _logits(network, TunedRanker.tokenizer_of(described), [own])
    assert learning.tolist() == pytest.approx(logits, abs=0.7)  # int8 against floats


def test_it_survives_saving_and_pickling(default_nlp, tmp_path):
    default_nlp.to_disk(tmp_path)
    wanted = ask(default_nlp, HIRING)._.sentence_scores
    for nlp in (spacy.load(tmp_path), pickle.loads(pickle.dumps(default_nlp))):
        assert model_of(nlp).tuned and ask(nlp, HIRING)._.sentence_scores == wanted


def test_a_question_in_other_words_gets_its_clause(default_nlp):
    doc = ask(default_nlp, HIRING)
    assert "solicit" in [*doc._.supporting_facts, *doc._.possible_facts][0].text


@pytest.mark.parametrize(
    "question", ["How do bees make honey?", "Who won the chess match?", "guitar string gauges"]
)
def test_a_question_on_another_subject_gets_neither_kind_of_fact(default_nlp, question):
    doc = ask(default_nlp, question)
    assert doc._.supporting_facts == doc._.possible_facts == []
