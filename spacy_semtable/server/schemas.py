"""The bodies of the JSON routes, which also make the OpenAPI schema."""

import json
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator


class _Sourced(BaseModel):
    """Says where to look."""

    model_config = ConfigDict(extra="forbid")

    passages: list[Any] | None = Field(
        None,
        description="As `make_question_doc` takes them. By default, the served files are read.",
    )
    within: str | list[str] | None = Field(
        None, description="Search only these of the served files."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.passages is not None and self.within is not None:
            raise ValueError(
                "within chooses among the served files. Leave out either it or passages."
            )
        return self


class AskRequest(_Sourced):
    question: str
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


class Cell(BaseModel):
    """Where in its table an answer stands. Each is null if the table does not say."""

    row: str | None
    column: str | None
    unit: str | None


class AskResponse(BaseModel):
    answer: str | None
    answer_cell: Cell | None = Field(description="Where the answer is a table's cell.")
    facts: list[Fact]
    possible: list[Fact] = Field(description="Less sure, but worth a look. The best come first.")
    closest: Fact | None = Field(None, description="The best sentence, where there are no facts.")


class CheckRequest(_Sourced):
    text: str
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


class RerankRequest(BaseModel):
    """As Cohere's and Jina's. Their other fields, such as `model`, are ignored."""

    query: str
    documents: list[str | dict[str, Any]] = Field(
        description="Strings, or objects with `text` and optionally `title`."
    )
    rank_fields: list[str] | None = Field(
        None, description="The objects' fields to read, in order, in place of those two."
    )
    top_n: int | None = Field(None, ge=1)
    return_documents: bool | None = False

    @field_validator("documents", "rank_fields")
    @classmethod
    def _can_be_sent_back(cls, value: Any) -> Any:
        try:
            json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
        except ValueError:
            raise ValueError("It holds NaN, an infinity or half of a surrogate pair.") from None
        return value


class RerankResult(BaseModel):
    index: int
    relevance_score: float = Field(description="The score of the document's best sentence.")
    facts: list[Fact]
    possible: list[Fact] = Field(description="Less sure, but worth a look. The best come first.")
    document: dict[str, Any] | None = None


class RerankResponse(BaseModel):
    results: list[RerankResult]
