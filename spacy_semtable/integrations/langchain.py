"""A LangChain document compressor."""

from collections.abc import Sequence

from ._pruning import AdapterSettings, needs_extra, prune

with needs_extra("langchain"):
    from langchain_core.callbacks import Callbacks
    from langchain_core.documents import BaseDocumentCompressor, Document

__all__ = ["SemtableCompressor"]


class SemtableCompressor(BaseDocumentCompressor, AdapterSettings):
    """Cuts each document down to its facts, and drops those that have none.

    `metadata["supporting_facts"]` gives each fact's offsets, score and reasons, and whether it is
    `sure`. With `possible`, the possible facts are kept too. The document that holds the answer has
    its text in `metadata["supporting_answer"]`.
    """

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> list[Document]:
        texts = [document.page_content for document in documents]
        return [
            Document(kept.text, id=documents[kept.index].id, metadata=kept.metadata)
            for kept in prune(self, query, texts, [document.metadata for document in documents])
        ]
