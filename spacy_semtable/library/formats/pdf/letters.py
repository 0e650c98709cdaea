"""Reads the text that can be seen on a page, with its places and styles."""

import re
from itertools import chain
from typing import Any

import numpy as np

from .annotations import read_annotations
from .drawing import WHITE, Drawing, moved, ruled_lines
from .fonts import Face, faces
from .native import address, each, filled
from .page import Page, Span, Style
from .spans import spans_of

# A word is looked up once. Each digit and sign is looked up alone, since any of them may be raised.
_PIECE, _LETTER = re.compile(r"[^\W\d_]+|\S"), re.compile(r"\S")
_LEADER = re.compile(r"(?:[.·…] ?){5,}|_{3,}")
_MOST_DOTS = 200
_INVISIBLE, _OUTLINED = (3, 7), (1, 2, 5, 6)  # ways to draw text
_PIECES = np.dtype(
    [("start", "i4"), ("stop", "i4"), ("run", "i4"), ("letter", "U1")]
    + [(name, "f8") for name in "left right y size turn".split()]
    + [(name, "?") for name in (*Face._fields, "coloured", "white", "unseen", "underlined")],
    align=True,
)


def _text(letters: Any) -> str:
    """One character for each of PDFium's indices, which its own string does not promise."""
    text, count = letters.get_text_range(), letters.count_chars()
    if len(text) != count:
        codes = each("FPDFText_GetUnicode", range(count), address(letters.raw))
        text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    return _LEADER.sub(lambda leader: " " * len(leader[0]), text)


def _frame(turn: float, box: np.ndarray) -> np.ndarray:
    """The matrix (3, 2) to a page on which text at an angle of `turn` degrees is upright."""
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    matrix = np.array([[cos, sin], [sin, -cos], [0, 0]])
    matrix[2] = -moved(box, matrix)[0, :2]
    return matrix


def _changes(*columns: np.ndarray) -> tuple[list[int], np.ndarray]:
    """Where each run of equal rows begins, and the run of each row. A run needs one look-up."""
    new = np.ones(len(columns[0]), bool)
    new[1:] = np.any([column[1:] != column[:-1] for column in columns], 0)
    return np.flatnonzero(new).tolist(), new.cumsum() - 1


def _pieces(handle: int, text: str, pattern: re.Pattern, box: np.ndarray) -> np.ndarray:
    """A record for each stretch of the text that is on the page, placed in its own `_frame`."""
    found = list(chain.from_iterable(map(re.Match.span, pattern.finditer(text))))
    own = np.zeros(len(found) // 2, _PIECES)
    own["start"], own["stop"] = found[::2], found[1::2]
    own["letter"] = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "U1")[own["start"]]
    firsts = found[::2]
    origins = filled("FPDFText_GetCharOrigin", firsts, "f8", 2, handle)
    ends = filled("FPDFText_GetLooseCharBox", (own["stop"] - 1).tolist(), "f4", 4, handle)
    owners = [x or 0 for x in each("FPDFText_GetTextObject", firsts, handle)]
    objects, which = _changes(np.array(owners, np.uintp))
    objects, own["run"] = [owners[i] for i in objects], which
    fonts = np.array([x or 0 for x in each("FPDFTextObj_GetFont", objects)], np.uintp)[which]
    samples, alike = _changes(fonts, origins[:, 1], ends[:, 1], ends[:, 3])
    samples = [firsts[i] for i in samples]
    a, b, c, d = filled("FPDFText_GetMatrix", samples, "f4", 6, handle).T[:4]
    sizes = np.array(each("FPDFText_GetFontSize", samples, handle))
    own["size"] = (abs(sizes * (a * d - b * c)) / np.maximum(np.hypot(a, b), 1e-9))[alike]
    own["turn"] = (np.degrees(np.arctan2(b * sizes, a * sizes)) / 15).round()[alike] * 15 % 360
    modes = np.array(each("FPDFTextObj_GetTextRenderMode", objects))
    colours = filled("FPDFPageObj_GetFillColor", objects, "u4", 4)
    outlined = np.isin(modes, _OUTLINED)
    own["coloured"] = (np.ptp(colours[:, :3], axis=1) > 40)[which]
    own["white"] = ((colours[:, :3].min(1) >= WHITE) & ~outlined)[which]
    own["unseen"] = (np.isin(modes, _INVISIBLE) | (colours[:, 3] == 0) & ~outlined)[which]
    for turn in np.unique(own["turn"]):
        frame, these = _frame(turn, box), own["turn"] == turn
        own["left"][these], own["y"][these] = (origins[these] @ frame[:2] + frame[2]).T
        own["right"][these] = moved(ends[these], frame)[:, 2]
    for these, face in faces(fonts, own):
        for name, value in face._asdict().items():
            own[name][these] = value
    own["bold"][outlined[which]] = True
    on_page = (ends[:, 2:] > box[:, :2]).all(1) & (ends[:, :2] < box[:, 2:]).all(1)
    return own[on_page & (own["size"] > 2)]


