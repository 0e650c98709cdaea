"""Tells what a font looks like, by its name and by the text that is set in it."""

import ctypes
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

_BOLD = re.compile(r"bold|black|heavy|demi|-medi$|-bd$|^(cmbx|sfbx)", re.I)
_ITALIC = re.compile(r"ital|obli|-it$|^cmti", re.I)
_FIXED = re.compile(r"courier|mono(?!type)|consol", re.I)
_SIGNS = re.compile(r"dingbat|wingding|webding", re.I)


class Face(NamedTuple):
    """A font of `signs` draws them for letters. A `garbled` one gives codes that are no text."""

    bold: bool
    italic: bool
    fixed: bool
    signs: bool
    garbled: bool


def _name(font: int) -> str:
    from pypdfium2 import raw

    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(ctypes.cast(font, raw.FPDF_FONT), buffer, len(buffer))
    return buffer.value.decode("latin-1").rpartition("+")[2]


def faces(fonts: np.ndarray, pieces: np.ndarray) -> Iterator[tuple[np.ndarray, Face]]:
    """Each font's mask and face. The arrays have each piece's font and record."""
    codes, words = pieces["letter"].view("u4"), np.char.isalpha(pieces["letter"])
    unnamed = (codes < 32) | (codes >= 0x7F) & (codes < 0xA0) | (codes >= 0xE000) & (codes < 0xF900)
    lengths = pieces["stop"] - pieces["start"]
    pitches = (pieces["right"] - pieces["left"]) / np.maximum(lengths * pieces["size"], 1)
    for font in np.unique(fonts).tolist():
        name, these = _name(font), fonts == font
        pitch, signs = pitches[these & words], bool(_SIGNS.search(name))
        even = len(set(codes[these & words][:50].tolist())) > 4 and pitch.std() < 0.012
        fixed = bool(_FIXED.search(name) or even and pitch[0] < 0.7)
        lost = codes[these & unnamed]
        garbled = not signs and len(set(lost.tolist())) > 8 and len(lost) > 0.2 * these.sum()
        garbled = garbled and len(lost) > 50  # a formula has a few such signs
        yield (
            these,
            Face(bool(_BOLD.search(name)), bool(_ITALIC.search(name)), fixed, signs, garbled),
        )
