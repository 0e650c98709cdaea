"""The three outcomes in the terminal, in JSON, on the page and in a job's results."""

import json
import re
from pathlib import Path

import pytest

ASK = "ask 'May I consult?' notes --model fast"
TABLE = "Costs in thousands:\n\n| Office | Rent\x1b[2J |\n|--|--|\n| [red]<b>Oslo | $ 48 |"
CELL = {"row": "[red]<b>Oslo", "column": "Rent\x1b[2J", "unit": "$ in thousands"}


@pytest.fixture(autouse=True)
def notes(semtable):
    Path("notes/more").mkdir(parents=True)
    Path("notes/jobs.md").write_text("# Side jobs\n\nYou may not:\n\n- Consult for others\n")
    Path("notes/more/ask.txt").write_text("Ask Mara first. It rains.")
    Path("notes/more/costs.txt").write_text(TABLE)


@pytest.fixture
def ask(semtable):
    """Gives the lines that are printed, less the reasons; the JSON; and the page."""

    def run(options=""):
        status, shown, _ = semtable(f"{ASK} {options} --html page.html")
        assert not status and "\x1b" not in shown
        lines = [line for line in shown.splitlines() if not re.match(r" +[+-]\d", line)]
        found = json.loads(semtable(f"{ASK} {options} --json")[1])
        return lines, found, Path("page.html").read_text("utf-8")

    return run


def test_sure(ask, fix_scores):
    fix_scores({"Ask Mara": 0.9, "It rains": 0.3}, "Mara")
    lines, found, page = ask()
    place = f"{Path('notes/more/ask.txt')}:1"
    assert lines == [
        "Answer: Mara", "", f"{place}  score 0.90", "  Ask Mara first.", "",
        "Less sure. These may add to it:", "", f"? {place}  score 0.30", "  It rains.",
    ]  # fmt: skip
    assert [[f["text"] for f in found[name]] for name in ("facts", "possible")] == [
        ["Ask Mara first."],
        ["It rains."],
    ]
    assert found["answer_cell"] is None and "closest" not in found
    assert "These may add to it:" in page and "No sure answer" not in page


def test_a_possible_item_is_shown_under_its_lead_in_though_that_is_a_fact(ask, fix_scores):
    fix_scores({"may not": 0.9, "Consult": 0.3})
    lines, found, page = ask()
    assert [fact["text"] for fact in found["possible"]] == ["- Consult for others"]
    assert lines[-2:] == ["  You may not:", "  - Consult for others"]
    assert "You may not:" in page.partition('class="possible"')[2].partition("</section>")[0]


def test_unsure(ask, fix_scores):
    fix_scores({"Consult": 0.4, "Ask Mara": 0.3}, "Mara")
    lines, found, page = ask()
    assert lines == [
        "No sure answer. These may help:", "",
        f"? {Path('notes/jobs.md')}:5  score 0.40  Side jobs", "  You may not:",
        "  - Consult for others", "",
        f"? {Path('notes/more/ask.txt')}:1  score 0.30", "  Ask Mara first.",
    ]  # fmt: skip
    assert (found["answer"], found["facts"]) == (None, [])
    best = found["possible"][0]
    assert (Path(best["file"]).name, best["line"], best["score"]) == ("jobs.md", 5, 0.4)
    assert best == found["closest"] and best["reasons"]
    assert "No sure answer. These may help:" in page and "Possible fact" in page


@pytest.mark.parametrize(
    "options, scope",
    [
        ("", "3 files"),
        ("--within more", "more"),
        ("--within more --within jobs.md", "more or jobs.md"),
    ],
)
def test_nothing(ask, fix_scores, options, scope):
    fix_scores({"Ask Mara": 1e-9})
    lines, found, page = ask(options)
    assert lines == [f"Nothing on this in {scope}."] and lines[0] in page
    assert (found["answer"], found["facts"], found["possible"]) == (None, [], [])
    assert found["closest"]["text"] == "Ask Mara first."


def test_a_cell_has_its_row_column_and_unit_and_they_stay_text(ask, fix_scores):
    fix_scores({"Oslo": 0.9}, "48")
    lines, found, page = ask()
    said = "row: [red]<b>Oslo; column: Rent\ufffd[2J; unit: $ in thousands"
    assert lines[:2] == ["Answer: 48", f"        {said}"]
    assert found["answer_cell"] == CELL
    assert said.replace("<", "&lt;").replace(">", "&gt;") in page and "<b>Oslo" not in page


def test_a_job(semtable, fix_scores):
    fix_scores({"Oslo": 0.9, "Ask Mara": 0.3}, "48")
    gold = [{"passage_index": 1, "sentence_index": 0}]
    records = [
        {"question": "Why?", "passages": ["It rains.", text], "facts": gold}
        for text in (TABLE, "Ask Mara first.", "Rye is dark.")
    ]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, records)))
    out = semtable("predict in.jsonl --model fast --gold-only --reasons")[1]
    sure, unsure, nothing = map(json.loads, out.splitlines())
    assert (sure["answer"], sure["answer_cell"]["unit"]) == ("48", "$ in thousands")
    (fact,) = unsure["possible"]
    assert (fact["text"], fact["passage_index"], unsure["facts"]) == ("Ask Mara first.", 1, [])
    assert fact["reasons"] and nothing["facts"] == nothing["possible"] == []
    hotpot = json.loads(semtable("predict in.jsonl --model fast --format hotpot")[1])
    assert list(map(len, hotpot["sp"].values())) == [1, 0, 0]
