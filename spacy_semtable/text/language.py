"""Tells when text is clearly not English. Code, tables and lists of names are left in peace."""

import re
from collections.abc import Sequence

from .words import STOP_WORDS

# Common words of German, French, Spanish, Portuguese, Italian, Dutch, Swedish, Polish, Finnish,
# Turkish and Indonesian that are rare in English.
_FOREIGN = frozenset(
    "der das und ist nicht ein eine einen mit von zu wer wie wo wann wurde wird für auf dem sich "
    "le les des est une et du qui que quel quelle où dans pour avec sur été il sont "
    "el los las una es por para con en fue quién qué cuál dónde cuándo cómo se su "
    "não uma com foi quem onde são em ao che di della è sono chi gli nel stato "
    "het een niet wie waar zijn voor werd och är att det som på vem av "
    "się nie jest na przez kto ja oli ei että kuka bir ve bu için yang dan dengan untuk".split()
)
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE = 600  # characters


def _mostly_foreign(words: Sequence[str], least: int) -> bool:
    foreign = sum(word in _FOREIGN or word > "\u0370" for word in words)
    english = sum(len(word) > 1 and word in STOP_WORDS for word in words)
    unspaced = sum(len(word) for word in words if word > "\u0e00") > sum(map(len, words)) / 2
    return unspaced or (foreign >= max(least, len(words) / 8) and foreign > 2 * english)


def _words(text: str) -> list[str]:
    """Names such as "Las Vegas" are no sign of a language."""
    words = _WORD.findall(text)
    return [w.lower() for i, w in enumerate(words) if not (i and w.isascii() and w.istitle())]


def is_foreign(text: str, question_end: int) -> bool:
    """Whether the question or the start of the passages is."""
    question, passages = text[:question_end], text[question_end : question_end + _SAMPLE]
    return any(
        _mostly_foreign(_words(part), least) for part, least in ((question, 2), (passages, 4))
    )
