import asyncio
from pathlib import Path

import pytest
from langchain_classic.retrievers import ContextualCompressionRetriever
from langchain_classic.retrievers.document_compressors import DocumentCompressorPipeline
from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.language_models import ParrotFakeChatModel
from langchain_core.load import dumps, loads
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.vectorstores import InMemoryVectorStore

from spacy_semtable.integrations.langchain import SemtableCompressor

pytestmark = pytest.mark.usefixtures("offline")


@pytest.fixture
def documents(passages):
    return [Document(text, id=title, metadata={"title": title}) for title, text in passages.items()]


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_llm_reads_only_the_facts(documents, question, facts, asynchronous):
    store = InMemoryVectorStore.from_documents(documents, DeterministicFakeEmbedding(size=8))
    retriever = ContextualCompressionRetriever(
        base_retriever=store.as_retriever(), base_compressor=SemtableCompressor(model="fast")
    )
    chain = (
        {"context": retriever | (lambda found: "\n".join(d.page_content for d in found))}
        | ChatPromptTemplate.from_template("{context}")
        | ParrotFakeChatModel()
    )
    reply = asyncio.run(chain.ainvoke(question)) if asynchronous else chain.invoke(question)
    assert sorted(reply.content.splitlines()) == facts
    assert store.get_by_ids([document.id for document in documents]) == documents


def test_in_a_compressor_pipeline(documents, question, facts):
    steps = [SemtableCompressor(model="fast", threshold=0), SemtableCompressor(model="fast")]
    kept = DocumentCompressorPipeline(transformers=steps).compress_documents(documents, question)
    assert [[fact["text"] for fact in d.metadata["supporting_facts"]] for d in kept] == [
        [fact] for fact in facts
    ]


def test_a_document_without_an_id_gets_none(question, facts):
    compressor = SemtableCompressor(model="fast", threshold=0)
    (kept,) = compressor.compress_documents([Document(facts[0])], question)
    assert (kept.id, kept.page_content) == (None, facts[0])


def test_an_assigned_setting_is_checked_and_used(documents, question, facts):
    compressor = SemtableCompressor(model="fast")
    assert len(compressor.compress_documents(documents, question)) == len(facts)
    compressor.threshold = 0
    assert len(compressor.compress_documents(documents, question)) == 3
    with pytest.raises(ValueError, match="threshold"):
        compressor.threshold = 2


def test_settings_round_trip():
    compressor = SemtableCompressor(store=Path("s.db"), threshold=0, top_k=0, title_keys=["name"])
    loaded = SemtableCompressor.model_validate_json(compressor.model_dump_json())
    assert loaded == compressor
    assert (loaded.store, loaded.threshold, loaded.top_k) == ("s.db", 0, 0)


@pytest.mark.filterwarnings("ignore:The function `loads` is in beta")
def test_results_round_trip(documents, question, facts):
    kept = SemtableCompressor(model="fast").compress_documents(documents, question)
    loaded = loads(dumps(kept), allowed_objects=[Document])
    assert loaded == kept
    assert [document.page_content for document in loaded] == facts
