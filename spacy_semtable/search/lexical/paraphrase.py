"""Brings in the encoder when word overlap leaves a question open."""

from collections.abc import Sequence

from ...document.layout import Layout
from ...pretrained.embedder import Embedder, Embedding
from .terms import Candidate

_SETTLED = 0.6
_MOST_EXTRA_SENTENCES, _CLOSEST = 48, 3


def is_settled(ranked: Sequence[Candidate]) -> bool:
    """Whether the likeliest passage pairs up with another. The encoder adds little to those."""
    return ranked[0].chance * (1 - ranked[0].alone) >= _SETTLED


def widen(
    kept: list[Candidate], ranked: Sequence[Candidate], layout: Layout, encoder: Embedder
) -> tuple[list[Candidate], dict[int, Embedding]]:
    """Also keep those of the next `ranked` passages that hold a sentence close to the question."""
    taken, extra, room = {candidate.terms.section for candidate in kept}, [], _MOST_EXTRA_SENTENCES
    for candidate in ranked:
        if candidate.terms.section not in taken and len(candidate.terms.filled) <= room:
            extra.append(candidate)
            room -= len(candidate.terms.filled)
    question, text = (layout.question[0][0], layout.question[-1][1]), kept[0].terms.text
    places = [question, *(each for candidate in kept + extra for each in candidate.terms.filled)]
    texts = {start: text[start:end] for start, end in places}
    distinct = list(dict.fromkeys(texts.values()))
    read = dict(zip(distinct, encoder.read(distinct), strict=True))
    asked = read[texts[question[0]]].whole
    wanted = set(sorted(distinct[1:], key=lambda each: -read[each].whole @ asked)[:_CLOSEST])
    found = []
    for candidate in kept + extra:
        own = {texts[start] for start, _ in candidate.terms.filled}
        if candidate.terms.section in taken or own & wanted:
            found.append(candidate)
            wanted -= own
    return found, {start: read[each] for start, each in texts.items()}
