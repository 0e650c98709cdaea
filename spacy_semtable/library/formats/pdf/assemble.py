"""Makes the blocks of a file from its pages."""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence

from ....document.blocks import Block
from .cells import table_blocks
from .headings import heading_levels
from .hyphens import Hyphens
from .lines import CAPTION, lines_of
from .margins import without_margins
from .page import Line, Page, Style
from .paragraphs import Part, gather, shape, usual_leading
from .tables import find_tables

_OPENING = ("heading", "paragraph")  # before any other, an aside would cut a list or a table


def _body(pages: Sequence[Page]) -> Style:
    """The style of ordinary text. Tables are often set smaller, and their spans are short."""
    weights = Counter[Style]()
    for page in pages:
        for span in page.spans:
            weights[span.style] += len(span.text) * (4 if len(span.text) > 40 else 1)
    return weights.most_common(1)[0][0] if weights else Style(10)


def _text(part: Part, hyphens: Hyphens) -> str:
    lines = part.lines
    if part.kind == "row":
        return ""
    if part.kind == "code":
        left, width = min(line.left for line in lines), 0.6 * lines[0].style.size
        return "\n".join(" " * round((line.left - left) / width) + line.text for line in lines)
    breaks = [i for i in range(1, len(lines)) if lines[i].page is not lines[i - 1].page]
    return hyphens.join([line.text for line in lines], breaks)


def _depth(part: Part, lists: list[tuple[float, str]]) -> int:
    """How many items it lies inside. `lists` has the indent and the shape of each open list."""
    line, own = part.lines[0], shape(part.marker)
    left, slack = line.left - line.start * (line.start > line.page.width / 3), line.style.size / 2
    if part.kind != "item":
        lists[:] = [each for each in lists if each[0] < left - slack]
        return len(lists)
    for i, (indent, theirs) in enumerate(lists):
        if "1.1" in own:  # such a number tells its own depth
            closes = not 0 < theirs.count("1") < own.count("1")
        else:
            further_out = left < indent - 2 * slack and "1.1" not in theirs
            closes = left < indent + slack and theirs == own or further_out
        if closes:
            del lists[i:]
            break
    lists.append((left, own))
    return len(lists) - 1


def _is_caption(parts: Sequence[Part], texts: Sequence[str]) -> bool:
    for i, (part, text) in enumerate(zip(parts, texts, strict=True)):
        if not CAPTION.match(text):
            return i > 0 and part.kind == "row"
    return False


def _blocks(parts: Sequence[Part], hyphens: Hyphens, body: Style) -> Iterator[Block]:
    texts = [_text(part, hyphens) for part in parts]
    levels, lists = heading_levels(parts, texts, body), list[tuple[float, str]]()
    for i, (part, text) in enumerate(zip(parts, texts, strict=True)):
        places = list(dict.fromkeys(line.page.number for line in part.lines))
        rest = text.removeprefix(part.marker).strip()
        if part.kind == "row":
            yield from table_blocks(part.lines, hyphens.join)
        elif i in levels:
            lists.clear()
            yield Block("heading", text, places, levels[i])
        elif part.kind == "footnote":
            yield Block("footnote", rest, places, marker=unicodedata.normalize("NFKC", part.marker))
        elif part.kind == "item":
            marker = part.marker if re.search(r"[^\Wo]|o\W", part.marker) else "-"
            yield Block("item", rest, places, _depth(part, lists), marker)
        elif _is_caption(parts[i : i + 4], texts[i : i + 4]):
            yield Block("caption", text, places)
        else:
            yield Block(part.kind, text, places, _depth(part, lists))


def _with_asides(blocks: Iterable[Block], pages: Sequence[Page]) -> Iterator[Block]:
    """Each follows its page's blocks, and only once, since a watermark is on every page."""
    first = {text: page.number for page in pages[::-1] for text in page.asides}
    waiting = deque(
        Block("paragraph", text, [first[text]]) for text in sorted(first, key=first.__getitem__)
    )
    for block in blocks:
        while waiting and waiting[0].places[0] < block.places[0] and block.kind in _OPENING:
            yield waiting.popleft()
        yield block
    yield from waiting


def assemble(pages: Sequence[Page]) -> list[Block]:
    body, lines, kept = _body(pages), list[Line](), list[Page]()
    for page, rows in without_margins(pages, body.size):
        lines += lines_of(page, rows)
        kept.append(page)
    parts = gather(find_tables(lines, body), body, usual_leading(lines))
    blocks = _blocks(parts, Hyphens([line.text for line in lines]), body)
    return list(_with_asides(blocks, kept))
