"""The sentences that are in the running for one question, and all that is known of them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..document.layout import Layout, Offsets
from ..document.sections import Section, find_sections
from ..document.structure import Structure
from ..text.tidy import tidied
from ..text.words import term
from .copies import identity
from .keywords import Keywords
from .lexical.paraphrase import is_settled
from .lexical.query import Query
from .lexical.shortlist import Shortlist
from .lexical.terms import Candidate, SectionTerms
from .lexicon import Lexicon
from .meaning import weigh_by_words
from .restating import restate
from .scope import Scope

LONGEST = 1200  # characters of a question or a sentence, which fill the ranker's window
_MOST_ENTRIES = 400  # besides each section's best
_MOST_SEARCHED = 1_000_000  # characters, for acronyms


class Entry(NamedTuple):
    candidate: Candidate
    number: int  # among its section's sentences that are not blank
    at: Offsets
    by_words: list[float]  # as `weigh_by_words` gives it

    @property
    def terms(self) -> SectionTerms:
        return self.candidate.terms

    @property
    def keys(self) -> list[int]:
        return self.terms.sentences[self.number]


class _Spellings:
    """The words of the sections. Pairs are counted only if a question needs one."""

    def __init__(self, sections: Sequence[SectionTerms]) -> None:
        self._sections = sections
        self._words = Counter(t.plain for each in sections for terms in each.terms for t in terms)
        self._titled = {key for each in sections for key in each.title}

    @cached_property
    def _pairs(self) -> set[tuple[int, int]]:
        return {pair for each in self._sections for pair in each.bigrams}

    def count(self, words: Sequence[str]) -> int:
        if len(words) == 1:
            return self._words[words[0]] or term.__wrapped__(words[0]).key in self._titled
        first, second = words
        known = self._words[first] and self._words[second]
        return int(bool(known) and (term(first).key, term(second).key) in self._pairs)


class Field:
    """Its `entries` are in an order that does not depend on that of the passages.

    A sentence that repeats another shares its entry. What a step has not measured is NaN.
    """

    def __init__(self, text: str, layout: Layout, lexicon: Lexicon, shortlist: Shortlist) -> None:
        self.text, self.lexicon = text, lexicon
        self.structure = Structure.of(text, layout)
        sections = [
            SectionTerms(text, section, layout.passages[section.passage])
            for section in find_sections(self.structure, layout)
        ]
        self.asked = start, end = layout.question[0][0], layout.question[-1][1]
        self.restated = restate(
            text, start, end, _Spellings(sections).count, [text[end : end + _MOST_SEARCHED]]
        )
        self.question = tidied(self.restated.text[:LONGEST])
        self.query = query = Query(self.restated.words, lexicon)
        self.shortlisted = shortlist.rank(sections, query, lexicon)
        self.paired = bool(sections) and is_settled(self.shortlisted)
        self.candidates = {each.section: Candidate(each) for each in sections}
        self.candidates |= {each.terms.section: each for each in self.shortlisted}
        self.keywords = Keywords(sections, query)
        self.scope = Scope(self.structure, self.asked, query, sections)
        if self.paired:
            self.scope.follow([each.terms for each in self.shortlisted[:2]])
        self.best_indexed = max((place.score or 0.0 for place in layout.passages), default=0.0)
        self._rows: dict[Hashable, int] = {}
        self.entries = self._enter(sections) if sections else []
        size = len(self.entries)
        self.closeness, self.echo, self.in_passage, self.relevance = np.full((4, size), np.nan)
        self.in_window = np.zeros(size)  # The ranker saw it, when it read its passage.
        self.ranks: dict[str, float] = {}  # by the text that was ranked

    def _enter(self, sections: Sequence[SectionTerms]) -> list[Entry]:
        weights = weigh_by_words(sections, self.structure, self.query, self.lexicon)
        each_row = iter(weights.astype("float64").round(4).tolist())
        every = [
            Entry(self.candidates[terms.section], i, at, next(each_row))
            for terms in sections
            for i, at in enumerate(terms.filled)
        ]

        def rank(entry: Entry) -> tuple:
            terms, said = entry.terms, self.text[slice(*entry.at)]
            opening = self.text[slice(*terms.filled[0])]
            chance = round(entry.candidate.chance, 5)
            return -sum(entry.by_words), said, terms.place.label or "", -chance, opening

        entries, seen = list[Entry](), set[Section]()
        for place, entry in enumerate(sorted(every, key=rank)):
            section = entry.terms.section
            wanted = place < _MOST_ENTRIES or entry.candidate.chance or section not in seen
            if (
                wanted
                and (said := identity(self.text, entry.terms.place, entry.at)) not in self._rows
            ):
                self._rows[said] = len(entries)
                entries.append(entry)
                seen.add(section)
        return entries

    def row_of(self, terms: SectionTerms, at: Offsets) -> int | None:
        return self._rows.get(identity(self.text, terms.place, at))

    @cached_property
    def sections(self) -> np.ndarray:
        """For each entry, the first entry of its section."""
        firsts: dict[Section, int] = {}
        rows = [firsts.setdefault(each.terms.section, i) for i, each in enumerate(self.entries)]
        return np.array(rows, "int64")

    @cached_property
    def leads(self) -> np.ndarray:
        """For each entry, that of a heading, question or lead-in just before it, or else -1."""
        rows = np.full(len(self.entries), -1)
        for i, each in enumerate(self.entries):
            if each.number and self.structure.leads_in(
                before := each.terms.filled[each.number - 1]
            ):
                rows[i] = -1 if (row := self.row_of(each.terms, before)) is None else row
        return rows
