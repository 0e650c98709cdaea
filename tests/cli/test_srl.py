"""`semtable srl`."""

import io
import json
import shlex
import sys
from pathlib import Path

import pytest
import spacy

from spacy_semtable._stored import SHIPPED
from spacy_semtable.jobs import frames


@pytest.fixture
def srl(semtable):
    """Runs in a folder with in.txt, and gives the exit status (or the error) and stdout's lines."""
    Path("in.txt").write_text("Tom eats bread.\n")

    def run(*arguments):
        status, out, _ = semtable(shlex.join(["srl", *arguments]))
        return status, [json.loads(line) for line in out.splitlines()]

    return run


def test_frames_have_rolesets_names_and_the_files_offsets(srl, monkeypatch):
    text = "# Café\r\n\r\nTom eats\r\nbread. Ines left.\r\n\r\nAda sings.\r\n"
    Path("in.txt").write_bytes(text.encode("utf-8-sig"))
    monkeypatch.setattr(frames, "_READ_CHARS", 12)
    assert srl("in.txt", "-o", "out") == (0, [])
    lines = [json.loads(line) for line in Path("out").read_text().splitlines()]
    sentences = ["# Café", "Tom eats\r\nbread.", "Ines left.", "Ada sings."]
    assert [line["text"] for line in lines] == sentences
    assert [text[line["start_char"] : line["end_char"]] for line in lines] == sentences
    assert lines[0]["frames"] == []
    assert lines[1]["frames"] == [
        {
            "predicate": {"text": "eats", "start_char": 14, "end_char": 18},
            "roleset": "eat.01",
            "kind": "verb",
            "arguments": [
                {"role": "ARG0", "name": "agent", "text": "Tom", "start_char": 10, "end_char": 13},
                {"role": "ARG1", "name": "thing affected", "text": "bread"}
                | {"start_char": 20, "end_char": 25},
            ],
        }
    ]


def test_allennlp_format_from_stdin_with_weights(srl, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Tom eats bread.")))
    _, (line,) = srl("-", "--format", "allennlp", "--model", str(SHIPPED / "labeller.safetensors"))
    assert line["words"] == ["Tom", "eats", "bread", "."]
    assert [verb["tags"] for verb in line["verbs"]] == [["B-ARG0", "B-V", "B-ARG1", "O"]]


def test_a_saved_pipeline_needs_no_encoder_and_takes_settings(srl):
    nlp = spacy.blank("en")
    nlp.add_pipe("semtable_support")
    nlp.to_disk("saved")
    Path("in.txt").write_text("Tom eats bread. The destruction of the city was a bad decision.")
    Path("names.json").write_text('{"eat.01": {"roles": {"ARG1": "meal"}}}')
    settings = "--encoder absent --predicates all --rolesets names.json"
    _, (first, second) = srl("in.txt", "--model", "saved", *settings.split())
    assert [each["name"] for each in first["frames"][0]["arguments"]] == ["agent", "meal"]
    assert "noun" in {frame["kind"] for frame in second["frames"]}


@pytest.mark.parametrize("text", ["", " \n\n"])
def test_no_text_gives_no_lines(srl, text):
    Path("in.txt").write_text(text)
    assert srl("in.txt") == srl("in.txt", "--format", "allennlp") == (0, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.txt", "absent.txt: No such file"),
        ("tool -o in.txt", "tool: it is not text"),
        ("in.txt -o in.txt", "would overwrite in.txt"),
        ("in.txt --model fast", "has no role labeller"),
        ("in.txt --model absent", "There is no model 'absent'"),
        ("in.txt --model absent.tar.gz", "absent.tar.gz"),
    ],
)
def test_mistakes(srl, arguments, message):
    Path("tool").write_bytes(b"\x7fELF\0")
    assert message in srl(*arguments.split())[0]
    assert Path("in.txt").read_text() == "Tom eats bread.\n"
