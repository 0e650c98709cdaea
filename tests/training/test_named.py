import json
import re
from collections import Counter
from pathlib import Path

import pytest

from spacy_semtable.training.mix.named import LESSONS, named_folders

WORDING = Path(__file__).parents[2] / "assets" / "named.json"


@pytest.fixture(scope="module")
def folders():
    return list(named_folders(WORDING, 1200))


@pytest.fixture(scope="module")
def asked(folders):
    return [(folder, question) for folder in folders for question in folder.questions]


def holds(text, name):
    """Whether the name stands whole in the text: 1.2 is not in 1.2.1, nor E1 in E12."""
    words = r"[-_ ]".join(map(re.escape, re.split(r"[- ]", name)))
    return re.search(rf"(?<![^\W_v])(?<!\d\.){words}(?![^\W_]|\.\d)", text, re.I) is not None


def context(files, file, line):
    """The file's name, a line, and the headings and table header that govern the line."""
    lines = files[file].split("\n")[:line]
    kept, level = [file, lines[0], lines[-1]], 9
    for text in reversed(lines):
        if 0 < (depth := len(text) - len(text.lstrip("#"))) < level:
            kept, level = [*kept, text], depth
    return "\n".join(kept + [text for text in lines if text.startswith("|")][:1])


def test_a_seed_gives_the_same_folders(folders):
    assert list(named_folders(WORDING, 40)) == folders[:40]
    assert list(named_folders(WORDING, 40, seed=1)) != folders[:40]


def test_folders_are_small_and_fully_written(folders):
    for folder in folders:
        assert 1 <= len(folder.files) <= 5
        assert 2 <= len(folder.questions) <= 4
        for text in [*folder.files.values(), *(question.text for question in folder.questions)]:
            assert not re.search(r"[{}<>]", text)


def test_evidence_stands_at_its_line_and_holds_the_answer(asked):
    for folder, question in asked:
        for file, line, text in question.evidence:
            assert folder.files[file].split("\n")[line - 1].count(text) == 1
        if not question.evidence:
            assert question.answer is None
        elif question.answer not in (None, "yes", "no"):
            assert question.answer in question.evidence[0][2]


def test_evidence_stands_under_what_the_question_names(asked):
    for folder, question in asked:
        contexts = [context(folder.files, file, line) for file, line, _ in question.evidence]
        if question.names and contexts:
            assert all(any(holds(each, name) for name in question.names) for each in contexts)
            assert all(any(holds(each, name) for each in contexts) for name in question.names)
        assert question.names or len(folder.files) == 1


@pytest.mark.parametrize(
    "lesson, least", [("codes", 0.28), ("releases", 0.17), ("periods", 0.15), ("siblings", 0.09)]
)
def test_absent_names_are_asked_for_and_have_no_answer(asked, lesson, least):
    cases = [(f, q) for f, q in asked if f.lesson == lesson]
    absent = [
        question
        for folder, question in cases
        if question.names
        and not holds("\n".join([*folder.files, *folder.files.values()]), question.names[0])
    ]
    assert not any(question.evidence for question in absent)
    assert least < len(absent) / len(cases) < least + 0.12


def test_a_heading_decides_between_yes_and_no(asked):
    rules = json.loads(WORDING.read_text(encoding="utf-8"))["rules"]
    verdicts = {
        heading: verdict
        for family in rules
        for pair in family["headings"]
        for heading, verdict in zip(pair, ("yes", "no"), strict=True)
    }
    for folder, question in asked:
        if folder.lesson == "polarity" and question.evidence:
            [(file, line, _)] = question.evidence
            above = [text for text in folder.files[file].split("\n")[:line] if text[:1] not in "-"]
            assert verdicts[above[-1].lstrip("# ")] == question.answer


def test_shares(asked):
    shares = Counter()
    for folder, question in asked:
        marks = [folder.lesson, question.style]
        marks += ["unanswered"] * (not question.evidence) + ["unnamed"] * (not question.names)
        shares.update(dict.fromkeys(marks, 1 / len(asked)))
    wanted = {"unanswered": 1 / 4, "keywords": 1 / 5, "personal": 1 / 3, "unnamed": 1 / 10}
    for mark, share in (wanted | dict.fromkeys(LESSONS, 1 / 8)).items():
        assert shares[mark] == pytest.approx(share, abs=0.03), mark
