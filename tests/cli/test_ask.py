import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from spacy_semtable.cli.ask import ask

QUESTION = "Where was the designer of the Orla Bridge born?"
DESIGNED = "The Orla Bridge was designed by Ines Valk."
BORN = "Ines Valk is an engineer who was born in Tartu."
TWO = "--min-facts", "2", "--top-k", "2"


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    Path("notes/orla.md").write_text(
        f"# Orla Bridge\n\nIt is a green\nfootbridge.\n{DESIGNED}\n", newline="\r\n"
    )
    Path("notes/ines_valk.txt").write_text(f"\n{BORN} She sails.\n")
    Path("notes/rye.txt").write_text("Rye bread is dark. Bakers let it rest overnight.")


def run(*arguments, question=QUESTION, model="fast", stdin=None):
    app = typer.Typer()
    app.command()(ask)
    arguments = [question, *arguments, "--model", model]
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)


def test_prints_each_fact_with_its_line_roles_and_reasons():
    answer, first, second = (
        f.splitlines() for f in run("notes", *TWO, model="default").stdout.split("\n\n")
    )
    assert answer == ["Answer: Tartu"]
    assert first[0].startswith(f"{Path('notes/orla.md')}:5  score ") and first[1] == f"  {DESIGNED}"
    assert "[designer: by Ines Valk]" in first[2]
    assert [line.split()[0][0] in "+-" for line in first[3:]] == [True] * 3
    assert second[0].startswith(f"{Path('notes/ines_valk.txt')}:2 ") and second[1] == f"  {BORN}"


def test_json_stays_clean_beside_a_page():
    result = run("notes", "--json", "--html", "out/page.html", "--threshold", "0")
    facts = json.loads(result.stdout)["facts"]
    assert [(Path(fact["file"]).name, fact["line"]) for fact in facts] == [
        ("ines_valk.txt", 2), ("ines_valk.txt", 2), ("orla.md", 3), ("orla.md", 5),
        ("rye.txt", 1), ("rye.txt", 1),
    ]  # fmt: skip
    assert facts[3]["text"] == DESIGNED and all(fact["reasons"] for fact in facts)
    assert DESIGNED in Path("out/page.html").read_text("utf-8")


@pytest.mark.parametrize("files", [[], ["-"]])
def test_standard_input(files):
    result = run(*files, *TWO, stdin=f"{DESIGNED}\n\n{BORN}")
    assert [line.split()[0] for line in result.stdout.splitlines() if "score" in line] == [
        "<stdin>:1",
        "<stdin>:3",
    ]


@pytest.mark.parametrize("stdin, rest", [("", ". There is no text"), ("Rye.", " in 1 passage")])
def test_finding_nothing_is_no_error(fix_scores, stdin, rest):
    fix_scores({})
    result = run(stdin=stdin)
    assert (result.exit_code, result.stdout) == (0, f"Nothing on this{rest}.\n")


def test_markup_and_control_characters_stay_text():
    Path("[bold]a\x1b.txt").write_text("Ines Valk [/red] :smile: designed\x1b[2J the Orla\nBridge.")
    shown = run("[bold]a\x1b.txt", "--threshold", "0").stdout
    assert shown.startswith("[bold]a\ufffd.txt:1") and "\x1b" not in shown
    assert "  Ines Valk [/red] :smile: designed\ufffd[2J the Orla Bridge.\n" in shown


def test_html_without_a_name_does_not_overwrite_a_source():
    with pytest.raises(ValueError, match="would overwrite"):
        run("--html", "notes/orla.md", "notes/rye.txt")
    assert DESIGNED in Path("notes/orla.md").read_text()


def test_html_does_not_overwrite_a_page_that_is_read():
    Path("saved.html").write_text(DESIGNED)
    with pytest.raises(ValueError, match="would overwrite"):
        run("saved.html", "--html", "saved.html")


def test_missing_file_is_named():
    with pytest.raises(OSError, match="nowhere.md"):
        run("nowhere.md")
