"""Frames as plain offsets, the form in which they are computed and stored."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

KINDS = ("verb", "noun", "adjective")
VERB, ROW = KINDS[0], "row"  # the labeller finds the KINDS, and a table gives the rows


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


def pack_frames(frames: Iterable[FrameRecord], origin: int) -> str:
    """Frames as JSON, with offsets counted from `origin`. A string is cheap to copy with a Doc."""
    ordered = sorted(frames, key=lambda frame: frame.start)
    return json.dumps([frame.shifted(-origin) for frame in ordered], separators=(",", ":"))


@lru_cache(maxsize=8)
def unpack_frames(packed: str) -> tuple[FrameRecord, ...]:
    return tuple(
        FrameRecord(start, end, roleset, kind, tuple(map(Argument._make, arguments)))
        for start, end, roleset, kind, arguments in json.loads(packed)
    )


class GoldSentence(NamedTuple):
    """A training sentence. In a `partial` one, a word without a frame may still be a predicate."""

    words: list[str]
    tags: list[str]
    frames: list[FrameRecord]
    partial: bool = False
