"""Joins lines, and mends the words that are broken between them."""

import re
from collections.abc import Sequence
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![^\W\d_])[^\W\d_]+(?:-[^\W\d_]+)*(?=-$)")
# Words that begin many compounds, and few other words.
_LEADING = set(
    """all anti cross full half high long low multi non one part self short third three two well
    twenty thirty forty fifty sixty seventy eighty ninety""".split()
)


class Hyphens:
    """The file's own words are the dictionary, so that it serves for any language."""

    def __init__(self, lines: Sequence[str]) -> None:
        broken, seen = [], set[str]()
        for above, line in pairwise(["", *lines]):
            parts = self._parts(above, line)
            broken += [parts] if parts else []
            seen.update(line.lower().split()[bool(parts) : -1 if line[-1] == "-" else None])
        self._words = set(_WORD.findall(" ".join(seen)))
        votes = [(a + b in self._words) - (f"{a}-{b}" in self._words) for a, b in broken]
        self._breaks_words = sum(votes) > -2  # many programs break only at true hyphens

    @staticmethod
    def _parts(above: str, line: str) -> tuple[str, str] | None:
        if above.endswith("-") and (a := _BROKEN.search(above[-60:])) and (b := _WORD.match(line)):
            return a[0].lower(), b[0].lower()
        return None

    def _is_one_word(self, above: str, line: str) -> bool:
        if not (parts := self._parts(above, line)) or line[0].isupper() != above[-2].isupper():
            return False
        (a, b), words = parts, self._words
        if a + b in words or f"{a}-{b}" in words:
            return f"{a}-{b}" not in words
        whole = a in _LEADING or "-" in a + b or (min(len(a), len(b)) > 2 and {a, b} <= words)
        return self._breaks_words and not whole and len(a) > 1

    def join(self, lines: Sequence[str], breaks: Sequence[int] = ()) -> str:
        """A newline stands before each line in `breaks`, or after the word that it finishes."""
        parts = list(lines[:1])
        for i, (above, line) in enumerate(pairwise(lines), 1):
            space = "\n" if i in breaks else " "
            hangs = above[-1] in "-/–—" and above[-2:-1].strip() and not re.match("(and|or) ", line)
            if above[-1] == "\xad" or self._is_one_word(above, line):
                parts[-1], hangs = parts[-1][:-1], True
            parts.append(line.replace(" ", space, 1) if hangs else space + line)
        return "".join(parts).replace("\xad", "")
