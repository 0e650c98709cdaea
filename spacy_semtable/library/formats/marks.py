"""Characters that carry formatting inside a text. Unicode reserves them for such private use."""

import re

from ...text.raised import raised

UP, DOWN = "\ufdd0", "\ufdd1"  # around raised text
HEADER = "\ufdd2"  # in a cell of a row that names the columns
TITLE = "\ufdd3"  # in the document's title
DEEPER = "\ufdd4"  # once for each level by which a paragraph lies deeper than its list says
SLIDE = "\ufdd5"  # before a slide's number, in a paragraph of its own
BREAK = "\ufdd6"  # where the author has broken the line
_RAISED = re.compile(f"{UP}([^{UP}{DOWN}]{{1,24}}){DOWN}")  # more is only small print
_LEFT = re.compile(f"[{UP}-{DEEPER}\u00ad\u200b\ufeff]")
# A sentence that goes on after a break was only wrapped by hand.
LINE_END = re.compile(rf"(?<!,){BREAK}(?!\s*+[a-z]++(?![.)]\s))")


def unmarked(text: str) -> str:
    if text.isascii():
        return text
    text = _RAISED.sub(lambda found: raised(found[1]), text.replace(DOWN + UP, ""))
    return _LEFT.sub("", text).replace(BREAK, " ")
