"""Turns the bytes of a text file into text."""

import io


def decode(data: bytes, declared: str | None = None) -> str:
    from bs4.dammit import UnicodeDammit

    # It follows a byte-order mark, then tries these. Libraries that guess misread short UTF-8.
    encodings = [*filter(None, [declared]), "utf-8", "windows-1252"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup
    if text is None or "\0" in text:
        raise ValueError("it is not text, or is UTF-16 without a byte-order mark")
    return text


def decode_lines(data: bytes) -> str:
    """Every line ends in a line feed alone."""
    return io.StringIO(decode(data), None).read()
