"""Words that extraction from a PDF has broken: "main- tenance" and "pro fi ts"."""

import re

# No word starts with "ff". Before "fi" or "fl", a piece is part of the word only if it is one of
# these, so that "the fi rst" stays two words, as "wi-fi password" does.
_OPENING = (
    r"[a-z]{2,}i|pro|bene|con|de|re|un|satis|over|brie|of(?= fi c)|in(?= fi ni| fl (?:u|at|am))"
)
BROKEN = re.compile(
    r"\b(?i:(?!sci fi\b)(?<!\b(?:wi|hi|lo)[- ])(?<!\bsci[- ]))"
    r"(?i:[a-z]{2,30}+(?-i:- (?!(?:and|or|to|nor)\b)[a-z]{2,})"
    rf"|[a-z]{{1,30}}+ ff[il] [a-z]+|(?:{_OPENING}) f[il] [a-z]+|(?-i:f[il] [a-z]+)"
    r"|(?:e|a|o|di|su|bu) ff [a-z]+|[a-z]{1,30}+ ff\b(?!\.))"
)
SUSPECT = re.compile(r"- [a-z]|f(?<!\wf)(?:f?[il]|f) ")  # much quicker to look for


def mended(text: str) -> str:
    if not SUSPECT.search(text):
        return text
    return BROKEN.sub(lambda word: re.sub(r"-? ", "", word[0]), text)
