"""Reads a PDF's text with its headings, lists and tables, and without headers and footers."""

import re
import threading
from typing import Any

from ...text import limits
from .source import Source, table_lines

_EMPHASIS = re.compile(r"\\([^\w\s]|_)|\*+|`")
_ENDED = re.compile(r"[.!?:]\W*$")
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads


def _plain(text: str | None) -> str:
    return _EMPHASIS.sub(lambda mark: mark[1] or "", text or "")


def _lines(block: Any) -> list[str]:
    if block.kind == "heading":
        return [f"{'#' * block.level} {_plain(block.text)}"]
    if block.kind == "list_item":
        marker = block.marker if block.ordered else "-"
        return [f"{'  ' * (block.level or 0)}{marker} {_plain(block.text)}"]
    if block.kind == "table":
        rows = filter(None, [block.header, *block.rows])
        return table_lines([_plain(cell.text) for cell in row] for row in rows)
    if block.lines:
        return ["```", *block.lines, "```"]
    return [_plain(block.text)] if block.text else []


def read_pdf(data: bytes) -> Source:
    from liteparse import LiteParse, ParseError

    if b"%PDF-" not in data[:1024]:  # the library would hand any other type to LibreOffice
        raise ValueError("it is damaged, or is not a PDF")
    parser = LiteParse(
        ocr_enabled=False,
        output_format="markdown",
        extract_blocks=True,
        extract_links=False,
        quiet=True,
        max_pages=limits.PAGES + 1,
    )
    try:
        with _ONE_AT_A_TIME:
            pages = parser.parse(data).pages
    except ParseError as error:
        locked = "password" in str(error).lower()
        raise ValueError("it is encrypted" if locked else "it is damaged") from error
    if len(pages) > limits.PAGES:
        raise ValueError(f"it has more pages than the limit of {limits.PAGES:,}")
    lines, numbers, last = list[str](), list[int](), None
    for number, page in enumerate(pages, 1):
        for place, block in enumerate(page.blocks or ()):
            if own := _lines(block):
                runs_on = not place and last == "paragraph" and not _ENDED.search(lines[-1][-5:])
                joined = block.kind == last and (runs_on or last == "list_item")
                lines += own if joined else ["", *own]
                numbers += [number] * (len(lines) - len(numbers))
                last = block.kind
    if not lines:
        raise ValueError("it has no text, and may be scanned")
    return Source("\n".join(lines), numbers, "page")
