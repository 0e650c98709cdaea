"""What each sentence of a Doc is part of, found for a passage when first needed."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from ..text.tidy import tidied
from .blocks import Kind, Placed
from .grid import column_names, find_cells
from .layout import Layout, Offsets, PassageOffsets
from .leads import Outlined, chain_of, find_leads
from .parsing import find_blocks


def _holds(outer: Placed, block: Placed) -> bool:
    """Whether a heading or an item is still open at this block."""
    if (outer.kind == "heading") != (block.kind == "heading"):
        return outer.kind == "heading"
    return outer.level < block.level


class Outline:
    """One passage's blocks. Those and its sentences are known by their index."""

    def __init__(self, text: str, place: PassageOffsets) -> None:
        self.text, self.place = text, place
        blocks, own = place.blocks, text[place.start : place.end]
        if blocks is None:
            # Sentences that were given one by one may be lines that have lost their breaks.
            cuts = [] if "\n" in own else [at - place.start for at, _ in place.sentences]
            lines = [at for at in cuts if not own[at : at + 1].isalpha() or "|" in own]
            blocks = find_blocks(own, lines)
        self.blocks = [block.shifted(place.start) for block in blocks]
        starts = [block.start for block in self.blocks]
        self.block_of = {
            at: max(0, bisect_right(starts, at[0]) - 1) for at in place.sentences if at[0] < at[1]
        }
        self.sentences: list[list[int]] = [[] for _ in self.blocks]
        for i, at in enumerate(place.sentences):
            if at in self.block_of:
                self.sentences[self.block_of[at]].append(i)

    @cached_property
    def leads(self) -> list[int | None]:
        return find_leads([Outlined(b.kind, b.level, self.words(b)) for b in self.blocks])

    def words(self, block: Placed) -> str:
        return self.text[block.body : block.end]

    def marker(self, block: Placed) -> str:
        return self.text[block.start : block.body].strip(" \t>\ufeff")

    def last_sentence(self, b: int) -> Offsets | None:
        return self.place.sentences[self.sentences[b][-1]] if self.sentences[b] else None

    def header(self, b: int) -> list[int]:
        """The blocks that name a row's columns, from the top."""
        above = [i for i in chain_of(self.leads, b) if self.blocks[i].kind == "header"]
        return [i for i in reversed(above) if self.sentences[i]]

    @cached_property
    def _paths(self) -> list[tuple[Placed, ...]]:
        """The headings over each block, and the items that it lies in."""
        paths, path = [], tuple[Placed, ...]()
        for block in self.blocks:
            if block.kind != "rule":
                path = tuple(each for each in path if _holds(each, block))
            paths.append(path)
            path += (block,) * (block.kind in ("heading", "item"))
        return paths

    def above(self, b: int, kind: Kind) -> list[Placed]:
        return [block for block in self._paths[b] if block.kind == kind]


class Structure:
    """Sentences are known by their offsets in the Doc, and are not blank."""

    def __init__(self, text: str, passages: Sequence[PassageOffsets]) -> None:
        self.text, self._places = text, passages
        self._starts = [place.start for place in passages]
        self._outlines: dict[int, Outline] = {}

    @classmethod
    def of(cls, text: str, layout: Layout) -> "Structure":
        """The question, or the text of statements, counts as a passage too."""
        first = PassageOffsets(0, layout.question[-1][1], layout.question)
        return cls(text, [first, *layout.passages])

    def outline(self, at: int) -> Outline:
        """That of the passage which holds this character."""
        if (p := bisect_right(self._starts, at) - 1) not in self._outlines:
            self._outlines[p] = Outline(self.text, self._places[p])
        return self._outlines[p]

    def _find(self, at: Offsets) -> tuple[Outline, int]:
        outline = self.outline(at[0])
        return outline, outline.block_of[at]

    def block(self, at: Offsets) -> Placed:
        outline, b = self._find(at)
        return outline.blocks[b]

    def kind(self, at: Offsets) -> Kind:
        return self.block(at).kind

    def leads_in(self, at: Offsets) -> bool:
        """A question, a heading or a list's opening. What answers comes after it."""
        return self.text[at[1] - 1] in "?:" or self.kind(at) == "heading"

    def leads(self, at: Offsets) -> list[Offsets]:
        """The sentences that it leans on, outermost first. Column names are not among them."""
        outline, b = self._find(at)
        chain = (i for i in chain_of(outline.leads, b) if outline.blocks[i].kind != "header")
        return list(filter(None, map(outline.last_sentence, chain)))[::-1]

    def headings(self, at: Offsets) -> tuple[str, ...]:
        """Those of its passage, then those above it in the passage's own text."""
        outline, b = self._find(at)
        inner = (tidied(outline.words(each).rstrip("# ")) for each in outline.above(b, "heading"))
        return *(outline.place.headings or ()), *filter(None, inner)

    def numbers(self, at: Offsets) -> list[str]:
        """Those of the items that it lies in, where it does not open with them itself."""
        outline, b = self._find(at)
        items, own = outline.above(b, "item"), outline.blocks[b]
        items += [own] * (own.kind == "item" and at[0] > own.start)
        return [each for each in map(outline.marker, items) if any(map(str.isalnum, each))]

    def header(self, at: Offsets) -> list[Offsets]:
        """The lines that name a row's columns. Any other sentence has none."""
        if self.text.find("|", *at) < 0 and self.text.find("\t", *at) < 0:
            return []  # which spares finding the blocks of most passages
        outline, b = self._find(at)
        own = outline.header(b) if outline.blocks[b].kind == "row" else []
        return list(filter(None, map(outline.last_sentence, own)))

    def cells(self, at: Offsets) -> list[tuple[str, Offsets]]:
        """A row's cells, each with its column's name, which may be empty."""
        kind, start, _, end, _ = self.block(at)
        written = kind == "row" or (kind == "caption" and self.text[start] == "|")
        if not written or at != (start, end):
            return []
        cells, names = find_cells(self.text, *at), []
        for line in self.header(at):
            own = [tidied(self.text[slice(*cell)]) for cell in find_cells(self.text, *line)]
            names.append((own + [""] * len(cells))[: len(cells)])
        columns = column_names(names) if names and cells else [""] * len(cells)
        return list(zip(columns, cells, strict=True))
