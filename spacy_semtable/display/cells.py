"""The row, column and unit of an answer that is a table's cell."""

from typing import NamedTuple

from spacy.tokens import Doc

from ..document.layout import Offsets, read_layout
from ..document.structure import Structure
from ..document.tokens import text_of
from .labels import unmarked
from .units import find_unit


class Cell(NamedTuple):
    """Each is None where the table does not say."""

    row: str | None
    column: str | None
    unit: str | None

    def __str__(self) -> str:
        return "; ".join(f"{name}: {said}" for name, said in self._asdict().items() if said)


def answer_cell(doc: Doc) -> Cell | None:
    """None unless the answer lies in one cell of a row. It may take in a sign from the next."""
    if (answer := doc._.answer) is None or (layout := read_layout(doc)) is None:
        return None
    text, start, end = text_of(doc), answer.start_char, answer.end_char
    structure = Structure.of(text, layout)
    at = next((s for s in structure.outline(start).place.sentences if start < s[1]), None)
    if at is None or at[0] == at[1] or structure.kind(at) != "row":
        return None

    def said(own: Offsets) -> str:
        return " ".join(unmarked(text[slice(*own)].replace("\\|", "|"), answer).split())

    def first_cell(line: Offsets) -> str:
        return said(cells[0][1] if (cells := structure.cells(line)) else line)

    cells = structure.cells(at)
    worded = [n for n, (_, own) in enumerate(cells) if any(map(str.isalnum, said(own)))]
    hit = [n for n in worded if cells[n][1][0] < end and start < cells[n][1][1]]
    if len(hit) != 1:
        return None
    (n,), leads = hit, structure.leads(at)[::-1]
    before, own, after = (
        said(cells[i][1]) if 0 <= i < len(cells) else "" for i in range(n - 1, n + 2)
    )
    row = said(cells[0][1]) if n and worded[0] == 0 else ""
    # A name that spans a sign and its figure may stand over the sign alone.
    column = cells[n][0] or (cells[n - 1][0] if n > 1 and n - 1 not in worded else "")
    labels = [first_cell(lead) for lead in leads if structure.kind(lead) == "row"]
    others = [said(lead) for lead in leads if structure.kind(lead) != "row"]
    notes = [*labels, cells[0][0] if n else "", *others, *structure.headings(at)[-1:]]
    unit = find_unit(own, before, after, [row, column, *labels[:1]], notes)
    path = " > ".join([*(label.rstrip(":") for label in labels[::-1]), row]) if row else None
    return cell if any(cell := Cell(path, column or None, unit)) else None
