"""`semtable evaluate`. Threshold 0 chooses every sentence, so no figure depends on the weights."""

import json
from importlib import import_module
from pathlib import Path

import pytest

CONTEXT = [
    ["Tea", ["Tea is a drink.", " It is served hot."]],
    ["Mill", ["Ada built the <b>mill</b>.", " It grinds corn."]],
]
BUILT = {"_id": "built", "question": "Who built the mill?", "context": CONTEXT, "type": "bridge"}
BOTH = BUILT | {"_id": "both", "question": "What of the mill?", "type": "[bold]comparison"}
RECORDS = [
    BUILT | {"supporting_facts": [["Mill", 0]]},
    BOTH | {"supporting_facts": [["Mill", 0], ["Mill", 1]]},
]
MEASURES = "f1", "em", "precision", "recall", "accuracy", "questions"


def write(records):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    Path("in.jsonl").write_text("\n".join(lines))


def measures(scores):
    return pytest.approx([scores[name] for name in MEASURES])


@pytest.fixture
def evaluate(semtable):
    write(RECORDS)
    return lambda arguments: semtable(f"evaluate --model fast --threshold 0 {arguments}")


def test_json_has_fractions_by_type_and_beside_baselines(evaluate):
    status, out, err = evaluate("in.jsonl --json")
    scores = json.loads(out)
    assert status == 0 and "2/2" in err
    assert measures(scores) == [(2 / 5 + 2 / 3) / 2, 0, 3 / 8, 1, 3 / 8, 2]
    assert measures(scores["by_type"]["bridge"]) == [2 / 5, 0, 1 / 4, 1, 1 / 4, 1]
    first = scores["baselines"]["first_sentence"]
    assert measures(first) == [(2 / 3 + 1 / 2) / 2, 0, 1 / 2, 3 / 4, 5 / 8, 2]
    assert scores["baselines"]["every_sentence"]["f1"] == scores["f1"]
    assert 0 <= scores["calibration_error"] <= 1


def test_gold_only_leaves_out_the_other_passages(evaluate):
    scores = json.loads(evaluate("in.jsonl --json --gold-only")[1])
    assert measures(scores) == [(2 / 3 + 1) / 2, 1 / 2, 3 / 4, 1, 3 / 4, 2]


def test_table_has_percentages(evaluate):
    rows = [line.split() for line in evaluate("in.jsonl")[1].splitlines()]
    assert rows[1] == ["model", "53.3", "0.0", "37.5", "100.0", "37.5", "2"]
    assert [row[0] for row in rows[2:6]] == ["[bold]comparison", "bridge", "every", "first"]


def test_own_lines_and_a_question_with_no_answer(evaluate):
    write([{"question": "Who built the mill?", "passages": ["Tea is a drink."], "facts": []}])
    assert json.loads(evaluate("in.jsonl --json --top-k 0")[1])["em"] == 1
    assert json.loads(evaluate("in.jsonl --json --threshold 1 --min-facts 1")[1])["em"] == 0
    assert evaluate("in.jsonl --gold-only --html page.html")[0] == 0


def test_page_shows_only_the_mistakes_and_json_stays_clean(evaluate):
    status, out, _ = evaluate("in.jsonl --gold-only --json --html new/page.html")
    page = Path("new/page.html").read_text("utf-8")
    assert status == 0 and json.loads(out)["questions"] == 2
    assert "1 question with a mistake" in page and "[bold]comparison" in page
    assert BUILT["question"] in page and BOTH["question"] not in page
    assert "&lt;b&gt;mill" in page and "<b>mill" not in page


def test_page_counts_the_mistakes_that_it_leaves_out(evaluate, monkeypatch):
    monkeypatch.setattr(import_module("spacy_semtable.cli.evaluate"), "_MOST_MISTAKES", 1)
    assert evaluate("in.jsonl --html page.html")[0] == 0
    assert "1 of 2 questions with a mistake" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"question": "Why', "not valid JSON"),
        ({"question": "Why?"}, "passages: Field required"),
        (BUILT, "it has no facts to be scored against"),
        (BUILT | {"supporting_facts": [["Mill", "x"]]}, "supporting_facts.0.1: "),
        (BUILT | {"facts": [{"passage_index": 2, "sentence_index": 0}]}, "a fact is in passage 2"),
    ],
)
def test_a_malformed_record_is_named_and_an_earlier_page_is_kept(evaluate, record, message):
    write([RECORDS[0], record])
    Path("page.html").write_text("earlier")
    status, out, _ = evaluate("in.jsonl --html page.html")
    assert status.startswith(f"Error: in.jsonl, record 2: {message}") and out == ""
    assert Path("page.html").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.json", "absent.json: No such file"),
        ("empty.json", "empty.json holds no questions"),
        ("in.jsonl --html in.jsonl", "would overwrite in.jsonl"),
        ("in.jsonl --html .", "is a folder"),
        ("in.jsonl --model absent", "There is no model 'absent'"),
    ],
)
def test_mistakes(evaluate, arguments, message):
    Path("empty.json").write_text("[]")
    assert message in evaluate(arguments)[0]


@pytest.mark.parametrize("title", ["Café\xa0mill", "Cafe\u0301 mill", " Café  mill "])
def test_a_title_may_differ_in_spaces_and_accents(evaluate, title):
    context = [CONTEXT[0], [title, CONTEXT[1][1]]]
    write([BUILT | {"context": context, "supporting_facts": [["Café mill", 0]]}])
    _, out, err = evaluate("in.jsonl --json")
    assert json.loads(out)["recall"] == 1 and "Warning" not in err


@pytest.mark.parametrize("fact", [["Barn", 0], ["Mill", 902]])
def test_a_fact_that_names_no_sentence_is_missed_with_a_warning(evaluate, fact):
    write([RECORDS[1], BUILT | {"supporting_facts": [["Mill", 0], fact]}])
    _, out, err = evaluate("in.jsonl --json")
    assert json.loads(out)["recall"] == 3 / 4
    assert "names no sentence in 1 of the questions, first in built" in err
