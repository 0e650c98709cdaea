"""Reads what was added on top of a page: entries in forms, typed notes and strokes."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

Box = tuple[float, float, float, float]


class Added(NamedTuple):
    """Boxes are (left, bottom, right, top) in the file's coordinates."""

    entries: list[tuple[str, Box]]
    struck: list[Box]


def _string(function: Callable[..., int], *given: Any) -> str:
    size = function(*given, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    function(*given, buffer, size)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "ignore").split())


def _entry(form: Any, note: Any) -> str:
    from pypdfium2 import raw

    kind = raw.FPDFAnnot_GetFormFieldType(form, note)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return "☒" if raw.FPDFAnnot_IsChecked(form, note) else "☐"
    if raw.FPDFAnnot_GetFormFieldFlags(form, note) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, note)


def read_annotations(page: Any) -> Added:
    from pypdfium2 import raw

    added, rect, quad = Added([], []), raw.FS_RECTF(), raw.FS_QUADPOINTSF()
    for i in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, i)
        hidden = raw.FPDFAnnot_GetFlags(note) & (
            raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
        )
        kind = None if hidden else raw.FPDFAnnot_GetSubtype(note)
        raw.FPDFAnnot_GetRect(note, rect)
        box = (rect.left, rect.bottom, rect.right, rect.top)
        if kind == raw.FPDF_ANNOT_WIDGET and page.formenv:
            added.entries.append((_entry(page.formenv, note), box))
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            added.entries.append((_string(raw.FPDFAnnot_GetStringValue, note, b"Contents"), box))
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            boxes: list[tuple[float, float, float, float]] = []
            while raw.FPDFAnnot_GetAttachmentPoints(note, len(boxes), quad):
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                boxes.append((min(xs), min(ys), max(xs), max(ys)))
            added.struck.extend(boxes or [box])
        raw.FPDFPage_CloseAnnot(note)
    return added
