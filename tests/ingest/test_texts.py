import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable.ingest.texts import read_texts


def read(tmp_path, content, name="staff_notes.md"):
    path = tmp_path / name
    path.write_bytes(content.encode())
    return [(p["title"], p["meta"]["line"], p["text"]) for p in read_texts([path])]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_paragraphs_have_title_and_line(tmp_path, newline, mark):
    content = mark + "# Orla Bridge\n\nIt is long\nand green.\n \n\nValk built it.\n"
    assert read(tmp_path, content.replace("\n", newline)) == [
        ("Orla Bridge", 3, "It is long\nand green."),
        ("Orla Bridge", 7, "Valk built it."),
    ]


def test_title_leads_with_the_heading_that_is_the_topic(tmp_path):
    content = "Tartu\n=====\n## History\nIt is old.\n## Ines Valk\nInes Valk lives here.\n"
    titles = [title for title, _, _ in read(tmp_path, content)]
    assert titles == ["Tartu (History)", "Ines Valk (Tartu)"]


def test_heading_over_nothing_is_text(tmp_path):
    found = read(tmp_path, "## Closed on 3 May\n## Parking\nUse the yard.")
    assert [(line, text) for _, line, text in found] == [
        (1, "## Closed on 3 May"),
        (3, "Use the yard."),
    ]


def test_unmarked_heading_stays_with_what_follows(tmp_path):
    assert read(tmp_path, "Hours\n\nWe open at nine.\n\nBring these:\n\n- a pen\n\n- a pass\n") == [
        ("staff notes", 1, "Hours\n\nWe open at nine."),
        ("staff notes", 5, "Bring these:\n\n- a pen\n\n- a pass"),
    ]


@pytest.mark.parametrize(
    "front", ['---\ntitle: "Leave"\ndraft: no\n---', "+++\ndraft = 0\ntitle = 'Leave'\n+++"]
)
def test_front_matter_gives_only_a_title(tmp_path, front):
    assert read(tmp_path, f"{front}\n\nYou get 25 days.") == [("Leave", 6, "You get 25 days.")]


def test_code_is_one_passage_without_headings(tmp_path):
    code = "```sh\n# first\n\nmake\n```"
    assert read(tmp_path, f"{code}\n\n---\n\nDone.") == [
        ("staff notes", 1, code),
        ("staff notes", 9, "Done."),
    ]


def test_text_without_blank_lines_is_cut_between_sentences(tmp_path):
    lines = [f"Bus {n} leaves from the north gate." for n in range(200)]
    found = read(tmp_path, "\n".join(lines))
    assert len(found) == 5
    assert "\n".join(text for _, _, text in found) == "\n".join(lines)
    assert all(text.startswith(lines[line - 1]) for _, line, text in found)


def test_folder_gives_its_visible_text_files_once(tmp_path):
    files = {
        "b.txt": b"B.", "sub/a.MD": b"A.", "README": b"R.", "empty.md": b"", ".hidden.md": b"H.",
        ".git/c.txt": b"C.", "logo.png": b"\x89PNG\0", "tool": b"\x7fELF\0",
    }  # fmt: skip
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    (tmp_path / "gone.md").symlink_to(tmp_path / "nowhere")
    found = [p["meta"]["file"] for p in read_texts([tmp_path, tmp_path / "b.txt"])]
    assert found == [str(tmp_path / name) for name in ("README", "b.txt", "sub/a.MD")]


def test_folder_without_text_is_named(tmp_path):
    with pytest.raises(ValueError, match=f"{tmp_path.name} holds no text"):
        read_texts([tmp_path])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_named(tmp_path, encoding):
    (tmp_path / "menu.txt").write_text("The café is shut.", encoding)
    with pytest.raises(ValueError, match="menu.txt is not UTF-8"):
        read_texts([tmp_path])


@pytest.mark.parametrize("paths", [[], [Path("-")]])
def test_standard_input(monkeypatch, paths):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\nCafé.\r\n".encode())))
    meta = {"file": "<stdin>", "line": 2}
    assert read_texts(paths) == [{"title": None, "text": "Café.", "meta": meta}]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*"\n\n\n\t\f\u2028é|>", "# ", "- ", "---", "```", "A b.", "a:"])))
def test_every_passage_lies_at_its_line(tmp_path_factory, parts):
    content = "".join(parts)
    for _, line, text in read(tmp_path_factory.getbasetemp(), content):
        assert text and "\n".join(content.split("\n")[line - 1 :]).startswith(text)
