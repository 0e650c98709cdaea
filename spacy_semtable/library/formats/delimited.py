"""Reads CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from ...document.blocks import Document
from ...text import limits
from .budget import Budget
from .decoding import decode_lines
from .sheets import Sheet, grid_blocks

_SEPARATORS = "\t;|,"  # a tie goes to the one that is less likely to be part of a text
_HINT = re.compile(r'(?i)"?sep=(.)"?[,;\t]*$')


def csv_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its first line. The header alone gives the separator."""
    header = text.lstrip().partition("\n")[0]
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))
    separator, line = max(",;\t|", key=header.count), 1
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for row in reader:
        if any(map(str.strip, row)) and row != ["sep=", ""]:  # Excel's hint
            yield line, row
        line = reader.line_num + 1


def _loose_row(line: str, separator: str) -> list[str]:
    own = re.escape(separator)
    cell = rf'(?:^|(?<={own})) *+(?:"((?:[^"]|"")*+)" *+(?={own}|$)|([^{own}]*))'
    return [inner.replace('""', '"') or bare for inner, bare in re.findall(cell, line.rstrip("\n"))]


def _rows(lines: Sequence[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """A quotation mark that does not close at the end of a cell is text, and takes no lines."""
    start = read = 0
    while start < len(lines):
        stop = len(lines) if read < 9 * len(lines) else start + 1  # else it would take for ever
        rest, at = map(lines.__getitem__, range(start, stop)), start
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                yield at + 1, row
                at = start + reader.line_num
        except csv.Error:
            yield at + 1, _loose_row(lines[at], separator)
            at += 1
        start, read = at, read + reader.line_num


def _separator(lines: Sequence[str]) -> str:
    """The one that parts most rows, and most into the same number of cells."""
    top = list(islice(filter(str.strip, lines), 300))

    def score(separator: str) -> int:
        widths = Counter(len(row) for _, row in _rows(top, separator))
        lone = widths.pop(1, 0)
        return max(widths.values()) + widths.total() if widths and lone < 5 * widths.total() else 0

    return max(_SEPARATORS, key=score)


def read_csv(data: bytes) -> Document:
    limits.check("it", len(data), limits.TEXT_BYTES, "bytes")
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))
    text, sheet, places, budget = decode_lines(data), Sheet(), {}, Budget()
    limits.check("it", text.count("\n"), 2 * limits.BLOCKS, "lines")
    limits.check("it", max(map(text.count, _SEPARATORS)), limits.CELLS, "cells")
    lines = io.StringIO(text).readlines()
    if hint := _HINT.match(lines[0] if lines else ""):
        lines[0] = ""
    for y, (line, row) in enumerate(_rows(lines, hint[1] if hint else _separator(lines))):
        if cells := {x: cell for x, cell in enumerate(map(str.strip, row)) if cell}:
            sheet.rows[y], places[y] = cells, line
    blocks = grid_blocks(sheet, budget)
    return Document([block._replace(places=[places[block.places[0]]]) for block in blocks])
