import asyncio
from pathlib import Path

import pytest
from haystack import Document, Pipeline
from haystack.components.builders import ChatPromptBuilder
from haystack.components.generators.chat import MockChatGenerator
from haystack.components.retrievers import FilterRetriever
from haystack.dataclasses import ChatMessage, SparseEmbedding
from haystack.document_stores.in_memory import InMemoryDocumentStore

from spacy_semtable.integrations.haystack import SemtablePruner

pytestmark = pytest.mark.usefixtures("offline")


@pytest.fixture
def documents(passages):
    return [Document(content=text, meta={"title": title}) for title, text in passages.items()]


@pytest.fixture
def pipeline(documents):
    store = InMemoryDocumentStore()
    store.write_documents(documents)
    template = [ChatMessage.from_user("{{ documents | map(attribute='content') | join('|') }}")]
    pipeline = Pipeline()
    pipeline.add_component("retriever", FilterRetriever(store))
    pipeline.add_component("pruner", SemtablePruner(model="fast"))
    pipeline.add_component("prompt", ChatPromptBuilder(template, required_variables="*"))
    pipeline.add_component("llm", MockChatGenerator())  # echoes its prompt
    pipeline.connect("retriever.documents", "pruner.documents")
    pipeline.connect("pruner.documents", "prompt.documents")
    pipeline.connect("prompt.prompt", "llm.messages")
    return pipeline


@pytest.fixture(params=["run", "run_async"])
def ask(request, question):
    def call(pipeline, **selection):
        result = getattr(pipeline, request.param)({"pruner": {"query": question, **selection}})
        result = asyncio.run(result) if request.param == "run_async" else result
        return result["llm"]["replies"][0].text.split("|")

    return call


def test_the_llm_reads_only_the_facts(pipeline, ask, facts):
    assert ask(pipeline) == facts


def test_a_run_selects_for_itself_only(pipeline, ask, passages, facts):
    assert ask(pipeline, threshold=0) == list(passages.values())
    assert ask(pipeline, threshold=1, min_facts=2) == facts
    assert len(ask(pipeline, top_k=1)) == 1
    assert ask(pipeline) == facts


def test_zero_overrides_the_components_setting(documents, question):
    pruner = SemtablePruner(model="fast", threshold=1, top_k=6, min_facts=1, possible=False)
    assert len(pruner.run(question, documents, threshold=0)["documents"]) == 3
    assert pruner.run(question, documents, top_k=0) == {"documents": []}
    assert pruner.run(question, documents, min_facts=0) == {"documents": []}


def test_pipeline_round_trips_through_yaml(pipeline, ask, facts):
    loaded = Pipeline.loads(pipeline.dumps(), allowed_modules=["spacy_semtable.*"])
    assert loaded.to_dict()["components"] == pipeline.to_dict()["components"]
    assert ask(loaded) == facts


def test_every_setting_round_trips_through_yaml():
    settings = {
        "model": "m",
        "reader": "r",
        "ranker": "k",
        "encoder": "e",
        "store": "s.db",
        "threshold": 0,
        "top_k": 0,
    }
    settings |= {"min_facts": 2, "possible": False, "reasons": False, "title_keys": ["name"]}
    pipeline = Pipeline()
    pipeline.add_component("pruner", SemtablePruner(**settings | {"store": Path("s.db")}))
    loaded = Pipeline.loads(pipeline.dumps(), allowed_modules=["spacy_semtable.*"])
    assert loaded.get_component("pruner").to_dict()["init_parameters"] == settings


def test_a_hashed_id_and_the_score_stay_but_embeddings_go(passages, question, facts):
    document = Document(
        content=passages["Orla Bridge"],
        score=7.5,
        embedding=[1.0],
        sparse_embedding=SparseEmbedding([0], [1.0]),
    )
    pruner = SemtablePruner(model="fast", threshold=0, top_k=1)
    (kept,) = pruner.run(question, [Document(content=None), document])["documents"]
    assert kept == Document(id=document.id, content=facts[0], score=7.5, meta=kept.meta)
    assert kept == Document.from_dict(kept.to_dict())
    assert document.embedding == [1.0]


def test_warm_up_finds_a_missing_store(tmp_path):
    pruner = SemtablePruner(store=tmp_path / "missing.db")
    with pytest.raises(OSError, match="no passage store"):
        pruner.warm_up()
