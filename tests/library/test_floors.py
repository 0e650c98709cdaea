"""The least that a Library finds in a long document. It and its questions are model-written."""

from pathlib import Path
from statistics import fmean

import pytest

from spacy_semtable import Library
from spacy_semtable.engine import Engine, Settings

# Each question, words of its evidence, and its short answer if it has one.
ANSWERABLE = [
    ("Who is in charge of the market?", "Odile Ferrand", "Odile Ferrand"),
    ("When do we close to the public on Fridays?", "8:30 to 21:00", "21:00"),
    ("Do I have to open on Sundays?", "Sunday trading is optional", None),
    ("How long until I hear back about my application?", "within 28 days", "28 days"),
    ("How much notice do I give if I want to quit my stall?", "ten weeks ahead", "ten weeks"),
    ("Can my daughter take over my licence?", "spouse or child", None),
    ("Do I still pay when I'm on holiday?", "Rent remains payable", None),
    ("What is the deposit for a corner unit?", "£860", "£860"),
    ("wall stall weekly rent", "£140", "£140"),
    ("What happens if I get behind with the rent?", "six weeks behind", None),
    ("How much liabilty insurance do I need?", "£5 million", "£5 million"),
    ("Can I sell fireworks?", "Fireworks and matches", None),
    ("How high can my display be?", "2.2 metres", "2.2 metres"),
    ("What does a new pass cost if I lose mine?", "£12", "£12"),
    ("How cold must raw meat be kept?", "4 °C", "4 °C"),
    ("Where do I get rid of old cooking oil?", "drum in the yard", "drum in the yard"),
    ("How long can a van stay to unload?", "25 minutes", "25 minutes"),
    ("Who fixes a broken shutter?", "maintains the roof", "The Trust"),
    ("Where is the fire assembly point?", "anchor statue", "anchor statue"),
    ("How long do I have to appeal?", "fourteen days", "fourteen days"),
]
UNANSWERABLE = [
    "Who is the Trust's treasurer?",
    "When was the hall built?",
    "How much does the compactor hold?",
    "How much is the auditor paid?",
    "What does form M2 cover?",
]
ELSEWHERE = [
    "Who composed the Goldberg Variations?",
    "How do I reset my router?",
    "What is the capital of Peru?",
    "How many moons does Neptune have?",
    "What causes hay fever?",
]


@pytest.fixture(scope="module")
def library():
    return Library(Path(__file__).parent / "long", cache=False, _engine=Engine.shared(Settings()))


@pytest.fixture(scope="module")
def answered(library):
    return [(library.ask(question), *wanted) for question, *wanted in ANSWERABLE]


def holds(facts, evidence):
    return any(evidence in fact.text for fact in facts)


def test_the_evidence_is_shown(answered):
    shown = (holds(doc._.supporting_facts + doc._.possible_facts, own) for doc, own, _ in answered)
    assert fmean(shown) >= 0.85


def test_sure_facts_are_mostly_there_and_rarely_all_wrong(answered):
    right = [holds(facts, own) for doc, own, _ in answered if (facts := doc._.supporting_facts)]
    assert sum(right) >= 14 and len(right) - sum(right) <= 2


def test_marked_answers_are_right(answered):
    marked = [(doc._.answer.text, short) for doc, _, short in answered if doc._.answer]
    right = [bool(short) and short in text for text, short in marked]
    assert sum(right) >= 7 and fmean(right) >= 0.85


def test_most_questions_without_an_answer_get_no_fact(library):
    assert sum(bool(library.ask(each)._.supporting_facts) for each in UNANSWERABLE) <= 2


def test_other_subjects_get_nothing(library):
    docs = map(library.ask, ELSEWHERE)
    assert sum(bool(doc._.supporting_facts or doc._.possible_facts) for doc in docs) <= 1
