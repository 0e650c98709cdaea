"""The shipped checker on model-labelled claims."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_semtable import make_claim_doc

PASSAGES = [
    {
        "title": "Skerrow Lighthouse",
        "text": "Hedda Marchbank designed the lighthouse. It was first lit in 1874. "
        "The causeway is 3,000 metres long.",
    },
    {
        "title": "Hedda Marchbank",
        "text": "Hedda Marchbank was born in Annerby on 3 May 1821. She never married.",
    },
    "Orvik bought the ferry line from Lund. "
    "Visitors may climb the tower. Dogs are not allowed inside.",
    "| Ticket | Price |\n|---|---|\n| Adult | £9 |\n| Child | £4 |",
]


@pytest.fixture
def check(check_nlp):
    return lambda text, passages=PASSAGES: (
        check_nlp(make_claim_doc(check_nlp, text, passages))._.claims
    )


@pytest.mark.parametrize(
    "text",
    [
        "The lighthouse was designed by Hedda Marchbank.",
        "The causeway is 3 km long.",
        "Hedda Marchbank was born in 1821.",
        "The ferry line was bought by Orvik.",
        "Visitors can climb the tower.",
        "A child ticket costs £4.",
    ],
)
def test_supported(check, text):
    (claim,) = check(text)
    assert (claim.verdict, claim.differences, claim.text) == ("supported", [], text)
    assert claim.score >= 0.5 and claim.facts[0].reasons


@pytest.mark.parametrize(
    "text, words, role, source",
    [
        ("The lighthouse was first lit in 1847.", "1847", "ARGM-TMP", "1874"),
        ("Lund bought the ferry line from Orvik.", "Lund", "ARG0", "Orvik"),
        ("Visitors must climb the tower.", "must", "ARGM-MOD", "may"),
        ("Dogs are allowed inside.", "allowed", "V", "not allowed"),
        ("Hedda Marchbank did not design the lighthouse.", "not design", "ARGM-NEG", "designed"),
        ("Hedda Marchbank was born in Tartu.", "Tartu", "ARGM-LOC", "Annerby"),
        ("The causeway is 3 miles long.", "3 miles", "ARG2", "3,000 metres"),
        ("A child ticket costs £9.", "£9", "ARG2", "£4"),
    ],
)
def test_contradicted(check, text, words, role, source):
    (claim,) = check(text)
    assert claim.verdict == "contradicted"
    found = {
        (d.span.text, d.role, d.source_span and d.source_span.text): d for d in claim.differences
    }
    assert words in str(found[words, role, source]) and source in str(found[words, role, source])
    assert any(source in fact.text for fact in claim.facts)


def test_a_claim_may_rest_on_several_passages(check):
    (claim,) = check("Hedda Marchbank, who was born in Annerby, designed the lighthouse.")
    assert claim.verdict == "supported" and {fact.passage_index for fact in claim.facts} == {0, 1}


def test_half_right_is_not_supported(check):
    (claim,) = check("Hedda Marchbank designed the lighthouse and won a medal for it.")
    assert claim.verdict == "not_found" and claim.differences[0].source_span is None
    assert "medal" in " ".join(each.span.text for each in claim.differences)


@pytest.mark.parametrize("passages", [PASSAGES, [], [" "]])
def test_what_the_sources_do_not_speak_of_is_not_found(check, passages):
    (claim,) = check("Penguins migrate every winter.", passages)
    assert (claim.verdict, claim.facts) == ("not_found", []) and claim.differences


def test_a_pronoun_takes_its_meaning_from_the_text_before(check):
    passages = [
        "Ines Valk is an engineer. Ines Valk was born in Tartu.",
        "Mara Lind is a judge. Mara Lind was born in Riga.",
    ]
    verdicts = [
        check(f"{who}. She was born in Tartu.", passages)[1].verdict
        for who in ("Ines Valk is an engineer", "Mara Lind is a judge")
    ]
    assert verdicts == ["supported", "contradicted"]


def test_greetings_questions_headings_and_code_are_no_claims(check):
    text = (
        "  Hello there! Great question.\n\n## The tower\n\nCan you climb it? "
        "Here is what I found:\n"
        "- Visitors may climb the tower [1].\n\n```\nclimb --now\n```\n\nI hope this helps! Thanks."
    )
    (claim,) = check(text)
    assert (
        claim.verdict == "supported"
        and text[claim.span.start_char : claim.span.end_char] == claim.text
    )


@pytest.mark.parametrize(
    "text, error",
    [(" ", "empty"), ("x" * 20_001, "limit"), (None, "string")],
    ids=["empty", "long", "null"],
)
def test_bad_text_is_refused(check, text, error):
    with pytest.raises((ValueError, TypeError), match=error):
        check(text)


@settings(max_examples=40)
@given(st.data())
def test_any_text_gives_claims_that_lie_in_it(check_nlp, any_text, any_passages, data):
    text = data.draw(any_text.filter(str.strip))
    for claim in check_nlp(make_claim_doc(check_nlp, text, data.draw(any_passages)))._.claims:
        assert claim.text in text and 0 <= claim.score <= 1
        assert bool(claim.differences) == (claim.verdict != "supported")
        assert all(claim.span.start <= d.span.start < claim.span.end for d in claim.differences)
