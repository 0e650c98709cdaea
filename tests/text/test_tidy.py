from hypothesis import given
from hypothesis import strategies as st

from spacy_semtable.text.tidy import tidied, tidy


def test_spaces_accents_and_ligatures():
    assert tidied(" The \ufb01rst\r\n  cafe\u0301 ") == "The first café"


@given(st.data())
def test_every_character_points_back_into_the_source(any_text, data):
    source = data.draw(any_text)
    text, starts, ends = tidy(source, 0, len(source))
    for letter, start, end in zip(text, starts, ends, strict=False):
        assert letter == " " or letter in tidied(source[start:end]) or letter == source[start:end]
    assert len(starts) == len(ends) >= len(text) and starts == sorted(starts)
