import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_semtable.text.tidy import tidied, tidy
from spacy_semtable.text.words import find_words


def test_spaces_accents_and_ligatures():
    assert tidied(" The \ufb01rst\r\n  cafe\u0301 ") == "The first café"


@given(st.data())
def test_every_character_points_back_into_the_source(any_text, data):
    source = data.draw(any_text)
    text, starts, ends = tidy(source, 0, len(source))
    for letter, start, end in zip(text, starts, ends, strict=False):
        assert letter == " " or letter in tidied(source[start:end]) or letter == source[start:end]
    assert len(starts) == len(ends) >= len(text) and starts == sorted(starts)


@pytest.mark.parametrize(
    "broken, whole",
    [
        ("the main- tenance", "the maintenance"), ("pro fi ts rose", "profits rose"),
        ("the fi rst o ffi ce", "the first office"), ("pre- and post-war", "pre- and post-war"),
        ("the Wi-fi code", "the Wi-fi code"), ("sci fi films", "sci fi films"),
        ("every fi le", "every file"), ("the sta ff left", "the staff left"),
    ],
)  # fmt: skip
def test_broken_words_are_whole_for_models_and_tables(broken, whole):
    assert tidy(broken, 0, len(broken)).text == whole
    own, wanted = (find_words(text, 0, len(text)) for text in (broken, whole))
    assert [word.term for word in own] == [word.term for word in wanted]
    assert own[-1].end == len(broken)


def test_markdown_marks_are_left_out():
    text = "Give **25 days** to [HR](https://example.org) with `f(**x)`."
    found = tidy(text, 0, len(text))
    assert (
        found.text == "Give 25 days to HR with f(**x)."
        and text[found.starts[16] : found.ends[17]] == "HR"
    )
