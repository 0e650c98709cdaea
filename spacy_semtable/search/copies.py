"""Finds sentences that overlapping chunks and repeated passages hold more than once."""

from collections.abc import Hashable

from ..document.layout import Key, Offsets, PassageOffsets
from .article import Article

# Without a title, a shorter sentence ("It opened in 1990.") may well be about something else.
_SELF_CONTAINED = 40
_OPENING = 3000  # characters, which are enough to tell two passages apart


def identity(text: str, place: PassageOffsets, at: Offsets) -> Hashable:
    """Equal for two sentences that say the same of the same thing."""
    sentence = text[slice(*at)]
    if place.title is None and not place.headings and len(sentence) < _SELF_CONTAINED:
        return sentence, text[place.start : min(place.end, place.start + _OPENING)]
    return sentence, place.title, *(place.headings or ())


def drop_copies(article: Article) -> dict[Key, Key]:
    """Keep each sentence in the first passage that has it, and say what the others repeat."""
    firsts: dict[Hashable, Key] = {}
    copies, kept = {}, []
    for sentence in article.sentences:
        key = p, _ = sentence.passage, sentence.index
        said = identity(article.text, article.layout.passages[p], sentence.offsets)
        first = firsts.setdefault(said, key)
        if first[0] == p:
            kept.append(sentence)
        else:
            copies[key] = first
    article.sentences = kept
    return copies
