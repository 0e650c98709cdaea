"""Picks the few sentences that a claim is held against, each for what the others lack."""

from collections.abc import Sequence
from typing import NamedTuple

from ..document.context import own_words, spell_out
from ..document.layout import Layout
from ..document.sections import Section
from ..document.structure import Structure
from ..pretrained.embedder import Embedder, Embedding
from ..text.tidy import Tidy
from ..text.words import find_terms, find_words
from .article import Sentence
from .keywords import Keywords
from .lexical.query import Query
from .lexical.terms import PRONOUNS, SectionTerms
from .lexicon import shipped_lexicon
from .meaning import closest_by_words

LONGEST = 900  # characters of one sentence
_BY_WORDS, _BY_MEANING, _WEIGHED = 3, 2, 40
_MOST, _CHARS = 4, 750  # of the evidence
_LEAST_GAIN = 0.05
_POINTERS = PRONOUNS | {"this", "these"}


class Pick(NamedTuple):
    sentence: Sentence
    covers: float  # its share of the claim's words
    gain: float  # the part of that which no earlier pick has
    closeness: float


class Sources:
    """A Doc's passages, a sentence at a time. Repeats count once."""

    def __init__(self, text: str, layout: Layout, embedder: Embedder) -> None:
        self.text, self.layout, self._embedder = text, layout, embedder
        self._structure, self._embeddings = Structure.of(text, layout), dict[str, Embedding]()
        distinct: dict[tuple, Section] = {}
        for p, place in enumerate(layout.passages):
            for i, (start, end) in enumerate(place.sentences):
                if start < end and self._structure.kind((start, end)) not in ("header", "rule"):
                    said = place.title, *(place.headings or ()), text[start:end]
                    distinct.setdefault(said, Section(p, i, i + 1))
        self._terms = {
            s: SectionTerms(text, s, layout.passages[s.passage]) for s in distinct.values()
        }
        self._sentences = {s: Sentence(s, s.first, *t.filled[0]) for s, t in self._terms.items()}
        self.keys = {key for each in self._terms.values() for key in (*each.keys, *each.title)}

    def __len__(self) -> int:
        return len(self._terms)

    def said(self, sentence: Sentence) -> Tidy:
        return own_words(self._structure, sentence.offsets, LONGEST)

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        new = [text for text in dict.fromkeys(texts) if text not in self._embeddings]
        self._embeddings.update(zip(new, self._embedder.read(new), strict=True))
        return [self._embeddings[text] for text in texts]

    def _leaned_on(self, sentence: Sentence) -> Sentence | None:
        """The question that it answers, or the sentence that its pronoun points back at."""
        before = self._sentences.get(Section(sentence.passage, sentence.index - 1, sentence.index))
        if before is None or self._structure.kind(sentence.offsets) == "row":
            return None
        opening = find_terms(self.text, sentence.start, min(sentence.end, sentence.start + 40))[:4]
        points = any(term.plain in _POINTERS for term in opening)
        return before if points or self.text[before.end - 1] in "?:" else None

    def context(self, sentences: Sequence[Sentence]) -> set[int]:
        """The words of their titles, and of the sentences beside them."""
        near = (
            Section(s.passage, i, i + 1) for s in sentences for i in range(s.index - 1, s.index + 2)
        )
        terms = [self._terms[section] for section in near if section in self._terms]
        return {key for each in terms for key in (*each.keys, *each.title)}

    def premise(self, sentences: Sequence[Sentence]) -> str:
        """In reading order, in their context."""
        leaned = filter(None, map(self._leaned_on, sentences[:2]))
        every = {s.offsets for s in (*sentences, *(s for s in leaned if s.end - s.start < 250))}
        return spell_out(self._structure, sorted(every), LONGEST).text

    def _query(self, text: str) -> tuple[Query, Keywords, list[Section]]:
        query = Query(find_words(text, 0, len(text)), shipped_lexicon())
        keywords = Keywords(list(self._terms.values()), query)
        return query, keywords, sorted(self._terms, key=lambda s: -keywords.scores[s])[:_WEIGHED]

    def best_for(self, text: str, among: Sequence[Sentence]) -> Sentence:
        keywords = self._query(text)[1]
        return max(among, key=lambda each: keywords.scores[each.section])

    def pick(self, claim: str) -> list[Pick]:
        """The best first."""
        if not self._terms:
            return []
        query, keywords, ranked = self._query(claim)
        every = list(self._terms.values())
        near = closest_by_words(every, self._structure, query, shipped_lexicon(), _BY_MEANING)
        widest = sorted(ranked, key=lambda s: -keywords.share(self._terms[s].keys))[:_BY_WORDS]
        read = list(dict.fromkeys([*widest, *ranked[:2], *(each.terms.section for each in near)]))
        asked, *others = self.embed([claim, *(self.said(self._sentences[s]).text for s in read)])
        closeness = {s: float(e.whole @ asked.whole) for s, e in zip(read, others, strict=True)}
        echoed = {
            s: float((asked.words @ e.words.T).max(1, initial=0).sum()) / max(1, len(asked.words))
            for s, e in zip(read, others, strict=True)
        }
        shares = dict(zip(query.index, query.share.tolist(), strict=True))
        held: set[int] = set()

        def covers(section: Section, without: set[int]) -> float:
            own = (self._terms[section].keys - without) & shares.keys()
            return (2 * keywords.share(own) + sum(shares[key] for key in sorted(own))) / 3

        def promise(section: Section) -> float:
            meaning = echoed.get(section, 0.0) + 0.25 * closeness.get(section, 0.0)
            return 1.5 * covers(section, held) + meaning * (0.3 if picks else 1.0)

        picks, waiting, size = list[Pick](), list(dict.fromkeys([*read, *ranked])), 0
        while waiting and len(picks) < _MOST:
            waiting.remove(best := max(waiting, key=promise))
            sentence, gain = self._sentences[best], covers(best, held)
            size += min(LONGEST, sentence.end - sentence.start)
            useful = gain >= _LEAST_GAIN or (len(picks) == 1 and closeness.get(best, 0) > 0.4)
            if picks and (not useful or size > _CHARS * (1 + (len(picks) == 1) / 2)):
                break
            picks.append(Pick(sentence, covers(best, set()), gain, closeness.get(best, 0.0)))
            held |= self._terms[best].keys
        return picks
