"""Tells a picture of text from other pages, and reads it with the extra `ocr`."""

from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from .drawing import Drawing
from .letters import steadied
from .page import Page, Span, Style

_STAMP, _MARGIN, _OUTLINES, _PIXELS = 100, 0.1, 200, 2_000
_GRAM = 6  # letters


def can_read_scans() -> bool:
    return find_spec("rapidocr") is not None


def _picture(source: Any, pixels: int, **options: Any) -> np.ndarray:
    return source.render(scale=pixels / max(source.get_size()), **options).to_numpy().copy()


def is_scan(source: Any, page: Page, drawing: Drawing) -> bool:
    """Letters that are drawn as shapes need OCR as well."""
    text = "".join(
        span.text for span in page.spans if _MARGIN < span.y / page.height < 1 - _MARGIN
    ) + "".join(page.asides)
    if len(text) > _STAMP:
        return False
    sides = drawing.pictures[:, 2:] - drawing.pictures[:, :2]
    covered = sides.prod(1).sum() / (page.width * page.height)
    if covered < (0.5 if text else 0.15) and (text or len(drawing.grounds) < _OUTLINES):
        return False
    grey = _picture(source, 600, grayscale=True).squeeze().astype(int)
    ink = abs(grey - np.median(grey)) > 50
    strokes = max(((own[:, 1:] & ~own[:, :-1]).sum(1) >= 8).sum() for own in (ink, ink.T))
    return bool(strokes > 2 and (not text or ink.mean() < 0.25))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    threads = {"EngineConfig.onnxruntime.intra_op_num_threads": 1}  # each core has its own reader
    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False, **threads})


def _upright(picture: np.ndarray) -> tuple[np.ndarray, Any]:
    """The engine reads a line that runs down the page, but not one that is upside down."""
    found = _engine()(picture)
    if found.boxes is None:
        return picture, found
    width, height = np.ptp(found.boxes, axis=1).sum(0)
    sideways, sure = int(height > width), np.mean(found.scores) > 0.9
    if sure and not sideways:
        return picture, found
    turns = [1] if sure else [3, 1] if sideways else [2]
    tried = [] if sideways else [(picture, found)]
    tried += [(own := np.rot90(picture, turn).copy(), _engine()(own)) for turn in turns]
    return max(tried, key=lambda each: sum(s**4 for s in each[1].scores or ()))


def read_scan(source: Any, page: Page) -> Page:
    picture, found = _upright(_picture(source, _PIXELS))
    scale, none = max(page.width, page.height) / _PIXELS, page.across[:0]
    spans = []
    if found.boxes is not None:
        corners = (found.boxes @ [1, 1j]) * scale  # clockwise from the top left
        corners *= np.exp(-1j * np.angle((corners[:, 1] - corners[:, 0]).sum()))
        heights = abs(corners[:, 3] - corners[:, 0])
        sizes = steadied(np.maximum(0.8 * heights, 1)).round().tolist()
        for i, (text, box, size) in enumerate(zip(found.txts, corners, sizes, strict=True)):
            left, right = box.real.min() + 0.15 * size, box.real.max() - 0.15 * size
            y = box.imag.mean() + 0.3 * size
            spans.append(Span(text.strip(), float(left), float(right), float(y), Style(size), i))
    height, width = (side * scale for side in picture.shape[:2])
    return Page(page.number, width, height, [span for span in spans if span.text], none, none)


def with_typed(scan: Page, page: Page) -> Page:
    """Where most of a page is typed, that is read as it is, and OCR only adds what is missing."""
    typed = _letters(" ".join([*(span.text for span in page.spans), *page.asides]))
    if 2 * len(typed) < sum(len(_letters(span.text)) for span in scan.spans):
        return scan
    known = {typed[i : i + _GRAM] for i in range(len(typed))}

    def is_new(text: str) -> bool:
        own = _letters(text)
        grams = [own[i : i + _GRAM] for i in range(len(own) - _GRAM + 1)]
        return 2 * sum(gram in known for gram in grams) < len(grams)

    more = " ".join(span.text for span in scan.spans if is_new(span.text))
    return page._replace(asides=[*page.asides, more] if more else page.asides)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
