"""Fills in templates and lays out small files, keeping the line on which each sentence stands."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

Evidence = tuple[str, int, str]  # a file's name, a line number from 1, and text on that line
T = TypeVar("T")


def lower_first(text: str) -> str:
    return text if re.match(r"I\b", text) else text[0].lower() + text[1:]


def upper_first(text: str) -> str:
    return text[0].upper() + text[1:]


def mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) is not None


class Dice(random.Random):
    """The random choices of one folder."""

    def __init__(self, seed: str, pools: dict[str, str]) -> None:
        super().__init__(seed)
        self._pools = pools
        self._held: dict[str, str] = {}
        self._values: set[str] = set()

    def chance(self, share: float) -> bool:
        return self.random() < share

    def some(self, items: Sequence[T], least: int, most: int) -> list[T]:
        return self.sample(items, min(self.randint(least, most), len(items)))

    def fill(self, template: str) -> str:
        """Replaces each `<a|b>`, `<=a|b>`, `<low-high:step>` and `<pool>`."""
        return re.sub(r"<([^<>]+)>", lambda slot: self._slot(slot[1]), template)

    def _slot(self, slot: str) -> str:
        if span := re.fullmatch(r"(\d+)-(\d+)(?::(\d+))?", slot):
            return f"{self.randrange(int(span[1]), int(span[2]) + 1, int(span[3] or 1)):,}"
        if slot.startswith("="):
            return self._held.setdefault(slot, self._slot(slot[1:]))
        return self.choice(slot.split("|")) if "|" in slot else self.fill(self._pools[slot])

    def value(self, template: str) -> str:
        """A value that is new to the folder, unless the template has run out of them."""
        tries = (self.fill(template) for _ in range(30))
        value = next((each for each in tries if each not in self._values), self.fill(template))
        self._values.add(value)
        return value

    def near_codes(self, template: str, count: int) -> list[str]:
        """Codes that each differ from an earlier one by a digit, or by two digits' order."""
        codes = [self.fill(template)]
        while len(codes) < count:
            code = list(self.choice(codes))
            *_, before, last = (i for i, character in enumerate(code) if character.isdigit())
            if self.chance(0.2):
                code[before], code[last] = code[last], code[before]
            else:
                code[self.choice([before, last, last])] = str(self.randint(1, 9))
            codes += {"".join(code)} - set(codes)
        return codes


@dataclass
class Page:
    """A file that is being written. Its size counts sentences, items and rows."""

    name: str
    lines: list[str] = field(default_factory=list)
    size: int = 0

    def _block(self, lines: list[str]) -> int:
        self.lines += [*lines, ""]
        return len(self.lines) - len(lines)

    def heading(self, text: str, level: int) -> None:
        self._block([text if self.name.endswith(".txt") else f"{'#' * level} {text}"])

    def items(self, texts: list[str], marks: str | Iterable[str] = "- ") -> list[Evidence]:
        marks = [marks] * len(texts) if isinstance(marks, str) else marks
        first = self._block([mark + text for mark, text in zip(marks, texts, strict=True)])
        self.size += len(texts)
        return [(self.name, first + i, text) for i, text in enumerate(texts)]

    def paragraph(self, sentences: list[str]) -> list[Evidence]:
        line = self._block([" ".join(sentences)]) if sentences else 0
        self.size += len(sentences)
        return [(self.name, line, sentence) for sentence in sentences]

    def table(self, header: list[str], rows: list[list[str]]) -> list[Evidence]:
        lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
        first = self._block(lines)
        self.size += len(rows)
        return [(self.name, first + i, line) for i, line in enumerate(lines)][2:]

    def pad(self, fillers: list[str], dice: Dice) -> None:
        """Closes a file of under five sentences with fillers that it does not have yet."""
        if self.size < 5:
            unused = [each for each in fillers if each not in self.text]
            self.heading(dice.choice(["General", "Notes", "Other matters", "Good to know"]), 2)
            self.paragraph(dice.some(unused, 5 - self.size, 6 - self.size))

    @property
    def text(self) -> str:
        return "\n".join(self.lines)
