import pytest

from spacy_semtable import make_question_doc


@pytest.fixture(scope="session")
def orla():
    """A question and passages whose facts are (0, 0) and (1, 0)."""
    bridge = "The Orla Bridge is a footbridge designed by Ines Valk. It is painted green."
    valk = "Ines Valk is an engineer who was born in Tartu. She enjoys sailing."
    return "Where was the designer of the Orla Bridge born?", [
        {"title": "Orla Bridge", "text": bridge, "id": 7, "meta": {"tags": ["a"]}},
        {"title": "Ines Valk", "text": valk},
        {"title": "Rye bread", "text": "Rye bread is a dark bread. Bakers let it rest overnight."},
    ]


@pytest.fixture(scope="session")
def single():
    """One passage and few shared words, so the lexical model asks its encoder."""
    text = "The office opens at nine. Staff may work from home on two days a week. Lunch is free."
    return "Can employees do their job remotely?", [text]


@pytest.fixture(scope="session", params=["default", "fast"])
def shipped(request):
    return request.getfixturevalue(f"{request.param}_nlp")


@pytest.fixture(scope="session")
def answer():
    def run(nlp, question, passages, **selection):
        doc = make_question_doc(nlp, question, passages)
        return nlp(doc, component_cfg={"semtable_support": selection})

    return run


@pytest.fixture(scope="session")
def keys():
    return lambda doc: [(f.passage_index, f.sentence_index) for f in doc._.supporting_facts]


@pytest.fixture(scope="session")
def everything():
    """All that a user can read from a processed Doc, as plain values."""

    def read(doc):
        facts = doc._.supporting_facts
        tables = [each for passage in doc._.role_tables for each in passage]
        return {
            "facts": [fact.to_dict(reasons=True) | {"bias": fact.bias} for fact in facts],
            "links": [[(r.linked, r.cells) for r in fact.reasons] for fact in facts],
            "scores": doc._.sentence_scores,
            "frames": [(f.roleset, str(f), f.role_names) for f in doc._.srl_frames],
            "tables": [t and {n: (t[n].tolist(), t.columns(n)) for n in t} for t in tables],
        }

    return read
