"""Questions as people type them, in the documents' own spelling."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_semtable import Library
from spacy_semtable.document.layout import lay_out
from spacy_semtable.document.passages import read_passages
from spacy_semtable.search.field import Field
from spacy_semtable.search.lexical.shortlist import Shortlist
from spacy_semtable.search.lexicon import shipped_lexicon
from spacy_semtable.search.restating import find_acronyms
from spacy_semtable.text.words import find_terms

TEXTS = [
    "We match what you pay into your 401(k). Ask Logan about the wifi or about health care.",
    "Staff earn paid time off (PTO) each month. Unused PTO is lost. Holiday pay is the same.",
    "The SLA (service level agreement) is signed by Jon Smyth. Severance is due on leaving.",
    "Information Technology (IT) repairs laptops. Error 12.50 is rare. The rescue boat is red.",
]


def restated(question, texts=TEXTS):
    laid = lay_out(question, read_passages(texts))
    return Field(*laid, shipped_lexicon(), Shortlist()).restated


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("is there a 401k match", "is there a 401 k match"),
        ("wi-fi password?", "wifi password?"),
        ("who has the lap tops", "who has the laptops"),
        ("Do I get healthcare?", "Do I get health care?"),
        ("how much holidy pay", "how much holiday pay"),
        ("Who repiars laptops?", "Who repairs laptops?"),
        ("when is severence due", "when is severance due"),
        ("how much pto do i earn", "how much paid time off (PTO) do i earn"),
        ("Is paid time off lost?", "Is paid time off (PTO) lost?"),
        ("Who signs the SLA?", "Who signs the service level agreement (SLA)?"),
        ("What does IT repair?", "What does Information Technology (IT) repair?"),
    ],
)
def test_what_is_restated(typed, meant):
    assert restated(typed).text == meant


@pytest.mark.parametrize(
    "typed",
    [
        "Who repairs it?",
        "What did Jon Smith sign?",
        "What is error 1250?",
        "Where is my login?",
        "Who was the rescuer?",
        "Who is the stuff for?",
        "Is paid time off (PTO) lost?",
    ],
)
def test_another_word_name_or_number_is_no_typo(typed):
    assert restated(typed).text == typed


def test_new_words_point_at_what_was_typed():
    typed = "Is PTO lost?"
    found = [(word.term.plain, typed[word.start : word.end]) for word in restated(typed).words]
    assert found == [
        ("is", "Is"),
        *((w, "PTO") for w in "paid time off pto".split()),
        ("lost", "lost"),
    ]


def test_brackets_that_define_nothing():
    assert find_acronyms(["The office in Leeds (UK) is shut. See the FAQ (linked below)."]) == {}


@given(data=st.data())
def test_the_words_are_those_of_the_text(any_text, data):
    found = restated(f"pto 401k {data.draw(any_text)}".strip())
    assert [word.term for word in found.words] == find_terms(found.text)


@pytest.mark.parametrize(
    ("query", "wanted"), [("401k", "401(k)"), ("holidy", "Holiday"), ("TOIL", "in lieu is booked")]
)
def test_the_index_finds_what_was_meant(tmp_path, query, wanted):
    filler = [f"Crate {n} is kept in shed {n + 1}." for n in range(90)]
    lieu = ["Time off in lieu (TOIL) exists.", *filler, "Time off in lieu is booked online."]
    (tmp_path / "staff.txt").write_text("\n\n".join([*TEXTS, *lieu]))
    found = Library(tmp_path, cache=False).search(query, 2)
    assert any(wanted in each["text"] for each in found)
