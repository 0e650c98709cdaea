"""What a question's words weigh, and what kind of answer it asks for."""

import re
from collections.abc import Sequence

import numpy as np

from ...text.words import Word
from ..lexicon import Lexicon

WH_WORDS = frozenset("who whom whose what which when where why how".split())
_WHAT = r"\b(?:what|which)\b(?: \w+){0,3}? "
_KINDS = {
    "time": rf"^when\b|\bwhen (?:was|did|is|were|do|does|will)\b|when$|{_WHAT}"
    r"(?:year|date|day|month|century|decade)s?\b|\bbirth ?(?:day|date)|\bdate of\b|\bhow old\b",
    "number": r"\bhow (?:many|much|long|far|old|tall|large|big|high|often|soon)\b|\bpopulation\b"
    rf"|{_WHAT}(?:number|percent|percentage|age|rank|amount|limit|capacity)\b",
    "place": rf"^where\b|\bwhere (?:was|did|is|were|are|do|does|can)\b|where$|{_WHAT}"
    r"(?:city|country|state|county|town|place|region|island|district|village|location)\b",
    "person": r"^who\b|\bwhom\b|\bwho$|\bwho (?:is|was) the\b",
    "reason": r"^why\b|^how (?:do|does|can|should|to|is|are|did)\b",
    "yes_no": r"^(?:is|are|was|were|do|does|did|can|could|has|have|will|should|am|may)\b",
    "choice": r"\bor\b",
    "both": r"\b(?:both|same|in common|share)\b",
    "order": r"\b(?:older|younger|earlier|later|longer|recently|first)\b.*\bor\b"
    r"|\bor\b.*\b(?:older|younger|earlier|later|longer|first)\b",
    "personal": r"\b(?:i|my|me|we|our|you|your)\b",
}
KINDS = tuple(_KINDS)
_PATTERNS = [re.compile(pattern) for pattern in _KINDS.values()]
_HOLLOW = frozenset("name type kind sort many much other one".split())


class Query:
    """A question's distinct content words. Nothing here depends on its case or punctuation."""

    def __init__(self, every: Sequence[Word], lexicon: Lexicon) -> None:
        self.length = len(every)
        self.index: dict[int, int] = {}
        self.words: list[Word] = []
        self.places = places = list[int]()  # of `words` among all words
        for place, word in enumerate(every):
            if word.term.key and word.term.key not in self.index:
                self.index[word.term.key] = len(self.words)
                self.words.append(word)
                places.append(place)
        sequence = [word.term.key for word in every if word.term.key]
        self.bigrams = set(zip(sequence, sequence[1:], strict=False))
        self.spelt = " ".join(word.term.plain for word in every)
        self.kinds = {
            k: float(bool(p.search(self.spelt))) for k, p in zip(KINDS, _PATTERNS, strict=True)
        }

        rows = lexicon.find(self.index)
        self.rarity = lexicon.rarities[rows]
        self.share = self.rarity / max(1.0, self.rarity.sum())
        self.vectors = lexicon.vectors[rows]

        wh = [place for place, word in enumerate(every) if word.term.plain in WH_WORDS]
        # A wh-word further in is usually a relative pronoun, unless it is the last one.
        asking = (wh[0] if wh[0] < 3 else wh[-1]) if wh else None
        self.wh = None if asking is None else every[asking]
        gaps = np.array(places, "float32") - (asking or 0)
        self.nearness = 1 / (1 + np.abs(gaps) / 3)
        after = [
            j for j, gap in enumerate(gaps) if gap > 0 and self.words[j].term.plain not in _HOLLOW
        ]
        self.focus = after[0] if after else len(self.words) - 1
