"""Cuts a long passage into sections, which the default model reads as it reads paragraphs."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from .layout import Key, Layout, Offsets, PassageOffsets
from .structure import Structure

# Sentences and characters. A longer passage is cut into its paragraphs.
_PASSAGE = 16, 3000
# A paragraph longer than any with a fact in the training data is cut into parts.
_PARAGRAPH, _PART = (30, 4500), (5, 3000)


class Section(NamedTuple):
    """Sentences `first` to `stop` of a passage. Most passages are one section."""

    passage: int
    first: int
    stop: int

    def holds(self, key: Key) -> bool:
        return key[0] == self.passage and self.first <= key[1] < self.stop

    def filled(self, place: PassageOffsets) -> dict[int, Offsets]:
        """Its sentences that are not blank, by their index in the passage."""
        own = enumerate(place.sentences[self.first : self.stop], self.first)
        return {i: (start, end) for i, (start, end) in own if start < end}


def whole_passages(layout: Layout) -> list[Section]:
    return [Section(p, 0, len(place.sentences)) for p, place in enumerate(layout.passages)]


def find_sections(structure: Structure, layout: Layout) -> Iterator[Section]:
    """Every sentence that is not blank lies in one of them."""
    for whole, place in zip(whole_passages(layout), layout.passages, strict=True):
        filled = whole.filled(place)
        indices = [0, *list(filled)[1:], whole.stop]
        for first, stop in pairwise(
            accumulate(_sizes(structure, list(filled.values())), initial=0)
        ):
            yield Section(whole.passage, indices[first], indices[stop])


def _fits(sentences: Sequence[Offsets], most: tuple[int, int]) -> bool:
    chars = sentences[-1][1] - sentences[0][0]
    return len(sentences) == 1 or (len(sentences) <= most[0] and chars <= most[1])


def _sizes(structure: Structure, sentences: Sequence[Offsets]) -> Iterator[int]:
    """The number of sentences in each section: paragraphs where they fit, or else parts of them."""
    if not sentences:
        return
    cuts = [] if _fits(sentences, _PASSAGE) else _paragraph_starts(structure, sentences)
    for first, stop in pairwise([0, *cuts, len(sentences)]):
        if _fits(sentences[first:stop], _PARAGRAPH):
            yield stop - first
            continue
        while first < stop:
            ahead = sentences[first : min(stop, first + _PART[0] + 1)]
            yield (size := _first_part(structure.text, ahead))
            first += size


def _paragraph_starts(structure: Structure, sentences: Sequence[Offsets]) -> list[int]:
    """A heading, or a line that ends in a colon or a question mark, leads in to what is below."""
    found, text = [0], structure.text
    for i, (at, following) in enumerate(pairwise(sentences), 1):
        title = i - found[-1] == 1 and text[at[1] - 1].isalnum()
        gap = text[at[1] : following[0]]
        parted = _line_breaks(gap) > 1 or structure.kind(following) == "heading"
        if parted and not title and not structure.leads_in(at):
            found.append(i)
    return found[1:]


def _first_part(text: str, sentences: Sequence[Offsets]) -> int:
    """How many sentences to cut off a long paragraph: up to a line break, if one is near."""
    sizes = [n for n in range(1, len(sentences) + 1) if _fits(sentences[:n], _PART)]
    gaps = [text[end:start] for (_, end), (start, _) in pairwise(sentences)] + ["\n"]
    return ([n for n in sizes[1:] if _line_breaks(gaps[n - 1])] or sizes)[-1]


def _line_breaks(gap: str) -> int:
    return max(gap.count("\n"), gap.count("\r"))
