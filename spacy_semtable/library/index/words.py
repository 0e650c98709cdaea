"""What the index keeps of a text: its stems, as queries have them, and their rows of vectors."""

import re
from array import array
from operator import itemgetter
from typing import NamedTuple

from ...search.lexicon import shipped_lexicon
from ...text.broken import mended
from ...text.words import find_terms, term

# Where ASCII's punctuation parts no words, each with a character that it must hold.
_INSIDE_WORDS = {
    "-": (re.compile(r"-\r?\n(?=[a-z])"), ""),
    ",": (re.compile(r",(?=\d\d\d(?!\d))(?<=\d,)"), ""),
    "[": (re.compile(r"\[\^?\d{1,3}\]"), " "),
}
_MOST_KNOWN = 200_000
_FOLDED = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()


class Words(NamedTuple):
    stems: str
    rows: bytes  # of the lexicon, as C ints


class _Known(dict[bytes, tuple[str, bytes]]):
    """The words of what stands between spaces. Keeping an LRU order would double the time."""

    def __missing__(self, part: bytes) -> tuple[str, bytes]:
        if len(self) > _MOST_KNOWN:
            self.clear()
        text, stems, rows = part.decode(), "", array("i")
        for each in [term.__wrapped__(text)] if text.isascii() else find_terms(text):
            if each.key:
                stems += f"{each.stem} "
                rows.append(shipped_lexicon().rows.get(each.key, 0))
        return self.setdefault(part, (stems, rows.tobytes()))


_look_up = _Known().__getitem__


def words_in(text: str) -> Words:
    """As `find_terms` finds them, but sooner."""
    text = mended(text)
    for mark, (pattern, new) in _INSIDE_WORDS.items():
        text = pattern.sub(new, text) if mark in text else text
    found = list(map(_look_up, text.encode(errors="replace").translate(_FOLDED).split()))
    return Words("".join(map(itemgetter(0), found)), b"".join(map(itemgetter(1), found)))
