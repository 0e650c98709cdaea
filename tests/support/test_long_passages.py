"""A whole document given as one passage."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable import explain, make_question_doc
from spacy_semtable.document.layout import read_layout
from spacy_semtable.document.sections import find_sections
from spacy_semtable.document.structure import Structure


def filler(count, start=0):
    return [f"Crate {n} holds dried plums from the orchard." for n in range(start, start + count)]


def sections(nlp, passages):
    doc = make_question_doc(nlp, "Why?", passages)
    layout = read_layout(doc)
    return list(find_sections(Structure.of(doc.text, layout), layout)), layout


@pytest.mark.parametrize(
    "text, sizes",
    [
        (" ".join(filler(16)), [16]),
        ("\n\n".join(filler(16)), [16]),
        (" ".join(filler(30)), [30]),
        (" ".join(filler(32)), [5] * 6 + [2]),
        (" ".join(filler(9)) + "\n\n" + " ".join(filler(9)), [9, 9]),
        (" ".join(filler(9)) + "\r\n\r\n" + " ".join(filler(9)), [9, 9]),
        (" ".join(filler(9)) + "\n# Pears\n\n" + " ".join(filler(9)), [9, 10]),
        (" ".join(filler(9)) + "\n\nWe hold these:\n\n" + " ".join(filler(9)), [9, 10]),
        ("\n".join([" ".join(filler(3))] * 12), [3] * 12),
        (" ".join(["It is " + "very " * 400 + "long."] * 3), [1, 1, 1]),
    ],
    ids=range(10),
)
def test_where_a_passage_is_cut(fast_nlp, text, sizes):
    assert [each.stop - each.first for each in sections(fast_nlp, [text])[0]] == sizes


@settings(max_examples=60)
@given(st.data())
def test_every_sentence_is_in_one_section(fast_nlp, any_text, data):
    given = data.draw(st.lists(any_text, max_size=8)) * data.draw(st.integers(1, 12))
    found, layout = sections(fast_nlp, [["Title", given], "".join(given)])
    held = [(s.passage, i) for s in found for i in s.filled(layout.passages[s.passage])]
    assert held == [
        (p, i)
        for p, place in enumerate(layout.passages)
        for i, (start, end) in enumerate(place.sentences)
        if start < end
    ]


@pytest.fixture(scope="module")
def document(orla):
    """Its facts are sentences 300 and 602."""
    bridge, valk = (passage["text"] for passage in orla[1][:2])
    parts = [" ".join(filler(300)), bridge, " ".join(filler(300, 300)), valk]
    return orla[0], ["\n\n".join(parts)]


def test_both_hops_are_found_and_little_is_labelled(shipped, answer, keys, document):
    doc = answer(shipped, *document)
    assert keys(doc) == [(0, 300), (0, 602)]
    for fact in doc._.supporting_facts:
        assert document[1][0][fact.start_char : fact.end_char] == fact.text
    assert (0, 602) in [reason.linked for reason in doc._.supporting_facts[0].reasons]
    assert sum(tables is not None for tables in doc._.role_tables[0]) < 50


def test_a_dropped_section_says_so(fast_nlp, answer, document):
    (reason,) = explain(answer(fast_nlp, *document), 0, 150).reasons
    assert reason.table == "shortlist" and "dropped its section" in str(reason)


def test_a_shortlist_of_one_keeps_all_of_the_best_passage(build, answer, orla):
    nlp = build("semtable_support", pretrained="fast", shortlist=1)
    long = " ".join([*filler(40), orla[1][0]["text"]])
    scores = answer(nlp, "Who designed the Orla Bridge?", [orla[1][2], long])._.sentence_scores
    assert not any(scores[0]) and all(scores[1])


def test_a_transcript_without_full_stops_gives_a_short_fact(shipped, answer):
    words = " ".join([*filler(100), "Ines Valk designed the Orla Bridge", *filler(100, 100)])
    doc = answer(shipped, "Who designed the Orla Bridge?", [words.replace(".", "")])
    (fact,) = doc._.supporting_facts
    assert "Ines Valk designed the Orla Bridge" in fact.text and len(fact.text) <= 400
