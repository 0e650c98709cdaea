"""Writes a file's blocks out as one text, and records where each lies in it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..document.blocks import Block, Placed
from ..document.grid import written_row

_TIGHT = {("item", "item"), ("header", "row"), ("row", "row")}


class Written(NamedTuple):
    """`numbers` has the place in the file of each line of `text`."""

    text: str
    blocks: list[Placed]
    numbers: list[int]


def words_of(block: Block) -> str:
    return block.text or (written_row(block.cells) if block.cells else "")


def _lines(block: Block, markup: bool) -> Iterator[tuple[str, str, str]]:
    """Each part's kind, marker and words. They read as Markdown, so a copy means the same."""
    kind, words, indent = block.kind, words_of(block), "  " * min(block.level, 8)
    if kind == "code":
        fence = "`" * max(3, *(len(run) + 1 for run in ["", *re.findall("`+", words)]))
        yield from [("rule", "", fence), (kind, "", words), ("rule", "", fence)]
    elif kind == "header":
        yield kind, "", words
        yield from [("rule", "", "|" + " --- |" * len(block.cells))] * bool(words)
    elif kind == "heading":
        yield kind, f"{'#' * max(1, min(6, block.level))} " * markup, words
    elif kind == "footnote" and block.marker:
        yield kind, f"[{block.marker.strip('[]')}] ", words
    else:
        inside = indent * (kind in ("item", "paragraph"))
        yield kind, inside + f"{block.marker} " * bool(block.marker), words


def write_blocks(blocks: Sequence[Block], markup: bool) -> Written:
    parts, placed, numbers, at, last = list[str](), list[Placed](), list[int](), 0, None
    for block in blocks:
        if last == block.kind == "row" and "\n" not in (words := words_of(block)):  # the usual
            parts += "\n", words
            numbers.append(block.places[0])
            placed.append(Placed("row", at + 1, at + 1, at := at + 1 + len(words), block.level))
            continue
        gap = "\n" if (last, block.kind) in _TIGHT and placed[-1].start < placed[-1].end else "\n\n"
        for kind, marker, words in _lines(block, markup):
            gap, marker = (gap * bool(words), marker) if at else ("", marker.lstrip())
            own = list(block.places[: (count := words.count("\n") + 1)])
            if kind == "rule":
                own = numbers[-1:] if numbers and placed[-1].kind == "code" else own
            numbers += own[:1] * (len(gap) - 1) + (own + own[-1:] * (count - len(own))) * bool(
                words
            )
            parts += gap, marker, words
            body = at + len(gap) + len(marker)
            start, at = body - len(marker.lstrip()), body + len(words)
            placed.append(Placed(kind, start, body, at, block.level))  # type: ignore[arg-type]
            gap = "\n"
        last = block.kind
    return Written("".join(parts), placed, numbers)
