"""Spells sentences out in their context, as the index, the models and the judge read them."""

from collections.abc import Sequence
from typing import NamedTuple

from ..text.tidy import Tidy, tidied, tidy
from .layout import Offsets
from .structure import Structure
from .titles import with_path

_LONGEST_NAME, _LONGEST_LEAD, _LONGEST_TITLE = 80, 200, 260


class Spelt(NamedTuple):
    """`sentences` has each one's own words, and where in `text` they start."""

    text: str
    sentences: list[tuple[int, Tidy]]


def own_words(structure: Structure, at: Offsets, longest: int) -> Tidy:
    """A sentence alone, where each cell of a row comes after its column's name."""
    source, cells = structure.text, structure.cells(at) if at[1] - at[0] <= longest else []
    if all(start == end for _, (start, end) in cells[1:]):  # it only names the rows below
        cells = [("", cell) for _, cell in cells[:1]]
    named = any(name for name, _ in cells)
    text, starts, ends = "", list[int](), list[int]()
    for name, cell in cells:
        if own := tidy(source, *cell) if cell[0] < cell[1] else None:
            size, label = len(own.text), f"{name[:_LONGEST_NAME]}: " if name else ""
            if size:
                # Without a header, the first cell names the others.
                text += f"{label}{own.text}{'; ' if named or text else ': '}"
                starts += (
                    [own.starts[0]] * len(label) + own.starts[:size] + [own.ends[size - 1]] * 2
                )
                ends += [own.ends[0]] * len(label) + own.ends[:size] + [own.ends[size - 1]] * 2
    if not text:
        return tidy(source, at[0], min(at[1], at[0] + longest))
    return Tidy(f"{text[:-2].rstrip(':')}.", starts, ends)


def path_of(structure: Structure, at: Offsets) -> str:
    """Its file's name and every heading above it."""
    place = structure.outline(at[0]).place
    inner = structure.headings(at)[len(place.headings or ()) :]
    title = place.label or "".join(inner[:1])
    return tidied(with_path(title[:_LONGEST_TITLE], inner)[:_LONGEST_TITLE])


def spell_out(
    structure: Structure, sentences: Sequence[Offsets], longest: int, after_path: str = ". "
) -> Spelt:
    """Each comes after its path, its lead-ins and its number, unless those were said already."""
    text, found, last_path, said = "", [], "", set[Offsets]()
    for at in sentences:
        if (path := path_of(structure, at)) and path != last_path:
            text += path + after_path
        leads = [each for each in structure.leads(at) if structure.kind(each) != "heading"]
        spoken = ""
        for lead in leads:
            own = own_words(structure, lead, lead[1] - lead[0]).text[-_LONGEST_LEAD:]
            text += f"{own} " * (lead not in said)
            spoken += f"{own} "
        text += "".join(f"{n} " for n in structure.numbers(at) if f"{n} " not in spoken)
        found.append((len(text), words := own_words(structure, at, longest)))
        text, last_path = f"{text}{words.text} ", path
        said.update([at, *leads])
    return Spelt(text.rstrip(), found)
