"""Reads plain text, in which only the layout has a meaning."""

from collections.abc import Iterator

from ...document.blocks import Block, Document
from ...document.grid import cells_of, column_names
from ...document.parsing import find_blocks
from .decoding import decode_lines


def _typed(text: str) -> Iterator[Block]:
    line, counted = 1, 0
    for kind, start, body, end, level in find_blocks(text):
        line, counted = line + text.count("\n", counted, start), start
        words, marker = text[body:end], text[start:body].strip(" \t>\ufeff")
        if not words and kind != "header":
            continue
        if kind == "code":  # its first line keeps its indent
            words = text[text.rfind("\n", 0, start) + 1 : end]
        places = range(line, line + words.count("\n") + 1)
        if kind in ("header", "row"):
            yield Block(kind, words, places, cells=cells_of(words) if words else ())
        elif kind == "caption":
            yield Block(kind, " ".join(dict.fromkeys(filter(None, cells_of(words)))), places)
        elif kind == "heading":
            closed = words.rstrip("#")
            yield Block(kind, closed.rstrip() if closed.endswith(" ") else words, places, level)
        elif kind != "rule":
            yield Block(kind, words, places, level, marker.strip("[^]:") if body > start else "")


def text_blocks(text: str) -> list[Block]:
    """Several lines of column names become one header."""
    blocks, names = list[Block](), list[list[str]]()
    for block in _typed(text):
        names = [*names, list(block.cells)] if block.kind == "header" and block.cells else []
        if len(names) > 1:
            width = max(map(len, names))
            columns = column_names([row + [""] * (width - len(row)) for row in names])
            blocks[-1] = blocks[-1]._replace(text="", cells=columns)
        else:
            blocks.append(block)
    return blocks


def read_plain(data: bytes) -> Document:
    return Document(text_blocks(decode_lines(data)))
