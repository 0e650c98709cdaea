"""Cuts a file's blocks into passages, each of which can be read alone."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..document.blocks import Block, Document, Placed, Unit
from ..document.leads import EXCEPTION, Outlined, chain_of, ends_open, find_leads, is_title
from ..document.parsing import LONGEST_HEADING
from ..document.passages import Passage
from ..document.titles import name_of, title_of
from ..text import limits
from ..text.sentences import split_prose
from ..text.tidy import tidied
from .writing import words_of, write_blocks

_NUMBERED_TITLE = re.compile(r"(?:\d[\d.]* +)?[A-Z][^\n.]{0,50}\.")
_LONGEST_PASSAGE, _LONGEST_WHOLE = 1500, 4000  # of prose or a table, and of a list or code
_LONGEST_ITEM = _LONGEST_LEAD = 400
_LONGEST_OPENING, _SCRAPS = 80, 400
_FURTHEST = 200  # blocks
_LONGEST_HEADER = 20_000


class FilePassage(NamedTuple):
    """`numbers` has the line, page, slide or row of each line of `text`. `first` is its own."""

    title: str | None
    headings: Sequence[str]
    text: str
    blocks: Sequence[Placed]
    markup: bool
    unit: Unit
    numbers: Sequence[int]
    first: int
    sheet: str | None

    def to_dict(self, file: str) -> dict[str, Any]:
        meta = {
            "file": file,
            **({"sheet": self.sheet} if self.sheet else {}),
            self.unit: self.first,
        }
        return {"title": self.title, "text": self.text, "headings": [*self.headings], "meta": meta}

    def to_passage(self, file: str, score: float | None = None) -> Passage:
        described = self.to_dict(file)["meta"], None, tuple(self.headings), self.blocks
        return Passage(self.text, self.title, None, *described, self.markup, score)


def cut_passages(document: Document, file: str | None) -> list[FilePassage]:
    """Text above any heading takes the `file`'s name as its title."""
    found, size, paged = [], 0, document.unit in ("page", "slide")
    for headings, blocks in _under_headings(document):
        for context, own in _runs([piece for block in blocks for piece in _pieces(block)], paged):
            text, placed, numbers = write_blocks([*context, *own], document.markup)
            title = title_of(headings, text) if headings else file and name_of(file)
            where = document.unit, numbers, own[0].places[0], own[0].sheet
            size += len(text) + sum(map(len, headings))
            limits.check("its text, with headers and headings,", size, 4 * limits.TEXT_BYTES)
            if text:
                found.append(FilePassage(title, headings, text, placed, document.markup, *where))
    return found


def _under_headings(document: Document) -> Iterator[tuple[list[str], list[Block]]]:
    """A heading is the context of what follows, or text if nothing does."""
    above, blocks, under = list[Block](), document.blocks, list[Block]()

    def path() -> list[str]:
        said = (tidied(each.text) if document.markup else each.text for each in above)
        return [" ".join(each.split()) for each in said if each.strip()]

    for i, block in enumerate(blocks):
        after = blocks[i + 1] if i + 1 < len(blocks) else None
        if block.kind == "heading" and len(block.text) > LONGEST_HEADING:
            block = block._replace(kind="paragraph", level=0)
        if block.kind != "heading":
            under.append(block)
        if under and (block.kind == "heading" or not after or after.sheet != block.sheet):
            yield path(), under
            under = []
        above = [each for each in above if each.sheet == block.sheet]
        if block.kind == "heading":
            above = [*(each for each in above if each.level < block.level), block]
            if not after or (after.kind == "heading" and after.level <= block.level):
                yield path(), [block]


def _part(block: Block, start: int, end: int, line: int) -> Block:
    """These characters of a block, which start on this line of it."""
    count = block.text.count("\n", start, end) + 1
    part = block._replace(
        text=block.text[start:end], places=block.places[line : line + count] or block.places[-1:]
    )
    if start and block.kind == "item":
        return part._replace(kind="paragraph", level=block.level + 1, marker="")
    return part


