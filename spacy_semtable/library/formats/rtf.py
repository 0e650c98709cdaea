"""Reads Rich Text files."""

import re
from collections.abc import Iterator

from ...document.blocks import Document
from ...text import limits
from .converted import convert
from .marks import HEADER, TITLE

_TOKEN = re.compile(
    rb"[{}]|\\[\\{}]|\\(bin|v|strike|striked|deleted|super|sub|nosupersub|up|i|plain|trhdr|trowd"
    rb"|cell|s|pict|objdata)(?![a-zA-Z])(-?\d{1,10})? ?"
)
_TITLE_STYLE = re.compile(rb"\{\\s(\d+)[^{};]{0,999}[ }]Title;")
_UNSEEN = {b"v", b"strike", b"striked", b"deleted"}
_PICTURES = {b"pict", b"objdata"}


def _marked(data: bytes) -> Iterator[bytes]:
    """Without pictures, with all that is unseen as struck, and with only raised text as italic."""
    title = found[1] if (found := _TITLE_STYLE.search(data)) else None
    groups, at, header = [frozenset[bytes]()], 0, False
    while token := _TOKEN.search(data, at):
        on, word, number, new = groups[-1], token[1], token[2], token[0]
        yield b"" if on & _PICTURES else data[at : token.start()]
        at = token.end()
        if new == b"{":
            groups.append(on)
        elif new == b"}":
            del groups[max(1, len(groups) - 1) :]
        elif word == b"bin":
            at, new = at + max(0, int(number or 0)), b""
        elif word in (b"trhdr", b"trowd"):
            header = word == b"trhdr"
        elif (word == b"cell" and header) or (word == b"s" and title and number == title):
            mark = HEADER if word == b"cell" else TITLE * (len(groups) < 3)
            new = b"".join(rb"{\uc0\u%d}" % ord(each) for each in mark) + new
        elif word in _PICTURES:
            groups[-1] = on | {word}
        elif word not in (None, b"cell", b"s"):
            off = {b"plain": on, b"nosupersub": {b"super"}, b"sub": {b"super"}}.get(word, {word})
            groups[-1] = on = on - off if word not in off or number == b"0" else on | off
            new = rb"\plain" * (word == b"plain")
            new += rb"\strike%d\i%d " % (bool(on & _UNSEEN), bool(on & {b"super", b"up"}))
        yield new
    yield b"" if groups[-1] & _PICTURES else data[at:]


def read_rtf(data: bytes) -> Document:
    limits.check("it", len(data), limits.FILE_BYTES, "bytes")
    limits.check("it", data.count(b"\\") + data.count(b"{"), limits.TAGS, "tags")
    text = bytearray()
    for piece in _marked(data):
        text += piece
    limits.check("its text", len(text), limits.UNPACKED_BYTES, "bytes")
    return convert(bytes(text), "rtf", raised_as_italic=True)
