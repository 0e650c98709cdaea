"""The engine is the one caller of the pipeline."""

import re
from pathlib import Path

import spacy_semtable
from spacy_semtable.engine import Engine, Settings, anchored

PACKAGE = Path(spacy_semtable.__file__).parent


def test_no_caller_builds_a_pipeline():
    files = [file for f in ("cli", "jobs", "integrations") for file in (PACKAGE / f).glob("*.py")]
    building = re.compile(r'add_pipe|spacy\.blank|spacy\.load|= "default"')
    assert files and [file.name for file in files if building.search(file.read_text("utf-8"))] == []


def test_callers_share_an_engine_whatever_they_select():
    engine = Engine.shared(Settings(model="fast", top_k=1))
    assert engine is Engine.shared(Settings(model="fast", threshold=0.2))
    doc = engine.ask("Who ran?", ["Tom ran. Ada ran too."], threshold=0)
    assert len(doc._.supporting_facts) == 2


def test_only_local_paths_are_anchored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("fast", "bert"):
        Path(name).mkdir()
    found = anchored(Settings(model="fast", encoder="bert", store="absent.db", top_k=2))
    assert found == Settings(model="fast", encoder=tmp_path / "bert", store="absent.db", top_k=2)
