"""A long text is read in pieces, and keeps its sentences."""

import io

import pytest

from spacy_semtable.document.parsing import split_sentences
from spacy_semtable.jobs.frames import read_pieces


@pytest.mark.parametrize(
    "unit",
    [
        "Dr. Valk built it. It is\n90 m long. ",
        "Tom eats bread.\r\n\r\n",
        "- one item. And more\n| a | row |\n",
        "no full stop ",
    ],
)
def test_pieces_are_short_and_split_as_the_whole_does(unit):
    text = unit * (400_000 // len(unit))
    pieces = list(read_pieces(io.StringIO(text, newline="")))
    assert "".join(piece for _, piece in pieces) == text
    assert max(len(piece) for _, piece in pieces) < 100_000
    found = [(at + i, at + j) for at, piece in pieces for i, j in split_sentences(piece)]
    assert found == split_sentences(text)
