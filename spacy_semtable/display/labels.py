"""How every view writes users' text, a sentence's place and a role's colour."""

import re
from collections.abc import Mapping

from ..document.layout import PassageOffsets
from ..document.places import has_places
from ..srl.names import base_role
from ..support.facts import Fact
from ..text.tidy import mark_offsets

_SPACE = re.compile(r"[\t-\r\x85\u2028\u2029]")
_MORE_MARKS = re.compile(r"^(#{1,6} )|(?<![\w*])([*_])(?=\w)[^*_\n]{1,200}+(?<=\S)(\2)(?![\w*])")
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def printable(text: str) -> str:
    """One line without control characters. It keeps its length, so offsets still hold."""
    return _CONTROL.sub("\ufffd", _SPACE.sub(" ", text))


def hidden_offsets(text: str) -> list[int]:
    """Markdown's marks for emphasis, code, links and headings."""
    spans = (match.span(group) for match in _MORE_MARKS.finditer(text) for group in (1, 2, 3))
    return sorted(mark_offsets(text).union(i for span in spans for i in range(*span)))


def unmarked(text: str) -> str:
    hidden = set(hidden_offsets(text))
    return "".join(char for i, char in enumerate(text) if i not in hidden)


def phrase(text: str) -> str:
    """Words cut from a sentence may hold one half of a pair of marks."""
    return re.sub(r"\*\*|`|\]\(\S*|\[(?![^\[]*\](?!\())", "", unmarked(text))


def location(fact: Fact, text: str, place: PassageOffsets) -> str:
    """Such as "notes.md:12" or "lease.pdf, page 3". It is "" where the meta does not say."""
    meta = fact.meta if isinstance(fact.meta, Mapping) else {}
    if "file" in meta and isinstance(line := meta.get("line"), int):
        if not has_places(fact.span.doc):  # the line is then the passage's first
            line += text.count("\n", place.start, place.start + fact.start_char)
        return f"{meta['file']}:{line}"
    return f"{meta['file']}, page {meta['page']}" if {"file", "page"} <= meta.keys() else ""


def role_family(role: str) -> str:
    """Roles of one family share a colour."""
    role = base_role(role)
    if role in ("V", "ARG0", "ARG1"):
        return role.lower()
    return "argm" if role.startswith("ARGM") else "arg2" if role.startswith("ARG") else "other"
