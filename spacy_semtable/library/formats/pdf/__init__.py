"""Reads a PDF into blocks. PDFium gives the letters and lines, and the layout is found here."""

import logging
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ....document.blocks import Document
from ....text import limits
from .assemble import assemble
from .drawing import read_drawing
from .letters import read_letters
from .page import Page
from .scans import can_read_scans, is_scan, read_scan, with_typed

__all__ = ["can_read_scans", "read_pdf"]

_log = logging.getLogger(__name__)
_PAGES_AT_ONCE = 200  # PDFium keeps what it has parsed until the file is closed
_EXTRA = 'the extra: pip install "spacy-semtable[ocr]"'
_NEEDS_OCR = f"is scanned, and needs {_EXTRA}", f"are scans, which need {_EXTRA}"
_FONT = f"text in a font that can only be read as scans are, with {_EXTRA}"
_GARBLED = f"has {_FONT}", f"have {_FONT}"
_ILLEGIBLE = "is a picture in which no text was found", "are pictures in which no text was found"
_DAMAGED = "is damaged, so save the file again", "are damaged, so save the file again"


def _open(data: bytes) -> Any:
    from pypdfium2 import PdfDocument, PdfiumError, raw

    try:
        file = PdfDocument(data)
    except PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise ValueError(
            "it is encrypted" if locked else "it is damaged, or is not a PDF"
        ) from error
    if file.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        file.init_forms()
    return file


def _read_page(file: Any, number: int) -> tuple[Page, tuple[str, str] | None]:
    """With the reason, if it could not be read."""
    source = file[number - 1]
    try:
        drawing = read_drawing(source)
        page = read_letters(source, number, drawing)
        if not (page.garbled or is_scan(source, page, drawing)):
            return page, None
        if not can_read_scans():
            return page, _GARBLED if page.garbled else _NEEDS_OCR
        scan = read_scan(source, page)
        return (with_typed(scan, page), None) if scan.spans else (page, _ILLEGIBLE)
    finally:
        source.close()


def _numbered(data: bytes) -> Iterator[tuple[Any, int]]:
    with _open(data) as file:
        count = len(file)
    if count > limits.PAGES:
        raise ValueError(f"it has {count:,} pages, and the limit is {limits.PAGES:,}")
    for start in range(0, count, _PAGES_AT_ONCE):
        with _open(data) as file:
            yield from ((file, i + 1) for i in range(start, min(count, start + _PAGES_AT_ONCE)))


def _named(numbers: Sequence[int], reason: tuple[str, str]) -> str:
    """Such as "pages 2-4 and 7 are scans"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0])]
    *first, last = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    names = f"{', '.join(first)} and {last}" if first else last
    return f"pages {names} {reason[1]}" if numbers[1:] else f"page {names} {reason[0]}"


def read_pdf(data: bytes) -> Document:
    """A file of unread scans gives no blocks. PDFium allows one call at a time in a process."""
    pages, unread, size = list[Page](), dict[tuple[str, str], list[int]](), 0
    for file, number in _numbered(data):
        try:
            page, reason = _read_page(file, number)
        except (RuntimeError, ValueError, ArithmeticError, MemoryError):
            _log.debug("Page %d could not be read.", number, exc_info=True)
            reason = _DAMAGED
        else:
            pages.append(page)
            size += sum(len(span.text) for span in page.spans)
        if reason:
            unread.setdefault(reason, []).append(number)
        if size > limits.TEXT_BYTES:
            raise ValueError(f"it has more text than the limit of {limits.TEXT_BYTES:,} characters")
    blocks = assemble(pages)
    if not blocks and not unread:
        raise ValueError("it has no text, typed or scanned")
    return Document(blocks, "page", "; ".join(_named(n, why) for why, n in unread.items()) or None)
