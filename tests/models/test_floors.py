"""The least accuracy of the shipped weights, on questions that no model was trained on."""

from pathlib import Path

import pytest
import torch

from spacy_semtable.data.prepared import outcomes_of, prepare_question
from spacy_semtable.data.questions import read_questions
from spacy_semtable.support.scorer import summarise

ROOT = Path(__file__).parents[2]
SETS = {"two hops": "assets/sample/train.jsonl", "company": "benchmarks/data/company.jsonl"}
FLOORS = {
    ("lexical", "two hops"): 0.66,
    ("lexical", "company"): 0.68,
    ("default", "two hops"): 0.66,
    ("default", "company"): 0.68,
    ("fast", "two hops"): 0.68,
    ("fast", "company"): 0.28,
}


def f1(nlp, questions):
    model = nlp.get_pipe("semtable_support")._weights.loaded()
    return summarise(outcomes_of(model, questions))["f1"]


@pytest.mark.parametrize(("model", "name"), FLOORS)
def test_shipped_weights_reach_the_floor_and_random_ones_do_not(build, model, name):
    nlp = build("semtable_support", pretrained=model)
    questions = [prepare_question(nlp, each) for each in read_questions(ROOT / SETS[name])]
    assert f1(nlp, questions) >= FLOORS[model, name]
    weights = nlp.get_pipe("semtable_support")._weights
    torch.manual_seed(0)
    for parameter in weights.model.cnn.parameters():
        torch.nn.init.normal_(parameter, std=0.1)
    assert f1(nlp, questions) < FLOORS[model, name]
