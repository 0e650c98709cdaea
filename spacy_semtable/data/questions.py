"""Checks the records of question files: HotpotQA's, or our own."""

import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from ..document.layout import Key
from ..document.passages import Passage, read_passages, read_question
from ..text import limits
from .records import NOT_UTF8, read_records


@dataclass(frozen=True)
class Question:
    """`facts` is None without labels, and empty for a question with no answer.

    A fact whose title names no passage has a negative passage index, so it counts as a miss.
    """

    id: str | int
    text: str
    passages: list[Passage]
    facts: frozenset[Key] | None = None
    type: str | None = None
    by_title: bool = False  # HotpotQA tells facts apart by title, not by position
    answer: str | None = None  # as text; empty for a question with no answer

    def keeping(self, indices: list[int]) -> "Question":
        """The same question with only these passages."""
        moved = {old: new for new, old in enumerate(indices)}
        kept = {(moved.get(p, p), i) for p, i in self.facts or () if p in moved or p < 0}
        facts = None if self.facts is None else frozenset(kept)
        return replace(self, passages=[self.passages[p] for p in indices], facts=facts)

    def gold_passages(self) -> list[int]:
        if self.facts is None:
            raise ValueError(f"Question {self.id} has no facts, so its gold passages are unknown.")
        return sorted({p for p, _ in self.facts if p >= 0})

    def as_record(self) -> dict[str, Any]:
        passages = [
            {"title": p.title, **({"text": p.text} if p.given is None else {"sentences": p.given})}
            | ({} if p.headings is None else {"headings": p.headings})
            for p in self.passages
        ]
        keys = sorted(key for key in self.facts or () if min(key) >= 0)
        facts = [{"passage_index": p, "sentence_index": i} for p, i in keys]
        return {"id": self.id, "question": self.text, "passages": passages, "facts": facts}


def _rows(value: Any) -> Any:
    """Hugging Face stores a list of pairs as two columns."""
    if isinstance(value, dict) and len(value) == 2 and "title" in value:
        (other,) = value.keys() - {"title"}
        if isinstance(value["title"], list) and isinstance(value[other], list):
            return list(zip(value["title"], value[other], strict=True))
    return value


def _by_position(facts: list[tuple[str, int]], passages: list[Passage]) -> Iterator[Key]:
    """A title that no passage has exactly may differ in its spaces or in how accents are stored."""

    def plain(title: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", title).split())

    titled = [(each.title, p) for p, each in enumerate(passages) if each.title is not None][::-1]
    index = {plain(title): p for title, p in titled} | dict(titled)
    for title, i in facts:
        yield index.setdefault(title, index.get(plain(title), -1 - len(index))), i


class _Fact(BaseModel):
    passage_index: int = Field(ge=0)
    sentence_index: int = Field(ge=0)


class _Record(BaseModel):
    id: str | int | None = Field(None, validation_alias=AliasChoices("id", "_id"))
    question: str
    passages: Annotated[Any, BeforeValidator(_rows)] = Field(
        validation_alias=AliasChoices("passages", "context")
    )
    facts: list[_Fact] | None = None
    supporting_facts: Annotated[list[tuple[str, int]] | None, BeforeValidator(_rows)] = None
    type: Any = None
    answer: Any = None


@dataclass(frozen=True)
class Entry:
    """A record that has been read but not checked. `value` is a line of text or parsed JSON."""

    path: str
    number: int  # counts records from 1
    value: Any
    line: int | None = None

    @property
    def position(self) -> str:
        line = f" (line {self.line})" if self.line not in (None, self.number) else ""
        return f"{self.path}, record {self.number}{line}"

    def text(self) -> str:
        return json.dumps(self.value, default=str) if self.line is None else self.value

    def find_id(self) -> str | int | None:
        """The id of a bad record, if that much of it can be read."""
        try:
            value = json.loads(self.text())
            found = value.get("id", value.get("_id"))
        except (ValueError, AttributeError, RecursionError):
            return None
        return found if isinstance(found, str | int) else None

    def parse(self) -> Question:
        try:
            return self._question()
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
        except UnicodeEncodeError:
            problem = NOT_UTF8
        except json.JSONDecodeError as error:
            problem = (
                f"not valid JSON ({error.msg}, column {error.colno}). Put one record on a line."
            )
        except (TypeError, ValueError, RecursionError) as error:
            problem = str(error)
        raise ValueError(f"{self.position}: {problem}")

    def _question(self) -> Question:
        value = self.value
        if self.line is not None:
            if len(value) > limits.RECORD_CHARS:
                raise ValueError(f"longer than the limit of {limits.RECORD_CHARS:,} characters.")
            value.encode()  # fails on the bytes that could not be decoded
            value = json.loads(value)
        if not isinstance(value, dict):
            raise TypeError("a record must be an object with a question and passages.")
        record = _Record.model_validate(value)
        text = read_question(record.question)
        passages = read_passages(record.passages, other_keys=True)
        facts = None
        if record.facts is not None:
            facts = frozenset((fact.passage_index, fact.sentence_index) for fact in record.facts)
            if (last := max((p for p, _ in facts), default=-1)) >= len(passages):
                raise ValueError(f"a fact is in passage {last}, but there are {len(passages)}.")
        elif record.supporting_facts is not None:
            facts = frozenset(_by_position(record.supporting_facts, passages))
        id_ = self.number if record.id is None else record.id
        kind = None if record.type is None else str(record.type)
        by_title, answer = record.supporting_facts is not None, record.answer
        answer = str(answer) if type(answer) in (str, int, float) else None
        return Question(id_, text, passages, facts, kind, by_title, answer)


def read_entries(path: Path) -> Iterator[Entry]:
    records = enumerate(read_records(path), 1)
    return (Entry(str(path), number, value, line) for number, (value, line) in records)


def read_questions(path: Path) -> Iterator[Question]:
    return (entry.parse() for entry in read_entries(path))
