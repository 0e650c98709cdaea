import asyncio
from pathlib import Path

import pytest
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.schema import (
    ImageNode,
    MediaResource,
    MetadataMode,
    Node,
    NodeRelationship,
    NodeWithScore,
    RelatedNodeInfo,
    TextNode,
)

from spacy_semtable.integrations.llama_index import SemtablePostprocessor

pytestmark = pytest.mark.usefixtures("offline")


@pytest.fixture
def cut(question):
    def call(*nodes):
        postprocessor = SemtablePostprocessor(model="fast", threshold=0, top_k=1)
        found = [NodeWithScore(node=node, score=7.5) for node in nodes]
        return postprocessor.postprocess_nodes(found, query_str=question)

    return call


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_llm_reads_only_the_facts(passages, question, facts, asynchronous):
    nodes = [TextNode(id_=t, text=text, metadata={"title": t}) for t, text in passages.items()]
    index = VectorStoreIndex(nodes, embed_model=MockEmbedding(embed_dim=4))
    engine = index.as_query_engine(
        llm=MockLLM(), similarity_top_k=3, node_postprocessors=[SemtablePostprocessor(model="fast")]
    )
    response = asyncio.run(engine.aquery(question)) if asynchronous else engine.query(question)
    context = str(response).split("---------------------")[1].strip()  # MockLLM echoes its prompt
    assert sorted(context.split("\n\n")) == [*facts, "title: Ines Valk", "title: Orla Bridge"]
    sources = {n.node_id: n.metadata["supporting_facts"][0]["text"] for n in response.source_nodes}
    assert sources == {"Orla Bridge": facts[0], "Ines Valk": facts[1]}
    assert index.docstore.get_node("Ines Valk").text == passages["Ines Valk"]


def test_a_node_keeps_its_place_in_the_source(cut, facts):
    source = f"Bridges. Rye bread is dark. {facts[0]}"
    node = TextNode(
        text=source[9:],
        start_char_idx=9,
        end_char_idx=len(source),
        embedding=[1.0],
        relationships={
            NodeRelationship.SOURCE: RelatedNodeInfo(node_id="source"),
            NodeRelationship.CHILD: [RelatedNodeInfo(node_id="child")],
        },
    )
    before = node.to_dict()
    (kept,) = cut(node)
    (fact,), start = kept.metadata["supporting_facts"], kept.node.start_char_idx
    assert source[start + fact["start_char"] : start + fact["end_char"]] == kept.text == facts[0]
    assert (kept.node.ref_doc_id, kept.score, kept.embedding) == ("source", 7.5, None)
    assert kept.node.relationships == node.relationships
    kept.node.child_nodes.clear()
    kept.node.relationships.clear()
    assert node.to_dict() == before


def test_facts_are_hidden_like_the_users_own_hidden_keys(cut, facts):
    node = TextNode(
        text=facts[0],
        metadata={"a": 1, "b": 2},
        excluded_llm_metadata_keys=["a"],
        excluded_embed_metadata_keys=["b"],
    )
    (kept,) = cut(cut(node)[0].node)
    assert kept.get_content(MetadataMode.LLM) == f"b: 2\n\n{facts[0]}"
    assert kept.get_content(MetadataMode.EMBED) == f"a: 1\n\n{facts[0]}"
    assert kept.node.excluded_llm_metadata_keys == ["a", "supporting_facts"]


@pytest.mark.parametrize("kind", [Document, Node, TextNode])
def test_each_kind_of_node_is_cut_and_round_trips(cut, passages, facts, kind):
    text = passages["Orla Bridge"]
    node = kind(text_resource=MediaResource(text=text))
    (kept,) = cut(ImageNode(), node)
    loaded = kind.from_json(kept.node.to_json())
    assert type(kept.node) is kind
    assert (loaded.node_id, loaded.metadata) == (node.node_id, kept.metadata)
    assert (loaded.get_content(MetadataMode.LLM), node.get_content()) == (facts[0], text)


def test_a_question_is_needed():
    with pytest.raises(ValueError, match="needs a question"):
        SemtablePostprocessor().postprocess_nodes([NodeWithScore(node=TextNode(text="Tom ran."))])


def test_settings_round_trip():
    postprocessor = SemtablePostprocessor(store=Path("s.db"), threshold=0, top_k=0, reasons=False)
    loaded = SemtablePostprocessor.from_json(postprocessor.to_json())
    assert loaded.to_dict() == postprocessor.to_dict()
    assert (loaded.store, loaded.threshold, loaded.top_k, loaded.reasons) == ("s.db", 0, 0, False)
    assert loaded.to_dict()["class_name"] == "SemtablePostprocessor"
