"""Which files are documents, and the reader of each type."""

import os
import re
from collections.abc import Callable

from ...document.blocks import Document
from ...text import limits
from .delimited import read_csv
from .epub import read_epub
from .excel import read_xlsx
from .html import read_html
from .mail import read_eml
from .markdown import read_markdown
from .opendocument import read_odp, read_ods, read_odt
from .pdf import read_pdf
from .plain import read_plain
from .powerpoint import read_pptx
from .rst import read_rst
from .rtf import read_rtf
from .word import read_docx

_Reader = Callable[[bytes], Document]


def _refuse_old(_: bytes) -> Document:
    """anydoc reads them, but does not say which text is hidden, deleted or raised."""
    raise ValueError("it is in an old format: save it as .docx, .xlsx or .pptx")


def _by_suffix(readers: dict[str, _Reader]) -> dict[str, _Reader]:
    return {f".{suffix}": read for names, read in readers.items() for suffix in names.split()}


_TEXT = _by_suffix(
    {
        "txt text": read_plain,
        "md markdown mdx": read_markdown,
        "html htm xhtml": read_html,
        "csv tsv": read_csv,
        "rst": read_rst,
    }
)
# These may be large for their pictures.
_PACKED = _by_suffix(
    {
        "pdf": read_pdf,
        "docx docm": read_docx,
        "xlsx xlsm": read_xlsx,
        "pptx pptm": read_pptx,
        "doc xls ppt": _refuse_old,
        "odt": read_odt,
        "ods": read_ods,
        "odp": read_odp,
        "rtf": read_rtf,
        "epub": read_epub,
        "eml": read_eml,
    }
)
_READERS = _PACKED | _TEXT
SUFFIXES = tuple(suffix for suffix, read in _READERS.items() if read is not _refuse_old)
# In lower case, "history" and "install" are more often a shell's history and a script.
_DOCUMENT_NAME = re.compile(
    r"(?:(?i:readme|(?:un)?licen[cs]e|copying|copyright|changelog|authors|contributing)"
    r"|CHANGES|NEWS|NOTICE|CONTRIBUTORS|MAINTAINERS|CREDITS|THANKS|INSTALL|HISTORY|TODO|FAQ|PATENTS)"
    r"\d?(?i:[-_.](?:v?\d{1,2}|1st|mit|apache|bsd|[al]?gpl(?:v?\d)?|mpl|cc0|lesser|lib)){0,4}"
)


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def is_document(name: str) -> bool:
    """Other files without a suffix are keys, credentials and programs as often as not."""
    return _suffix(name) in _READERS or _DOCUMENT_NAME.fullmatch(name) is not None


def is_plain(name: str) -> bool:
    return _READERS.get(_suffix(name), read_plain) in (read_plain, read_markdown)


def largest(name: str) -> int:
    """The limit on a file's bytes."""
    return limits.FILE_BYTES if _suffix(name) in _PACKED else limits.TEXT_BYTES


def convert(data: bytes, name: str) -> Document:
    """Any other type is read as text. A ValueError says why not, in words to follow the name."""
    limits.check("it", len(data), largest(name), "bytes")
    try:
        document = _READERS.get(_suffix(name), read_plain)(data)
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # each library has errors of its own
        if type(error) is ValueError:
            raise
        raise ValueError("it is damaged") from error
    limits.check("it", len(document.blocks), limits.BLOCKS, "paragraphs and rows")
    if _suffix(name) in _PACKED and not document.blocks and not document.unread:
        raise ValueError("it has no text")
    return document
