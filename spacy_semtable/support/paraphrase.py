"""Brings in the encoder when word overlap leaves a question open."""

from collections.abc import Sequence

from ..document.layout import Layout
from ..tables.profile import Standing
from ..tables.senses import Sense, SenseEncoder

_SETTLED = 0.6
_MOST_EXTRA_SENTENCES, _CLOSEST = 48, 3


def is_settled(ranked: Sequence[Standing]) -> bool:
    """Whether the likeliest passage pairs up with another. The encoder adds little to those."""
    return ranked[0].chance * (1 - ranked[0].alone) >= _SETTLED


def widen(
    kept: list[Standing], ranked: Sequence[Standing], layout: Layout, encoder: SenseEncoder
) -> tuple[list[Standing], dict[int, Sense]]:
    """Also keep those of the next `ranked` passages that hold a sentence close to the question."""
    taken, extra, room = {standing.profile.section for standing in kept}, [], _MOST_EXTRA_SENTENCES
    for standing in ranked:
        if standing.profile.section not in taken and len(standing.profile.filled) <= room:
            extra.append(standing)
            room -= len(standing.profile.filled)
    question, text = (layout.question[0][0], layout.question[-1][1]), kept[0].profile.text
    places = [question, *(each for standing in kept + extra for each in standing.profile.filled)]
    texts = {start: text[start:end] for start, end in places}
    distinct = list(dict.fromkeys(texts.values()))
    read = dict(zip(distinct, encoder.read(distinct), strict=True))
    asked = read[texts[question[0]]].whole
    wanted = set(sorted(distinct[1:], key=lambda each: -read[each].whole @ asked)[:_CLOSEST])
    found = []
    for standing in kept + extra:
        own = {texts[start] for start, _ in standing.profile.filled}
        if standing.profile.section in taken or own & wanted:
            found.append(standing)
            wanted -= own
    return found, {start: read[each] for start, each in texts.items()}
