"""The file types that can be read, and why one file could not be."""

import csv
import io
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from ...text import limits
from .decoding import decode
from .markup import read_docx, read_html, read_rst
from .pdf import read_pdf
from .source import Source, table_lines, unchanged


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


def _read_csv(text: str) -> Source:
    if not (found := list(csv_rows(text))):
        return unchanged("")
    numbers, rows = zip(*found, strict=True)
    return Source("\n".join(table_lines(rows)), numbers[:1] + numbers)


_BINARY: dict[str, Callable[[bytes], Source]] = {".pdf": read_pdf, ".docx": read_docx}
_TEXT: dict[str, Callable[[str], Source]] = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".mdx"), unchanged),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    **dict.fromkeys((".csv", ".tsv"), _read_csv),
    ".rst": read_rst,
}
SUFFIXES = (*_BINARY, *_TEXT)


def is_known(name: str) -> bool:
    """A file without a suffix, such as README or LICENSE-2.0, is taken for text."""
    suffix = Path(name).suffix.lower()
    return suffix in SUFFIXES or not suffix[1:2].isalpha()


def convert(data: bytes, name: str) -> Source:
    """A ValueError says why not, in words that can follow the file's name."""
    suffix = Path(name).suffix.lower()
    if suffix not in _BINARY:
        limits.check("it", len(data), limits.TEXT_BYTES, "bytes")
    try:
        if suffix in _BINARY:
            source = _BINARY[suffix](data)
        else:
            source = _TEXT.get(suffix, unchanged)(io.StringIO(decode(data), None).read())
    except Exception as error:  # each library has errors of its own
        if type(error) is ValueError:
            raise
        raise ValueError("it is damaged") from error
    limits.check("its text", len(source.text), limits.TEXT_BYTES)
    return source


def read_text(path: Path) -> str:
    """One file's text, or standard input's for "-". Plain text keeps its line ends."""
    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    try:
        plain = (_BINARY | _TEXT).get(path.suffix.lower(), unchanged) is unchanged
        return decode(data) if plain else convert(data, path.name).text
    except ValueError as error:
        raise ValueError(
            f"Cannot read {'the input' if str(path) == '-' else path}: {error}."
        ) from None
