"""Raised text, written so that it cannot be read as part of the number before it."""

import re
import unicodedata

DIGITS = "⁰¹²³⁴-⁹"  # for a class in a pattern
_AFTER_NUMBER = re.compile(rf"(?<=\d)(?:(?P<power>⁻?[{DIGITS}]+)|[¼-¾⅐-⅞])")
_PLAIN, _RAISED = "0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ"
_RAISE = str.maketrans(_PLAIN, _RAISED)


def raised(text: str) -> str:
    """An exponent or a footnote's mark. "th" and "TM" stay as they are."""
    bare = text.strip()
    if not any(map(str.isdigit, bare)):
        return text
    own = bare.translate(_RAISE) if set(bare) <= set(_PLAIN) else f"[{bare.strip('[]')}]"
    return text.replace(bare, own)


def lowered(word: str) -> str:
    """In usual characters, where "10⁴" is "10^4" and "1½" is "1 1/2"."""
    parted = _AFTER_NUMBER.sub(lambda mark: ("^" if mark["power"] else " ") + mark[0], word)
    return unicodedata.normalize("NFKC", parted).replace("^−", "^-").replace("⁄", "/")
