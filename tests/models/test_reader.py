"""The shipped default model on what users ask. The cases in evidence.jsonl are model-labelled."""

import pickle
import warnings
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.tokens import DocBin

from spacy_semtable import explain, make_question_doc, render
from spacy_semtable.display.outcomes import shortcomings

CASES = {case["id"]: case for case in srsly.read_jsonl(Path(__file__).with_name("evidence.jsonl"))}
ANSWERS = {"paraphrase": "49 euros", "right-role": "Nadia Roos"}
LAMP = CASES["paraphrase"]["question"], CASES["paraphrase"]["passages"]


def ask(nlp, question, passages, **selection):
    doc = make_question_doc(nlp, question, passages)
    return nlp(doc, component_cfg={"semtable_support": selection})


def texts(doc):
    return [fact.text for fact in doc._.supporting_facts]


@pytest.fixture
def case(default_nlp):
    return lambda name: ask(default_nlp, CASES[name]["question"], CASES[name]["passages"])


@pytest.mark.parametrize("name", CASES)
def test_case(case, name):
    doc, wanted = case(name), CASES[name]
    found = " ".join(texts(doc))
    assert [each for each in wanted["must"] if each not in found] == []
    assert [each for each in wanted["must_not"] if each in found] == []
    if not wanted["must"]:
        assert not found and doc._.answer is None
    if name in ANSWERS:
        assert doc._.answer.text == ANSWERS[name]


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("Who outbid Fenwick?", "Sorrel outbid Fenwick.", "Fenwick outbid Ardent."),
        ("Who outbid Fenwick?", "Fenwick was outbid by Sorrel.", "Ardent was outbid by Fenwick."),
        (
            "Who investigated Fenwick?",
            "The investigation of Fenwick by Sorrel took a year.",
            "Fenwick's investigation of Ardent took a month.",
        ),
        (
            "Which staff may work remotely?",
            "Editors may work remotely.",
            "Clerks may not work remotely.",
        ),
        ("Who approves US orders?", "Dana approves US orders.", "Omar approves EU orders."),
        ("Who heads IT?", "Dana heads IT.", "Omar heads Sales."),
    ],
)
def test_roles_and_small_words_decide(default_nlp, question, right, wrong):
    for order in ([right, wrong], [wrong, right]):
        assert texts(ask(default_nlp, question, [" ".join(order)])) == [right]


def test_evidence_that_shares_no_word_is_found_among_many_passages(default_nlp):
    others = [f"The price list for crate {n} is kept in the office." for n in range(120)]
    right = "Dogs and cats are welcome in every flat."
    doc = ask(default_nlp, "Can I keep a pet?", [*others[:70], right, *others[70:]], min_facts=1)
    assert texts(doc) == [right]


def test_the_answer_lies_in_a_fact_and_goes_with_it(default_nlp):
    doc = ask(default_nlp, *LAMP)
    assert set(doc._.answer) <= set(doc._.supporting_facts[0].span)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    copies = [*DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)]
    copies += [pickle.loads(pickle.dumps(doc)), doc.copy()]
    assert [each._.answer.text for each in copies] == ["49 euros"] * 3
    assert "Answer: <b>49 euros</b>" in render(doc)
    doc._.supporting_facts = []
    assert doc._.answer is None


def test_the_answers_offsets_are_the_users_own(default_nlp):
    text = "The  \ufb01rst   bridge was\r\ndesigned by   Zoe\u0308\nValk. It is green."
    assert (
        ask(default_nlp, "Who designed the first bridge?", [text])._.answer.text
        == "Zoe\u0308\nValk"
    )


def test_yes_or_no_has_facts_and_no_span(default_nlp):
    doc = ask(default_nlp, "Does the Lumo lamp have a brass arm?", LAMP[1])
    assert texts(doc) == ["The Lumo lamp has a brass arm."] and doc._.answer is None


def test_other_models_mark_no_answer(lexical_nlp):
    assert ask(lexical_nlp, *LAMP, threshold=0)._.answer is None


@pytest.mark.parametrize("name", CASES)
def test_reasons_agree_with_their_sign(case, name):
    doc = case(name)
    for fact in doc._.supporting_facts:
        assert fact.reasons[0].weight == max(reason.weight for reason in fact.reasons) > 0
    for reason in explain(doc, 0, 0).reasons + explain(doc, 0, 1).reasons:
        line = str(reason)
        assert not {"logit", "table", "gist"} & set(line.split())
        assert ("in its favour" if reason.weight <= 0 else "against it") not in line
        if reason.table in ("match", "near", "sense", "alignment", "reading", "answer"):
            assert ("against it" in line) == (reason.weight <= 0)
        if reason.table in ("conflict", "missing"):
            assert ("in its favour" in line) == (reason.weight > 0)


@pytest.mark.parametrize(
    ("name", "closest", "lack"),
    [("wrong-entity", "1962", "Marren Viaduct"), ("not-stated-role", "sued Eskel", '"Norvik"')],
)
def test_a_near_miss_says_what_it_lacks(case, name, closest, lack):
    doc = case(name)
    every = [(p, i) for p, own in enumerate(doc._.sentence_scores) for i in range(len(own))]
    (miss,) = (fact for key in every if closest in (fact := explain(doc, *key)).text)
    assert lack in " ".join(map(str, shortcomings(miss)))
    assert ("No sure answer." if doc._.possible_facts else "Nothing on this") in render(doc)


@pytest.mark.parametrize("setting", ["reader", "ranker"])
def test_without_the_reader_every_question_is_an_error(build, setting):
    nlp = build("semtable_support", **{setting: "./missing"})
    for _ in range(2):
        with pytest.raises(OSError, match=f"no such folder.*--{setting}.*--model lexical"):
            ask(nlp, *LAMP)


def test_a_pipeline_saved_as_default_with_lexical_weights_opens(lexical_nlp, tmp_path):
    """Earlier releases saved these where the reader was missing, and under a RoleCNN."""
    lexical_nlp.to_disk(tmp_path)
    for name in ("ReaderCNN", "RoleCNN"):
        own = {"pretrained": "default", "model.@architectures": f"semtable.{name}.v1"}
        config = {f"components.semtable_support.{key}": value for key, value in own.items()}
        found = ask(spacy.load(tmp_path, config=config), *LAMP)
        assert found._.sentence_scores == ask(lexical_nlp, *LAMP)._.sentence_scores


def test_another_reader_is_refused(build, toy_encoder):
    with pytest.raises(ValueError, match="The reader .* is not the one that these weights"):
        ask(build("semtable_support", reader=toy_encoder), *LAMP)


def test_text_that_is_not_english_gets_one_warning(build):
    nlp = build("semtable_support", pretrained="fast")
    german = "Wer hat die Brücke gebaut?", ["Die Brücke wurde von Ines gebaut und ist nicht grün."]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for each in (LAMP, german, german):
            ask(nlp, *each)
    assert ["not look like English" in str(each.message) for each in caught] == [True]
