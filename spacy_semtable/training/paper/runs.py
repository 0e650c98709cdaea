"""What a run is, what it gives, and the journal that lets a workflow resume."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ..._stored import replacing

_VERSION = 1  # raise it when the same run would give another result


@dataclass(frozen=True)
class Setting:
    """The questions with at most, or exactly, `s` sentences and `v` verbs in the fullest one."""

    s: int
    v: int | None = None  # None: any number
    exact: bool = False

    def keeps(self, sentences: int, verbs: int) -> bool:
        if self.exact:
            return (sentences, verbs) == (self.s, self.v)
        return sentences <= self.s and (self.v is None or verbs <= self.v)

    def __str__(self) -> str:
        sign = "=" if self.exact else "≤"
        return f"s {sign} {self.s}" + ("" if self.v is None else f", v {sign} {self.v}")


@dataclass(frozen=True)
class Run:
    model: Literal["cnn", "bert", "lexical", "first_sentence", "every_sentence"]
    setting: Setting
    config: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    size: int | None = None  # the most training questions; None for all that the setting keeps


@dataclass(frozen=True)
class Result:
    """`scores` has a list for each dev question, or None where the run's setting drops it."""

    scores: list[list[float] | None]
    threshold: float = 0.5
    train_questions: int | None = None
    parameters: int | None = None
    seconds_a_question: float | None = None  # processor time to predict
    epochs: Sequence[dict[str, float]] = ()  # the dev metrics after each, at a threshold of 0.5


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Journal:
    """A file for each finished job, named after everything that its outcome depends on."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, job: Any, suffix: str = ".json") -> Path:
        return self._folder / f"{digest([_VERSION, job])}{suffix}"

    def once(self, job: Any, do: Callable[[], Any]) -> Any:
        try:
            return json.loads(self.path(job).read_bytes())
        except (FileNotFoundError, ValueError):  # a power cut can leave a file empty
            pass
        text = json.dumps(do())
        with replacing(self.path(job)) as scratch:
            scratch.write_text(text)
        return json.loads(text)
