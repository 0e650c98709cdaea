"""Answers given as text: scoring one as SQuAD does, and finding the sentences that hold one."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterator

from ..document.layout import Key
from ..text.tidy import tidied, tidy
from .questions import Question

_PUNCTUATION = str.maketrans("", "", string.punctuation)
_QUOTES = str.maketrans("‘’“”–—", "''\"\"--")


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFC", text).lower().translate(_PUNCTUATION)
    return re.sub(r"\b(?:a|an|the)\b", " ", plain).split()


def answer_f1(found: str | None, wanted: str) -> float:
    """By words, without case, punctuation or articles. No answer matches only no answer."""
    own, gold = _words(found or ""), _words(wanted)
    if not own or not gold:
        return float(own == gold)
    return 2 * (Counter(own) & Counter(gold)).total() / (len(own) + len(gold))


def places_of_answer(question: Question) -> Iterator[frozenset[Key]]:
    """The sentences that each occurrence of the answer lies in."""
    wanted = tidied(question.answer or "").translate(_QUOTES).rstrip(".")
    pattern = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)", re.IGNORECASE)
    for p, passage in enumerate(question.passages if wanted else ()):
        text = tidy(passage.text, 0, len(passage.text))
        for match in pattern.finditer(text.text.translate(_QUOTES)):
            start, end = text.starts[match.start()], text.ends[match.end() - 1]
            own = enumerate(passage.sentences)
            yield frozenset((p, i) for i, (first, last) in own if first < end and start < last)


def is_right_answer(found: str, wanted: str) -> bool:
    """Half of their words agree, or one is the other with a few more, such as a unit."""
    short, long = sorted((_words(found), _words(wanted)), key=len)
    holds = f" {' '.join(short)} " in f" {' '.join(long)} " and len(long) <= len(short) + 4
    numbers = [{word for word in each if word[0].isdigit()} for each in (short, long)]
    same = not all(numbers) or bool(numbers[0] & numbers[1])
    return bool(short) and same and (holds or answer_f1(found, wanted) >= 0.5)
