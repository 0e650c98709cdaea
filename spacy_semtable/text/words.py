"""Words as the tables compare them: without case, accents or endings."""

import re
import threading
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer
from spacy.strings import hash_string  # type: ignore[attr-defined]

from .broken import BROKEN, SUSPECT
from .raised import DIGITS, lowered

_LETTER = rf"[^\W_{DIGITS}¼-¾⅐-⅞]"
# A word runs over combining accents, soft hyphens and a hyphen at the end of a wrapped line.
# Footnote marks are matched only so that they are not read as numbers. A raised digit is part
# of a word only in a unit or a power of ten.
_WORD = re.compile(
    rf"{_LETTER}++(?:(?:[\u0300-\u036f\u00ad\u200b]++|-\r?\n(?=[a-z])|(?<=\d),(?=\d\d\d(?!\d))"
    rf"|[²³](?:(?<=\bm.)|(?<=\b[mkc]m.|\bft.))|(?<=\b10)⁻?[{DIGITS}]++){_LETTER}*+)*+"
    r"|\[\^?\d{1,3}\]"
)
_BROKEN_OR_WORD = re.compile(f"{BROKEN.pattern}|{_WORD.pattern}")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")

# spaCy's list will not do: "something", "first" and "name" carry meaning here.
STOP_WORDS = frozenset(
    "a an the and or but nor of in on at to for from by with as into onto than then that this "
    "these those there here is are was were be been being am do does did has have had having will "
    "would shall should can could may might must i me my we us our you your he him his she her "
    "hers it its they them their who whom whose what which when where why how also if so such "
    "both about not s t d ll re ve m".split()
)
_MONTHS = frozenset(
    "january february march april june july august september october november december".split()
)
_NUMBERS = frozenset(
    "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "twenty thirty forty fifty sixty hundred thousand million billion".split()
)
_STEMMER, _STEMMER_LOCK = Stemmer.Stemmer("english", 0), threading.Lock()


class Term(NamedTuple):
    key: int  # a hash of the stem; 0 for a stop word
    plain: str  # in lower case, without accents
    capital: bool
    date: bool
    number: bool
    stem: str = ""


class Word(NamedTuple):
    start: int
    end: int
    term: Term


@lru_cache(maxsize=200_000)
def term(word: str) -> Term:
    plain = word.lower()
    if not (plain.isascii() and plain.isalnum()):
        letters = lowered(word).replace("^-", "em").replace("^", "e").casefold().translate(_LETTERS)
        letters = unicodedata.normalize("NFKD", letters)
        plain = "" if word[0] == "[" else "".join(filter(str.isalnum, letters)).lower()
    if not plain or plain in STOP_WORDS:
        return Term(0, plain, word[0].isupper(), False, False)
    with _STEMMER_LOCK:
        stem = _STEMMER.stemWord(plain)
    date = plain in _MONTHS or _YEAR.fullmatch(plain) is not None
    number = not date and (plain[0].isdigit() or plain in _NUMBERS)
    return Term(hash_string(stem) >> 1, plain, word[0].isupper() and not date, date, number, stem)


def _pattern(text: str, start: int, end: int) -> re.Pattern[str]:
    return _BROKEN_OR_WORD if SUSPECT.search(text, start, end) else _WORD


def find_terms(text: str, start: int = 0, end: int | None = None) -> list[Term]:
    end = len(text) if end is None else end
    return list(map(term, _pattern(text, start, end).findall(text, start, end)))


def find_words(text: str, start: int, end: int) -> list[Word]:
    matches = _pattern(text, start, end).finditer(text, start, end)
    return [Word(*match.span(), term(match[0])) for match in matches]
