"""Users' text, made safe to write to a terminal or a page."""

import re

_SPACE = re.compile(r"[\t-\r\x85\u2028\u2029]")
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def printable(text: str) -> str:
    """One line without control characters. It keeps its length, so offsets still hold."""
    return _CONTROL.sub("\ufffd", _SPACE.sub(" ", text))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))
