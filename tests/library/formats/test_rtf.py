"""Rich Text files give what the page shows."""

import pytest

from spacy_semtable.library.formats.rtf import read_rtf
from spacy_semtable.text import limits


def read(body):
    return read_rtf(rb"{\rtf1\ansi " + body + b"}")


@pytest.mark.parametrize(
    "old",
    [
        rb"{\v 460}",
        rb"\v 4\strike0 60\v0 ",
        rb"{\striked1 460}",
        rb"\deleted 460\plain ",
        rb"{\*\annotation 460}",
        rb"{\pict\bin3 }}{}",
    ],
)
def test_unseen_text_is_left_out(lines, old):
    assert lines(read(rb"It is " + old + rb"640 \{or so\}.\par")) == ["It is 640 {or so}."]


def test_only_raised_text_is_raised(lines):
    body = rb"{\i 12} in 10\super 4\nosupersub 5{\super\chftn}{\footnote{\super\chftn} Or so.}\par"
    assert lines(read(body)) == ["12 in 10⁴5[1]", "footnote1: Or so."]


def test_a_marked_row_is_the_header(lines):
    row = rb"\trowd%s\cellx1000\cellx2000\intbl %s\cell %s\cell\row "
    body = row % (rb"\trhdr", b"Term", b"Meaning") + row % (b"", b"Caf\\'e9", b"A shop")
    assert lines(read(body)) == ["header: Term | Meaning", "row: Café | A shop"]


def test_pictures_do_not_count_as_text(lines, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    assert lines(read(rb"{\pict " + b"00" * 1000 + rb"}A map.\par")) == ["A map."]
    with pytest.raises(ValueError, match="limit"):
        read(b"word " * 1000)
