"""Which block each one leans on: an item on its lead-in, a row on its header and caption."""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from .blocks import Kind
from .grid import cells_of, is_label

_LONGEST_TITLE = 60
_MOST_LEADS = 5
EXCEPTION = re.compile(
    r"(?:However|But|Except|Unless|Otherwise|Notwithstanding|Provided that|Exceptions?\b"
    r"|(?:The|An|One)(?: only| sole)? exception"
    r"|(?:This|That|These|It|The (?:above|foregoing))(?: \w+){0,2} "
    r"(?:(?:does|do|shall|will)(?: not|n['’]t) (?:apply|cover|include|extend)|excludes?"
    r"|(?:applies|apply) only|only appl(?:y|ies)|(?:is|are) waived))\b"
)
# What follows is a whole contract, whose clauses stand alone.
_PREAMBLE = re.compile(r"(?i)\bagreed? (?:as follows|(?:to |on )?the following[a-z ]*):$")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CELL_END = re.compile(r"\t|\|(?<!\\\|)")
_TOTAL = re.compile(r"(?i)\W*(?:total|net)\b")


class Outlined(NamedTuple):
    """A block, with its words as they are written out."""

    kind: Kind
    level: int
    text: str


def ends_open(text: str) -> bool:
    return text.rstrip("*_ ").endswith(":")


def is_title(text: str) -> bool:
    return len(text) < _LONGEST_TITLE and text.rstrip("*_")[-1:].isalnum()


def _is_term(item: str) -> bool:
    """A name or a question, which the paragraphs inside the item explain."""
    return len(item) < 2 * _LONGEST_TITLE and item.rstrip("*_ ")[-1:] not in ".!;,"


def _leads(block: Outlined, parent: bool) -> bool:
    """An item's parent needs no colon, but a full stop closes it."""
    said = block.text.rstrip("*_ ")
    if block.kind not in ("heading", "paragraph", "item") or _PREAMBLE.search(said[-60:]):
        return False
    unfinished = parent and not said.endswith((".", "!", ";", "”", '"'))
    return block.kind == "heading" or said[-1:] in ":?" or is_title(said) or unfinished


def _is_label(block: Outlined) -> bool:
    """Nearly every row has two different texts, which is quick to see."""
    if block.kind != "row" or len({*map(str.strip, _CELL_END.split(block.text)), ""}) > 2:
        return False
    return is_label(cells_of(block.text))


def _of_row(
    blocks: Sequence[Outlined], leads: list[int | None], named: Set[int], i: int, before: int
) -> int | None:
    """Its header, or a row above it that only names those below, until their total.

    Of two such rows together, the first holds the second and the labels that take its place.
    """
    if blocks[before].kind != "row":
        return before
    if not named:
        return leads[before]
    chain = [*[before] * (before in named), *chain_of(leads, before)]
    labels = [j for j in chain if blocks[j].kind == "row"]
    header = next((j for j in chain if j not in labels), None)
    if i not in named:
        left = labels[bool(_TOTAL.match(blocks[before].text)) and labels[:1] != [before] :]
        return left[0] if left else header
    outer = labels[-1] if labels and labels[-1] + 1 in named else None
    if outer is None or (outer != before and i + 1 in named):
        return header
    return header if all(_YEAR.search(blocks[j].text) for j in (i, outer)) else outer


def find_leads(blocks: Sequence[Outlined]) -> list[int | None]:
    """For each block, the earlier one that it cannot be read without."""
    leads: list[int | None] = [None] * len(blocks)
    items: list[int] = []  # the latest of each level, outermost first
    named = {i for i, block in enumerate(blocks) if _is_label(block)}
    before = None
    for i, (kind, level, _) in enumerate(blocks):
        if kind in ("rule", "footnote"):
            continue
        sibling = None
        while items and (kind == "heading" or blocks[items[-1]].level >= level):
            sibling = items.pop()
        if before is None or kind == "heading":
            pass
        elif kind == "row":
            leads[i] = _of_row(blocks, leads, named, i, before)
        elif kind in ("caption", "header") and blocks[before].kind in ("caption", kind):
            leads[i] = before if blocks[before].text else None
        elif kind == "item" and sibling is not None:
            leads[i] = leads[sibling]
        elif kind == "item":
            leads[i] = before if _leads(blocks[before], blocks[before].level < level) else None
        elif kind == "paragraph" and items and _is_term(blocks[items[-1]].text):
            leads[i] = before if ends_open(blocks[before].text) else items[-1]
        elif blocks[before].kind in ("heading", "paragraph", "item"):
            # A table's unit often stands alone above it, in brackets.
            titled = kind != "paragraph" and re.fullmatch(r"\(.{1,120}\)", blocks[before].text)
            if kind == "code" or titled or ends_open(blocks[before].text):
                leads[i] = before
            elif blocks[before][:2] == ("paragraph", level) and (
                level or blocks[before].text.endswith((";", "; and", "; or"))
            ):
                leads[i] = leads[before]
            elif kind != "paragraph" and is_title(blocks[before].text):
                leads[i] = before
        items += [i] * (kind == "item")
        before = i
    return leads


def chain_of(leads: Sequence[int | None], i: int) -> Iterator[int]:
    """Its lead, that one's lead, and so on."""
    for _ in range(_MOST_LEADS):
        if (lead := leads[i]) is None:
            return
        yield (i := lead)
