"""Whether a sentence lies in the document, section, version or period that the question names."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..document.context import path_of
from ..document.layout import Offsets, PassageOffsets
from ..document.structure import Structure
from ..document.titles import name_of
from .lexical.query import Query
from .lexical.terms import SectionTerms
from .naming import Code, asked_codes, find_codes, name_keys, named_documents

_LONGEST = 3000  # characters of a sentence or a section, in which codes are looked for


class Held(NamedTuple):
    """How far one code of the question is there, each from 0 to 1."""

    code: Code
    here: float  # in the sentence, or what it is read under
    in_section: float
    anywhere: float
    rival: bool  # The sentence has another of its form instead.


def document_of(place: PassageOffsets) -> str | None:
    file = place.meta.get("file") if isinstance(place.meta, Mapping) else None
    return file if isinstance(file, str) else None


def document_names(passages: Sequence[tuple[str, Sequence[str] | None]]) -> dict[str, set[int]]:
    """From each passage's file and headings. A heading over all of a file's names it too."""
    tops: dict[str, set[str]] = {}
    for file, headings in passages:
        tops.setdefault(file, set()).update((headings or ())[:1])
    return {
        file: name_keys(" ".join([name_of(file), *(own if len(own) == 1 else ())])[:300])
        for file, own in tops.items()
    }


class Scope:
    """For one question, which is the text at `asked`."""

    def __init__(
        self, structure: Structure, asked: Offsets, query: Query, sections: Sequence[SectionTerms]
    ) -> None:
        self._structure, self._sections = structure, sections
        self.codes = asked_codes(structure.text, *asked)
        filed = [(f, each.place.headings) for each in sections if (f := document_of(each.place))]
        self.named = named_documents(query.index, document_names(filed))
        self._shares = dict(zip(query.index, query.share.tolist(), strict=True))
        titles = {frozenset(self._shares.keys() & each.title) for each in sections}
        # What every title has tells none apart.
        common = frozenset.intersection(*titles) if titles else frozenset()
        self._titled = max((each - common for each in titles), key=self._rank, default=common)
        self._codes_in = cache(lambda text: list(find_codes(text)))
        self._held: dict[Offsets, list[Held]] = {}
        every = [code for each in sections if self.codes for code in self._around(each)]
        self._anywhere = [_likeness(code, every) for code in self.codes]

    def _rank(self, keys: frozenset[int]) -> tuple[float, list[int]]:
        return round(sum(map(self._shares.__getitem__, keys)), 5), sorted(keys)

    def _around(self, terms: SectionTerms) -> list[Code]:
        start, end = terms.filled[0][0], terms.filled[-1][1]
        body = terms.text[start : min(end, start + _LONGEST)]
        return self._codes_in(body) + self._codes_in(terms.place.label or "")

    def in_title(self, terms: SectionTerms) -> float:
        """The question's share that its title has, of the words that name the best title."""
        return sum(self._shares[key] for key in sorted(self._titled) if key in terms.title)

    def in_other_title(self, terms: SectionTerms) -> float:
        """The share of those words that neither its title nor its text has."""
        lacked = sorted(self._titled.difference(terms.title, terms.keys))
        return sum(map(self._shares.__getitem__, lacked))

    def follow(self, pair: Sequence[SectionTerms]) -> None:
        """The second hop lies in a document that the named one leads to, which counts as named."""
        documents = [document_of(each.place) or "" for each in pair]
        if all(documents) and (sure := max(self.named.get(each, 0) for each in documents)):
            self.named = dict.fromkeys(documents, sure) | self.named

    def document(self, terms: SectionTerms) -> float:
        """How surely the question names its document. Below 0, it names another."""
        own = self.named.get(document_of(terms.place) or "", -max(self.named.values(), default=0))
        return max(-1.5, min(1.5, own / 12))

    def held(self, terms: SectionTerms, at: Offsets) -> list[Held]:
        if self.codes and at not in self._held:
            structure, around = self._structure, self._around(terms)
            lines = [at, *structure.header(at), *structure.leads(at)]
            texts = [structure.text[start : min(end, start + _LONGEST)] for start, end in lines]
            texts += [path_of(structure, at), *structure.numbers(at)]
            own = [code for text in texts for code in self._codes_in(text)]
            self._held[at] = []
            for code, anywhere in zip(self.codes, self._anywhere, strict=True):
                here = _likeness(code, own)
                near = max(here, _likeness(code, around))
                rival = here < 1 and any(map(code.rivals, own))
                self._held[at].append(Held(code, here, near, max(near, anywhere), rival))
        return self._held.get(at, [])


def _likeness(code: Code, others: Sequence[Code]) -> float:
    return max(map(code.likeness, others), default=0.0)
