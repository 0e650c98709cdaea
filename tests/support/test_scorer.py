"""The scorer against HotpotQA's metrics, worked by hand."""

import pytest
import spacy
from spacy.training import Example

from spacy_semtable import make_question_doc
from spacy_semtable.support.facts import write_facts
from spacy_semtable.support.scorer import Outcome, summarise

NLP = spacy.blank("en")
PASSAGES = [["A", ["One.", "Two.", "Three.", "Four.", "Five."]], ["B", ["Six.", " "]]]
NAMES = ("f1", "em", "precision", "recall", "accuracy")


def score(*pairs, passages=PASSAGES, by_title=False):
    """The NAMES for pairs of predicted and gold facts."""
    examples = []
    for predicted, gold in pairs:
        docs = [make_question_doc(NLP, "Which?", passages) for _ in range(2)]
        docs[0]._.supporting_facts = predicted
        write_facts(docs[1], gold, by_title=by_title)
        examples.append(Example(*docs))
    scores = spacy.registry.scorers.get("semtable.SupportScorer.v1")()(examples)
    return [scores[f"facts_{name}"] for name in NAMES]


@pytest.mark.parametrize(
    ("predicted", "gold", "wanted"),
    [
        ([(0, 0), (1, 0)], [(0, 0), (1, 0)], [1, 1, 1, 1, 1]),
        ([(0, 0), (0, 1), (0, 2)], [(0, 0), (1, 0)], [2 / 5, 0, 1 / 3, 1 / 2, 3 / 6]),
        ([], [(0, 0)], [0, 0, 0, 0, 5 / 6]),
        ([(0, 0)], [], [0, 0, 0, 0, 5 / 6]),
        ([], [], [0, 1, 0, 0, 1]),  # as the official script has it
        ([(0, 0)], [(0, 0), (0, 902)], [2 / 3, 0, 1, 1 / 2, 1]),
    ],
)
@pytest.mark.parametrize("by_title", [False, True])
def test_one_question(predicted, gold, wanted, by_title):
    assert score((predicted, gold), by_title=by_title) == pytest.approx(wanted)


def test_questions_are_averaged_and_not_pooled():
    right, partly = ([(0, 0)], [(0, 0)]), ([(0, 0), (0, 1), (0, 2), (0, 3)], [(0, 0)])
    assert score(right, partly) == pytest.approx([(1 + 2 / 5) / 2, 1 / 2, 5 / 8, 1, 9 / 12])


def test_hotpotqa_names_a_sentence_by_title_and_index():
    passages, pair = [["A", ["One."]], ["A", ["Two."]]], ([(1, 0)], [(0, 0)])
    assert score(pair, passages=passages, by_title=True)[0] == 1
    assert score(pair, passages=passages)[0] == 0


def test_a_repeat_counts_as_its_original():
    assert score(([(0, 0)], [(1, 0)]), passages=[["A", ["One."]]] * 2) == [1] * 5


def test_without_examples_there_are_no_scores():
    assert score() == [None] * 5


def test_calibration_error():
    outcome = Outcome(frozenset("ab"), frozenset("a"), {"a": 0.95, "b": 0.91, "c": 0.2, "d": 0})
    assert summarise([outcome])["calibration_error"] == pytest.approx((0.86 + 0.2) / 4)
