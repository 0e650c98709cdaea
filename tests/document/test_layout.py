"""`make_question_doc`, and plain text in its place."""

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable import make_question_doc
from spacy_semtable.document.layout import find_layout
from spacy_semtable.text import limits

NLP = spacy.blank("en")


def texts(doc):
    """The question's sentences, and then each passage's."""
    layout = find_layout(doc)
    groups = [layout.question, *(place.sentences for place in layout.passages)]
    return [[doc.text[start:end] for start, end in group] for group in groups]


@pytest.mark.parametrize(
    "passage",
    [
        "Tom eats. Ada sings.",
        {"text": "Tom eats. Ada sings.", "sentences": None, "title": None},
        {"sentences": ["Tom eats.", " Ada sings."]},
        {"sentences": ("Tom eats.", "Ada sings.")},
        ["Title", ["Tom eats. ", "Ada sings."]],
        ("Title", np.array(["Tom eats.", "Ada sings."])),
    ],
)
def test_each_form_of_passage(passage):
    doc = make_question_doc(NLP, " Who eats?\n", iter([passage]))
    assert texts(doc) == [["Who eats?"], ["Tom eats.", "Ada sings."]]
    assert [each.text.strip() for each in doc.sents] == ["Who eats?", "Tom eats.", "Ada sings."]


def test_given_sentences_are_never_split_or_renumbered():
    sentences = ["", "Tom eats. Ada sings.", " ", "no stop", "here\n\n# too"]
    doc = make_question_doc(NLP, "Who?", [["T", sentences], ["Empty", []]])
    assert texts(doc)[1:] == [[sentence.strip() for sentence in sentences], []]
    assert {"stop", "here"} <= {token.text for token in doc}


def test_joined_sentences_keep_the_tokenisers_norms():
    doc = make_question_doc(NLP, "Who?", [["T", ["We can't.", "They won't."]]])
    assert [token.norm_ for token in doc if token.text == "n't"] == ["not", "not"]


@settings(max_examples=200)
@given(st.data())
def test_tokens_never_cross_a_sentence(any_text, any_passages, data):
    doc = make_question_doc(NLP, data.draw(any_text.filter(str.strip)), data.draw(any_passages))
    sentences = find_layout(doc).sentences()
    assert all(doc.char_span(start, end) is not None for start, end in sentences)
    assert [each.text.strip() for each in doc.sents] == [doc.text[i:j] for i, j in sentences]


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \t\n\n", "\r\r"])
def test_plain_text_has_blank_lines_between_passages(gap):
    doc = NLP(f"Who eats? Tom eats.\nHe cooks.{gap}Ada sings.")
    assert texts(doc) == [["Who eats?"], ["Tom eats.", "He cooks."], ["Ada sings."]]


@pytest.mark.parametrize("text", ["", " \n", "Tom eats. Who sings? Ada sings."])
def test_other_text_has_no_question(text):
    assert find_layout(NLP(text)) is None


class Table:
    """Iterates over its column names, as a DataFrame does."""

    columns = ["title", "text"]

    def __iter__(self):
        return iter(self.columns)


@pytest.mark.parametrize(
    ("question", "passages", "message"),
    [
        (None, [], "question must be a string, not null"),
        (b"Who?", [], "question must be a string, not bytes"),
        ("Who\ud800?", [], "question has half of a surrogate pair"),
        ("Who?", None, "must be a list"),
        ("Who?", {"text": "Tom eats."}, "must be a list"),
        ("Who?", {"Tom eats."}, "must be a list"),
        ("Who?", Table(), "must be a list"),
        ("Who?", ["Tom eats.", 7], "passage 1 must be a string, a dict or a pair"),
        ("Who?", [["Title", "Tom eats."]], "passage 0 must be a string, a dict or a pair"),
        ("Who?", [{"text": "a", "sentences": ["a"]}], "passage 0 needs either"),
        ("Who?", [{"title": "a"}], "passage 0 needs either"),
        ("Who?", [{"sentences": "Tom eats."}], "sentences of passage 0 must be a list"),
        ("Who?", [{"sentences": ["a", None]}], "Sentence 1 of passage 0 must be a string"),
        ("Who?", [{"text": "a", "title": 3}], "title of passage 0 must be a string"),
        ("Who?", [{"text": "a", "meta": {"at": object()}}], "meta of passage 0 must be JSON"),
    ],
)
def test_bad_input_is_named(question, passages, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make_question_doc(NLP, question, passages)


def endless():
    while True:
        yield "Tom eats."


@pytest.mark.parametrize(
    ("question", "passages", "message"),
    [
        ("x" * (limits.QUESTION_CHARS + 1), list, "question has 10,001 .* limit is 10,000"),
        ("Who?", lambda: [["T", ["x" * 20_001]]], "sentence of passage 0 .* limit is 20,000"),
        ("Who?", lambda: [["x" * 20_001, []]], "title of passage 0 .* limit is 20,000"),
        ("Who?", endless, "more passages than the limit of 50,000"),
        ("Who?", lambda: ["x " * 5_000_001] * 2, "text has 20,000,004 .* limit is 20,000,000"),
    ],
    ids=["question", "sentence", "title", "passages", "record"],
)
def test_a_limit_is_refused_by_name(question, passages, message):
    with pytest.raises(ValueError, match=message):
        make_question_doc(NLP, question, passages())


def test_input_at_the_limits_is_accepted():
    question, sentence = "who " * 2499 + "ate?", "Tom " * 4999 + "eats"
    assert (len(question), len(sentence)) == (limits.QUESTION_CHARS, limits.SENTENCE_CHARS)
    assert texts(make_question_doc(NLP, question, [["T", [sentence]]])) == [[question], [sentence]]


def test_plain_text_has_the_same_limits():
    with pytest.raises(ValueError, match="question has .* limit is 10,000"):
        find_layout(NLP("who " * 2501 + "eats? Tom."))


def test_a_newer_layout_is_refused():
    doc = make_question_doc(NLP, "Who?", [])
    doc.user_data["semtable.layout"]["version"] = 99
    with pytest.raises(ValueError, match="version 99.*Upgrade"):
        find_layout(doc)
