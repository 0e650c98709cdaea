"""Every command shows the default model's answer."""

import json
from pathlib import Path

import pytest

TEXT = "The Lumo lamp has a brass arm. Shops sell it for 49 euros."
COST, WEIGHT = "What does the Lumo lamp cost?", "How much does the Lumo lamp weigh?"


@pytest.fixture(autouse=True)
def files(semtable):
    Path("lumo-lamp.txt").write_text(TEXT)
    fact, passages = (
        {"passage_index": 0, "sentence_index": 1},
        [{"title": "Lumo lamp", "text": TEXT}],
    )
    records = [
        {"id": "a", "question": COST, "passages": passages, "facts": [fact], "answer": "49"},
        {"id": "b", "question": WEIGHT, "passages": passages, "facts": [], "answer": ""},
    ]
    Path("in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))


def test_ask(semtable):
    assert semtable(f"ask '{COST}' lumo-lamp.txt")[1].startswith("Answer: 49 euros\n")
    assert json.loads(semtable(f"ask '{COST}' lumo-lamp.txt --json")[1])["answer"] == "49 euros"


def test_ask_without_an_answer(semtable):
    shown = semtable(f"ask '{WEIGHT}' lumo-lamp.txt")[1]
    assert shown.startswith(("No sure answer. These may help:", "Nothing on this in 1 file."))
    found = json.loads(semtable(f"ask '{WEIGHT}' lumo-lamp.txt --json")[1])
    assert (found["answer"], found["facts"]) == (None, []) and found["closest"]["text"] in TEXT


def test_predict(semtable):
    lines = semtable("predict in.jsonl")[1].splitlines()
    assert [json.loads(line)["answer"] for line in lines] == ["49 euros", None]
    hotpot = json.loads(semtable("predict in.jsonl --format hotpot")[1])
    assert hotpot["answer"] == {"a": "49 euros", "b": ""}


def test_evaluate(semtable):
    scores = json.loads(semtable("evaluate in.jsonl --json")[1])
    assert scores["answer_f1"] == pytest.approx((2 / 3 + 1) / 2)


def test_a_missing_reader_is_one_line_of_error(semtable):
    error, out, _ = semtable(f"ask '{COST}' lumo-lamp.txt --reader ./missing")
    assert not out and error.startswith("Error: Cannot load the reader './missing'")
    assert len(error.splitlines()) == 1
