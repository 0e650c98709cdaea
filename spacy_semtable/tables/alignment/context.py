"""Lines a sentence's events, polarity and modality up with the question's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...text.words import Word
from ..cells import SentenceWords
from ..features import Hit
from ..lexical.context import SentenceContext
from .events import Event, find_events, related

_SYNONYMS = 0.55
_NEGATIONS = frozenset("not t never no cannot without neither nor".split())
_MODALS = {"must": "duty", "shall": "duty", "should": "duty", "may": "leave", "can": "leave"}


@dataclass(slots=True)
class Aligned(Hit):
    """`kind` names the channel that it fills."""

    kind: str
    value: float = 1.0

    @property
    def claim(self) -> str:
        return self.kind


def _likeness(s: SentenceContext, asked: Event, own: Event) -> float:
    if related(asked.predicate, own.predicate):
        return 1.0
    lexicon = s.asked.lexicon
    one, other = lexicon.vectors[lexicon.find(e.predicate.term.key for e in (asked, own))]
    return close if (close := float(one @ other)) > _SYNONYMS else 0.0


def _compare(s: SentenceContext, asked: Event, own: Event, weight: float) -> Iterator[Aligned]:
    yield Aligned(own.predicate, asked.predicate, None, "predicate", weight)
    for role, words in asked.parties.items():
        if s.query.wh in words:
            filler = [word for word in own.parties.get(role, ()) if word.term.key]
            new = [word for word in filler if word.term.key not in s.query.index]
            if not own.parties.get(role):
                yield Aligned(own.predicate, s.query.wh, None, "unfilled", weight)
            kind = "fills" if new else "taken"
            for word in new or filler:
                yield Aligned(word, s.query.wh, None, kind, weight / len(new or filler))
            continue
        wanted = {word.term.key: word for word in words if word.term.key}
        in_role = {word.term.key for word in own.parties.get(role, ())}
        for other, held in own.parties.items():
            swapped = "ARG0" in (role, other)
            for word in (word for word in held if word.term.key in wanted):
                if other == role or (swapped and word.term.key not in in_role):
                    kind = "same_role" if other == role else "other_role"
                    yield Aligned(word, wanted[word.term.key], None, kind, weight / len(wanted))


def _first(line: SentenceWords, among: frozenset[str] | dict[str, str]) -> Word | None:
    """With a capital inside a sentence, "May" is a month and "No" a number."""
    for place, word in enumerate(line.words):
        named = (
            place and word.term.capital and not line.shouted and word.term.plain in ("may", "no")
        )
        if word.term.plain in among and not named:
            return word
    return None


def _small_words(s: SentenceContext) -> Iterator[Aligned]:
    """The stop words that change what is asked. They count as far as other words match."""
    shared = sum(s.asked.share[j] for key, j in s.query.index.items() if key in s.line.first)
    asked, own = (_first(line, _NEGATIONS) for line in (s.question, s.line))
    if own:
        yield Aligned(own, asked, None, "both_negated" if asked else "negated", shared)
    elif asked and shared:
        matched = next(p for key, p in s.line.first.items() if key in s.query.index)
        yield Aligned(s.line.words[matched], asked, None, "not_negated", shared)
    asked, own = (_first(line, _MODALS) for line in (s.question, s.line))
    if asked and own:
        same = _MODALS[asked.term.plain] == _MODALS[own.term.plain]
        yield Aligned(own, asked, None, "same_modal" if same else "other_modal", shared)
    for spelt, word in s.question.acronyms.items():
        if spelt in s.line.acronyms:
            yield Aligned(s.line.acronyms[spelt], word, None, "acronym")


def _align(s: SentenceContext, roles: bool) -> list[Aligned]:
    """Each event of the question is compared with the sentence's event that agrees with it best."""
    found, events = list(_small_words(s)), find_events(s.line) if roles else []
    for asked in find_events(s.question) if events else ():
        alike = ((own, _likeness(s, asked, own)) for own in events)
        options = [list(_compare(s, asked, own, weight)) for own, weight in alike if weight]
        found += max(options, key=_agreement, default=[])
    return found


def _agreement(hits: list[Aligned]) -> float:
    return sum(hit.value for hit in hits if hit.kind in ("predicate", "same_role", "fills"))


class AlignedSentence(SentenceContext):
    roles: bool

    @cached_property
    def aligned(self) -> list[Aligned]:
        return _align(self, self.roles)
