"""The index finds the words that the tables do."""

from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable.library.index.words import words_in
from spacy_semtable.text.words import find_terms

PARTS = (
    "the |Rents|Łódź|Ørsted|café|12|,500|, |.|-\n|-|_|[3]|[^1]|10⁴| m²|’s|—| |\n|£|e\u0301".split(
        "|"
    )
)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PARTS), max_size=8).map("".join))
def test_the_stems_are_those_of_find_terms(text):
    assert words_in(text).stems.split() == [term.stem for term in find_terms(text) if term.key]


def test_a_word_that_a_pdf_broke_is_whole():
    assert words_in("main- tenance and pro fi ts") == words_in("maintenance and profits")
