"""Text as a pretrained model should see it, with the way back to the user's own offsets."""

import re
import unicodedata
from typing import NamedTuple

_WORD = re.compile(r"\S+")


class Tidy(NamedTuple):
    """Character i of `text` came from `starts[i]` to `ends[i]` of the source."""

    text: str
    starts: list[int]
    ends: list[int]


def tidy(source: str, start: int, end: int) -> Tidy:
    """With single spaces, and with accents and ligatures in their usual form."""
    words, starts, ends = [], list[int](), list[int]()
    for match in _WORD.finditer(source, start, end):
        word = unicodedata.normalize("NFKC", match[0]).replace("\xad", "")
        words.append(word)
        if word == match[0]:
            starts += range(match.start(), match.end() + 1)
            ends += [*range(match.start() + 1, match.end() + 1), match.end()]
        else:
            starts += [*[match.start()] * len(word), match.end()]
            ends += [match.end()] * (len(word) + 1)
    return Tidy(" ".join(words), starts, ends)


def tidied(text: str) -> str:
    return tidy(text, 0, len(text)).text
