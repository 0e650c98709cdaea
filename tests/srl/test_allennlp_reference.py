"""Our tags are those of the real allennlp-models, on archives that it trained and saved."""

import json
import runpy
import subprocess
from pathlib import Path

import pytest
import spacy

from spacy_semtable.srl import Predictor

pytestmark = pytest.mark.allennlp
HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    helper = runpy.run_path(str(HERE.parents[1] / "benchmarks" / "allennlp_env.py"))
    python = helper["reference_python"](tmp_path_factory.mktemp("python") / "env")
    folder = tmp_path_factory.mktemp("reference")
    subprocess.run([python, HERE / "allennlp_reference.py"], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("name", ["uncased", "cased"])
def test_same_output_as_allennlp(folder, name, monkeypatch):
    monkeypatch.chdir(folder)
    reference = json.loads(Path("reference.json").read_text())
    texts, expected = reference["texts"], reference["results"][name]
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add_patterns(reference["patterns"])
    predictor = Predictor.from_path(f"{name}/model.tar.gz", nlp=nlp)

    tags = [tuple(verb["tags"]) for result in expected["predict"] for verb in result["verbs"]]
    assert len(set(texts)) >= 200 and len(set(tags)) >= 200
    assert {"B-ARG0", "B-V", "I-ARG1", "O"} <= {tag for row in tags for tag in row}

    assert [predictor.predict(sentence=text) for text in texts] == expected["predict"]
    found = [predictor.predict_tokenized(tokenized_sentence=w) for w in reference["tokenized"]]
    assert found == expected["predict_tokenized"]
    found = predictor.predict_batch_json([{"sentence": text} for text in texts])
    assert found == expected["predict_batch_json"]
    print(f"\n{name}: {len(texts)} sentences, {len(tags)} frames, {sum(map(len, tags))} tags")
