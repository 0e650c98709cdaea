"""Frames as plain offsets, the form in which they are computed and stored."""

from collections.abc import Sequence
from typing import Any, NamedTuple

VERB, NOUN, ADJECTIVE = KINDS = ("verb", "noun", "adjective")


class Argument(NamedTuple):
    role: str
    start: int
    end: int


class FrameRecord(NamedTuple):
    """A predicate and its arguments. Offsets count words or characters; ends are exclusive."""

    start: int
    end: int
    roleset: str | None
    kind: str
    arguments: tuple[Argument, ...]

    def shifted(self, by: int) -> "FrameRecord":
        arguments = tuple(Argument(role, i + by, j + by) for role, i, j in self.arguments)
        return FrameRecord(self.start + by, self.end + by, self.roleset, self.kind, arguments)

    def mapped(self, starts: Sequence[int], ends: Sequence[int]) -> "FrameRecord":
        """Change from word offsets to other units, given where each word starts and ends."""
        arguments = tuple(Argument(role, starts[i], ends[j - 1]) for role, i, j in self.arguments)
        return self._replace(start=starts[self.start], end=ends[self.end - 1], arguments=arguments)

    def pack(self) -> list[Any]:
        return [*self[:4], [list(argument) for argument in self.arguments]]

    @classmethod
    def unpack(cls, packed: Sequence[Any]) -> "FrameRecord":
        start, end, roleset, kind, arguments = packed
        return cls(start, end, roleset, kind, tuple(Argument(*each) for each in arguments))


class GoldSentence(NamedTuple):
    """A training sentence. In a `partial` one, a word without a frame may still be a predicate."""

    words: list[str]
    tags: list[str]
    frames: list[FrameRecord]
    partial: bool = False