def _pieces(block: Block) -> Iterator[Block]:
    """Cuts long text between sentences, and code between lines."""
    text, longest = block.text, _LONGEST_WHOLE if block.kind == "code" else _LONGEST_PASSAGE
    if len(text) <= longest or block.cells:
        yield block
        return
    if block.kind == "code":
        units = [match.span() for match in re.finditer(rf"[^\n]{{1,{longest}}}", text)]
    else:
        units = list(split_prose(text, 0, 0, len(text)))
    cut, line, before = 0, 0, 0
    for start, end in units:
        if end - cut > longest and before:
            yield _part(block, cut, before, line)
            cut, line = start, line + text.count("\n", cut, start)
        before = end
    yield _part(block, cut, before, line)


def _belongs(first: Block, last: Block, block: Block, led: bool) -> bool:
    """Whether a block goes on from those that run from `first` to `last`."""
    if block.kind in ("row", "footnote") or ends_open(last.text) or EXCEPTION.match(block.text):
        return True
    if last.text.endswith("?") and len(last.text) < _LONGEST_OPENING and block.text[-1:] != "?":
        return True
    if block.kind in ("caption", "header", "code"):
        return last.kind not in ("row", "code")
    if last is first and last.kind == "paragraph" and not led:
        return is_title(last.text) or bool(
            last.text[:1].isdigit() and _NUMBERED_TITLE.fullmatch(last.text)
        )
    listing = last.kind in ("item", "footnote") or last.level > 0
    if block.kind == "item" and listing and not led and block.level <= first.level:
        return max(len(last.text), len(block.text)) < _LONGEST_ITEM
    return led or (listing and block.level > 0)


def _as_context(block: Block) -> Block:
    """A long lead-in is said again by its last sentence."""
    if block.cells or len(block.text) <= _LONGEST_LEAD:
        return block
    start, end = list(split_prose(block.text, 0, 0, len(block.text)))[-1]
    part = _part(block, start, end, block.text.count("\n", 0, start))
    return part._replace(kind=block.kind, level=block.level, marker=block.marker)


def _outer_items(blocks: Sequence[Block], i: int) -> Iterator[tuple[int, Block]]:
    """The numbered items that a block lies in, each by its first sentence if that is short."""
    level = blocks[i].level
    for j in range(i - 1, max(-1, i - _FURTHEST), -1):
        if not level:
            return
        if (block := blocks[j]).kind == "item" and block.level < level:
            level = block.level
            opening = block.text[: 2 * _LONGEST_OPENING]
            _, end = next(split_prose(opening, 0, 0, len(opening)), (0, 0))
            if 0 < end < _LONGEST_OPENING and any(map(str.isalnum, block.marker)):
                yield j, _part(block, 0, end, 0)


def _runs(blocks: Sequence[Block], paged: bool) -> Iterator[tuple[list[Block], list[Block]]]:
    """A run that starts inside a list or a table comes under its lead-ins and header again."""
    said = [words_of(block) for block in blocks]
    leads = find_leads([Outlined(b.kind, b.level, s) for b, s in zip(blocks, said, strict=True)])
    starts, size = [0], 0
    for i, block in enumerate(blocks):
        if i:
            first, last = blocks[starts[-1]], blocks[i - 1]
            whole = block.kind == "code" or (block.kind == "item" and len(said[i]) < _LONGEST_ITEM)
            fits = size + len(said[i]) <= (_LONGEST_WHOLE if whole else _LONGEST_PASSAGE)
            # The short lines of a letter, a form or a slide say little, each on its own.
            scraps = paged and first.places[0] == block.places[0] and size + len(said[i]) < _SCRAPS
            belongs = scraps or _belongs(first, last, block, leads[i] is not None)
            # A lead-in is never left at the end of one passage with nothing under it.
            if leads[i] != i - 1 and not (fits and belongs):
                starts.append(i)
                size = 0
        size += len(said[i])
    for start, stop in zip(starts, [*starts[1:], len(blocks)], strict=True):
        above = {j for i in range(start, stop) for j in chain_of(leads, i) if j < start}
        context = {j: _as_context(blocks[j]) for j in above if len(said[j]) < _LONGEST_HEADER}
        context = dict(_outer_items(blocks, start)) | context
        yield [context[j] for j in sorted(context)], list(blocks[start:stop])
