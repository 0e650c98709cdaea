"""Faults that lost work, misled or crashed."""

import csv
import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from spacy_semtable.document.tokens import tokenise

ROWS = [
    {"id": f"q{n}", "question": "Who sold boats?", "passages": [f"Ada sold {n} boats; Tom, too."]}
    for n in range(3)
]
LINES = [json.dumps(row) for row in ROWS]
FAST = "--model fast --min-facts 1"


def ids(path="out.jsonl"):
    return [json.loads(line)["id"] for line in Path(path).read_text().splitlines()]


@pytest.mark.parametrize("content", ["", "not JSON\n{}\n"])
def test_a_file_without_a_readable_record_keeps_the_old_output(semtable, content):
    Path("in.jsonl").write_text(content)
    Path("out.jsonl").write_text("earlier")
    assert (
        "no question that can be read"
        in semtable(f"predict in.jsonl -o out.jsonl --skip-errors {FAST}")[0]
    )
    assert Path("out.jsonl").read_text() == "earlier" and not Path("out.jsonl.partial").exists()


def test_mending_a_record_keeps_the_finished_work(semtable):
    Path("in.jsonl").write_text("\n".join([*LINES[:2], "{"]))
    assert "record 3" in semtable(f"predict in.jsonl -o out.jsonl {FAST}")[0]
    Path("in.jsonl").write_text("\n".join([LINES[1], *LINES[1:]]))
    assert (
        "in the finished record 1" in semtable(f"predict in.jsonl -o out.jsonl --resume {FAST}")[0]
    )
    Path("in.jsonl").write_text("\n".join(LINES))
    status, _, said = semtable(f"predict in.jsonl -o out.jsonl --resume {FAST}")
    assert not status and "Resumed after record 2" in said and ids() == ["q0", "q1", "q2"]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_a_replaced_file_stays_private(semtable):
    Path("in.jsonl").write_text(LINES[0])
    Path("out.jsonl").touch(0o600)
    assert not semtable(f"predict in.jsonl -o out.jsonl {FAST}")[0]
    assert Path("out.jsonl").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "command",
    [
        "ask Who? a.txt --html",
        "predict a.txt -o",
        "evaluate a.txt --html",
        "srl a.txt -o",
        "check a.txt . --html",
    ],
)
def test_an_unwritable_output_is_named_before_any_work(semtable, command):
    Path("a.txt").write_text("Tom ran.")
    assert semtable(f"{command} a.txt/out.html --model missing")[0].startswith(
        f"Error: Cannot write {Path('a.txt/out.html')}"
    )


def write_csv(name, separator, dump, encoding):
    with open(name, "w", newline="", encoding=encoding) as file:
        rows = [[row["id"], row["question"], dump(row["passages"])] for row in ROWS]
        csv.writer(file, delimiter=separator).writerows([["ID", "Question", "PASSAGES"], *rows])


def write_parts(*names):
    Path("parts").mkdir()
    Path("parts/_SUCCESS").touch()
    for row, name in zip(ROWS, names, strict=True):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), f"parts/{name}.parquet")


WRITERS = {
    "a.csv": lambda: write_csv("a.csv", ",", json.dumps, "utf-8-sig"),
    "b.csv": lambda: write_csv("b.csv", ";", repr, "cp1252"),
    "c.tsv": lambda: write_csv("c.tsv", "\t", "".join, "utf-16"),
    "a.jsonl.gz": lambda: Path("a.jsonl.gz").write_bytes(gzip.compress("\n".join(LINES).encode())),
    "a.pq": lambda: pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), "a.pq"),
    "parts": lambda: write_parts("part-2", "part-9", "part-10"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_kind_of_question_file_gives_the_same_facts(semtable, name):
    WRITERS[name]()
    Path("in.jsonl").write_text("\n".join(LINES))
    assert not semtable(f"predict {name} -o out.jsonl {FAST}")[0]
    assert Path("out.jsonl").read_text() == semtable(f"predict in.jsonl {FAST}")[1]


def test_ambiguous_question_files_name_the_cause(semtable):
    write_parts("train-00000-of-00002", "train-00001-of-00002", "validation-00000-of-00001")
    Path("a.csv").write_text("query,text\nWho?,Tom.")
    Path("a.jsonl.gz").write_bytes(gzip.compress(LINES[0].encode())[:-9])
    for name, cause in (
        ("parts", "several splits"),
        ("a.csv", "needs the columns"),
        ("a.jsonl.gz", "damaged"),
    ):
        assert cause in semtable(f"predict {name} {FAST}")[0]


def test_index_reads_questions_in_csv_as_questions(semtable):
    WRITERS["a.csv"]()
    assert "Sentences: 6. New in a.db: 4." in semtable("index a.csv -o a.db")[2]


def test_srl_reads_files_as_ask_does(semtable, formats):
    Path("a.txt").write_text("Zoë sold the boat.", "utf-16")
    Path("b.txt").write_text("Zoë sold the boat.", "utf-16-le")
    Path("c.docx").write_bytes(formats.word())
    assert json.loads(semtable("srl a.txt")[1])["text"] == "Zoë sold the boat."
    assert "byte-order mark" in semtable("srl b.txt")[0] and "issue.0" in semtable("srl c.docx")[1]


@pytest.mark.parametrize("unit", ["=", "-", "'s", "(", "!?", "_"])
def test_the_tokeniser_never_sees_a_long_run(fast_nlp, monkeypatch, unit):
    seen, tokenizer, text = [], fast_nlp.tokenizer, f"Tom ran. {unit * 10_000} Ada sang."
    monkeypatch.setattr(fast_nlp, "tokenizer", lambda part: seen.append(part) or tokenizer(part))
    assert tokenise(fast_nlp, text, ()).text == text
    assert max(len(word) for part in seen for word in part.split()) <= 50


COMMAND = [sys.executable, "-m", "spacy_semtable.cli", "ask", "Who sold boats?", *FAST.split()]


def test_a_narrow_console_shows_what_it_can():
    done = subprocess.run(
        COMMAND,
        input="Łukasz 橋 sold boats.".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert done.returncode == 0 and b"sold boats" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_ctrl_c_during_start_up_is_quiet():
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    with subprocess.Popen(
        COMMAND,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=env,
        # Run in the background, pytest would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stderr if line.endswith(" catalogue\n"))
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1] and process.returncode == 130
