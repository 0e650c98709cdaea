"""A LlamaIndex node postprocessor."""

from copy import copy

from ._pruning import ANSWER_KEY, FACTS_KEY, AdapterSettings, Pruned, needs_extra, prune

with needs_extra("llama-index"):
    from llama_index.core.postprocessor.types import BaseNodePostprocessor
    from llama_index.core.schema import MetadataMode, NodeWithScore, QueryBundle

__all__ = ["SemtablePostprocessor"]


class SemtablePostprocessor(BaseNodePostprocessor, AdapterSettings):
    """Cuts each node down to its facts, and drops those that have none.

    `metadata["supporting_facts"]` gives each fact's offsets, score and reasons, and whether it is
    `sure`. With `possible`, the possible facts are kept too. The document that holds the answer has
    its text in `metadata["supporting_answer"]`.
    """

    @classmethod
    def class_name(cls) -> str:
        return "SemtablePostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        if not nodes:
            return []
        if query_bundle is None:
            raise ValueError("SemtablePostprocessor needs a question. Pass query_str.")
        texts = [node.get_content(MetadataMode.NONE) for node in nodes]
        pruned = prune(self, query_bundle.query_str, texts, [node.metadata for node in nodes])
        return [_cut(nodes[kept.index], kept) for kept in pruned]


def _cut(found: NodeWithScore, kept: Pruned) -> NodeWithScore:
    """Like its id, a node's offsets and relationships go on locating the chunk it was cut from."""
    # A deep copy would fail on metadata such as a connection, and copy an IndexNode's whole index.
    node = found.node.model_copy(update={"metadata": kept.metadata, "embedding": None})
    node.relationships = {kind: copy(related) for kind, related in node.relationships.items()}
    node.excluded_llm_metadata_keys = _with_ours(node.excluded_llm_metadata_keys, kept)
    node.excluded_embed_metadata_keys = _with_ours(node.excluded_embed_metadata_keys, kept)
    node.set_content(kept.text)
    return NodeWithScore(node=node, score=found.score)


def _with_ours(keys: list[str], kept: Pruned) -> list[str]:
    return list(dict.fromkeys([*keys, *(k for k in (FACTS_KEY, ANSWER_KEY) if k in kept.metadata)]))
