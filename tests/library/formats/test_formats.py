"""Every file type gives the same passages, and a file that cannot be read says why."""

import io
import zipfile

import pytest

from spacy_semtable.library.formats.types import convert
from spacy_semtable.library.passages import cut_passages
from spacy_semtable.text import limits


def read(data, name):
    return cut_passages(convert(data, name), name)


def plain(passages):
    """A PDF does not say where paragraphs end, so each word is listed with its title."""
    return [
        (p.title, word)
        for p in passages
        for word in p.text.replace("-", "").split()
        if word.strip("|")
    ]


@pytest.mark.parametrize(
    "suffix, unit, place",
    [("html", "line", 39), ("rst", "line", 31), ("docx", "line", 14), ("pdf", "page", 2)],
)
def test_the_same_handbook_gives_the_same_passages(formats, suffix, unit, place):
    passages = read(formats.HANDBOOKS[suffix](), f"a.{suffix.upper()}")
    assert plain(passages) == plain(read(formats.MARKDOWN.encode(), "a.md"))
    assert (passages[-1].unit, passages[-1].numbers[0]) == (unit, place)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["£5", "The café’s “menu” – shut.", "word " * 50_000 + "café"], ids=len
)
def test_text_saved_on_windows(encoding, text):
    assert convert(f"{text}\r\n".encode(encoding), "a.txt").blocks[0].text == text


@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_a_csv_row_keeps_its_line_and_its_cells(mark):
    text = f'Part{mark}Note\r\n\r\nBolt{mark}"two\r\nlines{mark} a | b"\r\nNut{mark}1\r\n'
    (passage,) = read(text.encode(), "parts.csv")
    assert list(passage.numbers) == [1, 1, 3, 5]
    assert passage.text.endswith(f"| Bolt | two lines{mark.strip()} a \\| b |\n| Nut | 1 |")


def test_rst_keeps_what_sphinx_directives_hold_and_includes_no_file(tmp_path):
    (tmp_path / "secret").write_text("hidden words")
    text = ".. function:: sail(far)\n\n   Leaves :class:`the port <x.Port>`.\n\n"
    text += f".. include:: {tmp_path}/secret\n"
    found = " ".join(block.text for block in convert(text.encode(), "a.rst").blocks)
    assert "sail(far)" in found and "Leaves the port." in found and "hidden" not in found


def test_each_cause_is_named(formats):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", b" " * (limits.UNPACKED_BYTES + 1))
    cases = [
        ("a.pdf", formats.pdf(password="key"), "encrypted"),
        ("a.pdf", formats.pdf(blank=True), "scanned"),
        ("a.pdf", formats.pdf()[:200], "damaged"),
        ("a.pdf", formats.word(), "not a PDF"),
        ("a.docx", formats.word()[:900], "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
        ("a.docx", bomb.getvalue(), "unpacked.*limit"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "old format: save it as"),
        ("a.txt", b"x" * (limits.TEXT_BYTES + 1), "limit"),
        ("a.txt", "The café".encode("utf-16-le"), "byte-order mark"),
        ("tool", b"\x7fELF\0", "not text"),
    ]
    for name, data, cause in cases:
        with pytest.raises(ValueError, match=cause):
            convert(data, name)
