"""`semtable index`, and `semtable predict --store`."""

import json
from pathlib import Path

import pytest

from spacy_semtable import Library
from spacy_semtable.srl.labeller import Labeller

BRIDGE = {
    "id": "bridge",
    "question": "I saw it. Who designed the Orla Bridge?",
    "passages": [
        ["Orla Bridge", ["Ines Valk designed the Orla Bridge.", "It isn't long. Cars use it", ""]],
        {"title": "Ines Valk", "text": " Ines Valk is an engineer.\nShe was born\nin Tartu."},
    ],
}


@pytest.fixture(autouse=True)
def inputs(semtable):
    Path("bridge.jsonl").write_text(json.dumps(BRIDGE))
    Path("notes").mkdir()
    Path("notes/mill.md").write_text(
        "# Mill\n\nAda built the mill. It grinds corn.\n\n- Tea is sold"
    )


def test_a_store_grows_and_gives_the_same_facts_without_labelling(semtable, monkeypatch):
    assert "Sentences: 6. New in s: 6." in semtable("index bridge.jsonl -o s")[2]
    assert "Sentences: 9. New in s: 3." in semtable("index bridge.jsonl notes -o s")[2]
    mill = {
        "question": "Who built the mill?",
        "passages": Library("notes", cache=False).search("mill", 99),
    }
    Path("both.jsonl").write_text(f"{json.dumps(BRIDGE)}\n{json.dumps(mill)}")
    status, expected, _ = semtable("predict both.jsonl --threshold 0 --reasons")
    labelled, label = [], Labeller.label_spans

    def spy(self, spans):
        labelled.extend(span.text for span in spans)
        return label(self, spans)

    monkeypatch.setattr(Labeller, "label_spans", spy)
    assert semtable("predict both.jsonl --threshold 0 --reasons --store s")[:2] == (0, expected)
    assert status == 0 and labelled == ["Who built the mill?"]


def test_the_fast_model_needs_no_store(semtable):
    status, _, err = semtable("index notes -o s --model fast")
    assert status == 0 and "needs no store" in err and not Path("s").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("notes absent -o s", "There is no file or folder absent"),
        ("bridge.jsonl -o bridge.jsonl", "would overwrite bridge.jsonl"),
        ("notes -o bridge.jsonl", "bridge.jsonl is damaged, or is not a passage store"),
        ("bad.jsonl -o s", "bad.jsonl, record 1: question: Field required"),
    ],
)
def test_mistakes(semtable, arguments, message):
    Path("bad.jsonl").write_text("{}")
    assert message in semtable(f"index {arguments}")[0]
    assert json.loads(Path("bridge.jsonl").read_text()) == BRIDGE
