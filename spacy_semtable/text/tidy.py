"""Text as a pretrained model should see it, with the way back to the user's own offsets."""

import re
from typing import NamedTuple

from .broken import BROKEN, SUSPECT
from .raised import lowered

_WORD = re.compile(r"\S+")
# Markdown's bold, code and links. Each group is a mark.
_MARKS = re.compile(
    r"(\*\*)(?=\S)[^*]{1,300}+(?<=\S)(\*\*)|(`++)[^`]{1,300}+(`++)"
    r"|(!?\[)[^\[\]]{1,300}+(\]\([^()\s]{1,500}+\))"
)
STRUCK = re.compile(r"(?<!~)~~(?=[^\s~])(?:[^~\n]|~(?!~)|\n(?!\s*\n)){1,5000}+(?<=\S)~~")
_TAGS = re.compile(
    r"(<(a|b|i|u|em|strong|span|sub|kbd|mark|ins|small|code|font)(?: [^<>]{0,500}+)?>)"
    r"[^<>]{0,300}+(</\2>)|(<img [^<>]{1,500}+>)"
)
_PLAIN = re.compile(r"(?a)[\w\s.,:;!?()/&%$'\"+-]*+")  # nothing that is a mark
_BREAK = re.compile(r"-? ")


class Tidy(NamedTuple):
    """Character i of `text` came from `starts[i]` to `ends[i]` of the source."""

    text: str
    starts: list[int]
    ends: list[int]

    def replaced(self, start: int, end: int, new: str) -> "Tidy":
        """Each new character points at all that it replaces."""
        first = self.starts[min(start, len(self.starts) - 1)]
        last = self.ends[end - 1] if start < end else first
        return Tidy(
            self.text[:start] + new + self.text[end:],
            [*self.starts[:start], *[first] * len(new), *self.starts[end:]],
            [*self.ends[:start], *[last] * len(new), *self.ends[end:]],
        )


def tidy(source: str, start: int, end: int) -> Tidy:
    """With single spaces, usual accents and ligatures, whole words, and no marks or struck text."""
    words, starts, ends = [], list[int](), list[int]()
    for match in _WORD.finditer(source, start, end):
        word = match[0] if match[0].isascii() else lowered(match[0]).replace("\xad", "")
        words.append(word)
        if word == match[0]:
            starts += range(match.start(), match.end() + 1)
            ends += [*range(match.start() + 1, match.end() + 1), match.end()]
        else:
            starts += [*[match.start()] * len(word), match.end()]
            ends += [match.end()] * (len(word) + 1)
    text = " ".join(words)
    dropped = mark_offsets(text).union(*(range(*each.span()) for each in STRUCK.finditer(text)))
    for tags in _TAGS.finditer(text) if "<" in text else ():
        dropped.update(i for group in (1, 3, 4) for i in range(*tags.span(group)))
    for broken in BROKEN.finditer(text) if SUSPECT.search(text) else ():
        gaps = _BREAK.finditer(text, *broken.span())
        dropped.update(i for gap in gaps for i in range(*gap.span()))
    if not dropped:
        return Tidy(text, starts, ends)
    kept = [i for i in range(len(text)) if i not in dropped]
    return Tidy("".join(text[i] for i in kept), [starts[i] for i in kept], [ends[i] for i in kept])


def mark_offsets(text: str) -> set[int]:
    """The characters that a reader of Markdown would not see."""
    spans = (match.span(group) for match in _MARKS.finditer(text) for group in range(1, 7))
    return {i for span in spans for i in range(*span)}


def tidied(text: str) -> str:
    if _PLAIN.fullmatch(text) and not SUSPECT.search(text):
        return " ".join(text.split())
    return tidy(text, 0, len(text)).text
