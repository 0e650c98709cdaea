import random

import pytest

from spacy_semtable.data.answers import answer_f1, places_of_answer
from spacy_semtable.data.questions import Question
from spacy_semtable.document.passages import read_passages
from spacy_semtable.training.mix.recipe import off_topic, without_facts
from spacy_semtable.training.mix.roles import TESTING, TRAINING, swapped_roles

TEXT = "It costs 149 euros. Members pay 49\neuros. Ask for Ada’s key. It is red."


@pytest.mark.parametrize(
    ("found", "wanted", "f1"),
    [("The Orla bridge.", "orla Bridge", 1), ("49", "49 euros", 2 / 3), (None, "", 1)]
    + [(None, "Ada", 0), ("Ada", "", 0)],
)
def test_answer_f1(found, wanted, f1):
    assert answer_f1(found, wanted) == pytest.approx(f1)


@pytest.mark.parametrize(
    ("answer", "places"),
    [("49 Euros.", [{(0, 1)}]), ("Ada's key. It", [{(0, 2), (0, 3)}]), ("euro", []), ("", [])],
)
def test_an_answer_is_found_as_people_type_it(answer, places):
    question = Question(1, "Why?", read_passages([TEXT]), answer=answer)
    assert list(places_of_answer(question)) == places


def test_a_question_without_its_facts_has_no_answer():
    left = without_facts(Question(1, "Why?", read_passages([TEXT]), frozenset({(0, 1)})))
    assert left.facts == frozenset() and "Members" not in left.passages[0].text
    assert len(left.passages[0].sentences) == 3


def test_role_questions_are_tested_on_other_wordings():
    for training, testing in zip(TRAINING, TESTING, strict=True):
        parts = (
            x.replace(",", " ").split() if isinstance(x, str) else x for x in (training, testing)
        )
        assert not set.intersection(*map(set, parts))
    questions = list(swapped_roles(TESTING, 40))
    assert [len(question.facts) for question in questions] == [1, 0] * 20
    for question in questions[::2]:
        assert list(places_of_answer(question)) == [question.facts]


def test_an_off_topic_question_gets_another_text_and_no_facts():
    own = Question(1, "Why?", read_passages([TEXT]), frozenset({(0, 1)}), answer="So")
    other = Question(2, "Who?", read_passages(["Ada sings."]), frozenset({(0, 0)}))
    (asked,) = off_topic(own, other, random.Random(0))
    assert (asked.text, asked.passages) == ("Why?", other.passages)
    assert (asked.facts, asked.answer) == (frozenset(), "")
    assert off_topic(own, own, random.Random(0)) == []
