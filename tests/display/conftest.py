import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example

from spacy_semtable import make_question_doc
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.srl import Frame

QUESTION = "Where was the designer of the Orla Bridge born?"
PASSAGES = [
    {"title": "Ines Valk", "text": "Ines Valk is an engineer who was born in Tartu. She sails."},
    {"title": "Rye bread", "text": "Rye bread is a dark bread. Bakers let it rest overnight."},
    {"title": "Orla Bridge", "text": "The Orla Bridge was designed by Ines Valk. It is green."},
]
TWO = {"semtable_support": {"min_facts": 2, "top_k": 2}}


@pytest.fixture(scope="session")
def ask():
    """Runs a shipped model, which picks exactly two facts unless it is told otherwise."""
    pipelines = {
        name: Engine(Settings(model=name), shortlist=2).nlp for name in ("default", "fast")
    }

    def run(question=QUESTION, passages=PASSAGES, model="fast", **selection):
        nlp, settings = pipelines[model], {"semtable_support": selection} if selection else TWO
        return nlp(make_question_doc(nlp, question, passages), component_cfg=settings)

    return run


@pytest.fixture(scope="session")
def bridge(ask):
    return ask(model="default")


@pytest.fixture(scope="session")
def worked_example():
    """The paper's example with given frames, scored by its untrained model."""
    nlp = spacy.blank("en")
    model = {"@architectures": "semtable.PaperCNN.v1"}
    nlp.add_pipe("semtable_support", config={"model": model, "pretrained": None, "threshold": 0})
    text = "Tom eats bread. Jerry eats an apple. Tom eats something at night. Jerry drinks milk."
    doc = make_question_doc(nlp, "who eats bread at night?", [text])
    roles = ("ARG0", "V", "ARG1", "ARGM-TMP")
    cuts = [
        (0, 1, 2, 3, 5),
        (7, 8, 9, 10),
        (11, 12, 13, 15),
        (16, 17, 18, 19, 21),
        (22, 23, 24, 25),
    ]
    spans = [list(map(Span, [doc] * 4, each, each[1:], roles)) for each in cuts]
    doc._.srl_frames = [Frame(verb, None, [doer, *rest]) for doer, verb, *rest in spans]
    gold = doc.copy()
    gold._.supporting_facts = [(0, 0), (0, 2)]
    nlp.initialize(lambda: [Example(doc, gold)])
    return nlp(doc)
