"""Tells which parts are headings, and ranks them over the whole file."""

import re
from collections.abc import Sequence
from statistics import mode

from .lines import CAPTION
from .page import Style, is_centred, shared_style
from .paragraphs import Part

_NUMBERED = re.compile(
    r"(?:([^\W\d]+) )?((?:\d{1,2}[A-Z]?|[IVX]+|[A-Z](?=[.:]))(?:\.\d+)*)(?:[.: ]|$)"
)
_CONTENTS = re.compile(r"(table of )?contents|index", re.I)
_LABEL = re.compile(r"(note|tip|important|warning|caution|danger)\W?", re.I)  # of one paragraph
_VERB = re.compile(r"\b(is|are|was|were|shall|must|will|may|has|have)\b", re.I)
_MOST_WORDS, _COVER = 25, 80  # words


def _is_heading(part: Part, text: str, style: Style, body: Style) -> bool:
    words = text.removeprefix(part.marker).split()
    if part.kind not in ("paragraph", "item") or len(part.lines) > 4 or len(words) > _MOST_WORDS:
        return False
    bullet = part.marker and not any(map(str.isalnum, part.marker))
    if bullet or CAPTION.match(text) or _LABEL.fullmatch(text):
        return False
    if not re.search(r"[^\W\d]{2}", text) or style.size < 0.88 * body.size or "://" in text:
        return False
    larger = style.size > 1.12 * body.size
    if text[-1] in ",;" or text[-1] in ".!" and (len(words) > 4 or _VERB.search(text)):
        return False
    field = not _series(text) and re.search(r": \W?\d" if larger or text.isupper() else ": ", text)
    if field or not larger and text[0].islower() or text.lower().startswith("/s/"):
        return False
    if larger or style.bold > body.bold:
        return text[-1] != "." or larger or bool(part.marker)
    if text[-1] in ".:" or len(words) > 12 or _VERB.search(text) or re.search(r"\d{3}|: ", text):
        return False
    marked = style.italic > body.italic or style.underlined != style.coloured > body.coloured
    return marked or (style.underlined and not style.coloured) or text.isupper()


def _series(text: str) -> str:
    """What "Part II" shares with "Part I", and "2.3" with "1.1"."""
    found = _NUMBERED.match(text)
    if not found:
        return ""
    return (found[1] or "").lower() + "." * found[2].count(".") + "#"


def _look(part: Part, text: str, style: Style) -> tuple:
    """Sorts the more prominent first."""
    capitals = re.sub(r"\(.*?\)", "", text).isupper() and len(text) > 5
    marks = capitals, style.bold, style.coloured, any(map(is_centred, part.lines))
    return (-style.size, *(not mark for mark in marks), style.italic, not style.underlined)


def _unify(looks: dict[int, tuple], series: dict[int, str]) -> None:
    """Every "Part" has one look, and outranks what always comes straight after it."""
    for name in dict.fromkeys(series.values()):
        own = [i for i in looks if series[i] == name]
        if name[:1].isalpha() and len(own) > 1:
            look = mode(looks[i] for i in own)
            if all(i + 1 in looks and series[i + 1] != name for i in own):
                look = min(look, *(looks[i + 1] for i in own))
            looks.update(dict.fromkeys(own, look))


def _subtitles(parts: Sequence[Part], texts: Sequence[str], looks: dict[int, tuple]) -> list[int]:
    """On a cover, the large lines besides the title name authors and editions, and no section."""
    first = [i for i, part in enumerate(parts) if part.lines[0].page.number == 1]
    if sum(len(texts[i].split()) for i in first) > _COVER or any(
        parts[i].kind == "row" for i in first
    ):
        return []
    later = {look for i, look in looks.items() if i >= len(first)}
    own = sorted((i for i in first if i in looks), key=looks.__getitem__)
    return [i for i in own[1:] if later and looks[i] not in later]


def _slide_titles(parts: Sequence[Part], looks: dict[int, tuple]) -> list[int]:
    """A slide's title is shrunk to fit, so its size does not put it under another's."""
    pages = {part.lines[0].page.number: part.lines[0].page for part in parts}
    if any(page.width < page.height for page in pages.values()):
        return []
    firsts = {part.lines[0].page.number: i for i, part in reversed(list(enumerate(parts)))}
    titles = [i for i in firsts.values() if i in looks]
    return titles if len(titles) > max(1, 0.6 * len(pages)) else []


def heading_levels(parts: Sequence[Part], texts: Sequence[str], body: Style) -> dict[int, int]:
    """By the part's index. A look has one rank, which its kinds of numbering divide."""
    looks = {}
    for i, (part, text) in enumerate(zip(parts[:-1], texts, strict=False)):
        if 0 < len(text) < 250:
            style = shared_style([span for line in part.lines for span in line.spans])
            if _is_heading(part, text, style, body):
                looks[i] = _look(part, text, style)
    series = {i: _series(texts[i]) for i in looks}
    for i, look in list(looks.items()):  # one with nothing under it is a line of a list
        if looks.get(i + 1) == look and series[i + 1] == series[i] and -look[0] <= body.size:
            del looks[i]
    for i in _subtitles(parts, texts, looks):
        del looks[i]
    _unify(looks, series)
    kinds = list(dict.fromkeys((look, series[i]) for i, look in looks.items() if series[i]))
    ranks = {}
    for i, look in looks.items():
        known = [name for theirs, name in kinds if theirs == look]
        ranks[i] = look, known.index(series[i]) if series[i] else 0
    order = {rank: level for level, rank in enumerate(sorted(set(ranks.values())), 1)}
    levels = {i: order[rank] for i, rank in ranks.items()}
    levels |= dict.fromkeys(_slide_titles(parts, looks), 0)
    return levels | {i: len(order) + 1 for i in ranks if _CONTENTS.fullmatch(texts[i])}
