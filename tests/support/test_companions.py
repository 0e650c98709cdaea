"""Evidence comes back whole, and a companion's reasons say which sentence brought it."""

import math

import pytest

from spacy_semtable.document.groups import find_groups
from spacy_semtable.document.layout import PassageOffsets
from spacy_semtable.document.parsing import split_sentences
from spacy_semtable.document.structure import Outline

STEPS = "The kettle is red.\n\nTo descale the kettle:\n" + "\n".join(
    f"{n}. Turn dial {n}." for n in range(1, 36)
)


@pytest.mark.parametrize(
    "text, wanted",
    [
        (
            "Bring:\n- a pen. It must work.\n  - ink\n- a pass\n\nThen go.",
            [("list", 0, [1, 2, 3, 4])],
        ),
        ("Hi.\n\n1. Open it.\n2. Shut it.", [("steps", None, [1, 2])]),
        ("7. We may change these terms. We will say so.", []),
        ("| A | B |\n|--|--|\n| 1 | 2 |\n| 3 | 4 |\nDone.", [("table", 0, [2, 3])]),
        ("| Hobby | Sailing |\n| Born | Tartu |", [("table", None, [0, 1])]),
        ("Run it.\n\n```sh\nmake. Then test\n```\n\nDone.", [("code", 0, [2])]),
        ('She said: "We won. We left." It rained.', [("quotation", None, [0, 1])]),
        ('It is 5" wide. It is 6" long.', []),
        ("You may park here. However, vans may not.", [("exception", 0, [1])]),
        ("The king slept. But the queen woke.", []),
    ],
)
def test_groups(text, wanted):
    assert find_groups(Outline(text, PassageOffsets(0, len(text), split_sentences(text)))) == wanted


def test_a_list_is_whole_across_sections_and_its_reasons_add_up(default_nlp, answer):
    facts = answer(default_nlp, "How do I descale the kettle?", [STEPS])._.supporting_facts
    assert [fact.sentence_index for fact in facts] == list(range(1, 37))
    anchor, last = max(facts, key=lambda fact: fact.score), facts[-1]
    assert last.reasons[0].table == "companion" and last.reasons[0].linked == (
        0,
        anchor.sentence_index,
    )
    assert anchor.text in str(last.reasons[0]) and last.score < anchor.score
    for fact in facts:
        logit = fact.bias + sum(reason.weight for reason in fact.reasons)
        assert 1 / (1 + math.exp(-logit)) == pytest.approx(fact.score, abs=1e-3)
        assert STEPS[fact.start_char : fact.end_char] == fact.text


def test_top_k_keeps_the_anchor(default_nlp, answer):
    (fact,) = answer(
        default_nlp, "How do I descale the kettle?", [STEPS], top_k=1
    )._.supporting_facts
    assert fact.reasons[0].table != "companion"
