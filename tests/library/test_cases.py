"""Small model-labelled folders, each of a kind that is easy to misread. See cases/cases.jsonl."""

import json
from pathlib import Path

import pytest

from spacy_semtable import Library
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.library.formats.pdf import can_read_scans

FOLDERS = Path(__file__).parent / "cases"
SAMPLE = Path(__file__).parents[2] / "assets/sample/docs"
CASES = [json.loads(line) for line in (FOLDERS / "cases.jsonl").read_text("utf-8").splitlines()]
FAILING = {
    "repeated-first-line": pytest.mark.xfail(
        strict=True, reason='The model does not tie "your rent" to the name in the next sentence.'
    )
}
pytestmark = pytest.mark.filterwarnings("ignore:.*not read")


def having(key):
    own = (case for case in CASES if key in case)
    return [pytest.param(case, id=case["id"], marks=FAILING.get(case["id"], ())) for case in own]


def opened(name):
    folder = SAMPLE if name == "own-words" else FOLDERS / name
    return Library(folder, cache=False, _engine=Engine.shared(Settings()))


@pytest.mark.parametrize("case", having("question"))
def test_questions(case):
    if case.get("passages"):
        texts = [path.read_text("utf-8") for path in sorted((FOLDERS / case["id"]).iterdir())]
        doc = Engine.shared(Settings()).ask(case["question"], texts)
    else:
        doc = opened(case["id"]).ask(case["question"])
    said = " ".join(fact.text for fact in doc._.supporting_facts)
    assert [each for each in case["must"] if each not in said] == [], said
    assert [each for each in case["must_not"] if each in said] == []
    assert bool(said) == bool(case["must"])
    if "answer" in case:
        assert (doc._.answer and doc._.answer.text) == case["answer"]


@pytest.mark.parametrize("case", having("verdicts"))
def test_claims(case):
    def verdicts(text):
        found = opened(case["id"]).check(text)._.claims
        return ["supported" if c.verdict == "supported" else "not_supported" for c in found]

    assert verdicts(case["text"]) == case["verdicts"]
    if "true_text" in case:
        assert verdicts(case["true_text"]) == ["supported"]


def test_a_line_that_opens_each_page_stays_with_its_page():
    library = opened("repeated-first-line")
    pages = {each["meta"]["page"]: each["text"] for each in library.read(library.files[0])}
    assert list(pages) == [1, 2, 3] and "710 pounds" in pages[2] and "John Pike" in pages[2]


def test_scanned_pages_are_read_or_reported_by_number():
    library = opened("partly-scanned")
    (file,) = library.files
    assert "640 pounds" in library.read(file)[0]["text"]
    if can_read_scans():
        assert {each["meta"]["page"] for each in library.read(file)} > {1}
    else:
        assert [(each.file, "pages 2-4" in each.reason) for each in library.skipped] == [
            (file, True)
        ]


def test_a_row_is_found_by_its_columns_among_much_prose_that_has_their_words(tmp_path):
    when = "the half year ended 30 June 2031"
    topics = "ropes sails paint fuel flags charts lamps oars nets buoys cleats pumps".split()
    prose = [
        f"In {when}, spending on {topic} {verb}, before any effect on the net result."
        for topic in topics
        for verb in "rose fell doubled halved varied steadied eased grew".split()
    ]
    table = f"| | In {when} | A year before |\n|--|--|--|\n| Sales | 9,100 | 8,200 |\n"
    table += "| Net result | 1,240 | 980 |"
    paragraphs = (" ".join(prose[i : i + 8]) for i in range(0, len(prose), 8))
    (tmp_path / "yard.md").write_text("\n\n".join(["# Yard", *paragraphs, "## Accounts", table]))
    library = Library(tmp_path, cache=False, _engine=Engine.shared(Settings()))
    doc = library.ask(f"What was the net result in {when}?", min_facts=1)
    assert "| Net result | 1,240 | 980 |" in [fact.text for fact in doc._.supporting_facts]
