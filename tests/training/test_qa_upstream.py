import json

import pyarrow.parquet
import pytest
import srsly

from spacy_semtable.data.questions import read_questions
from spacy_semtable.training.upstream.qa import convert_upstream

TEXT = "Orla is a bridge. Ines Valk built it."
CONTEXT = [["Orla Bridge", ["Orla is a bridge.", "Ines Valk built it."]]]


def converted(name, path):
    output = path.with_name("converted.json")
    output.write_bytes(convert_upstream(name, path))
    assert all(record["context"] == CONTEXT for record in srsly.read_json(output))
    questions = list(read_questions(output))
    assert all(q.text == "Who built it?" and q.facts == {(0, 1)} for q in questions)
    return [question.id for question in questions]


def test_2wiki_takes_the_first_500_whose_facts_exist(tmp_path):
    facts = [[], [["Other", 0]], [["Orla Bridge", 2]], *[[["Orla Bridge", 1]]] * 510]
    shared = {"question": "Who built it?", "answer": "Ines Valk", "type": "inference"}
    rows = [
        {"_id": str(i), "context": json.dumps(CONTEXT), "supporting_facts": json.dumps(f), **shared}
        for i, f in enumerate(facts)
    ]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "in")
    assert converted("2wiki", tmp_path / "in") == [str(i) for i in range(3, 503)]


def test_xquad_drops_answers_that_cross_sentences(tmp_path):
    qas = [
        {
            "id": str(i),
            "question": "Who built it?",
            "answers": [{"text": answer, "answer_start": TEXT.index(answer)}],
        }
        for i, answer in enumerate(["bridge. Ines", "Ines Valk"])
    ]
    article = {"title": "Orla_Bridge", "paragraphs": [{"context": TEXT, "qas": qas}]}
    srsly.write_json(tmp_path / "in", {"data": [article]})
    assert converted("xquad", tmp_path / "in") == ["xquad1"]


def test_qed_takes_the_first_550_with_one_sentence(tmp_path):
    single = {"explanation_type": "single_sentence", "selected_sentence": {"start": 18}}
    shared = {
        "title_text": "Orla Bridge",
        "question_text": "Who built it?",
        "paragraph_text": TEXT,
        "sentence_starts": [0, 18],
        "original_nq_answers": [[{"string": "Ines Valk"}]],
    }
    annotations = enumerate([{"explanation_type": "multi_sentence"}, *[single] * 560])
    rows = [{"example_id": i, "annotation": a, **shared} for i, a in annotations]
    srsly.write_jsonl(tmp_path / "in", rows)
    assert converted("qed", tmp_path / "in") == [f"qed{i}" for i in range(1, 551)]


@pytest.mark.parametrize("name", ["2wiki", "xquad", "qed"])
@pytest.mark.parametrize("text", ["", "<html>", '{"data": []}'])
def test_another_file_is_named(tmp_path, name, text):
    (tmp_path / "wrong").write_text(text)
    with pytest.raises(ValueError, match="(?s)wrong .*Delete it"):
        convert_upstream(name, tmp_path / "wrong")
