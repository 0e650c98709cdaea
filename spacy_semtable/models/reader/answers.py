"""Which of the reader's spans may be given as the answer."""

import re
from collections.abc import Mapping

from ...document.groups import Groups
from ...document.layout import Key
from ...document.structure import Structure
from ...pretrained.pairs import Answer
from ...search.article import Article, Sentence
from ...search.lexical.query import Query
from ...text.words import find_terms

LEAST_MARGIN = -2.0
_YES_OR_NO = re.compile(
    r"(?:is|are|was|were|am|do|does|did|can|could|has|have|will|would|should|shall|may|must)\b"
    r"(?!.*\b(?:or|who|whom|what|which|where|how)\b)"
)


def _asked(text: str, at: tuple[int, int], query: Query) -> int:
    return sum(term.key in query.index for term in find_terms(text, *at))


def _named_cell(row: Sentence, structure: Structure, query: Query) -> Answer | None:
    """The one cell whose column the question names, and whose own words it lacks."""
    text, cells = structure.text, structure.cells(row.offsets)
    if len(cells) == 2 and not structure.header(row.offsets):  # a name and its value
        cells = [(text[slice(*cells[0][1])], cells[1][1])]
    named = [cell for name, cell in cells if _asked(name, (0, len(name)), query)]
    own = [(i, j) for i, j in named if i < j and not _asked(text, (i, j), query)]
    return Answer(*own[0], 0.0) if len(own) == 1 else None


def _bare(answer: Answer, text: str) -> Answer:
    """Without the punctuation that ends its clause."""
    length = len(text[answer.start : answer.end].rstrip(".,;: "))
    return answer._replace(end=answer.start + max(1, length))


def usable_answers(
    article: Article, answers: Mapping[int, Answer], query: Query, groups: Groups
) -> dict[Key, Answer]:
    """No span answers yes or no, or stands for a whole list or procedure."""
    found, text = {}, article.text
    for s in () if _YES_OR_NO.match(query.spelt) else article.sentences:
        kind, lead = groups.part(s.offsets)
        answer = own if (own := answers.get(s.start)) and own.margin > LEAST_MARGIN else None
        if kind == "table":
            answer = answer or _named_cell(s, article.structure, query)
        elif kind in ("list", "steps") and lead and text[lead[1] - 1] == ":":
            procedure = kind == "steps" and query.kinds["reason"]
            alone = (
                sum(
                    groups.part(o.offsets)[1] == lead
                    for o in article.sentences
                    if o.passage == s.passage
                )
                == 1
            )
            answer = answer if alone or (_asked(text, s.offsets, query) and not procedure) else None
        if answer:
            found[s.passage, s.index] = _bare(answer, text)
    return found
