"""`semtable show`, `semtable index` without -o, and `--within`."""

import json
from pathlib import Path

import pytest

from spacy_semtable import Library
from spacy_semtable.library import collection


@pytest.fixture(autouse=True)
def notes(semtable):
    for name, rent in ("quay", 640), ("mill", 710):
        Path("notes", name).mkdir(parents=True)
        text = (
            f"# Lease\n\n## Rent\n\nThe rent is {rent} pounds.\n\n## Pets\n\n- [bold]Cats\x1b[2J\n"
        )
        Path("notes", name, "lease.md").write_text(text)


def test_show_prints_each_passage_under_its_place_and_headings(semtable):
    status, out, _ = semtable("show notes/quay/lease.md")
    assert status == 0 and "lease.md:5  Lease > Rent\nThe rent is 640 pounds.\n" in out
    assert "lease.md:9  Lease > Pets\n- [bold]Cats" in out and "\x1b" not in out


def test_show_gives_the_librarys_passages_as_json(semtable):
    lines = semtable("show notes/quay/lease.md --json")[1].splitlines()
    assert list(map(json.loads, lines)) == Library("notes", cache=False).read("quay/lease.md")


def test_show_says_why_a_file_cannot_be_read(semtable):
    Path("a\x1b[2J.pdf").write_text("no PDF")
    error = semtable("show 'a\x1b[2J.pdf'")[0]
    assert "is not a PDF" in error and "\x1b" not in error


def test_index_builds_the_index_that_a_question_then_uses(semtable, monkeypatch):
    assert semtable("index notes --cache kept")[::2] == (0, "Files in the index: 2.\n")
    monkeypatch.setattr(collection, "read_files", lambda _: pytest.fail("a file was read again"))
    assert len(Library("notes", cache="kept").files) == 2


@pytest.mark.parametrize("within", ["notes/mill", "mill", "notes/mill/lease.md"])
def test_within_leaves_the_other_files_out(semtable, within):
    command = "ask 'What is the rent?' notes --model fast --no-cache --threshold 0 --json --within"
    facts = json.loads(semtable(f"{command} {within}")[1])["facts"]
    assert {fact["meta"]["file"] for fact in facts} == {str(Path("notes/mill/lease.md"))}


def test_within_must_name_a_part_of_the_library(semtable):
    error = semtable("ask 'What is the rent?' notes --model fast --no-cache --within barn")[0]
    assert "no file or folder with a document at 'barn'" in error
