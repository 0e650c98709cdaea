"""Reasons are true to the model, and any sentence can be explained."""

import json
import math
from pathlib import Path

import pytest
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable import explain, make_question_doc
from spacy_semtable.support.attribution import Scored

SAMPLE = list(srsly.read_jsonl(Path(__file__).parents[2] / "assets/sample/dev.jsonl"))


def check_reasons(doc):
    """Gives the number of sentences that the network scored."""
    facts = [fact for fact in doc._.supporting_facts if fact.score > 0]
    tables = doc._.role_tables
    for fact in facts:
        weights = [reason.weight for reason in fact.reasons]
        ordered = weights[1:] if weights and weights[0] == max(weights) else weights
        assert ordered == sorted(ordered, key=abs, reverse=True)
        logit = math.log(fact.score / (1 - fact.score))
        assert fact.bias + sum(weights) == pytest.approx(logit, abs=0.01)
        own = tables[fact.passage_index][fact.sentence_index]
        for reason in fact.reasons:
            assert str(reason).strip() and len(str(reason).splitlines()) == 1
            assert reason.span is None or set(reason.span) <= set(fact.span)
            assert all(own[reason.table][cell] != 0 for cell in reason.cells)
    return len(facts)


def test_reasons_add_up_to_the_logit(shipped, answer):
    docs = (answer(shipped, r["question"], r["passages"], threshold=0) for r in SAMPLE)
    assert sum(map(check_reasons, docs)) > 50


@settings(max_examples=30)
@given(st.data())
def test_they_add_up_for_any_text(shipped, answer, any_text, any_passages, data):
    question, passages = data.draw(any_text.filter(str.strip)), data.draw(any_passages)
    doc = answer(shipped, question, passages, threshold=0)
    assert check_reasons(doc) <= len(doc._.supporting_facts)
    assert json.dumps([f.to_dict(True) for f in doc._.supporting_facts], allow_nan=False)


@pytest.mark.parametrize("model", ["default", "lexical"])
def test_a_reason_names_words_and_roles(request, answer, orla, model):
    nlp = request.getfixturevalue(f"{model}_nlp")
    passages = ["Ines Valk designed the Orla Bridge.", orla[1][1]]
    reasons = explain(answer(nlp, orla[0], passages), 0, 0).reasons
    (reason,) = [r for r in reasons if r.table == "match" and r.role == "ARG1"]
    assert str(reason) == '"Orla Bridge" in the question is the thing designed here.'
    assert reason.span.text == reason.matched_span.text == "Orla Bridge"
    assert reason.matched_span.start < reason.span.start


def test_a_bridge_names_the_other_fact(shipped, answer, orla):
    reasons = explain(answer(shipped, *orla), 0, 0).reasons
    (bridge,) = [r for r in reasons if r.table == "bridge" and r.span.text == "Ines Valk"]
    assert (bridge.linked, bridge.matched_span.text) == ((1, 0), "Ines Valk")
    assert "born in Tartu" in str(bridge)


def test_fast_names_words_without_roles(fast_nlp, answer, orla):
    reasons = explain(answer(fast_nlp, *orla), 0, 0).reasons
    assert any(reason.span for reason in reasons)
    assert {(reason.role, reason.matched_role) for reason in reasons} == {(None, None)}


def test_reasons_are_computed_on_demand(fast_nlp, answer, orla, monkeypatch):
    rows, weigh = [], Scored.weigh
    monkeypatch.setattr(Scored, "weigh", lambda self, row: rows.append(row) or weigh(self, row))
    doc = answer(fast_nlp, *orla).copy()
    assert [fact.to_dict() for fact in doc._.supporting_facts] and not rows
    assert doc._.supporting_facts[0].reasons and explain(doc, 0, 0).reasons
    assert len(rows) == 1


def test_sentences_that_were_never_scored_say_why(shipped, answer, orla):
    question, (bridge, valk, bread) = orla
    overlap = {
        "title": "Ines Valk",
        "sentences": ["", "She enjoys sailing. ", "She was born in May."],
    }
    others = [f"Room {n} has a window." for n in range(20)]
    doc = answer(shipped, question, [bridge, valk, bread, overlap, bridge, *others])
    for key, table in {(2, 0): "shortlist", (3, 0): "blank", (20, 0): "shortlist"}.items():
        fact = explain(doc, *key)
        assert (fact.score, [reason.table for reason in fact.reasons]) == (0, [table])
        assert fact.reasons[0].weight < 0 and table in str(fact.reasons[0])
    assert "repeats" in str(explain(doc, 4, 0).reasons[0])


def test_a_repeated_sentence_points_at_its_original(build, answer, orla):
    chunk = {"title": "Ines Valk", "text": "She enjoys sailing. She lives in Riga."}
    nlp = build("semtable_support", pretrained="fast", shortlist=None)
    doc = answer(nlp, orla[0], [*orla[1], chunk])
    (reason,) = explain(doc, 3, 0).reasons
    assert (reason.table, reason.linked) == ("copy", (1, 1))


@pytest.mark.parametrize("key", [(3, 0), (0, 2), (-1, 0)])
def test_a_sentence_that_is_not_there(fast_nlp, answer, orla, key):
    with pytest.raises(ValueError, match=f"no sentence {key[1]} in passage {key[0]}"):
        explain(answer(fast_nlp, *orla), *key)


def test_a_doc_that_was_not_processed(fast_nlp, orla):
    with pytest.raises(ValueError, match="Run semtable_support"):
        explain(make_question_doc(fast_nlp, *orla), 0, 0)
