"""Sentences that belong together: lists, tables, code, quotations, and rules with exceptions."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from .sentences import FENCE, ITEM

_RULE = re.compile(r"[-=+|:\s]*")
EXCEPTION = re.compile(
    r"(?:However|But|Except|Unless|Otherwise|Notwithstanding|Provided that|Exceptions?\b"
    r"|(?:The|An|One)(?: only| sole)? exception"
    r"|(?:This|That|These|It|The (?:above|foregoing))(?: \w+){0,2} "
    r"(?:(?:does|do|shall|will)(?: not|n['’]t) (?:apply|cover|include|extend)|excludes?"
    r"|(?:applies|apply) only|only appl(?:y|ies)|(?:is|are) waived))\b"
)
# "But" and "However" also open any turn in a story, so they count only after words such as these.
_RULING = re.compile(
    r"(?i)\b(?:may|must|shall|can|cannot|should|you|allowed|permitted|entitled|required|eligible"
    r"|free|default|covere?[sd]|(?:is|are) \w+(?:ed|able))\b"
)
_LONGEST_QUOTATION = 8  # sentences

_Offsets = tuple[int, int]


class Block(NamedTuple):
    """Sentences by their index. `lead` is a lead-in, a table's header, or a rule."""

    kind: Literal["list", "steps", "table", "code", "quotation", "exception"]
    lead: int | None
    members: Sequence[int]


def is_rule(sentence: str) -> bool:
    """A line that only draws something: a fence, or what lies under a table's header."""
    return bool(_RULE.fullmatch(sentence) or FENCE.match(sentence))


def find_cells(text: str, start: int, end: int) -> list[_Offsets]:
    """The cells of a table's row. There are none in any other sentence."""
    row = text[start:end]
    mark = "|" if row.startswith("|") or " | " in row else "\t"
    if mark not in row or "\n" in row:
        return []
    cuts = [-1, *(m.start() for m in re.finditer(rf"(?<!\\)[{mark}]", row)), len(row)]
    cells = [(start + i + 1, start + j) for i, j in zip(cuts, cuts[1:], strict=False)]
    return cells[row[0] == "|" : len(cells) - (row[-1] == "|")]


class _Passage:
    def __init__(self, text: str, sentences: Sequence[_Offsets]) -> None:
        self.text, self.offsets = text, sentences
        self.said = [text[start:end] for start, end in sentences]
        ends = [sentences[0][0], *(end for _, end in sentences)]
        self.gaps = [text[end:start] for end, (start, _) in zip(ends, sentences, strict=False)]

    def depth(self, i: int) -> int:
        return len(self.gaps[i].rpartition("\n")[2]) if "\n" in self.gaps[i] else 0

    def lead_of(self, first: int, colon: bool) -> int | None:
        if not first or is_rule(said := self.said[first - 1]):
            return None
        heading = said[0] == "#" or (said[-1].isalnum() and len(said) < 60)
        return first - 1 if not colon or heading or said.rstrip("*_")[-1:] in ":?" else None

    def block_at(self, i: int) -> Block | None:
        said, stop = self.said, i + 1
        if FENCE.match(said[i]):
            stop = next((j for j in range(stop, len(said)) if FENCE.match(said[j])), len(said) - 1)
            return Block("code", self.lead_of(i, False), range(i, stop + 1))
        if width := len(find_cells(self.text, *self.offsets[i])):
            while stop < len(said) and (
                is_rule(said[stop]) or len(find_cells(self.text, *self.offsets[stop])) == width
            ):
                stop += 1
            if stop == i + 1:
                return None
            if is_rule(said[i + 1]) or (width > 2 and not re.search(r"\d", said[i])):
                return Block("table", i, range(i + 1, stop))
            return Block("table", None, range(i, stop))
        if item := ITEM.match(said[i]):
            while stop < len(said) and (
                ITEM.match(said[stop]) or "\n" not in self.gaps[stop] or self.depth(stop)
            ):
                stop += 1
            return Block(
                "steps" if item["count"] else "list", self.lead_of(i, True), range(i, stop)
            )
        if i and said[i - 1].endswith(":") and "\n" in self.gaps[i]:
            # Indented code, or items that have lost their bullets.
            while stop < len(said) and (
                self.gaps[stop].count("\n") < 2 or self.depth(stop) > self.depth(i - 1) + 1
            ):
                stop += 1
            return Block("list", i - 1, range(i, stop))
        return None

    def laid_out(self) -> Iterator[Block]:
        i = 0
        while i < len(self.said):
            if (block := self.block_at(i)) is None:
                i += 1
                continue
            i = block.members[-1] + 1
            if members := [j for j in block.members if not is_rule(self.said[j])]:
                yield block._replace(members=members)

    def quotations(self) -> Iterator[Block]:
        opened = None
        for i, said in enumerate(self.said):
            if self.gaps[i].count("\n") > 1 or i - (opened or 0) >= _LONGEST_QUOTATION:
                opened = None
            marks = re.findall(r'(?<![\w.,!?])["“](?=\w)|(?<=\S)(["”])(?!\w)', said)
            if marks and marks[0] and opened is not None:
                yield Block("quotation", None, range(opened, i + 1))
            if marks:
                opened = None if marks[-1] else i

    def exceptions(self) -> Iterator[Block]:
        for i, said in enumerate(self.said[1:], 1):
            cue = EXCEPTION.match(said)
            if cue and (cue[0] not in ("However", "But") or _RULING.search(self.said[i - 1])):
                yield Block("exception", i - 1, [i])


def find_blocks(text: str, sentences: Sequence[_Offsets]) -> list[Block]:
    """The blocks of one passage. Blank sentences are in none."""
    filled = [i for i, (start, end) in enumerate(sentences) if start < end]
    if len(filled) < 2:
        return []
    passage = _Passage(text, [sentences[i] for i in filled])
    return [
        Block(kind, None if lead is None else filled[lead], [filled[i] for i in members])
        for kind, lead, members in (
            *passage.laid_out(),
            *passage.quotations(),
            *passage.exceptions(),
        )
    ]
