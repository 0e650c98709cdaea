"""The paper's nine tables, through the `semtable_tables` pipe and frames that are given."""

import re

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_semtable import ROLES, make_question_doc
from spacy_semtable.srl import Frame

QUESTION = "[ARG0 who] [V eats] [ARG1 bread] [ARGM-TMP at night]?"
ARTICLE = [
    "[ARG0 Tom] [V eats] [ARG1 bread].",
    "[ARG0 Jerry] [V eats] [ARG1 an apple].",
    "[ARG0 Tom] [V eats] [ARG1 something] [ARGM-TMP at night].",
    "[ARG0 Jerry] [V drinks] [ARG1 milk].",
]
WORKED_EXAMPLE = {
    "q_feature": "0111",
    "sent_feature": "1110",
    "q_feature_sent": "0110",
    "sent_feature_q": "0110",
    "a_feature": "1110 / 1110 / 1111 / 1110",
    "sent_feature_a": "1110 / 0100 / 1100 / 0000",
    "a_feature_sent": "1110 / 0100 / 1100 / 0000",
    "q_feature_a": "0110 / 0100 / 0101 / 0000",
    "a_feature_q": "0110 / 0100 / 0101 / 0000",
}
COLUMNS = [ROLES.index(role) for role in ("ARG0", "V", "ARG1", "ARGM-TMP")]
ENTITIES = {"matcher": {"@misc": "semtable.EntityMatcher.v1"}}
ROLE = re.compile(r"\[(\S+) ([^]]+)\]")


def framed_doc(nlp, question, sentences):
    """Roles are in brackets, and a semicolon starts a sentence's next frame."""
    plain = [ROLE.sub(r"\2", text) + " " for text in sentences]
    doc = make_question_doc(nlp, ROLE.sub(r"\2", question), [{"sentences": plain}])
    frames, at = [], 0
    for clause in (clause for text in (question, *sentences) for clause in text.split(";")):
        spans = {}
        for role, words in ROLE.findall(clause):
            start = doc.text.index(words, at)
            at = start + len(words)
            spans[role] = doc.char_span(start, at, role)
        if spans:
            frames.append(Frame(spans.pop("V"), None, list(spans.values())))
    doc._.srl_frames = frames
    return doc


def tabulate(question=QUESTION, sentences=ARTICLE, names=None, **config):
    nlp = spacy.blank("en")
    if names is not None:
        nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": n} for n in names])
    nlp.add_pipe("semtable_tables", config=config)
    return nlp(framed_doc(nlp, question, sentences))


def filled(table):
    return {(*place, ROLES[column]) for *place, column in np.argwhere(table).tolist()}


@pytest.mark.parametrize(("name", "cells"), WORKED_EXAMPLE.items())
def test_worked_example_cell_by_cell(name, cells):
    wanted = np.zeros((10, 4, 25))
    for layer, digits in zip(wanted, cells.split(" / "), strict=False):
        layer[0, COLUMNS] = list(map(int, digits))
    table = tabulate()._.role_tables[0][0][name]
    np.testing.assert_array_equal(table, wanted if "/" in cells else wanted[0])


def test_each_sentence_is_the_target_of_its_own_nine_tables():
    (tables,) = tabulate()._.role_tables
    assert [set(each) for each in tables] == [set(WORKED_EXAMPLE)] * 4
    assert filled(tables[2]["sent_feature_q"]) == {(0, "V"), (0, "ARGM-TMP")}
    assert not tables[3]["sent_feature_q"].any()


def test_content_words_match_across_case_endings_and_roles():
    doc = tabulate(
        "[ARG0 Who] [V baked] [ARG1 the Cakes]?", ["[ARG0 The cake] [V needs] [ARG1 baking]."]
    )
    tables = doc._.role_tables[0][0]
    assert filled(tables["q_feature_sent"]) == {(0, "V"), (0, "ARG1")}
    assert filled(tables["sent_feature_q"]) == {(0, "ARG0"), (0, "ARG1")}


