"""Writes out what is kept of a document: its facts, and what they cannot be read without."""

from collections.abc import Iterable
from itertools import pairwise

from ..document.layout import Offsets
from ..document.leads import chain_of, is_title
from ..document.structure import Outline


def excerpt(outline: Outline, indices: Iterable[int]) -> str:
    """These sentences, under their headings, lead-ins and table headers, in reading order."""
    kept = {outline.place.sentences[i] for i in indices}
    numbers, titles = {block: b for b, block in enumerate(outline.blocks)}, _titles(outline)
    above: set[int] = set()
    for b in {outline.block_of[at] for at in kept}:
        leads = list(chain_of(outline.leads, b))
        above.update(leads, (numbers[each] for each in outline.above(b, "heading")))
        if (title := titles[min([b, *leads])]) is not None and title != b:
            above.add(title)
    above |= {b + 1 for b in above if _is_underlined(outline, b)}
    kept.update(filter(None, map(outline.last_sentence, above)))
    return _join(outline.text, sorted(kept))


def _titles(outline: Outline) -> list[int | None]:
    """For each block, the latest heading without marks, such as a PDF's text or a bold line has."""
    found, latest = list[int | None](), None
    for b, block in enumerate(outline.blocks):
        if block.kind == "heading":
            latest = None
        elif block.kind == "paragraph" and not block.level and is_title(outline.words(block)):
            latest = b
        found.append(latest)
    return found


def _is_underlined(outline: Outline, b: int) -> bool:
    """Without the line under it, a header or such a heading would be plain text."""
    block, after = outline.blocks[b : b + 2]
    drawn = after.kind == "rule" and outline.words(after)[:1] not in "`~"
    close = outline.text.count("\n", block.end, after.start) == 1
    return drawn and close and block.kind in ("header", "heading")


def _join(text: str, sentences: list[Offsets]) -> str:
    """Neighbours keep the spaces between them, and lines stay lines, so lists and tables hold."""
    parts = [text[slice(*sentences[0])]]
    for (_, before), (start, end) in pairwise(sentences):
        gap = text[before:start]
        if gap.strip():
            gap = "\n" if "\n" in gap else " "
        parts += gap, text[start:end]
    return "".join(parts)
