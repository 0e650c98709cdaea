"""Splitting prose and Markdown into sentences."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable.document.parsing import split_sentences
from spacy_semtable.text.limits import SENTENCE_CHARS

# Each ¦ marks where a sentence ends.
MARKED = [
    "Tom eats.¦ Ada sings!¦ Who sleeps?¦ Nobody",
    "tom eats.¦ ada sings.",
    "Dr. Ines K. Valk (b. 3 Jan. 1961) lives at No. 4 on St. Olaf Rd. in Tartu.¦ She sails.",
    "He moved to the U.S. in 1990.¦ She stayed in the U.K.¦ They met, e.g. in Riga.",
    "It was made by Acme Inc.¦ The firm closed at 5 p.m. on Friday.",
    "It costs 3.50 in v2.1.¦ See https://example.org/a.b?c=1 for more.",
    'She said "It is green."¦ He agreed.',
    '"Is it green?" she asked.¦ He nodded.',
    "Yahoo! was founded in 1994.¦ It grew.",
    "It opened in 1990.[4][5]¦ It is green.[citation needed]¦ It is long.²¦ It is lit.",
    "It is green (or so they say).¦ It is long.",
    "Wait... what was that?¦ Nothing.",
    "橋は緑です。¦長いです。",
    "The bridge is a footbridge\r\ndesigned by Ines\nValk.¦ It is green.",
    "The span that Ines Valk designed was opened to the public on May\n12.¦ Crowds came.",
    "No full stop¦\n\nAnother paragraph¦\r\n\r\nA third",
    "# Title¦\nText follows.¦\n## 2. Next part¦\nMore text.",
    "Title¦\n=====¦\nText follows.",
    "Early life¦\nShe was born in Tartu and went to school in Riga.",
    "Bring:¦\n- a coat¦\n- a hat that keeps\n  the rain off¦\n* boots¦\n  + laces",
    "Steps:¦\n1. Open it.¦ Wait.¦\n2. Close it¦\n3) Lock it",
    "Rules¦\n(a) no dogs¦\n(b) no bikes",
    "| Hobby | Sailing |¦\n|---|---|¦\n| Born in | Tartu |",
    "Hobby | Sailing¦\nBorn in | Tartu",
    "Hobby\tSailing¦\nBorn in\tTartu",
    "Run this:¦\n```¦\nmake all¦\n```¦\nThen wait.",
    "> - quoted item¦\n> - another",
    "\ufeff# Title¦\nText follows.",
    "Tasks¦\n- [ ] paint it¦\n- [x] light it",
    "**Is it green?**¦ Yes.",
    "It is about 90 m.¦ Cars cannot use it.",
    "The tank weighs 40 lb.¦ Drivers fill it from a 3 ft. hose.",
    "In 1990 J. Smith (b. Tartu) won Brown v. Board.¦ Others lost.",
    "The answer was no.¦ Nobody minded.",
    "| Born | Tartu. Estonia |¦\n| Died | Riga |",
    "Brandt et al. (2009) measured it (see Fig. 2 and Tab. 4).¦ Pike are common.",
    "It was opened by Asst. Prof. Mara Lind in 2004.¦ The roof is flat.",
    "A member may appeal under Reg. 12, subd. 3 of the statutes.¦ Dogs are welcome.",
    "It is made by Dunmore Inc.¦ Herons fish in the canal.",
    "Send it to HR.¦ Managers approve it.",
    "Visit us today!¦The well is 62 metres deep.¦Postcards are sold.",
    "Create an http.Client with a timeout, and call fmt.Println on it.",
    "The pier\twas\r\nrepaired  by divers.",
    "Run:¦\n```sh¦\n# Build. Then test.\n\n- make all¦\n```¦\nThen wait.",
    "The rent is 640 pounds a month.¦ Tenants may smoke.",
    "It includes tax.¦ Guests need a code.¦ Staff like art.¦ Nobody works on holidays.¦ Cats do.",
    "It follows from Art. 5, Art. IV and Sec. 3(a).¦ See Fig. 2B (order no. AB123).",
    "Fees are in Exhibit A.¦ Tenants use plan B.¦ The rest is under 5 U.S.C. § 552.",
    "The U.S. Army and J.P. Brandt study Ae. aegypti in the lab.¦ Results vary.",
    "Terms:¦\n1.1 Pay now¦\n1.2 Pay in full",
    "- Green¦\n- Long¦\nThe council maintains it.",
]


@pytest.mark.parametrize("marked", MARKED)
def test_where_sentences_end(marked):
    text = marked.replace("¦", "")
    found = [text[start:end] for start, end in split_sentences(text)]
    assert found == [sentence.strip() for sentence in marked.split("¦")]


@settings(max_examples=400)
@given(st.data())
def test_sentences_hold_all_the_text_in_order(any_text, data):
    text = data.draw(any_text)
    offsets = split_sentences(text)
    sentences = [text[start:end] for start, end in offsets]
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    edges = [at for pair in offsets for at in pair]
    assert edges == sorted(edges)


@pytest.mark.parametrize("unit", ["word ", "x", ".", "a.", "x" + " " * 999, "\t|", "-"])
def test_text_without_an_end_is_cut_at_the_limit(unit):
    text = unit * (3 * SENTENCE_CHARS // len(unit))
    sentences = [text[start:end] for start, end in split_sentences(text)]
    assert max(map(len, sentences)) <= SENTENCE_CHARS
    assert "".join("".join(sentences).split()) == "".join(text.split())


@pytest.mark.parametrize("ending, cut", [("", True), (".", False), ('?"', False)])
def test_a_long_stretch_is_a_sentence_only_if_it_ends_like_one(ending, cut):
    offsets = split_sentences("and the band played on " * 200 + "and on" + ending)
    assert (max(end - start for start, end in offsets) <= 400) if cut else len(offsets) == 1


@pytest.mark.parametrize("unit", ["The band played on and on ", "the band played on and on\n"])
def test_a_transcript_is_cut_where_a_sentence_is_likely_to_start(unit):
    offsets = split_sentences(unit * 200)
    assert len(offsets) > 10 and all(start % len(unit) == 0 for start, _ in offsets)
