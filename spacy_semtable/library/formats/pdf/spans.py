"""Joins the pieces of a page's text into spans."""

import numpy as np

from .page import SPACE, Span, Style

# PDFium gives a hyphen at a line's end as U+0002 or U+FFFE. Word gives signs private codes.
_CLEAN = str.maketrans(
    dict.fromkeys([*range(9), *range(14, 32), 0x200B, 0xFEFF], "")
    | {2: "-", 0xFFFE: "-", 0x2010: "-", 0x2011: "-"}
    | dict(zip(map(ord, "\uf0b7\uf0a7\uf0a8\uf0fe\uf0fd\uf0fc\uf0fb"), "•▪☐☒☒✓✗", strict=True))
    | dict(zip(range(0xFB00, 0xFB05), ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
)


def _cleaned(text: str) -> str:
    if not text.isprintable() or not text.isascii():
        text = text.translate(_CLEAN).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return " ".join(text.split())


def _beside(values: np.ndarray, fill: float) -> tuple[np.ndarray, np.ndarray]:
    padded = np.concatenate([[fill], values, [fill]])
    return padded[:-2], padded[2:]


def _widest_spaces(pieces: np.ndarray, gaps: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For the gap before each piece, the most ems that it may have as a space.

    `starts` marks the first piece of each line. Justifying widens all the spaces of a line alike,
    until it ends where its neighbours do.
    """
    line, firsts, letters = starts.cumsum() - 1, np.flatnonzero(starts), pieces["letter"]
    spaces = (gaps > 0.15) & ~starts
    least = np.minimum.reduceat(np.where(spaces, gaps, 99), firsts)
    even = np.maximum.reduceat(np.where(spaces, gaps, 0), firsts) < 1.1 * least + 0.02
    count = np.bincount(line, spaces)
    words = np.bincount(line, spaces & (pieces["stop"] - pieces["start"] > 1))
    small = np.bincount(line, spaces & np.char.islower(letters))
    prose = (small > (least > 1)) & (least < np.minimum(1 + small / 2, 3))
    ends, sure = np.maximum.reduceat(pieces["right"], firsts), even & (count > 1) & (small > 0)
    for theirs, their_sure in zip(_beside(ends, -9), _beside(sure, 0), strict=True):
        prose |= even & (2 * words >= count) & (abs(ends - theirs) < 1) & (sure | (their_sure > 0))
    # A program that sets a table starts anew for each cell.
    anew = (np.diff(pieces["run"], prepend=0) > 0) | ~np.char.isalpha(letters) | pieces["fixed"]
    _, edge, sharing = np.unique(ends.round(), return_inverse=True, return_counts=True)
    prose |= even & (np.bincount(line, spaces & anew) <= count // 3) & (sharing[edge] > 2)
    widest = np.where(prose, np.maximum(1.7 * least, SPACE), SPACE)[line]
    after_stop = np.isin(np.roll(letters, 1), list(".,;?!"))
    return widest * np.where(after_stop, 1.7, 1) + 0.3 * pieces["fixed"]


def _median_sizes(pieces: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """Of the letters of each span. `apart` marks the pieces that begin one."""
    lengths = pieces["stop"] - pieces["start"]
    order = np.lexsort((pieces["size"], apart.cumsum()))
    totals = np.add.reduceat(lengths, np.flatnonzero(apart))
    middles = np.searchsorted(lengths[order].cumsum(), totals.cumsum() - totals / 2)
    return pieces["size"][order[middles]]


def _unbroken(text: str, touching: np.ndarray) -> str:
    """PDFium may take a page for vertical writing, and break the line between touching letters."""
    broken = [at for at in touching.tolist() if text[at - 1] == "\n"]
    letters = list(text) if broken else []
    for at in broken:
        letters[at - 2 : at] = [own if own not in "\r\n" else "\0" for own in text[at - 2 : at]]
    return "".join(letters) or text


def spans_of(text: str, pieces: np.ndarray, down: np.ndarray) -> list[Span]:
    """Pieces that follow each other on a baseline become one span, up to a wide gap or a rule."""
    if not len(pieces):
        return []
    left, y, size, letters = (pieces[name] for name in ("left", "y", "size", "letter"))
    digits, before = np.char.isdigit(letters), np.roll(pieces["right"], 1)
    gaps = (left - before) / size
    apart = np.maximum(abs(y - np.roll(y, 1)), abs(size - np.roll(size, 1))) > 0.12 * size
    apart |= gaps < -1
    apart[0] = True
    apart |= gaps > _widest_spaces(pieces, gaps, apart)
    apart |= np.isin(letters, list("$£€¥")) & np.roll(digits, 1) & (gaps > 0.35)
    spaced = np.flatnonzero(gaps > 0.1)
    for top, bottom, x in down.tolist():
        crossed = (before[spaced] - 1 < x) & (x < left[spaced] + 1)
        apart[spaced[crossed & (top < y[spaced]) & (y[spaced] < bottom)]] = True
    text = _unbroken(text, pieces["start"][~apart & (gaps < 0.1)])
    starts, plain = np.flatnonzero(apart), ~np.char.isalnum(letters)
    firsts, lasts = pieces[starts], pieces[np.append(starts[1:], len(pieces)) - 1]
    looks = [
        np.logical_and.reduceat(pieces[name] | plain, starts)
        & np.logical_or.reduceat(pieces[name], starts)
        for name in Style._fields[1:]
    ]
    sizes = (_median_sizes(pieces, apart) * 2).round() / 2
    styles = list(zip(sizes.tolist(), *(look.tolist() for look in looks), strict=True))
    known = {style: Style(*style) for style in set(styles)}
    columns = firsts["start"], lasts["stop"], firsts["left"], lasts["right"], firsts["y"]
    rows = zip(styles, *(column.tolist() for column in columns), strict=True)
    return [
        Span(own, left, right, baseline, known[style], start)
        for style, start, stop, left, right, baseline in rows
        if (own := _cleaned(text[start:stop]))
    ]
