"""Restates a question in the documents' own spelling, and with the acronyms that they define."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from ..text.words import STOP_WORDS, Word, find_words, term
from .lexicon import shipped_lexicon

Count = Callable[[Sequence[str]], int]  # how often the documents have these words in a row

_MOST_WORDS = 60  # A longer question is a pasted text, and stays as it is.
_MOST_TYPOS, _TYPO_LENGTHS = 4, range(5, 21)
_SHORTEST_NAME = 8  # "Smyth" may well be another person than "Smith".
_SHORT = r"[A-Z][a-z]?[A-Z][A-Za-z]{0,4}"
_DEFINED = re.compile(rf"\((?:the |or |an? )?[\"“*]*({_SHORT})[\"”*]*\)")
_EXPLAINED = re.compile(
    rf"\b({_SHORT})(?: \(| stands for | is short for )([A-Za-z][\w '’-]{{5,90}})"
)


class Restated(NamedTuple):
    """`words` are those of `text`, each at the place of what was typed for it."""

    text: str
    words: list[Word]


class _Change(NamedTuple):
    start: int
    end: int
    text: str


def _spelling(short: str, words: Sequence[str]) -> int:
    """How many of the first `words` have these initials, or 0. Small words may be skipped."""
    for n, word in enumerate(words, 1):
        if word[0].lower() == short[0]:
            if not (short := short[1:]):
                return n
        elif n == 1 or word.lower() not in STOP_WORDS:
            break
    return 0


def find_acronyms(texts: Iterable[str]) -> dict[str, tuple[str, str]]:
    """By its letters in lower case: an acronym as it is written, and what it stands for."""
    found: dict[str, tuple[str, str]] = {}
    for text in texts:
        for pattern, step in ((_DEFINED, -1), (_EXPLAINED, 1)):
            for match in pattern.finditer(text):
                near = match[2] if step > 0 else text[max(0, match.start() - 120) : match.start()]
                words, short = re.findall(r"[^\W_]+", near)[::step], match[1].removesuffix("s")
                if size := _spelling(short.lower()[::step], words):
                    found.setdefault(short.lower(), (short, " ".join(words[:size][::step])))
    return found


def _near_spellings(word: str) -> set[str]:
    """One letter away: dropped, swapped, added or changed, but neither the first nor the last.

    A short word with a letter changed is too often another word.
    """
    cuts = [(word[:i], word[i:]) for i in range(1, len(word))]
    found = {a + c + b for a, b in cuts for c in ascii_lowercase} | {
        a + b[1::-1] + b[2:] for a, b in cuts
    }
    if len(word) > _TYPO_LENGTHS[0]:
        found |= {a + c + b[1:] for a, b in cuts[:-1] for c in ("", *ascii_lowercase)}
    return found - {word}


def _corrected(word: Word, count: Count) -> str | None:
    """A word that the language has is no typo, unless it is one within the same stem."""
    typed, options = word.term, sorted(_near_spellings(word.term.plain))
    if typed.key in shipped_lexicon().rows:
        options = [o for o in options if o[-2:] == typed.plain[-2:] and _key(o) == typed.key]
    counts = {option: count([option]) for option in options}
    best = max(filter(counts.__getitem__, options), key=counts.__getitem__, default=None)
    return best.capitalize() if best and typed.capital else best


def _key(word: str) -> int:
    return term.__wrapped__(word).key


def _respelt(words: Sequence[Word], count: Count) -> Iterator[_Change]:
    typos = 0
    for i, word in enumerate(words):
        plain, after = word.term.plain, words[i + 1] if i + 1 < len(words) else None
        if after and after.start - word.end < 3 and not after.term.plain.isdigit():
            pair = [plain, after.term.plain]
            if word.term.key and after.term.key and not count(pair) and count(["".join(pair)]):
                yield _Change(word.start, after.end, "".join(pair))
        if not word.term.key or len(plain) > _TYPO_LENGTHS[-1] or count([plain]):
            continue
        parts = [[plain[:at], plain[at:]] for at in range(1, len(plain))]
        # Digits are never parted from each other: "401k" is "401(k)", but 1250 is not 12.50.
        parts = [p for p in parts if not (p[0][-1] + p[1][0]).isdigit() and all(map(_key, p))]
        if split := next(filter(count, parts), None):
            yield _Change(word.start, word.end, " ".join(split))
            continue
        short_name = i and word.term.capital and len(plain) < _SHORTEST_NAME
        if (
            plain.isalpha()
            and len(plain) in _TYPO_LENGTHS
            and not short_name
            and typos < _MOST_TYPOS
        ):
            typos += word.term.key not in shipped_lexicon().rows
            if better := _corrected(word, count):
                yield _Change(word.start, word.end, better)


def _spelt_out(
    text: str, words: Sequence[Word], count: Count, texts: Iterable[str]
) -> Iterator[_Change]:
    """Where a question has one form, it gets both. A common word is an acronym only in capitals."""
    keys = [word.term.key or word.term.plain for word in words]
    for letters, (short, long) in find_acronyms(texts).items():
        whole = [w.term.key or w.term.plain for w in find_words(long, 0, len(long))]
        said = [i for i in range(len(keys)) if keys[i : i + len(whole)] == whole]
        typed = [w for w in words if w.term.plain.removesuffix("s") == letters.removesuffix("s")]
        if said and not typed and count([letters]) + count([f"{letters}s"]) > 1:
            start, end = words[said[0]].start, words[said[0] + len(whole) - 1].end
            yield _Change(start, end, f"{text[start:end]} ({short})")
        elif typed and not said:
            start, end, own = typed[0]
            rare = own.key and shipped_lexicon().rarity(own.key) > 7
            if rare or (text[start : start + len(short)] == short and not text.isupper()):
                yield _Change(start, end, f"{long} ({short})")


def restate(text: str, start: int, end: int, count: Count, texts: Iterable[str]) -> Restated:
    """The question is that part of `text`. Acronyms are looked for in `texts`."""
    words = find_words(text, start, end)
    if len(words) > _MOST_WORDS:
        return Restated(text[start:end], words)
    changes = [*_spelt_out(text, words, count, texts), *_respelt(words, count)]
    said, places, at = "", list[tuple[int, int]](), start  # what was typed for each character
    for first, last, new in [*sorted(changes, key=lambda each: each.start), _Change(end, end, "")]:
        if first >= at:
            places += [*((i, i + 1) for i in range(at, first)), *[(first, last)] * len(new)]
            said, at = said + text[at:first] + new, last
    found = find_words(said, 0, len(said))
    return Restated(said, [Word(places[i][0], places[j - 1][1], each) for i, j, each in found])
