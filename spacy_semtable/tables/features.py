"""How tables and scalars are declared. A model's arrays, names and reasons follow from these."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from .._features import Feature
from ..document.sections import Section
from ..text.words import Word

ROLE_COLUMNS = ("V", "ARG0", "ARG1", "ARG2", "ARG3-5", "ARGM-TMP", "ARGM-LOC", "ARGM", "outside")
# "sentence" is the sum of the role columns. Merging roles leaves these two.
PLAIN_COLUMNS = ("title", "sentence")
# How a reason reads: as support, as a fault, or as neither.
FOR, AGAINST, NEUTRAL = 1, -1, 0


@dataclass(slots=True)
class Hit:
    """A word that a table has something to say about. Each table adds what its channels need."""

    word: Word | None  # None for a word of the title
    asked: Word | None  # the question's word that it answers to
    partner: Section | None  # what it links to

    @property
    def claim(self) -> str:
        """Neighbouring hits share a reason only if they make the same claim."""
        return ""


H = TypeVar("H", bound=Hit)
S = TypeVar("S")


class Mark(NamedTuple):
    """A hit with its value in each channel of its table. A cell is the sum of its marks."""

    table: str
    hit: Hit
    values: list[float]


class Phrase(NamedTuple):
    """The pieces from which a table words a reason. Users' words are quoted."""

    own: str  # the sentence's words; empty for the title's
    other: str  # those that they match
    where: str  # their role, such as "the designer"; may be empty
    subject: str  # such as '"Ines Valk", the designer here,'
    unit: str  # "passage" or "section"
    link: str  # what a bridge leads to, to the end of the line


@dataclass(frozen=True)
class Table(Generic[S, H]):
    """`find` gives a sentence's hits. A string `reason` is a template over a Phrase's fields."""

    name: str
    find: Callable[[S], Iterable[H]]
    reason: str | Callable[[Phrase], str]
    channels: Sequence[Feature[H]]
    tone: int = FOR
    on_question: bool = False  # its cells lie on the question's words, in their roles there

    @cached_property
    def _computations(self) -> list[Callable[[H], float]]:
        return [channel.compute for channel in self.channels]

    def marks(self, sentence: S) -> list[Mark]:
        name, computations = self.name, self._computations
        return [Mark(name, hit, [f(hit) for f in computations]) for hit in self.find(sentence)]

    def word(self, phrase: Phrase, totals: Sequence[float]) -> str:
        """The first filled channel that has a reason of its own comes before the table's."""
        own = (c.reason for c, total in zip(self.channels, totals, strict=True) if total)
        reason = next(filter(None, own), self.reason)
        return reason.format(**phrase._asdict()) if isinstance(reason, str) else reason(phrase)


Values = Mapping[str, Any]  # a group's scalars by name, and the sentence's `index` in its section


class Statement(Generic[S]):
    """Scalars that one reason speaks of. Without a `reason`, they count towards the bias."""

    def __init__(
        self,
        reason: str | Callable[[Values], str] | None,
        *scalars: Feature[S],
        tone: int = NEUTRAL,
    ) -> None:
        self.reason, self.scalars, self.tone = reason, scalars, tone


class ScalarGroup(Generic[S]):
    """`name` is the `table` of its reasons. Each scalar is 0 in the commonest case for a fact."""

    def __init__(self, name: str, *statements: Statement[S]) -> None:
        self.name, self.statements = name, statements
        self.scalars = [scalar for statement in statements for scalar in statement.scalars]


class Features:
    """All that one network reads, in the order of its arrays."""

    def __init__(self, tables: Sequence[Table], groups: Sequence[ScalarGroup]) -> None:
        self.tables, self.groups = {table.name: table for table in tables}, groups
        self.scalars = [scalar for group in groups for scalar in group.scalars]
        self.slices, self.channel_count = dict[str, slice](), 0
        for table in tables:
            first, self.channel_count = self.channel_count, self.channel_count + len(table.channels)
            self.slices[table.name] = slice(first, self.channel_count)

    def __deepcopy__(self, memo: dict) -> "Features":
        return self

    def channel_names(self) -> Iterator[str]:
        return (f"{name}.{c.name}" for name, table in self.tables.items() for c in table.channels)

    def scalar_names(self) -> Iterator[str]:
        return (f"{group.name}.{s.name}" for group in self.groups for s in group.scalars)
