"""How every view writes users' text, a sentence's place and a role's colour."""

import re
from collections.abc import Mapping
from typing import Any

from spacy.tokens import Span

from ..document.layout import PassageOffsets, read_layout
from ..document.places import has_places
from ..srl.names import base_role
from ..support.facts import Fact
from ..text.tidy import mark_offsets

PLACE_KEYS = ("file", "line", "page", "slide", "sheet", "row")
_MORE_MARKS = re.compile(r"^(#{1,6} )|(?<![\w*])([*_])(?=\w)[^*_\n]{1,200}+(?<=\S)(\2)(?![\w*])")


def _has_marks(part: Fact | Span | None) -> bool:
    """In a file that is not Markdown, "*tmp*" is text."""
    if isinstance(part, Span):
        places = layout.passages if (layout := read_layout(part.doc)) else []
        return all(each.markup for each in places if each.start <= part.start_char < each.end)
    return part is None or part._place.markup


def hidden_offsets(text: str, part: Fact | Span | None = None) -> list[int]:
    """Markdown's marks for emphasis, code, links and headings. `part` is where the text is from."""
    if not _has_marks(part):
        return []
    spans = (match.span(group) for match in _MORE_MARKS.finditer(text) for group in (1, 2, 3))
    return sorted(mark_offsets(text).union(i for span in spans for i in range(*span)))


def unmarked(text: str, part: Fact | Span | None = None) -> str:
    hidden = set(hidden_offsets(text, part))
    return "".join(char for i, char in enumerate(text) if i not in hidden)


def phrase(text: str, part: Fact | Span | None = None) -> str:
    """Words cut from a sentence may hold one half of a pair of marks."""
    if not _has_marks(part):
        return text
    return re.sub(r"\*\*|`|\]\(\S*|\[(?![^\[]*\](?!\())", "", unmarked(text))


def place_in_file(meta: Mapping[str, Any]) -> str:
    """Such as "notes.md:12" or "lease.pdf, page 3". It is "" where the meta does not say."""
    if "file" in meta and isinstance(meta.get("line"), int):
        return f"{meta['file']}:{meta['line']}"
    parts = [f"{key} {meta[key]}" for key in PLACE_KEYS[2:] if key in meta]
    return ", ".join([str(meta["file"]), *parts]) if "file" in meta and parts else ""


def location(fact: Fact, text: str, place: PassageOffsets) -> str:
    meta = dict(fact.meta) if isinstance(fact.meta, Mapping) else {}
    if isinstance(meta.get("line"), int) and not has_places(fact.span.doc):
        # The line is then the passage's first.
        meta["line"] += text.count("\n", place.start, place.start + fact.start_char)
    return place_in_file(meta)


def role_family(role: str) -> str:
    """Roles of one family share a colour."""
    role = base_role(role)
    if role in ("V", "ARG0", "ARG1"):
        return role.lower()
    return "argm" if role.startswith("ARGM") else "arg2" if role.startswith("ARG") else "other"
