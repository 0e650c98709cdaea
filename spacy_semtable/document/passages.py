"""Checks a question and its passages, in any of the forms that users give them."""

import json
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from ..text import limits
from ..text.sentences import trimmed
from .blocks import Placed
from .parsing import split_sentences

_KEYS = ("text", "sentences", "title", "id", "meta", "headings")


@dataclass(frozen=True)
class Passage:
    """A file's reader has found its `blocks`, and whether its text has Markdown's marks.

    `score` is that of a Library's index, for the question at hand.
    """

    text: str
    title: str | None = None
    id: Any = None
    meta: Any = None
    given: tuple[str, ...] | None = None
    headings: tuple[str, ...] | None = None
    blocks: Sequence[Placed] | None = None
    markup: bool = True
    score: float | None = None

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        """Each sentence's offsets in `text`, without outer spaces. A blank one is empty."""
        if self.given is None:
            return split_sentences(self.text, self.blocks)
        cuts = list(accumulate(map(len, self.given), initial=0))
        return [trimmed(self.text, start, end) for start, end in zip(cuts, cuts[1:], strict=False)]


def _string(value: Any, what: str) -> str:
    if not isinstance(value, str):
        found = "null" if value is None else type(value).__name__
        raise TypeError(f"{what} must be a string, not {found}.")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{what} has half of a surrogate pair at {error.start}.") from None
    return str(value)


def _is_list(value: Any) -> bool:
    if hasattr(value, "columns"):  # a data frame would give its columns' names
        return False
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def _misspelt(key: Any, passage: Mapping) -> bool:
    """Whether it may stand for a missing key that would change the facts."""
    if "text" not in passage and "sentences" not in passage:
        return True
    return "title" not in passage and bool(get_close_matches(str(key).lower(), ["title"], 1, 0.8))


def _passage(value: Any, name: str, other_keys: bool) -> Passage:
    if isinstance(value, Passage):
        return value
    if isinstance(value, str):
        value = {"text": value}
    elif isinstance(value, list | tuple) and len(value) == 2 and _is_list(value[1]):
        value = {"title": value[0], "sentences": value[1]}
    elif not isinstance(value, Mapping):
        raise TypeError(f"The {name} must be a string, a dict or a pair [title, [sentences]].")
    unknown = [key for key in value if key not in _KEYS]
    if unknown := [key for key in unknown if not other_keys or _misspelt(key, value)]:
        raise ValueError(
            f"The {name} has the key {unknown[0]!r}. It may have {', '.join(_KEYS)}; "
            "put anything else in meta."
        )
    text, given, title, id_, meta, headings = map(value.get, _KEYS)
    if (text is None) == (given is None):
        raise ValueError(f"The {name} needs either 'text' or 'sentences', and not both.")
    if given is not None:
        if not _is_list(given):
            raise TypeError(f"The sentences of {name} must be a list of strings.")
        given = tuple(_string(each, f"Sentence {i} of {name}") for i, each in enumerate(given))
        longest = max(map(len, given), default=0)
        limits.check(f"A sentence of {name}", longest, limits.SENTENCE_CHARS)
        text = "".join(given)
    if title is not None:
        title = _string(title, f"The title of {name}")
        limits.check(f"The title of {name}", len(title), limits.SENTENCE_CHARS)
    if headings is not None:
        if not _is_list(headings):
            raise TypeError(f"The headings of {name} must be a list of strings.")
        headings = tuple(_string(each, f"A heading of {name}") for each in headings)
        size = sum(map(len, headings)) + len(headings)
        limits.check(f"The headings' text in {name}", size, limits.SENTENCE_CHARS)
    if id_ is not None or meta is not None:
        try:
            json.dumps([id_, meta])
        except (TypeError, ValueError) as error:
            raise TypeError(f"The id and meta of {name} must be JSON: {error}.") from None
    return Passage(_string(text, f"The text of {name}"), title, id_, meta, given, headings)


def read_question(question: Any) -> str:
    limits.check("The question", len(_string(question, "The question")), limits.QUESTION_CHARS)
    if not question.strip():
        raise ValueError("The question is empty.")
    return question.strip()


def read_statements(text: Any) -> str:
    limits.check("The text to check", len(_string(text, "The text to check")), limits.CLAIM_CHARS)
    if not text.strip():
        raise ValueError("The text to check is empty.")
    return str(text)


def read_passages(passages: Any, other_keys: bool = False) -> list[Passage]:
    """With `other_keys`, a dict's unknown keys are ignored, unless they look like a slip."""
    if not _is_list(passages):
        raise TypeError(f"The passages must be a list, not {type(passages).__name__}.")
    passages = list(islice(passages, limits.PASSAGES + 1))
    if len(passages) > limits.PASSAGES:
        raise ValueError(f"The question has more passages than the limit of {limits.PASSAGES:,}.")
    read = [_passage(value, f"passage {i}", other_keys) for i, value in enumerate(passages)]
    limits.check("The passages' text", sum(len(p.text) for p in read), limits.RECORD_CHARS)
    return read
