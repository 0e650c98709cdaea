"""Finds a page's ruled lines, pictures and areas of colour."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .native import address, each, filled

_PATH, _IMAGE, _SHADING, _FORM = 2, 3, 4, 5
_THIN, _MOST_SEGMENTS = 2.5, 1_000
WHITE = 245


class Drawing(NamedTuple):
    """Boxes in the file's coordinates, each a row (left, bottom, right, top).

    `grounds` are what white text would show on, and `dots` may be bullets.
    """

    rules: np.ndarray
    pictures: np.ndarray
    grounds: np.ndarray
    dots: np.ndarray


def moved(boxes: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The boxes (n, 4) under a matrix (3, 2) that turns, scales and shifts them."""
    if not len(boxes):
        return boxes
    (a, b), (c, d), shift = matrix
    xs, ys = boxes[:, ::2], boxes[:, 1::2]
    lows, highs = [], []
    for along, up in (xs * a, ys * c), (xs * b, ys * d):
        lows.append(np.minimum(*along.T) + np.minimum(*up.T))
        highs.append(np.maximum(*along.T) + np.maximum(*up.T))
    return np.array(lows + highs).T + [*shift, *shift]


def _edges(path: int) -> np.ndarray:
    """One path may draw a box or a whole grid."""
    count = each("FPDFPath_CountSegments", [path])[0]
    parts = each("FPDFPath_GetPathSegment", range(count * (count < _MOST_SEGMENTS)), path)
    points = filled("FPDFPathSegment_GetPoint", parts, "f4", 2).tolist()
    kinds = each("FPDFPathSegment_GetType", parts)[1:]
    lines = [a + b for (a, b), kind in zip(pairwise(points), kinds, strict=True) if kind == 0]
    return moved(np.reshape(lines, (-1, 4)), _matrix(path))


def _matrix(item: int) -> np.ndarray:
    return filled("FPDFPageObj_GetMatrix", [item], "f4", 6).reshape(3, 2)


def _is_thin(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, 2:] - boxes[:, :2]).min(1) < _THIN


def _parts(objects: list[int]) -> Iterator[Drawing]:
    kinds, found = np.array(each("FPDFPageObj_GetType", objects)), np.array(objects, np.uintp)
    paths = found[kinds == _PATH].tolist()
    boxes, pictures, shades = (
        filled("FPDFPageObj_GetBounds", found[kinds == kind].tolist(), "f4", 4)
        for kind in (_PATH, _IMAGE, _SHADING)
    )
    fills, strokes = filled("FPDFPath_GetDrawMode", paths, "i4", 2).T > 0
    colours = filled("FPDFPageObj_GetFillColor", paths, "u4", 4)
    fills &= (colours[:, :3].min(1) < WHITE) | (colours[:, 3] == 0)  # a pattern gives no colour
    thin = _is_thin(boxes)
    edges = [_edges(paths[i]) for i in np.flatnonzero(strokes & ~thin)[:_MOST_SEGMENTS]]
    rules = np.vstack([boxes[thin & (fills | strokes)], *edges])
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    dots = boxes[(fills | strokes) & (width > 2) & (width < 7) & (abs(width - height) < 0.5)]
    grounds = np.vstack([boxes[fills], pictures, shades])
    yield Drawing(rules[_is_thin(rules)], pictures, grounds, dots)
    for form in found[kinds == _FORM].tolist():
        count, matrix = each("FPDFFormObj_CountObjects", [form])[0], _matrix(form)
        for part in _parts(each("FPDFFormObj_GetObject", range(count), form)):
            yield Drawing(*(moved(own, matrix) for own in part))


def read_drawing(page: Any) -> Drawing:
    handle = address(page.raw)
    count = each("FPDFPage_CountObjects", [handle])[0]
    parts = _parts(each("FPDFPage_GetObject", range(count), handle))
    return Drawing(*map(np.vstack, zip(*parts, strict=True)))


def _joined(lines: np.ndarray) -> np.ndarray:
    """Rows (start, stop, place), of which those that touch become one."""
    whole: list[list[float]] = []
    for start, stop, place in lines[np.lexsort((lines[:, 0], lines[:, 2].round()))].tolist():
        if whole and round(place) == round(whole[-1][2]) and start < whole[-1][1] + 1.5:
            whole[-1][1] = max(stop, whole[-1][1])
        else:
            whole.append([start, stop, place])
    return np.array(whole, "f4").reshape(-1, 3)


def ruled_lines(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `across` and `down` of a page, from thin boxes in its own coordinates."""
    left, top, right, bottom = boxes.T
    flat = right - left > bottom - top
    across = np.column_stack([left, right, (top + bottom) / 2])[flat]
    down = np.column_stack([top, bottom, (left + right) / 2])[~flat & (bottom - top > 4)]
    return _joined(across), _joined(down)