def test_a_role_of_stop_words_is_empty_and_a_continued_role_is_its_base():
    doc = tabulate(sentences=["[ARG0 She] [V said] [C-ARG1 something]."])
    assert filled(doc._.role_tables[0][0]["sent_feature"]) == {(0, "V"), (0, "ARG1")}


def test_entities_match_only_as_whole_names():
    question = "[ARG0 Who] [V met] [ARG1 Ines Valk] [ARGM-LOC in Tartu]?"
    sentences = ["[ARG0 Otto Valk] [V met] [ARG1 friends] [ARGM-LOC near Tartu]."]
    words = tabulate(question, sentences)._.role_tables[0][0]
    names = tabulate(question, sentences, ["Ines Valk", "Otto Valk", "Tartu"], **ENTITIES)
    assert filled(words["sent_feature_q"]) == {(0, "ARG0"), (0, "V"), (0, "ARGM-LOC")}
    assert filled(names._.role_tables[0][0]["sent_feature_q"]) == {(0, "ARGM-LOC")}
    assert filled(names._.role_tables[0][0]["sent_feature"]) == filled(words["sent_feature"])


def test_matching_entities_without_a_recogniser_says_what_to_do():
    with pytest.raises(ValueError, match=r"no entity recogniser ran.*vars\.ner"):
        tabulate(**ENTITIES)


def test_a_recogniser_that_finds_nothing_is_no_error():
    tables = tabulate(names=["Tartu"], **ENTITIES)._.role_tables[0][0]
    assert tables["sent_feature"].any() and not tables["sent_feature_q"].any()


def test_frames_past_v_share_the_last_row():
    sentence = "[ARG0 Tom] [V runs]; [V sings] [ARGM-LOC outside]; [V eats] [ARG1 bread]."
    tables = tabulate(sentences=[sentence], v=2)._.role_tables[0][0]
    last = {(1, "V"), (1, "ARGM-LOC"), (1, "ARG1")}
    assert filled(tables["sent_feature"]) == {(0, "ARG0"), (0, "V")} | last
    assert filled(tables["sent_feature_q"]) == {(1, "V"), (1, "ARG1")}


@pytest.mark.parametrize(("target", "first"), [(0, 0), (1, 0), (2, 1), (3, 2)])
def test_an_article_past_s_is_a_window_that_holds_the_target(target, first):
    whole, short = (tabulate(s=s)._.role_tables[0][target] for s in (10, 2))
    for name in WORKED_EXAMPLE:
        wanted = whole[name][first : first + 2] if whole[name].ndim == 3 else whole[name]
        np.testing.assert_array_equal(short[name], wanted)


def test_a_blank_sentence_has_no_tables_and_one_without_a_verb_has_empty_ones():
    blank, heading, _ = tabulate(sentences=["", "Bread.", ARTICLE[0]])._.role_tables[0]
    assert blank is None and not heading["sent_feature"].any()
    assert filled(heading["q_feature_sent"]) == {(0, "ARG1")}


def test_tables_survive_a_docbin():
    doc = tabulate()
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (back,) = DocBin(store_user_data=True).from_bytes(stored).get_docs(doc.vocab)
    for name, table in doc._.role_tables[0][2].items():
        np.testing.assert_array_equal(back._.role_tables[0][2][name], table)


def test_the_pipe_needs_frames_but_passes_text_without_a_question():
    nlp = spacy.blank("en")
    nlp.add_pipe("semtable_tables")
    assert nlp("Tom eats bread.")._.role_tables == []
    with pytest.raises(ValueError, match="Add semtable_srl before it"):
        nlp("Who eats bread? Tom eats bread.")


def test_the_pipe_reads_the_labellers_frames():
    nlp = spacy.blank("en")
    nlp.add_pipe("semtable_srl")
    nlp.add_pipe("semtable_tables")
    tables = nlp("Who eats bread at night? Tom eats bread. Jerry drinks milk.")._.role_tables[0][0]
    assert filled(tables["sent_feature_q"]) == {(0, "V"), (0, "ARG1")}


def test_sizes_below_one_are_refused():
    with pytest.raises(ValueError, match="at least 1"):
        tabulate(s=0)
