"""Reads one file into passages. It imports nothing heavy, so a process can start on it quickly."""

import os
import sys
import warnings
from pathlib import Path
from typing import NamedTuple

from ..text import limits
from .formats.decoding import decode
from .formats.types import convert, is_plain, largest
from .passages import FilePassage, cut_passages
from .writing import write_blocks

IN_PART = "it was read in part"


class Read(NamedTuple):
    """`reason` says why some or all of the file is missing. If not `final`, try again later."""

    passages: list[FilePassage]
    reason: str | None = None
    final: bool = True


def reason_of(error: Exception) -> str:
    said = (error.strerror if isinstance(error, OSError) else None) or str(error)
    return said[:1].lower() + said[1:].rstrip(".")


def read_bytes(data: bytes, name: str, titled: bool = True) -> Read:
    document = convert(data, name)
    passages = cut_passages(document, name if titled else None)
    if document.unread and passages:
        return Read(passages, f"{IN_PART}: {document.unread}")
    return Read(passages, document.unread)


def read_file(real: str, name: str) -> Read:
    try:
        limits.check("it", os.path.getsize(real), largest(name), "bytes")
        with open(real, "rb") as stream:
            return read_bytes(stream.read(), name)
    except MemoryError:
        return Read([], f"reading it takes over {limits.READER_BYTES:,} bytes of memory, the limit")
    except (ValueError, OSError, ImportError) as error:
        # A locked file may open next time, though it has not changed.
        return Read([], reason_of(error), isinstance(error, ValueError))


def read_text(path: Path) -> str:
    """One file's text, or standard input's for "-". Plain text and Markdown stay as they are."""
    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    try:
        if is_plain(path.name):
            return decode(data)
        document = convert(data, path.name)
        if document.unread and not document.blocks:
            raise ValueError(document.unread)
    except ValueError as error:
        name = "the input" if str(path) == "-" else path
        raise ValueError(f"Cannot read {name}: {error}.") from None
    if document.unread:
        warnings.warn(f"{path} was read in part: {document.unread}.", stacklevel=2)
    return write_blocks(document.blocks, markup=True).text
