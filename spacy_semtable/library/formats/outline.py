"""Settles a document's headings, its items' levels and where its footnotes stand."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile
from typing import NamedTuple

from ...document.blocks import Block

BOLD = 1_000  # the level of a heading that is so far only a bold line
_UNSTYLED = 10  # below every level that a style gives
_NUMBER = re.compile(
    r"(\d{1,3}(?:\.\d{1,3})+\.?(?=\s+[^a-z\s])|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})\)"
    r"|(?:\d{1,3}|[a-z]|[ivx]{2,5})\.|[•●▪◦·]|(?=[☐☒]))\s*(?<![^\s•●▪◦·])(?=\S)"
)
_CAPTION = re.compile(r"(?i)(table|figure|fig\.|chart) \d")
_CITATION = re.compile(r"\[([^\[\]]{1,40})\]")
_MOST_WORDS, _MOST_BOLD_WORDS = 25, 12


def _as_text(block: Block) -> Block:
    """An item, if it has a number or starts with one."""
    if block.marker:
        return block._replace(kind="item", level=block.level % BOLD)
    if not (number := _NUMBER.match(block.text)):
        return block._replace(kind="paragraph", level=block.level % BOLD)
    marker = number[1] if len(number[1]) > 1 else "-"
    return Block("item", block.text[number.end() :], block.places, block.level % BOLD, marker)


def _is_clause(heading: Block) -> bool:
    item = _as_text(heading)
    words = item.text.split()
    if len(words) > _MOST_WORDS:
        return not item.text.endswith("?")
    plain = sum(word.islower() for word in words)
    sentence = plain > {".": 3, ":": 1}.get(item.text[-1], _MOST_WORDS)
    return item.kind == "item" and (sentence or item.text.endswith((";", ",", " and", " or")))


def _without_clauses(blocks: Sequence[Block]) -> Iterator[Block]:
    """Contracts number their clauses by giving them a heading's style."""
    votes = defaultdict(list)
    for block in blocks:
        if block.kind == "heading" and block.level < BOLD:
            votes[block.level].append(_is_clause(block))
    styles = {level for level, own in votes.items() if 2 * sum(own) > len(own)}
    inside = BOLD
    for block in blocks:
        if block.kind == "heading" and block.level < BOLD:
            numbered = _NUMBER.match(block.text)
            if _is_clause(block) or (numbered and (block.level in styles or block.level > inside)):
                inside = min(inside, block.level)
                block = _as_text(block if numbered else block._replace(level=0))
            else:
                inside = BOLD
        yield block


def _bold_heading(block: Block) -> Block | None:
    text, marker = block.text, block.marker
    if block.level or len(text.split()) > _MOST_BOLD_WORDS or not re.match(r"\d|$", marker):
        return None
    if re.search(r"[:;,!]$|: .*\d|^[\W\d]*$", text) or (
        text[-1] == "." and not (marker and text.istitle())
    ):
        return None
    rank = max(1, len(re.findall(r"\d+", marker)))
    return Block(
        "heading", " ".join([*marker.split(), *text.split()]), block.places, _UNSTYLED + rank
    )


def _with_bold_headings(blocks: Sequence[Block]) -> list[Block]:
    """A bold line must have something under it, in a file whose styles give it no subheadings."""
    body = dropwhile(lambda block: block.kind == "heading", blocks)
    styled = len({b.level for b in body if b.kind == "heading" and b.level < BOLD}) > 1
    found, below = list[Block](), 0  # the level of what follows
    for block in reversed(blocks):
        bold = block.kind == "heading" and block.level >= BOLD
        if bold or block.kind == "paragraph":
            block = _as_text(block)
        after = found[-1] if found else block
        listed = (
            block.marker
            and not after.level
            and _shape(after.marker, ()) == _shape(block.marker, ())
        )
        if block.kind == "paragraph" and _CAPTION.match(block.text):
            short = len(block.text.split()) <= _MOST_WORDS
            block = block._replace(kind="caption") if short and after.kind == "header" else block
        elif bold and not styled and not listed and (heading := _bold_heading(block)):
            if below > heading.level:
                block = heading
            elif found and len(found) == len(blocks) - 1:  # the title
                block = heading._replace(level=_UNSTYLED)
        below = block.level if block.kind == "heading" else BOLD
        found.append(block)
    return found[::-1]


class _Open(NamedTuple):
    """An item that later ones may lie inside. `shape` is the first marker of its kind."""

    depth: int
    shape: str
    item: Block


def _shape(marker: str, above: Sequence[_Open]) -> str:
    letters = marker.strip("().")
    if not letters.isalpha():
        return re.sub(r"\d+", "1", marker).rstrip(".")
    before = marker.replace(letters, chr(ord(letters[0]) - 1))
    roman = not letters.lower().strip("ivx") and all(e.item.marker != before for e in above)
    first = "i" if roman else "a"
    return marker.replace(letters, first if letters.islower() else first.upper())


def _holds(outer: _Open, inner: _Open) -> bool:
    if outer.shape[0] == inner.shape[0] == "1" and outer.shape.count(".") != inner.shape.count("."):
        return len(outer.shape) < len(inner.shape)
    lettered = inner.shape[0] not in "1-" and outer.shape != "-"
    starts = outer.shape[0] == "1" or inner.item.marker.rstrip(".") == inner.shape.rstrip(".")
    return outer.depth < inner.depth or outer.item.text.endswith(":") or (lettered and starts)


def _nested(blocks: Sequence[Block]) -> Iterator[Block]:
    """Numbers that were typed, or that belong to separate lists, nest by their shape."""
    above: list[_Open] = []
    for block in blocks:
        if block.kind == "item":
            own = _Open(block.level, _shape(block.marker, above), block)
            kinds = [each[:2] for each in above]
            if own[:2] in kinds:
                del above[kinds.index(own[:2]) :]
            while above and own[:2] not in kinds and not _holds(above[-1], own):
                above.pop()
            block = block._replace(level=len(above))
            above.append(own)
        elif block.kind in ("paragraph", "code") and block.level:
            while above and above[-1].depth >= block.level:
                above.pop()
            block = block._replace(level=len(above))
        elif block.kind in ("heading", "paragraph"):
            above.clear()
        yield block


def outline(blocks: Sequence[Block], titles: bool = False) -> list[Block]:
    """A bold line comes as a heading whose level is `BOLD` more than it would have as text.

    With `titles`, the other headings are those of slides, which may well be sentences.
    """
    blocks = blocks if titles else list(_without_clauses(blocks))
    return list(_nested(_with_bold_headings(blocks)))


def with_notes(blocks: Sequence[Block], notes: Mapping[str, Sequence[Block]]) -> list[Block]:
    """Each note follows the first block that has its mark in brackets, or that block's table."""
    if not notes:
        return list(blocks)
    left, found, due = dict(notes), list[Block](), list[Block]()

    def note(mark: str, level: int = 0) -> list[Block]:
        own = left.pop(mark, ())
        lines = (b.text or " | ".join(b.cells) for b in own)
        text = " ".join(" ".join(lines).split())
        return [Block("footnote", text, own[0].places[:1], level, mark)] if text else []

    for block in blocks:
        if block.kind not in ("header", "row"):
            found += due
            due = []
        found.append(block)
        level = 0 if block.kind == "heading" else block.level + (block.kind == "item")
        for mark in _CITATION.findall(" ".join([block.text, *block.cells])):
            due += note(mark, level)
    return found + due + [block for mark in list(left) for block in note(mark)]
