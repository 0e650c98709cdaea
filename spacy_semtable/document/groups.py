"""Sentences that belong together: lists, tables, code, quotations, and rules with exceptions."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from .layout import Offsets
from .leads import EXCEPTION, ends_open
from .structure import Outline, Structure

# "But" and "However" also open any turn in a story, so they count only after words such as these.
_RULING = re.compile(
    r"(?i)\b(?:may|must|shall|can|cannot|should|you|allowed|permitted|entitled|required|eligible"
    r"|free|default|covere?[sd]|(?:is|are) \w+(?:ed|able))\b"
)
_LONGEST_QUOTATION = 8  # sentences


class Group(NamedTuple):
    """Sentences by their index. `lead` is a lead-in, a table's header, or a rule."""

    kind: Literal["list", "steps", "table", "code", "quotation", "exception"]
    lead: int | None
    members: list[int]


def _runs(outline: Outline) -> Iterator[Group]:
    """Outer lists come before those inside them. Numbered clauses stand alone unless led in."""
    found: list[Group] = []
    lists: list[tuple[int, Group | None]] = []  # those that are open, with their level
    last: tuple[tuple, Group] | None = None
    for b, block in enumerate(outline.blocks):
        if block.kind in ("rule", "footnote"):
            continue
        own, leading = outline.sentences[b], outline.leads[b]
        if block.kind == "row":
            leading = next(reversed(outline.header(b)), None)
        lead = None if leading is None else next(reversed(outline.sentences[leading]), None)
        depth = 0 if block.kind == "heading" else block.level + (block.kind == "item")
        lists = [each for each in lists if each[0] < depth]
        if block.kind == "item" and (not lists or lists[-1][0] < block.level):
            marker = outline.marker(block)
            led = leading is not None and ends_open(outline.words(outline.blocks[leading]))
            group = Group("steps" if any(map(str.isalnum, marker)) else "list", lead, [])
            clause = group.kind == "steps" and not re.fullmatch(r"\d+[.)]", marker)
            if clause and not led:
                for _, outer in lists:
                    found = [each for each in found if each is not outer or each.lead is not None]
            lists.append((block.level, group if led or not (clause or lists) else None))
            found += filter(None, [lists[-1][1]])
        elif block.kind in ("row", "code") or (block.kind == "paragraph" and lead is not None):
            if last is None or last[0] != (block.kind, lead):
                kind = {"row": "table", "code": "code"}.get(block.kind, "list")
                found.append(Group(kind, lead, []))  # type: ignore[arg-type]
                last = (block.kind, lead), found[-1]
            last[1].members.extend(own)
        else:
            last = None
        for _, outer in lists:
            if outer:
                outer.members.extend(own)
    starts = {
        own[0]
        for block, own in zip(outline.blocks, outline.sentences, strict=True)
        if own and block.kind == "item"
    }
    for group in found:  # one numbered paragraph is no procedure
        alone = group.kind == "steps" and len(starts.intersection(group.members)) < 2
        if group.members and not (alone and group.lead is None):
            yield group


def _quotations(text: str, sentences: dict[int, Offsets]) -> Iterator[Group]:
    opened: list[int] = []
    before = 0
    for i, (start, end) in sentences.items():
        if opened and (text.count("\n", before, start) > 1 or len(opened) >= _LONGEST_QUOTATION):
            opened = []
        opened, before = opened and [*opened, i], end
        marks = re.findall(r'(?<![\w.,!?])["“](?=\w)|(?<=\S)(["”])(?!\w)', text[start:end])
        if marks and marks[0] and opened:
            yield Group("quotation", None, opened)
        if marks:
            opened = [] if marks[-1] else [i]


def _exceptions(text: str, sentences: dict[int, Offsets]) -> Iterator[Group]:
    for (rule, before), (i, at) in pairwise(sentences.items()):
        cue = EXCEPTION.match(text, *at)
        if cue and (cue[0] not in ("However", "But") or _RULING.search(text, *before)):
            yield Group("exception", rule, [i])


def find_groups(outline: Outline) -> list[Group]:
    """Blank sentences are in none."""
    filled = {i: at for i, at in enumerate(outline.place.sentences) if at[0] < at[1]}
    if len(filled) < 2:
        return []
    return [*_runs(outline), *_quotations(outline.text, filled), *_exceptions(outline.text, filled)]


class Groups:
    """The groups of a Doc's passages, found when first needed."""

    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self._groups: dict[Outline, list[Group]] = {}
        self._parts: dict[Offsets, tuple[str, Offsets | None]] = {}

    def around(self, at: Offsets) -> Sequence[Group]:
        """Those of this sentence's passage."""
        if (outline := self.structure.outline(at[0])) not in self._groups:
            sentences, self._groups[outline] = outline.place.sentences, find_groups(outline)
            for kind, lead, members in self._groups[outline]:
                if kind not in ("quotation", "exception"):
                    above = None if lead is None else sentences[lead]
                    self._parts |= {sentences[i]: (kind, above) for i in members}
                    if above:
                        self._parts.setdefault(above, ("lead", None))
        return self._groups[outline]

    def part(self, at: Offsets) -> tuple[str, Offsets | None]:
        """Its innermost group's kind and lead. Leads themselves are "lead" and "header"."""
        self.around(at)
        if self.structure.kind(at) == "header":
            return "header", None
        return self._parts.get(at, ("", None))