def _inside(pieces: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    x, y = (pieces["left"] + pieces["right"]) / 2, pieces["y"] - 0.3 * pieces["size"]
    found = np.zeros(len(pieces), bool)
    for left, top, right, bottom in boxes.tolist() if len(pieces) else ():
        found |= (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return found


def _crossed(pieces: np.ndarray, across: np.ndarray, low: float, high: float) -> np.ndarray:
    """Those with a line between two heights, in ems. A table's line is longer than its text."""
    found = np.zeros(len(pieces), bool)
    left, right, size = pieces["left"], pieces["right"], pieces["size"]
    for lines in (across[i : i + 200] for i in range(0, len(across), 200)):
        height = (pieces["y"] - lines[:, 2:]) / size
        hits = (low < height) & (height < high) & (left < lines[:, 1:2] - 1)
        hits &= right > lines[:, :1] + 1
        for i in np.flatnonzero(hits.any(1)):
            hit = hits[i]
            beyond = max(left[hit].min() - lines[i, 0], lines[i, 1] - right[hit].max())
            if beyond < 0.7 * size[hit].max():
                found |= hit
    return found


def _seen(pieces: np.ndarray, drawing: Drawing, struck: np.ndarray, frame: np.ndarray) -> tuple:
    """Which pieces of one direction are shown, and which are struck out. Marks the underlined."""
    across, _ = ruled_lines(moved(drawing.rules, frame))
    pieces["underlined"] = _crossed(pieces, across, -0.25, 0.05)
    shown, white = ~pieces["unseen"], pieces["white"]
    shown[white] &= _inside(pieces[white], moved(drawing.grounds, frame))
    layer = pieces["unseen"].copy()
    layer[layer] = _inside(pieces[layer], moved(drawing.pictures, frame))
    if layer.sum() > shown.sum():  # a scan's own OCR, whose sizes are only guesses
        shown |= layer
        pieces["size"][layer] = steadied(pieces["size"][layer])
        pieces["fixed"][layer] = False
    return shown, _crossed(pieces, across, 0.15, 0.5) | _inside(pieces, moved(struck, frame))


def steadied(sizes: np.ndarray) -> np.ndarray:
    usual = np.median(sizes)
    return np.where(abs(np.log(sizes / usual)) < 0.3, usual, sizes)


def _only(text: str, pieces: np.ndarray) -> str:
    """The text, with a character that is left out later in the place of all but the pieces."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "u4")
    edges = np.bincount(pieces["start"], minlength=len(text) + 1)
    edges -= np.bincount(pieces["stop"], minlength=len(text) + 1)
    kept = (edges.cumsum()[:-1] > 0) | np.char.isspace(codes.view("U1"))
    return (codes * kept).tobytes().decode("utf-32-le", "surrogatepass")


def _is_boxed(left: float, right: float, y: float, down: np.ndarray) -> bool:
    beside = down[(down[:, 0] < y) & (y < down[:, 1]), 2]
    return bool((abs(beside - left + 15) < 20).any() and (abs(beside - right - 15) < 20).any())


def _bullets(dots: np.ndarray, spans: list[Span]) -> list[Span]:
    """Browsers draw them as shapes. One stands just before its line's text, and after none."""
    found = []
    for left, top, right, bottom in dots.tolist():
        beside = [s for s in spans if 0 < s.y - (top + bottom) / 2 < 0.6 * s.style.size]
        near = [s for s in beside if s.right > left - 15 and s.left < right + 1.5 * s.style.size]
        if near and (first := min(near, key=lambda span: span.left)).left > right:
            found.append(first._replace(text="•", left=left, right=right))
    return list({(span.y, span.order): span for span in found}.values())


def read_letters(page: Any, number: int, drawing: Drawing, pattern: re.Pattern = _PIECE) -> Page:
    letters, box, added = page.get_textpage(), np.array([page.get_bbox()]), read_annotations(page)
    text, struck = _text(letters), np.reshape(added.struck, (-1, 4))
    pieces = _pieces(address(letters.raw), text, pattern, box)
    garbled, pieces = pieces["garbled"].any(), pieces[~pieces["garbled"]]
    for start, stop in pieces[pieces["signs"]][["start", "stop"]].tolist():
        text = text[:start] + re.sub("[!-~]", "•", text[start:stop]) + text[stop:]
    turns, counts = np.unique(pieces["turn"], return_counts=True)
    main = turns[counts.argmax()] if len(turns) else page.get_rotation()
    upright = _frame(main, box)
    across, down = ruled_lines(moved(drawing.rules, upright))
    spans, asides = list[Span](), list[str]()
    for turn in turns:
        own, frame = pieces[pieces["turn"] == turn], _frame(turn, box)
        shown, crossed = _seen(own, drawing, struck, frame)
        spread = own["right"] - own["left"] > 1.15 * own["size"] * (own["stop"] - own["start"])
        # A stroke may end inside a word, and a "word" may be letters in several cells.
        if pattern is _PIECE and (crossed | spread & (own["stop"] > own["start"] + 1)).any():
            return read_letters(page, number, drawing, _LETTER)
        # What is struck out or white still takes room, and so leaves no gap like a table's.
        placed = own[shown | ~own["unseen"]]
        found = spans_of(
            _only(text, own[shown & ~crossed]), placed, down if turn == main else down[:0]
        )
        if turn == main:
            spans += found
            continue
        back, loose = np.linalg.inv(np.column_stack([frame, [0, 0, 1]])) @ upright, []
        for span in found:
            place = np.array([[span.left, span.y - span.style.size, span.right, span.y]])
            left, _, right, y = moved(place, back)[0].tolist()
            if _is_boxed(left, right, y, down):  # a column's name, turned to fit
                spans.append(span._replace(left=left, right=right, y=y))
            else:
                loose.append(span.text)
        asides += [" ".join(loose)] if loose else []
    spans += _bullets(moved(drawing.dots[:_MOST_DOTS], upright), spans)
    for entry, field in added.entries:
        left, top, right, bottom = moved(np.array([field]), upright)[0].tolist()
        size = float(np.median(pieces["size"]).round()) if len(pieces) else 10.0
        y, right = min((top + bottom) / 2 + 0.3 * size, top + 1.5 * size), right - 1
        spans += [Span(entry, left + 1, right, y, Style(size), len(text))] if entry else []
    width, height = moved(box, upright)[0, 2:].tolist()
    return Page(number, width, height, spans, across, down, asides, bool(garbled))
