"""Raised text, written so that it cannot be read as part of the number before it."""

_PLAIN, _RAISED = "0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ"
_RAISE = str.maketrans(_PLAIN, _RAISED)


def raised(text: str) -> str:
    """An exponent or a footnote's mark. "th" and "TM" stay as they are."""
    bare = text.strip()
    if not any(map(str.isdigit, bare)):
        return text
    own = bare.translate(_RAISE) if set(bare) <= set(_PLAIN) else f"[{bare.strip('[]')}]"
    return text.replace(bare, own)
