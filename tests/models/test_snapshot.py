"""The frozen models give the scores, facts and reasons that snapshot.json records.

Running this file writes the snapshot anew. Do that only when their labeller is retrained.
"""

import json
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_semtable import make_question_doc

ROOT, SNAPSHOT = Path(__file__).parents[2], Path(__file__).with_name("snapshot.json")
QUESTIONS = [
    *list(srsly.read_jsonl(ROOT / "assets/sample/dev.jsonl"))[:5],
    *list(srsly.read_jsonl(ROOT / "benchmarks/data/company.jsonl"))[:30:6],
]
CONFIGS = {
    "default": {"model": {"@architectures": "semtable.RoleCNN.v1"}, "pretrained": "lexical"},
    "fast": {"pretrained": "fast"},
    "paper": {"model": {"@architectures": "semtable.PaperCNN.v1"}, "pretrained": None},
}
# Processors round the encoder's int8 arithmetic differently, and only `default` reads its vectors.
TOLERANCES = {"default": 0.02, "fast": 0.001, "paper": 0.001}


def results(name):
    """The paper's model ships no weights, so it has seeded random ones."""
    nlp = spacy.blank("en")
    nlp.add_pipe("semtable_support", config=CONFIGS[name])
    gold = make_question_doc(nlp, "Who ran?", ["Tom ran."])
    gold._.supporting_facts = [(0, 0)]
    fix_random_seed(0)
    nlp.initialize(lambda: [Example(gold.copy(), gold)])
    for record in QUESTIONS:
        doc = nlp(make_question_doc(nlp, record["question"], record["passages"]))
        facts = [[fact.passage_index, fact.sentence_index] for fact in doc._.supporting_facts]
        best = {"threshold": 0, "top_k": 1 if name == "paper" else 2}
        reasons = {
            f"{fact.passage_index}:{fact.sentence_index} {r.table} {r.role} {r}": round(r.weight, 4)
            for fact in nlp(doc, component_cfg={"semtable_support": best})._.supporting_facts
            for r in fact.reasons
        }
        scores = [round(score, 4) for each in doc._.sentence_scores for score in each]
        yield {"facts": facts, "scores": scores, "reasons": reasons}


@pytest.mark.parametrize("name", CONFIGS)
def test_nothing_has_changed(name):
    tolerance = TOLERANCES[name]
    for found, wanted in zip(results(name), json.loads(SNAPSHOT.read_bytes())[name], strict=True):
        assert found["facts"] == wanted["facts"]
        assert found["scores"] == pytest.approx(wanted["scores"], abs=tolerance)
        for line in found["reasons"].keys() | wanted["reasons"].keys():
            weights = [each["reasons"].get(line, 0) for each in (found, wanted)]
            assert weights[0] == pytest.approx(weights[1], abs=5 * tolerance), line


if __name__ == "__main__":
    snapshot = {name: list(results(name)) for name in CONFIGS}
    SNAPSHOT.write_text(json.dumps(snapshot, indent=0) + "\n", "utf-8")
