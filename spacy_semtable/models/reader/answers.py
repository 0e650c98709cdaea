"""Which of the reader's spans may be given as the answer."""

import re
from collections.abc import Mapping

from ...document.layout import Key
from ...document.structure import Structure
from ...pretrained.pairs import Answer
from ...search.article import Article, Sentence
from ...search.lexical.query import Query
from ...text.blocks import find_cells
from ...text.sentences import trimmed
from ...text.words import find_terms

LEAST_MARGIN = -2.0
_YES_OR_NO = re.compile(
    r"(?:is|are|was|were|am|do|does|did|can|could|has|have|will|would|should|shall|may|must)\b"
    r"(?!.*\b(?:or|who|whom|what|which|where|how)\b)"
)


def _asked(text: str, at: tuple[int, int], query: Query) -> int:
    return sum(term.key in query.index for term in find_terms(text, *at))


def _named_cell(text: str, row: Sentence, header: tuple[int, int], query: Query) -> Answer | None:
    """The one cell whose column the question names, and whose own words it lacks."""
    columns = zip(find_cells(text, *header), find_cells(text, *row.offsets), strict=True)
    named = [trimmed(text, *cell) for name, cell in columns if _asked(text, name, query)]
    cells = [(i, j) for i, j in named if i < j and not _asked(text, (i, j), query)]
    return Answer(*cells[0], 0.0) if len(cells) == 1 else None


def _bare(answer: Answer, text: str) -> Answer:
    """Without the punctuation that ends its clause."""
    length = len(text[answer.start : answer.end].rstrip(".,;: "))
    return answer._replace(end=answer.start + max(1, length))


def usable_answers(
    article: Article, answers: Mapping[int, Answer], query: Query, structure: Structure
) -> dict[Key, Answer]:
    """No span answers yes or no, or stands for a whole list or procedure."""
    found, text = {}, article.text
    for s in () if _YES_OR_NO.match(query.spelt) else article.sentences:
        kind, lead = structure.part(s.passage, s.offsets)
        answer = own if (own := answers.get(s.start)) and own.margin > LEAST_MARGIN else None
        if kind == "table" and lead:
            answer = answer or _named_cell(text, s, lead, query)
        elif kind in ("list", "steps") and lead and text[lead[1] - 1] == ":":
            procedure = kind == "steps" and query.kinds["reason"]
            alone = (
                sum(
                    structure.part(s.passage, o.offsets)[1] == lead
                    for o in article.sentences
                    if o.passage == s.passage
                )
                == 1
            )
            answer = answer if alone or (_asked(text, s.offsets, query) and not procedure) else None
        if answer:
            found[s.passage, s.index] = _bare(answer, text)
    return found
