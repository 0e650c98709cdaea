"""A sentence is spelt out with its headings, lead-in, number and columns."""

import pytest
from spacy.tokens import DocBin

from spacy_semtable import make_question_doc
from spacy_semtable.document.context import spell_out
from spacy_semtable.document.layout import read_layout
from spacy_semtable.document.structure import Structure

GROUPED = "| Item | Sum |\n|--|--|\n| In 2023 | |\n| Costs | |\n"


def last_sentence(nlp, passage):
    doc = make_question_doc(nlp, "Why?", [passage])
    layout = read_layout(doc)
    return spell_out(Structure.of(doc.text, layout), layout.sentences()[-1:], 900).text


@pytest.mark.parametrize(
    "passage, wanted",
    [
        (
            "1.2 The customer will not:\n(a) sell it;\n(b) rent it.",
            "1.2 The customer will not: (b) rent it.",
        ),
        ("1.2 Use. Fees apply.\n(a) Pay now. Pay in full.", "1.2 (a) Pay in full."),
        ("You must not:\n- keep:\n  - dogs\n  - cats", "You must not: - keep: - cats"),
        ("You must not:\n- keep:\n  - dogs\n- shout", "You must not: - shout"),
        ("You must not:\n- shout\n\nRent is due.", "Rent is due."),
        (
            "# Lease\n## Rent\nPay.\n## Pets\n### Not allowed\n- Dogs",
            "Lease (Pets, Not allowed). - Dogs",
        ),
        ("| Tenant | Mary Holt |\n| Landlord | John Pike |", "Landlord: John Pike."),
        ("Plan\tSeats\tDisk\nSolo\t1\t5 GB", "Plan: Solo; Seats: 1; Disk: 5 GB."),
        (
            "| In millions | | |\n|--|--|--|\n| | Quarter ended | |\n| | July 2023 | July 2022 |\n"
            "| Costs: | | |\n| Rent | 4 | 5 |\n| Wages | 7 | 8 |",
            "In millions. Costs. Wages; Quarter ended July 2023: 7; Quarter ended July 2022: 8.",
        ),
        (
            f"{GROUPED}| Rent | 4 |\n| Total costs | 4 |\n| Sales | |\n| Eggs | 9 |",
            "In 2023. Sales. Item: Eggs; Sum: 9.",
        ),
        (f"{GROUPED}| Rent | 4 |\n| In 2022 | |\n| Rent | 3 |", "In 2022. Item: Rent; Sum: 3."),
        ('Press <kbd>Enter</kbd>, <a href="x">then</a> type <b>.', "Press Enter, then type <b>."),
        (
            "| Year ended June 30, | 2023 | 2022 |\n|--|--|--|\n| Rent | 4 | 5 |",
            "Rent; Year ended June 30, 2023: 4; Year ended June 30, 2022: 5.",
        ),
        (
            {"text": "Dogs.", "headings": ["Rules", "A " * 45, "B " * 45, "Pets", "Kinds (all)"]},
            f"Rules ({'A ' * 45}, Pets, Kinds (all)). Dogs.",
        ),
        ("- sail(far)\n\n  Leaves port.\n\n  Needs wind.", "- sail(far) Needs wind."),
        ("The rent is ~~460~~ 640 pounds.", "The rent is 640 pounds."),
        (
            "It cost £500¹ and held 10⁴ germs in 1½ m².",
            "It cost £500^1 and held 10^4 germs in 1 1/2 m2.",
        ),
        (
            {
                "text": "Dogs.",
                "headings": ["Lease", "Pets", "Not allowed"],
                "meta": {"file": "a/Quay_Street.pdf"},
            },
            "Lease (Quay Street, Pets, Not allowed). Dogs.",
        ),
    ],
)
def test_spelling_out(fast_nlp, passage, wanted):
    assert " ".join(last_sentence(fast_nlp, passage).split()) == wanted


def test_a_fact_has_the_headings_of_its_passage_and_of_its_text(fast_nlp):
    passages = [{"text": "Cats sleep.\n## Dogs\nDogs bark.", "headings": ["Pets"]}, "Fish swim."]
    every = {"semtable_support": {"threshold": 0}}
    doc = fast_nlp(make_question_doc(fast_nlp, "Who barks?", passages), component_cfg=every)
    stored = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes())
    for each in (doc, *stored.get_docs(doc.vocab)):
        facts = each._.supporting_facts
        assert [fact.headings for fact in facts] == [("Pets",), ("Pets",), ("Pets", "Dogs"), ()]
        assert facts[2].to_dict()["headings"] == ["Pets", "Dogs"]


@pytest.mark.parametrize("headings", ["Pets", [1], {"a": "b"}])
def test_headings_must_be_a_list_of_strings(fast_nlp, headings):
    with pytest.raises(TypeError, match="heading"):
        make_question_doc(fast_nlp, "Who?", [{"text": "Tom.", "headings": headings}])
