"""Cutting Markdown and plain text into titled passages."""

import re
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable.library.formats.types import convert
from spacy_semtable.library.passages import cut_passages


def read(content, name="staff_notes.md"):
    return [(p.title, p.first, p.text) for p in cut_passages(convert(content.encode(), name), name)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_paragraphs_have_title_and_line(newline, mark):
    content = mark + "# Orla Bridge\n\nIt is long\nand green.\n \n\nValk built it.\n"
    assert read(content.replace("\n", newline)) == [
        ("Orla Bridge", 3, "It is long\nand green."),
        ("Orla Bridge", 7, "Valk built it."),
    ]


def test_title_leads_with_the_heading_that_is_the_topic():
    content = "Tartu\n=====\n## History\nIt is old.\n## Ines Valk\nInes Valk lives here.\n"
    titles = [title for title, _, _ in read(content)]
    assert titles == ["Tartu (History)", "Ines Valk (Tartu)"]


def test_heading_over_nothing_is_text():
    found = read("## Closed on 3 May\n## Parking\nUse the yard.")
    assert [(line, text) for _, line, text in found] == [
        (1, "## Closed on 3 May"),
        (3, "Use the yard."),
    ]


def test_unmarked_heading_stays_with_what_follows():
    assert read("Hours\n\nWe open at nine.\n\nBring these:\n\n- a pen\n\n- a pass\n") == [
        ("staff notes", 1, "Hours\n\nWe open at nine."),
        ("staff notes", 5, "Bring these:\n\n- a pen\n- a pass"),
    ]


@pytest.mark.parametrize(
    "front", ['---\ntitle: "Leave"\ndraft: no\n---', "+++\ndraft = 0\ntitle = 'Leave'\n+++"]
)
def test_front_matter_gives_only_a_title(front):
    assert read(f"{front}\n\nYou get 25 days.") == [("Leave", 6, "You get 25 days.")]


def test_markdowns_entities_are_characters_outside_code():
    (block,) = convert(b"Tom &amp; Ann pay &pound;5, or `&lt;`.", "a.md").blocks
    assert block.text == "Tom & Ann pay £5, or `&lt;`."


def test_a_hidden_element_in_markdown_hides_all_that_it_holds():
    text = b"Shown.\n\n<div hidden><div>One.</div>Two.</div>\n\nAlso <del>not</del>shown."
    assert [block.text for block in convert(text, "a.md").blocks] == ["Shown.", "Also shown."]


def test_a_question_stays_with_its_answer():
    (passage,) = cut_passages(convert(b"Can I cancel?\n\nYes, within 14 days.", "a.md"), "a.md")
    assert passage.text.endswith("14 days.")


def test_code_is_one_passage_without_headings():
    code = "```\n# first\n\nmake\n```"
    assert read(f"{code}\n\n---\n\nDone.") == [
        ("staff notes", 2, code),
        ("staff notes", 9, "Done."),
    ]


def test_text_without_blank_lines_is_cut_between_sentences():
    lines = [f"Bus {n} leaves from the north gate." for n in range(200)]
    found = read("\n".join(lines))
    assert len(found) == 5
    assert "\n".join(text for _, _, text in found) == "\n".join(lines)
    assert all(text.startswith(lines[line - 1]) for _, line, text in found)


@pytest.mark.parametrize(
    "whole",
    [
        "Run this.\n\n```\nmake\n```",
        "The plans differ.\n\n| A | B |\n| --- | --- |\n| 1 | 2 |",
        "You can get a refund in a shop.\n\nThis does not apply in a sale.",
        "You must:\n\n(a) keep the notice; and\n(b) say what you changed.",
        "Type:\n\n  make\n\n  make test",
    ],
)
def test_a_block_stays_with_its_lead_in(whole):
    assert [text for _, _, text in read(f"{whole}\n\nThe end is near.")] == [
        whole,
        "The end is near.",
    ]


def test_a_long_table_repeats_its_header_and_keeps_its_lines():
    rows = [f"{n};Part number {n};{n} kg" for n in range(300)]
    passages = cut_passages(
        convert("\n".join(["Id;Name;Weight", *rows]).encode(), "a.csv"), "a.csv"
    )
    assert len(passages) > 3 and all(p.text.startswith("| Id | Name | Weight |") for p in passages)
    lines = {
        line: n for p in passages for line, n in zip(p.text.split("\n"), p.numbers, strict=True)
    }
    assert [lines[f"| {n} | Part number {n} | {n} kg |"] for n in range(300)] == list(range(2, 302))


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(
    st.lists(
        st.sampled_from([*"\n\n\n\t\f\u2028é|>", "# ", "- ", "---", "```", "A b.", "b:", " b"])
    )
)
def test_no_word_is_lost_and_each_lies_at_its_line(parts):
    numbers = count()
    lines = re.sub("b", lambda _: f"b w{next(numbers)}x", "".join(parts)).split("\n")
    wanted = {word: n for n, line in enumerate(lines, 1) for word in re.findall(r"w\d+x", line)}
    passages = cut_passages(convert("\n".join(lines).encode(), "a.md"), "a.md")
    found = {
        word: n
        for p in passages
        for n, line in zip(p.numbers, p.text.split("\n"), strict=True)
        for word in re.findall(r"w\d+x", line)
    }
    above = re.findall(r"w\d+x", " ".join(each for p in passages for each in p.headings))
    assert found.items() <= wanted.items() and {*found, *above} == wanted.keys()
