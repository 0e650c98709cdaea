"""The shipped models on the inputs of cases.jsonl, which are model-labelled."""

from pathlib import Path

import pytest
import srsly

CASES = {case["id"]: case for case in srsly.read_jsonl(Path(__file__).with_name("cases.jsonl"))}
CLEAN = [(0, 0), (1, 0)]
FACTS = dict.fromkeys(
    "clean lower-case-query upper-case-query two-sentence-question no-titles same-title "
    "hard-wrapped abbreviations accents metadata markup footnote-marks pdf-text "
    "sentences-without-spaces null-title".split(),
    CLEAN,
) | {
    "reversed": [(1, 0), (2, 0)],
    "repeated-passage": [(0, 0), (3, 0)],
    "blank-sentences": [(0, 1), (1, 2)],
    "empty-passage": [(1, 0), (2, 0)],
    "no-passages": [],
    "unrelated": [],
    "list-and-heading": [(0, 2), (1, 1)],
    "cut-chunks": [(0, 1), (1, 0)],
    "pronoun": [(0, 0), (1, 2)],
    "comparison": [(0, 0), (2, 0)],
    "verbless-query": [(0, 0)],
}
ERRORS = {
    "empty-question": (ValueError, "question is empty"),
    "passages-as-string": (TypeError, "passages must be a list"),
    "misspelt-key": (ValueError, "passage 0 has the key 'txt'.*text, sentences, title, id, meta"),
    "null-text": (ValueError, "passage 1"),
}


@pytest.fixture
def run(default_nlp, answer):
    return lambda name, **selection: answer(
        default_nlp, CASES[name]["question"], CASES[name]["passages"], **selection
    )


@pytest.mark.parametrize("name", [name for name in CASES if name not in ERRORS])
@pytest.mark.parametrize("model", ["default", "lexical"])
def test_case(request, answer, keys, model, name):
    nlp = request.getfixturevalue(f"{model}_nlp")
    assert keys(answer(nlp, CASES[name]["question"], CASES[name]["passages"])) == FACTS[name]


@pytest.mark.parametrize("name", ERRORS)
def test_refused_case(run, name):
    with pytest.raises(ERRORS[name][0], match=ERRORS[name][1]):
        run(name)


@pytest.mark.parametrize(
    "name", ["hard-wrapped", "abbreviations", "footnote-marks", "markup", "pdf-text"]
)
def test_first_sentences_are_whole(run, name):
    firsts = [f for f in run(name, threshold=0)._.supporting_facts if f.sentence_index == 0]
    for fact, next_sentence in zip(firsts, (" It is painted", " She enjoys"), strict=False):
        text = CASES[name]["passages"][fact.passage_index]["text"]
        assert fact.text == text[fact.start_char : fact.end_char] == text.split(next_sentence)[0]


def test_a_missing_title_is_null(run):
    facts = run("no-titles", threshold=0)._.supporting_facts
    assert [fact.title for fact in facts] == [None] * 6


def test_facts_carry_id_and_meta(run):
    found = [(fact.id, fact.meta) for fact in run("metadata", threshold=0)._.supporting_facts]
    assert found[::2] == [(7, {"page": 3, "tags": ["a"]}), ("b-2", {"page": None}), (None, None)]


def test_a_blank_sentence_is_never_a_fact(run, keys):
    assert keys(run("blank-sentences", threshold=0, min_facts=9)) == [(0, 1), (0, 2), (1, 2)]


def test_sentences_without_spaces_stay_apart(run):
    assert {"Valk", "It"} <= {token.text for token in run("sentences-without-spaces")}
