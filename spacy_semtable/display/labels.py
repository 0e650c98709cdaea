"""How every view writes users' text, a sentence's place and a role's colour."""

import re
from collections.abc import Mapping

from ..document.layout import PassageOffsets
from ..srl.names import base_role
from ..support.facts import Fact

_SPACE = re.compile(r"[\t-\r\x85\u2028\u2029]")
_CONTROL = re.compile(r"[\0-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def printable(text: str) -> str:
    """One line without control characters. It keeps its length, so offsets still hold."""
    return _CONTROL.sub("\ufffd", _SPACE.sub(" ", text))


def fact_line(fact: Fact, text: str, place: PassageOffsets) -> int:
    """The line that a fact starts on, in a passage from `read_texts`."""
    return fact.meta["line"] + text.count("\n", place.start, place.start + fact.start_char)


def location(fact: Fact, text: str, place: PassageOffsets) -> str:
    """Such as "notes.md:12", or "" where the passage's meta does not say."""
    meta = fact.meta if isinstance(fact.meta, Mapping) else {}
    known = "file" in meta and isinstance(meta.get("line"), int)
    return f"{meta['file']}:{fact_line(fact, text, place)}" if known else ""


def role_family(role: str) -> str:
    """Roles of one family share a colour."""
    role = base_role(role)
    if role in ("V", "ARG0", "ARG1"):
        return role.lower()
    return "argm" if role.startswith("ARGM") else "arg2" if role.startswith("ARG") else "other"
