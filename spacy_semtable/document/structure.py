"""The lists, tables and code of a Doc's passages, found when first needed."""

from ..text.blocks import Block, find_blocks, find_cells
from ..text.tidy import Tidy, tidied, tidy
from .layout import Layout, Offsets

_LONGEST_NAME = 60  # of a column


class Structure:
    """Sentences are known by their passage and their offsets."""

    def __init__(self, text: str, layout: Layout) -> None:
        self._text, self._places = text, layout.passages
        self._blocks: dict[int, list[Block]] = {}
        self._parts: dict[Offsets, tuple[str, Offsets | None]] = {}

    def blocks(self, passage: int) -> list[Block]:
        if passage not in self._blocks:
            sentences = self._places[passage].sentences
            self._blocks[passage] = find_blocks(self._text, sentences)
            for kind, lead, members in self._blocks[passage]:
                if kind not in ("quotation", "exception"):
                    above = None if lead is None else sentences[lead]
                    self._parts |= {sentences[i]: (kind, above) for i in members}
                    if above:
                        self._parts.setdefault(
                            above, ("header" if kind == "table" else "lead", None)
                        )
        return self._blocks[passage]

    def part(self, passage: int, at: Offsets) -> tuple[str, Offsets | None]:
        """Its block's kind and lead-in or header. Those themselves are "lead" and "header"."""
        self.blocks(passage)
        return self._parts.get(at, ("", None))

    def spelt_out(self, passage: int, at: Offsets, longest: int) -> Tidy:
        """A sentence as a pretrained model should read it: a row has its columns' names."""
        kind, header = self.part(passage, at)
        if kind != "table" or header is None or at[1] - at[0] > longest:
            return tidy(self._text, at[0], min(at[1], at[0] + longest))
        text, starts, ends = "", list[int](), list[int]()
        columns = (find_cells(self._text, *each) for each in (header, at))
        for name, cell in zip(*columns, strict=True):
            if not (own := tidy(self._text, *cell)).text:
                continue
            size, named = len(own.text), tidied(self._text[slice(*name)])[:_LONGEST_NAME]
            label = f"{named}: " if named else ""
            text += f"{label}{own.text}; "
            starts += [*[own.starts[0]] * len(label), *own.starts[:size], *[own.ends[size - 1]] * 2]
            ends += [*[own.ends[0]] * len(label), *own.ends[:size], *[own.ends[size - 1]] * 2]
        return Tidy(f"{text[:-2]}.", starts, ends) if text else tidy(self._text, *at)
