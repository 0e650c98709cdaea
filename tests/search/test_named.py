"""The shipped model, on a folder of like documents, with questions as people type them."""

from pathlib import Path

import pytest

from spacy_semtable import Library
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.pretrained.embedder import Embedder

CONTRACT = """# Services agreement

## Fees

The client pays a monthly fee of {} euros. Invoices fall due after {} days.

## Ending the agreement

Either party may end the agreement with {} months' notice.
"""
HANDBOOK = """# Handbook

## Savings

The company matches 401(k) contributions up to 5% of salary.

## Help

The Employee Assistance Programme (EAP) is free for everyone.

You can reach the Employee Assistance Programme on extension 4410.

## Faults

Error KV-2210 means that the door is open. Error KV-2212 means that the filter is full.
"""
CONTRACTS = {"brightwell": (900, 30, 2), "corvane": (1450, 45, 3), "dunmore": (620, 14, 6)}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    for name, terms in CONTRACTS.items():
        (folder / f"{name}-contract.md").write_text(CONTRACT.format(*terms))
    (folder / "handbook.md").write_text(HANDBOOK)
    return Library(folder, cache=False, _engine=Engine.shared(Settings()))


def texts(facts):
    return " ".join(fact.text for fact in facts)


@pytest.mark.parametrize("name", CONTRACTS)
def test_a_named_document_gives_the_facts(library, name):
    doc = library.ask(f"What is the monthly fee in the {name.title()} contract?")
    assert texts(doc._.supporting_facts).count("euros") == 1
    assert f"{CONTRACTS[name][0]} euros" in texts(doc._.supporting_facts)


def test_two_named_documents_each_give_evidence(library):
    doc = library.ask("How does the notice period differ between Brightwell and Dunmore?")
    shown = texts(doc._.supporting_facts + doc._.possible_facts)
    assert "2 months" in shown and "6 months" in shown
    assert "3 months" not in texts(doc._.supporting_facts)


@pytest.mark.parametrize(
    ("question", "evidence"),
    [
        ("401k match", "5% of salary"),
        ("How do I reach the EAP?", "extension 4410"),
        ("how much of my contribtions does the company match", "5% of salary"),
        ("what does kv2212 mean", "filter is full"),
    ],
)
def test_a_question_as_it_is_typed(library, question, evidence):
    assert evidence in texts(library.ask(question)._.supporting_facts)


def test_a_code_that_is_missing_gets_no_fact(library):
    assert library.ask("What does error KV-2211 mean?")._.supporting_facts == []


def test_sentences_are_embedded_once(library, monkeypatch):
    embedded, read = [], Embedder._read
    monkeypatch.setattr(Embedder, "_read", lambda s, text: embedded.append(text) or read(s, text))
    own = Library(library.files, cache=False, _engine=Engine(Settings()))
    own.ask("When do invoices fall due?")
    first = len(embedded)
    own.ask("When are invoices due?")
    assert len(set(embedded)) == len(embedded) > first > 3


def test_a_named_document_may_lead_to_another():
    sample = Path(__file__).parents[2] / "assets/sample/docs"
    library = Library(sample, cache=False, _engine=Engine.shared(Settings()))
    doc = library.ask("Where was the engineer who designed Skerrow Lighthouse born?")
    assert len({fact.meta["file"] for fact in doc._.supporting_facts}) == 2
    assert doc._.answer.text == "Annerby"
