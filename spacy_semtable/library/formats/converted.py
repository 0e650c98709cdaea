"""Turns the typed document that anydoc makes of an office file into blocks.

That document does not say what is hidden or raised, which rows are marked as a header, or where a
slide starts. So each format's reader first takes out what is hidden, and marks the rest.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ...document.blocks import Block, Document
from .budget import Budget
from .marks import BREAK, DEEPER, DOWN, HEADER, LINE_END, SLIDE, TITLE, UP, unmarked
from .outline import BOLD, outline, with_notes
from .tables import Cell, Row, table_blocks

if TYPE_CHECKING:
    import anydoc

_SLIDE_TITLE = 2  # the level that anydoc gives it


def parse(data: bytes, format: "anydoc.Format") -> Any:
    import anydoc

    try:
        return anydoc.to_document(data, format)
    except anydoc.EncryptedError:
        raise ValueError("it is encrypted") from None
    except anydoc.ResourceLimitError as error:
        deep = "depth" in error.limit
        raise ValueError("it is nested too deeply" if deep else "it is too large") from error
    except anydoc.ConvertError as error:
        raise ValueError("it is damaged") from error


def list_marker(style: str, number: int) -> str:
    text = str(number)
    if style.endswith("alpha") and number > 0:
        text = chr(ord("a") + (number - 1) % 26) * min(9, (number + 25) // 26)
    elif style.endswith("roman") and 0 < number < 40:
        text = "x" * (number // 10) + ",i,ii,iii,iv,v,vi,vii,viii,ix".split(",")[number % 10]
    return "-" if style == "bullet" else f"{text.upper() if 'upper' in style else text}."


class _Reader:
    def __init__(self, slides: bool, raised_as_italic: bool) -> None:
        self.slides, self.raised_as_italic = slides, raised_as_italic
        self.place, self.open_tables, self.headers = 0, 0, 0
        self.cited: dict[str, tuple[str, int]] = {}  # a note's mark, and the place that cites it
        self.budget = Budget()

    def pieces(self, inlines: Sequence[Any]) -> Iterator[tuple[str, bool]]:
        """Each with whether it leaves its line bold."""
        for inline in inlines:
            kind = inline.kind
            if kind == "text" and not (style := inline.style).strike:
                text = inline.text
                up = self.raised_as_italic and style.italic
                yield (
                    (UP + text + DOWN if up else text),
                    style.bold or not any(map(str.isalnum, text)),
                )
            elif kind == "link":
                yield from self.pieces(inline.content)
            elif kind == "note_ref":
                new = str(len(self.cited) + 1), self.place + self.step
                yield f"[{self.cited.setdefault(inline.note_id, new)[0]}]", True
            elif kind == "checkbox":
                yield "☒ " if inline.checked else "☐ ", False
            elif kind == "line_break":
                yield BREAK, True
            elif kind == "math":
                yield inline.text, False

    @property
    def step(self) -> int:
        return not (self.slides or self.open_tables)

    def paragraph(self, source: Any, depth: int) -> Iterator[Block]:
        pieces = list(self.pieces(source.content))
        whole = "".join(text for text, _ in pieces)
        self.headers += HEADER in whole
        if whole.startswith(SLIDE):
            self.place = int(whole[1:])
            yield Block("heading", SLIDE, [self.place], _SLIDE_TITLE)
            return
        depth += whole.count(DEEPER)
        heading = source.kind == "heading" or TITLE in whole
        lines = [whole] if heading else LINE_END.split(whole)
        bold = "".join(text for text, is_bold in pieces if is_bold)
        if any(unmarked(line).strip() for line in lines):
            self.place += self.step
        for line in lines:
            if text := " ".join(unmarked(line).split()):
                self.budget.spend(1, characters=len(text))
                if heading or (line in bold and whole.startswith(line)):
                    level = 0 if TITLE in whole else source.level if heading else BOLD + depth
                    yield Block("heading", text, [self.place], level)
                else:
                    yield Block("paragraph", text, [self.place], depth)

    def items(self, source: Any, depth: int) -> Iterator[Block]:
        for number, item in enumerate(source.items, source.start):
            marker = "-" if source.marker == "bullet" else item.marker_label
            marker = (marker or "").strip() or list_marker(source.marker, number)
            own = list(self.blocks(item.blocks, depth + 1))
            if own and not own[0].marker and own[0].level % BOLD > depth:
                if own[0].kind == "paragraph":
                    own[0] = own[0]._replace(kind="item", level=own[0].level - 1, marker=marker)
                elif own[0].level > BOLD:
                    own[0] = own[0]._replace(level=own[0].level - 1, marker=marker)
            yield from own

    def table(self, source: Any) -> Iterator[Block]:
        rows, step = [], self.step
        self.open_tables += 1
        for slots in source.grid:
            self.place += step
            headers, cells = self.headers, [cell for slot in slots if (cell := slot.cell)]
            contents = [list(self.blocks(cell.blocks)) for cell in cells]
            marked, self.headers = self.headers > headers, headers
            spans = zip(contents, cells, strict=True)
            rows.append(
                Row(self.place, [Cell(b, marked, c.row_span, c.col_span) for b, c in spans])
            )
        self.open_tables -= 1
        return table_blocks(rows, self.budget)

    def blocks(self, sources: Sequence[Any], depth: int = 0) -> Iterator[Block]:
        for source in sources:
            kind = source.kind
            if kind in ("heading", "paragraph"):
                yield from self.paragraph(source, depth)
            elif kind == "list":
                yield from self.items(source.list, depth)
            elif kind == "table":
                yield from self.table(source.table)
            elif kind == "block_quote":
                yield from self.blocks(source.blocks, depth)
            elif text := unmarked(source.text or "").strip("\n"):
                self.budget.spend(1, characters=len(text))
                self.place += self.step
                yield Block("code", text, [self.place], depth)


def _titled(blocks: Sequence[Block]) -> Iterator[Block]:
    """A slide without a title is named by its number, or it would lie under the one before."""
    starts = [i for i, block in enumerate(blocks) if block.text == SLIDE]
    for start, stop in pairwise([*starts, len(blocks)]):
        own = blocks[start + 1 : stop]
        titles = [b for b in own if b.kind == "heading" and b.level == _SLIDE_TITLE][:1]
        if own:
            yield titles[0] if titles else blocks[start]._replace(text=f"Slide {own[0].places[0]}")
        yield from (block for block in own if block not in titles)


def convert(data: bytes, format: "anydoc.Format", raised_as_italic: bool = False) -> Document:
    source, slides = parse(data, format), format in ("pptx", "odp")
    reader = _Reader(slides, raised_as_italic)
    blocks = list(reader.blocks(source.blocks))
    blocks = outline(list(_titled(blocks)) if slides else blocks, titles=slides)
    notes = {}
    for note in source.notes:
        if note.id in reader.cited:
            mark, place = reader.cited[note.id]
            notes[mark] = [b._replace(places=[place]) for b in reader.blocks(note.blocks)]
    return Document(with_notes(blocks, notes), "slide" if slides else "line")
