"""The paper's network, and its model inside `semtable_support`."""

import math

import pytest
import spacy
import torch
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_semtable import explain, make_question_doc
from spacy_semtable.paper.cnn import PaperCNN
from spacy_semtable.srl import Frame

SENTENCES = ["Tom eats bread. ", "Jerry drinks milk. ", "Ann bakes bread. ", "Bob sings songs. "]
VARIANTS = [
    {},
    {"features": ["local"]},
    {"features": ["global"]},
    {"features": ["raw"]},
    {"roles": False},
    {"tables": ["sent_feature_q", "a_feature"]},
    {"s": 2, "v": 1},
]


def framed(nlp, question="Who eats bread?", sentences=SENTENCES):
    """Every clause is a doer, a verb and a thing, and ends in a mark."""
    doc = make_question_doc(nlp, question, [{"sentences": sentences}])
    frames = []
    for i in (token.i for token in doc if token.is_punct):
        doer, thing = doc[i - 3 : i - 2], doc[i - 1 : i]
        doer.label_, thing.label_ = "ARG0", "ARG1"
        frames.append(Frame(doc[i - 2 : i - 1], None, [doer, thing]))
    doc._.srl_frames = frames
    return doc


def example(nlp, question="Who eats bread?", facts=((0, 0), (0, 2))):
    gold = framed(nlp, question)
    gold._.supporting_facts = facts
    return Example(framed(nlp, question), gold)


def untrained(settings=(), **model):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"@architectures": "semtable.PaperCNN.v1"} | model
    nlp.add_pipe("semtable_support", config={"model": model, "pretrained": None} | dict(settings))
    nlp.initialize(lambda: [example(nlp)])
    return nlp


def test_the_network_follows_the_papers_equations():
    torch.manual_seed(0)
    network = PaperCNN({"one": (3, 2, 25), "two": (3, 2, 25)}, ["local", "global"])
    tables = {name: torch.randint(2, (1, 3, 2, 25)).float() for name in ("one", "two")}
    ((local,), (whole,)), features = (network.local.values(), network.whole.values()), []
    for (table,) in tables.values():
        features += [local(table[..., role].flatten()).tanh() for role in range(25)]
        features.append(whole(table.flatten()).tanh())
    wanted = network.dense(torch.cat(features)).softmax(0)[1]
    torch.testing.assert_close(network(tables).sigmoid()[0], wanted)


@pytest.mark.parametrize(
    ("features", "filters", "width"),
    [
        (["local"], 5 + 41, 9 * 25),
        (["global"], 101 + 1001, 9),
        (["local", "global"], 5 + 41 + 101 + 1001, 9 * 26),
        (["raw"], 0, 4 * 100 + 5 * 1000),
    ],
)
def test_tables_of_one_shape_share_their_filters(features, filters, width):
    model = untrained(features=features).get_pipe("semtable_support").model.shims[0]._model
    assert sum(weight.numel() for weight in model.parameters()) == filters + 2 * (width + 1)


def test_it_learns_to_follow_the_question():
    nlp, optimizer = untrained(), Adam(0.05)
    examples = [example(nlp), example(nlp, "Who drinks milk?", [(0, 1)])]
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    for question, wanted in (("Who eats bread?", [0, 2]), ("Who sings songs?", [3])):
        facts = nlp(framed(nlp, question))._.supporting_facts
        assert [fact.sentence_index for fact in facts] == wanted


@pytest.mark.parametrize("model", VARIANTS, ids=str)
def test_reasons_add_up_to_the_logit(model):
    nlp = untrained(**model)
    doc = nlp(framed(nlp))
    for fact in (explain(doc, 0, i) for i in range(len(SENTENCES))):
        total = fact.bias + sum(reason.weight for reason in fact.reasons)
        assert total == pytest.approx(math.log(fact.score / (1 - fact.score)), abs=1e-4)
        tables = doc._.role_tables[0][fact.sentence_index]
        assert all(tables[r.table][cell] for r in fact.reasons for cell in r.cells)


def test_a_match_names_its_words_on_both_sides():
    nlp = untrained()
    reasons = explain(nlp(framed(nlp)), 0, 2).reasons
    (reason,) = (each for each in reasons if each.table == "sent_feature_q")
    assert (reason.role, reason.span.text, reason.matched_span.text) == ("ARG1", "bread", "bread")
    assert reason.matched_span.start < reason.span.start and "the question" in str(reason)


def test_input_beyond_s_and_v_is_scored_and_read():
    nlp, clauses = untrained(), "Bob sings songs, " * 6
    scores = [
        nlp(framed(nlp, sentences=[*SENTENCES * 3, clauses + last]))._.sentence_scores[0]
        for last in ("Tom eats bread.", "Tom sells hats.")
    ]
    assert len(scores[0]) == 13 and all(0 < score < 1 for score in scores[0])
    assert scores[0][-1] != scores[1][-1]


def test_saved_weights_give_the_same_scores_and_fit_only_their_settings():
    nlp = untrained()
    saved = nlp.get_pipe("semtable_support").model.to_bytes()
    other = untrained()
    other.update([example(other)])
    other.get_pipe("semtable_support").model.from_bytes(saved)
    assert other(framed(other))._.sentence_scores == nlp(framed(nlp))._.sentence_scores
    with pytest.raises(ValueError, match="do not fit"):
        untrained(s=5).get_pipe("semtable_support").model.from_bytes(saved)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"features": []}, "features must be some of local, global, raw"),
        ({"tables": ["sent"]}, "tables must be some of"),
        ({"v": 0}, "at least 1"),
    ],
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        untrained(**model)


def test_it_has_no_shortlist():
    nlp = untrained({"shortlist": 2})
    with pytest.raises(ValueError, match="no shortlist"):
        nlp(framed(nlp))
