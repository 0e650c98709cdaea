"""What holds for any input, under both shipped models."""

from pathlib import Path

import pytest
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_semtable import make_question_doc

SAMPLE = list(srsly.read_jsonl(Path(__file__).parents[2] / "assets/sample/dev.jsonl"))


@pytest.fixture(scope="module")
def any_question(any_text, any_passages):
    return st.tuples(any_text.filter(str.strip), any_passages)


def passage_text(passage):
    if isinstance(passage, tuple):
        return "".join(passage[1])
    return passage if isinstance(passage, str) else passage["text"]


@settings(max_examples=80)
@given(st.data())
def test_offsets_point_at_the_facts_text(shipped, answer, any_question, data):
    question, passages = data.draw(any_question)
    facts = answer(shipped, question, passages, threshold=0)._.supporting_facts
    texts = list(map(passage_text, passages))
    for fact in facts:
        assert texts[fact.passage_index][fact.start_char : fact.end_char] == fact.text
        assert fact.span.text == fact.text == fact.text.strip() != ""
        assert 0 <= fact.score <= 1
    assert "".join("".join(fact.text for fact in facts).split()) == "".join("".join(texts).split())


@settings(max_examples=40)
@given(st.data())
def test_offsets_hold_in_plain_text(shipped, any_text, data):
    text = f"Who designed the bridge? Ines {data.draw(any_text)}"
    doc = shipped(text, component_cfg={"semtable_support": {"threshold": 0}})
    found = "".join(fact.text for fact in doc._.supporting_facts)
    assert "".join(found.split()) == "".join(text.partition("?")[2].split())
    assert all(fact.text in fact.span.text and fact.reasons for fact in doc._.supporting_facts)


@settings(max_examples=20)
@given(st.data())
def test_the_same_scores_alone_and_in_a_batch(shipped, answer, keys, any_question, orla, data):
    questions = data.draw(st.lists(any_question | st.just(orla), min_size=2, max_size=4))
    docs = (make_question_doc(shipped, *each) for each in questions)
    for doc, each in zip(shipped.pipe(docs), questions, strict=True):
        alone = answer(shipped, *each)
        assert (keys(doc), doc._.sentence_scores) == (keys(alone), alone._.sentence_scores)


def test_a_short_sentence_beside_a_very_long_one(shipped, answer, orla):
    long = orla[0], ["Ines Valk listed " + "a boat, a van, " * 150 + "and designed the bridge."]
    docs = [make_question_doc(shipped, *long), "No question.", make_question_doc(shipped, *orla)]
    *_, doc = shipped.pipe(docs)
    assert doc._.sentence_scores == answer(shipped, *orla)._.sentence_scores


@settings(max_examples=25)
@given(st.data())
def test_a_stored_doc_reads_back_the_same(shipped, answer, everything, any_question, data):
    doc = answer(shipped, *data.draw(any_question), threshold=0)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (read,) = DocBin().from_bytes(stored).get_docs(Vocab())
    assert read.text == doc.text and everything(read) == everything(doc)


@settings(max_examples=12)
@given(st.sampled_from(SAMPLE), st.randoms(use_true_random=True), st.booleans())
def test_the_order_of_passages_does_not_matter(shipped, answer, record, rng, titled):
    found = (*record["passages"], *(p for each in SAMPLE[:5] for p in each["passages"]))
    distinct = {p["title"]: p if titled else {"sentences": p["sentences"]} for p in found}
    passages = [passage | {"id": title} for title, passage in distinct.items()]

    def scores(order):
        facts = answer(shipped, record["question"], order, threshold=0)._.supporting_facts
        return {(fact.id, fact.sentence_index): fact.score for fact in facts}

    assert scores(rng.sample(passages, len(passages))) == scores(passages)
