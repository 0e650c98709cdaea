"""A claim or a source's sentence, with what is compared of it."""

from functools import cached_property

from ..search.article import Sentence
from ..tables.alignment.events import Event, find_events
from ..tables.cells import SentenceWords
from ..text.quantities import Quantity, find_quantities
from ..text.tidy import Tidy
from ..text.words import Word, find_words

_NEGATIONS = frozenset("not t never no cannot without neither nor none nobody nothing".split())
_MODALS = dict.fromkeys("must shall required obliged mandatory compulsory".split(), "duty")
_MODALS |= dict.fromkeys("may can might allowed permitted optional".split(), "leave")
_REACH = 2  # content words, over which a negation or a modal holds


class Line(SentenceWords):
    """`own` counts the characters of `said`, and `words` are the same words in the Doc."""

    def __init__(self, text: str, sentence: Sentence, said: Tidy) -> None:
        super().__init__(text, sentence, 0)
        self.said, self.own = said, find_words(said.text, 0, len(said.text))
        self.words = [Word(said.starts[i], said.ends[j - 1], term) for i, j, term in self.own]
        self.keys = [word.term.key for word in self.words]
        self.content = [i for i, key in enumerate(self.keys) if key and not self._is_small(i)]

    def _is_small(self, i: int) -> bool:
        return self.words[i].term.plain in _NEGATIONS or self.said.text[self.own[i].end :][:2] in (
            "'t",
            "’t",
        )

    @cached_property
    def negates(self) -> bool:
        return any(word.term.plain in _NEGATIONS for word in self.words)

    @cached_property
    def events(self) -> list[Event]:
        return find_events(self)

    @cached_property
    def quantities(self) -> dict[Quantity, list[int]]:
        """Each with the places of its words."""
        found = {
            each: [
                i
                for i, word in enumerate(self.own)
                if each.start < word.end and word.start < each.end
            ]
            for each in find_quantities(self.said.text)
        }
        return {each: places for each, places in found.items() if places}

    def _before(self, place: int) -> list[int]:
        """The words of its own clause that come shortly before this one, the nearest first."""
        found, passed = [], 0
        for i in range(place - 1, -1, -1):
            gap = self.said.text[self.own[i].end : self.own[i + 1].start]
            if gap.strip(" '’-") or self.words[i].term.plain in ("and", "but") or passed == _REACH:
                break
            found.append(i)
            passed += i in self.content
        return found

    def negation(self, place: int) -> int | None:
        plain = [word.term.plain for word in self.words] + [""]
        own = (i for i in self._before(place) if plain[i] in _NEGATIONS and plain[i + 1] != "only")
        return next(
            (i for i in own if not (i and self.words[i].term.capital and plain[i] == "no")), None
        )

    def modal(self, place: int) -> tuple[int, str] | None:
        """Its place, and whether it speaks of duty or of leave."""
        for i in self._before(place):
            term = self.words[i].term
            obliging = (
                term.plain in ("have", "has", "need", "needs")
                and self.words[i + 1].term.plain == "to"
            )
            if obliging or (term.plain in _MODALS and (term.plain != "may" or not term.capital)):
                return i, _MODALS.get(term.plain, "duty")
        return None

    def neighbours(self, first: int, last: int, reach: int) -> tuple[set[int], set[int]]:
        """The content words just before and just after a stretch."""
        before = [self.keys[i] for i in self.content if i < first][-reach:]
        return set(before), set([self.keys[i] for i in self.content if i > last][:reach])
