"""The bodies of the JSON routes, which also make the OpenAPI schema."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

_PASSAGES = "As `make_question_doc` takes them. Without any, the served files are searched."


class AskRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str
    passages: list[Any] | None = Field(None, description=_PASSAGES)
    threshold: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=0)
    min_facts: int | None = Field(None, ge=0)


class Fact(BaseModel):
    """A sentence. Its offsets count its passage's characters."""

    model_config = ConfigDict(extra="allow")

    text: str
    score: float
    passage_index: int
    sentence_index: int
    start_char: int
    end_char: int
    title: str | None


class AskResponse(BaseModel):
    answer: str | None
    facts: list[Fact]
    closest: Fact | None = Field(None, description="Where there are no facts.")


class CheckRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    passages: list[Any] | None = Field(None, description=_PASSAGES)
    threshold: float | None = Field(None, ge=0, le=1)


class Difference(BaseModel):
    text: str
    span: str
    start_char: int
    end_char: int
    role: str | None
    source_span: str | None


class Claim(BaseModel):
    """Its offsets, and those of its differences, count the text's characters."""

    text: str
    start_char: int
    end_char: int
    verdict: Literal["supported", "contradicted", "not_found"]
    score: float
    facts: list[Fact]
    differences: list[Difference]


class CheckResponse(BaseModel):
    claims: list[Claim]


class Document(BaseModel):
    text: str
    title: str | None = None


class RerankRequest(BaseModel):
    """As Cohere's and Jina's. Their other fields, such as `model`, are ignored."""

    query: str
    documents: list[str | Document]
    top_n: int | None = Field(None, ge=1)
    return_documents: bool | None = False


class RerankResult(BaseModel):
    index: int
    relevance_score: float = Field(description="The score of the document's best sentence.")
    facts: list[Fact]
    document: Document | None = None


class RerankResponse(BaseModel):
    results: list[RerankResult]
