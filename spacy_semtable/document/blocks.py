"""What every file becomes: typed blocks, each with its place."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Kind = Literal[
    "heading", "paragraph", "item", "caption", "header", "row", "code", "footnote", "rule"
]
Unit = Literal["line", "page", "slide", "row"]


class Block(NamedTuple):
    """`text` is what a reader of the page sees, without the `marker`.

    `places` has the line, page, slide or row of each line of the text, counted from 1. Its last
    number stands for any further lines.

    `level` is a heading's rank, where less is further out, or else the number of items that the
    block lies inside. `marker` is the number of an item ("1.2", "(a)", or "-" for any bullet), or
    a footnote's mark.

    A table is any captions, one header, and then rows. Those have `cells`, with merged ones filled
    in. The header of a table that names no columns has none.
    """

    kind: Kind
    text: str
    places: Sequence[int]
    level: int = 0
    marker: str = ""
    cells: Sequence[str] = ()
    sheet: str | None = None


class Document(NamedTuple):
    """`unread` says which part was not read and why, in words that can follow the file's name.

    With `markup`, the blocks' text has Markdown's marks for emphasis, code and links.
    """

    blocks: Sequence[Block]
    unit: Unit = "line"
    unread: str | None = None
    markup: bool = False


class Placed(NamedTuple):
    """A block in a passage's text. `body` is where its words start, after any marker.

    A "rule" only draws something: a fence, or the line under a table's header. A table that names
    no columns opens with an empty header.
    """

    kind: Kind
    start: int
    body: int
    end: int
    level: int = 0

    def shifted(self, by: int) -> "Placed":
        return Placed(self.kind, self.start + by, self.body + by, self.end + by, self.level)
