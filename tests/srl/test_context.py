"""An item's verbs reach into its lead-in, and a row is a frame."""

import pytest
from spacy.tokens import DocBin

from spacy_semtable import make_question_doc
from spacy_semtable.engine import Settings
from spacy_semtable.jobs.index import Indexer, Item
from spacy_semtable.srl import to_allennlp
from spacy_semtable.srl.labeller import Labeller
from spacy_semtable.srl.store import Store

TABLE = "| Plan | Seats | Storage |\n|--|--|--|\n| Solo | 1 | 5 GB |\n| Team | | 200 GB |"


def roles(doc):
    return {f.predicate.text: {a.label_: a.text for a in f.arguments} for f in doc._.srl_frames}


@pytest.mark.parametrize(
    "lead",
    [
        "Customer will not: (a) ",
        "Customer will not (i) ",
        "Customer will not:\n(a) ",
        "1.2 Customer will not:\n\n  (a) go;\n  (b) ",
        "Customer will not (and will not let others) do any of the following:\n- ",
    ],
)
def test_each_verb_has_its_agent_its_object_and_the_negation(srl_nlp, lead):
    found = roles(srl_nlp(f"{lead}sell, sublicense or rent the Service"))
    wanted = {"ARG0": "Customer", "ARGM-MOD": "will", "ARGM-NEG": "not", "ARG1": "the Service"}
    assert [found[verb] for verb in ("sell", "sublicense", "rent")] == [wanted] * 3


@pytest.mark.parametrize(
    "text, verb, negated",
    [
        ("Never do any of these:\n- Mix bleach with ammonia.", "Mix", True),
        ("Tenants are not allowed to:\n- keep dogs", "keep", True),
        ("The tenant shall:\n- not sublet the flat\n- pay the rent", "pay", False),
        ("## Not allowed\n\n- Keep dogs\n- Play music at night", "Play", True),
        ("## Not covered\n\n- Damage caused by floods", "caused", False),
        ("## Not working\n\n- Press the switch", "Press", False),
        ("If the lamp is not lit:\n1. Press the switch.", "Press", False),
        ("You must not:\n- shout\n\nStaff lock the gate.", "lock", False),
    ],
)
def test_only_an_unfinished_lead_in_negates(srl_nlp, text, verb, negated):
    assert ("ARGM-NEG" in roles(srl_nlp(text))[verb]) == negated


def test_a_row_has_a_frame_for_each_value_also_when_stored(srl_nlp):
    doc = srl_nlp(TABLE)
    stored = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes())
    for each in (doc, *stored.get_docs(doc.vocab)):
        header, _, _, team = each.sents
        assert [f for f in header._.srl_frames if f.kind == "row"] == []
        (frame,) = (f for f in team._.srl_frames if f.kind == "row")
        assert str(frame) == "[V: Storage] [ARG1: Team] [ARG2: 200 GB]"
        assert frame.role_names == {"ARG1": "row", "ARG2": "value"}


def test_a_name_is_the_predicate_of_its_value(srl_nlp):
    found = roles(srl_nlp("| Tenant | Mary Holt |\n| Landlord | John Pike |"))
    assert found["Landlord"] == {"ARG2": "John Pike"}


def test_allennlp_tags_mark_only_the_sentence_itself(srl_nlp):
    *_, item = to_allennlp(srl_nlp("You must not:\n- paint the walls"))
    assert [verb["tags"] for verb in item["verbs"]] == [["O", "B-V", "B-ARG1", "I-ARG1"]]


def test_a_store_holds_the_frames_of_items(build, tmp_path, monkeypatch):
    question, passage = "May I paint the walls?", "You must not:\n- paint the walls\n- keep dogs"
    Indexer(Settings()).add([Item(question), Item(None, passage)], Store(tmp_path / "a.db"))
    nlp = build("semtable_support", pretrained="lexical", store=str(tmp_path / "a.db"))
    monkeypatch.setattr(Labeller, "label_words", None)
    assert roles(nlp(make_question_doc(nlp, question, [passage])))["keep"]["ARGM-NEG"] == "not"
