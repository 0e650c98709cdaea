"""What the characters of the symbol fonts show."""

from string import ascii_letters

_FONTS = {
    "Symbol": (
        ascii_letters + "£³°±´¸¹»®¬·¥¢²Ö",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥°±×÷≠≈→←•∞′″√",
    ),
    "Wingdings": ("xýþopqr¨üûàè§", "☒☒☒☐☐☐☐☐✓✗→→▪"),
    "Wingdings 2": ("QRST£PO", "☒☒☒☒☐✓✗"),
}
_TABLES = {
    font: dict(zip(map(ord, keys), own, strict=True)) for font, (keys, own) in _FONTS.items()
}


def symbol(font: str | None, code: int) -> str:
    """A picture that is not known becomes a space, so that its neighbours stay apart."""
    code &= 0xFF  # Word may give it in the range for private use, from F000
    same = font == "Symbol" and 0x20 < code < 0x40  # digits and punctuation
    return _TABLES.get(font or "", {}).get(code, chr(code) if same else " ")
