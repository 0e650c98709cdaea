"""The documents, codes, versions and periods that a question names."""

import pytest

from spacy_semtable.search.naming import asked_codes, find_codes, name_keys, named_documents
from spacy_semtable.text.words import find_terms


def asked(question):
    return [question[code.start : code.end] for code in asked_codes(question, 0, len(question))]


@pytest.mark.parametrize(
    ("question", "codes"),
    [
        ("What does QX-310 mean?", ["QX-310"]),
        ("what changed in v3.2 and 3.10.1", ["v3.2", "3.10.1"]),
        ("Sales in the third quarter of FY24?", ["third quarter", "FY24"]),
        ("What does clause 4.2 say, and section 7?", ["4.2", "7"]),
        ("After 5 years, is it $2.50 or 3.5% of 40 hours?", []),
    ],
)
def test_amounts_name_nothing(question, codes):
    assert asked(question) == codes


@pytest.mark.parametrize(
    ("own", "other", "likeness", "rivals"),
    [
        ("QX-310", "qx310", 1, False),
        ("QX-310", "QX-311", 0, True),
        ("QX-310", "LM-310", 0, False),
        ("310", "QX-310", 1, False),
        ("v3.1.1", "3.1.1", 1, False),
        ("3.1.1", "3.11.0", 0, True),
        ("3.1", "3.1.4", 0.5, True),
        ("1.4", "3.1.4", 0, True),
        ("2031", "2031-05-02", 1, False),
        ("FY31", "2031", 1, False),
        ("2031", "2030", 0, True),
        ("2031", "310", 0, False),
        ("Q2", "second quarter", 1, False),
        ("Q2", "Q3", 0, True),
    ],
)
def test_codes_are_compared_whole(own, other, likeness, rivals):
    (own,), (other,) = find_codes(own), find_codes(other)
    assert (own.likeness(other), own.rivals(other)) == (likeness, rivals)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("What is the rent in the Mill Lane lease?", {"Mill Lane lease"}),
        ("rent, kiln yard", {"KilnYard lease"}),
        ("Is Mill Lane dearer than Weir House?", {"Mill Lane lease", "Weir House lease2031"}),
        ("What is the rent in the lease?", set()),
    ],
)
def test_a_document_is_named_by_what_tells_it_apart(question, wanted):
    names = {n: name_keys(n) for n in ("Mill Lane lease", "KilnYard lease", "Weir House lease2031")}
    assert named_documents({term.key for term in find_terms(question)}, names).keys() == wanted


def test_a_lone_document_needs_no_name():
    assert named_documents(name_keys("Mill Lane"), {"only": name_keys("Mill Lane")}) == {}
