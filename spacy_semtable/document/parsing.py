"""Finds the blocks of a text that is given as a string, and splits blocks into sentences.

markdown-it finds code and underlined headings. Lists and tables are found as people type them,
which Markdown does not cover: "(a)", "1.2", rows without a header, and cells parted by tabs.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt

from ..text.sentences import split_prose, trimmed
from ..text.stops import OPENERS
from .blocks import Kind, Placed
from .grid import cells_of, find_shape

LONGEST_HEADING, _LONGEST_WRAPPED = 200, 150
_BREAK = re.compile(r"\r\n|[\r\n\f\u2029]")
_MARKDOWN = MarkdownIt("zero").enable(["fence", "heading", "lheading", "hr"])
_MARKDOWN.core.ruler.enableOnly(["block"])
_HASHES = re.compile(r" {0,3}(#{1,6})(?:[ \t]++|$)")
_SEVERAL_LINES = re.compile(r"\n[ \t]*+(?:```|~~~|--|==)")
_RULE = re.compile(r"[-=+|:*_~\s]*+")
_ITEM = re.compile(
    r"[\s>]*+(?:[-*+•◦▪‣]|(?P<count>\d{1,3}[.)]|\(\d{1,2}\)|\(?(?:[a-z]|[ivx]{2,4})\)|\([A-Z]\)"
    r"|[a-h]\.|[ivx]{1,4}\.|[IVX]{2,4}\.|\d{1,2}(?:\.\d{1,2}){1,4}\.?(?=\s+[A-Z(“\"])))\s+(?=\S)"
)
_FOOTNOTE = re.compile(r"\[\^\w{1,20}\]:\s+(?=\S)")

Offsets = tuple[int, int]


def split_sentences(text: str, blocks: Sequence[Placed] | None = None) -> list[Offsets]:
    """Headings, rows and code are sentences of their own, and an item starts one."""
    found: list[Offsets] = []
    for kind, start, body, end, _ in find_blocks(text) if blocks is None else blocks:
        prose = kind in ("paragraph", "item", "footnote")
        found += split_prose(text, start, body if prose else end, end)
    return found


def find_blocks(text: str, cuts: Sequence[int] = ()) -> list[Placed]:
    """A new line starts at each of the `cuts` too."""
    starts = sorted({0, *cuts, *(match.end() for match in _BREAK.finditer(text)), len(text)})
    return list(_Lines(text, starts).blocks())


class _Outline:
    """The items that are open. One is inside another if indented further, or numbered otherwise."""

    def __init__(self) -> None:
        self.open: list[tuple[int, str, str]] = []  # indent, style and marker

    def add(self, indent: int, marker: str) -> int:
        after_letter = any(m.strip("().") in ("h", "u", "w") for *_, m in self.open)
        roman = set(marker.strip("().")) <= set("ivx") and not after_letter
        style = re.sub(r"\d+", "1", re.sub("[A-Z]+", "A", marker.rstrip(".")))
        style = re.sub("[a-z]+", "i" if roman else "a", style) if marker[-1] not in "-*+" else "-"
        while self.open and (self.open[-1][0] > indent + 1 or self.open[-1][1] == ":"):
            self.open.pop()
        same = (i for i, (at, own, _) in enumerate(self.open) if own == style and at > indent - 2)
        level = next(same, len(self.open))
        self.open[level:] = [(indent, style, marker)]
        return level

    def inside(self, indent: int) -> int:
        """How many items hold a block that is indented so far. It ends the others."""
        self.open = [each for each in self.open if each[0] + 1 < indent]
        return len(self.open)


class _Lines:
    def __init__(self, text: str, starts: Sequence[int]) -> None:
        self._text = text
        self._spans = [trimmed(text, start, end) for start, end in pairwise(starts)]
        self._lines = [text[start:end].lstrip("\ufeff").rstrip() for start, end in pairwise(starts)]
        self._outline = _Outline()

    def _placed(self, kind: Kind, first: int, stop: int, skip: int = 0, level: int = 0) -> Placed:
        """Lines `first` to `stop`. `skip` is where the words start in the first."""
        start, end = trimmed(self._text, self._spans[first][0], self._spans[stop - 1][1])
        body = self._spans[first][1] - len(self._lines[first]) + skip if skip else start
        return Placed(kind, start, body, end, level)

    def _indent(self, i: int) -> int:
        line = self._lines[i].expandtabs(4)
        return len(line) - len(line.lstrip(" >"))

    def _hashed(self) -> dict[int, tuple[int, list[Placed]]]:
        """As `_marked`. Most texts have no other marks, and markdown-it is slow."""
        return {
            i: (i + 1, [self._placed("heading", i, i + 1, found.end(), len(found[1]))])
            for i, line in enumerate(self._lines)
            if len(line) <= LONGEST_HEADING and (found := _HASHES.match(line))
        }

    def _marked(self, lines: list[str]) -> dict[int, tuple[int, list[Placed]]]:
        """Underlined headings and code by their first line, each with the line after it."""
        found: dict[int, tuple[int, list[Placed]]] = {}
        source = "\n".join(lines)
        for token in _MARKDOWN.parse(source) if _SEVERAL_LINES.search(f"\n{source}") else ():
            first, stop = token.map or (0, 0)
            if token.type == "fence":
                # Words after a fence, as in "~~~ Closed on Sunday ~~~", are more than a language.
                worded = " " in token.info.strip() and "=" not in token.info
                opening = self._placed("paragraph" if worded else "rule", first, first + 1)
                last = lines[stop - 1].strip()
                if stop == first + 1 or token.markup not in last or last.strip(token.markup):
                    # A chunk that was cut out of a longer text may have one fence alone.
                    found[first] = first + 1, [opening]
                    rest = (x if "``" not in x and "~~" not in x else "" for x in lines[first:])
                    return self._marked([*[""] * first, *rest]) | found
                code = [self._placed("code", first + 1, stop - 1)] if stop > first + 2 else []
                found[first] = stop, [opening, *code, self._placed("rule", stop - 1, stop)]
            elif token.type == "heading_open" and token.markup in "-=" and stop == first + 2:
                line = lines[first]
                if len(line) <= LONGEST_HEADING and line.lstrip()[:2] not in ("- ", "* ", "| "):
                    heading = self._placed("heading", first, first + 1, 0, int(token.tag[1]))
                    found[first] = stop, [heading, self._placed("rule", stop - 1, stop)]
        return found

    def _is_blank(self, i: int) -> bool:
        return self._spans[i][0] == self._spans[i][1]

    def _is_rule(self, i: int) -> bool:
        line = self._lines[i].strip()
        return line == ">" or (len(line) > 2 and _RULE.fullmatch(line) is not None)

    def _is_row(self, i: int) -> bool:
        """A tab alone makes no table: the line above or below must have as many."""
        line = self._lines[i].strip()
        if line.startswith("|") or (" | " in line and not _ITEM.match(line)):
            return True
        tabs = line.count("\t")
        if not tabs or ((item := _ITEM.match(line)) and "\t" in item[0]):
            return False
        near = (*self._lines[max(0, i - 1) : i], *self._lines[i + 1 : i + 2])
        return any(other.strip().count("\t") == tabs for other in near)

    def _table(self, first: int) -> tuple[int, list[Placed]]:
        stop = first + 1
        while stop < len(self._lines) and (
            self._is_row(stop) or (self._is_rule(stop) and "|" in self._lines[stop])
        ):
            stop += 1
        own = [i for i in range(first, stop) if not self._is_rule(i)]
        kinds: dict[int, Kind] = dict.fromkeys(own, "paragraph")
        opening = []
        rows = [cells_of(self._lines[i].strip()) for i in own]
        if own and stop > first + 1 and (width := max(map(len, rows))) > 1:
            ruled = [i for i in range(first + 1, stop) if self._is_rule(i)]
            declared = own.index(ruled[0] - 1) + 1 if ruled and ruled[0] - 1 in own[:3] else None
            if not self._lines[first].strip(" |"):
                declared = 0
            shape = find_shape([row + [""] * (width - len(row)) for row in rows], declared)
            named: list[Kind] = [*["caption"] * shape.titles, *["header"] * shape.headers]  # type: ignore[list-item]
            kinds = {i: named[n] if n < len(named) else "row" for n, i in enumerate(own)}
            if not shape.headers:
                opening = [Placed("header", *[self._spans[own[shape.titles]][0]] * 3)]  # type: ignore[arg-type]
        blocks = [self._placed(kinds.get(i, "rule"), i, i + 1) for i in range(first, stop)]
        return stop, sorted([*opening, *blocks], key=lambda block: (block.start, block.end))

    def _starts_item(self, i: int, listing: bool) -> bool:
        """After a line of text. A wrapped line can happen to start with "12. "."""
        if not (item := _ITEM.match(self._lines[i])):
            return bool(_FOOTNOTE.match(self._lines[i]))
        count, before = item["count"], self._lines[i - 1]
        return not count or listing or count[:-1] in "1(a" or before[-1:] in ".:;"

    def _is_title(self, i: int) -> bool:
        """A heading without marks: too short for a wrapped line, and followed by a new sentence."""
        line, after = self._lines[i].strip(), "".join(self._lines[i + 1 : i + 2])
        if not line or len(line) > 50 or not line[-1].isalnum() or not line[0].isupper():
            return False
        return len(after) > len(line) + 14 and after.split(" ", 1)[0] in OPENERS

    def _ends_clause(self, i: int) -> bool:
        """Where lines are too long to have been wrapped, each is a paragraph."""
        line, after = self._lines[i : i + 2]
        unwrapped = max(len(line), len(after)) > _LONGEST_WRAPPED
        return unwrapped and line.endswith((":", ";")) and after[:1].isupper()

    def _prose(self, first: int, marked: dict) -> tuple[int, list[Placed]]:
        item, stop = _ITEM.match(self._lines[first]), first + 1
        while (
            stop < len(self._lines)
            and not (stop in marked or self._is_blank(stop) or self._is_rule(stop))
            and not (self._is_row(stop) or self._starts_item(stop, bool(item)))
            and not (item and self._lines[stop][:1].isupper() and len(self._lines[stop - 1]) < 50)
            and not self._ends_clause(stop - 1)
            and not (stop == first + 1 and not item and self._is_title(first))
        ):
            stop += 1
        if item:
            level = self._outline.add(self._indent(first), item[0].strip(" \t>"))
            return stop, [self._placed("item", first, stop, item.end(), level)]
        if note := _FOOTNOTE.match(self._lines[first]):
            return stop, [self._placed("footnote", first, stop, note.end())]
        level = self._outline.inside(self._indent(first))
        if self._lines[stop - 1].endswith(":"):  # what is indented below it lies inside it
            self._outline.open.append((self._indent(first), ":", ":"))
        return stop, [self._placed("paragraph", first, stop, level=level)]

    def blocks(self) -> Iterator[Placed]:
        marked, i = self._hashed() | self._marked(self._lines), 0
        while i < len(self._lines):
            if i in marked:
                level = self._outline.inside(self._indent(i))
                i, own = marked[i]
                own = [b._replace(level=level) if b.kind == "code" else b for b in own]
            elif self._is_blank(i):
                i, own = i + 1, []
            elif self._is_row(i):
                self._outline.inside(self._indent(i))
                i, own = self._table(i)
            elif self._is_rule(i):
                i, own = i + 1, [self._placed("rule", i, i + 1)]
            else:
                i, own = self._prose(i, marked)
            yield from own
