"""A model's input, declared once with its name, its meaning and its computation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Feature(Generic[T]):
    """`reason`, where a table's channel has one, words the cells that the channel helps to fill."""

    name: str
    meaning: str
    compute: Callable[[T], Any]
    reason: str | None = None
