"""A section's words and topic, and what the shortlist thinks of it."""

import html
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from ...document.layout import PassageOffsets
from ...document.sections import Section
from ...text.words import Term, find_terms

_BRACKETS = re.compile(r"\([^()]*\)\s*$")
_FILE_NAME = re.compile(r"\S\.[a-z]{2,4}\d?(?:[#:]\S*)?$|^\S*[/\\_]\S*$")
_OPENING_ENDS = re.compile(r"[(\[;:|]|\s(?:is|was|are|were)\s")
_JOINERS = frozenset("of the and de la le du da di del van von der for in on a an s to at".split())
PRONOUNS = frozenset("he she it they his her its their".split())


def _opening_name(text: str, start: int, end: int) -> list[Term]:
    """The name that a sentence starts with, which is how a passage announces its topic."""
    stop = _OPENING_ENDS.search(text, start, min(end, start + 120))
    name: list[Term] = []
    for term in find_terms(text, start, stop.start() if stop else min(end, start + 120)):
        if term.plain in PRONOUNS and not name:
            break
        if term.key and (term.capital or term.date or term.number):
            name.append(term)
        elif term.plain not in _JOINERS and not term.capital:
            break
    return name[:6]


@lru_cache(maxsize=1)  # the sections of a passage come in a row
def _read_title(title: str) -> tuple[list[int], list[int]]:
    """Its words, and those of them that name a topic."""
    title = html.unescape(title)
    named = find_terms(_BRACKETS.sub("", title)) if not _FILE_NAME.search(title) else []
    return [t.key for t in find_terms(title) if t.key], [t.key for t in named if t.key]


class SectionTerms:
    """`topic` is the title without its brackets, or the opening name if the title is no name."""

    def __init__(self, text: str, section: Section, place: PassageOffsets) -> None:
        self.text, self.section, self.place = text, section, place
        self.filled = list(section.filled(place).values())
        self.terms = [
            [term for term in find_terms(text, *offsets) if term.key] for offsets in self.filled
        ]
        self.sentences = [[term.key for term in terms] for terms in self.terms]
        self.keys = {key for keys in self.sentences for key in keys}
        self.title, topic = _read_title(place.label or "")
        self.titled = bool(topic) and 2 * len(self.keys.intersection(topic)) >= len(set(topic))
        opening = _opening_name(text, *self.filled[0])
        self.opening = list(dict.fromkeys(term.key for term in opening))
        self.topic = (
            list(dict.fromkeys(topic)) if self.titled or (topic and not opening) else self.opening
        )

    @cached_property
    def names(self) -> set[int]:
        return {term.key for terms in self.terms for term in terms if term.capital}

    @cached_property
    def bigrams(self) -> set[tuple[int, int]]:
        runs = (*self.sentences, self.title)
        return {pair for keys in runs for pair in zip(keys, keys[1:], strict=False)}


@dataclass
class Candidate:
    """What the shortlist thinks of a section."""

    terms: SectionTerms
    chance: float = 0.0  # that it holds a fact
    alone: float = 0.0  # that it needs no second passage, if it does
    partners: dict[Section, float] = field(default_factory=dict)  # that each is that second passage
