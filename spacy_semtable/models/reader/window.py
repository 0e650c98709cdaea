"""Lays the best sentences out as one short text, and has the reader find the answer in it."""

from collections.abc import Sequence
from itertools import pairwise

from ...document.context import spell_out
from ...document.groups import Groups
from ...document.layout import Offsets
from ...document.structure import Structure
from ...pretrained.pairs import Answer, Reader
from ...search.article import Article, Sentence
from ...search.lexical.terms import PRONOUNS
from ...text.words import find_terms

_CHARS, _LONGEST = 1000, 900  # of all the sentences, and of one
_POINTERS = PRONOUNS | {"this", "these", "that", "those", "him", "them", "there", "such"}


def _one_row_of_each(best: Sequence[Sentence], groups: Groups) -> list[Sentence]:
    """The reader confuses the rows of a table."""
    kept: dict[Offsets, Sentence] = {}
    for sentence in best:
        kind, header = groups.part(sentence.offsets)
        if kind != "header":
            kept.setdefault(header if kind == "table" and header else sentence.offsets, sentence)
    return list(kept.values())


def choose_window(article: Article, best: Sequence[Sentence], groups: Groups) -> list[Sentence]:
    """As many of the `best` as fit. One that points back comes with the sentence before it."""
    before = {b.start: a for a, b in pairwise(article.sentences) if a.section == b.section}
    chosen: dict[int, Sentence] = {}
    for rank, sentence in enumerate(_one_row_of_each(best, groups)):
        wanted, previous = [sentence], before.get(sentence.start)
        opening = find_terms(article.text, sentence.start, min(sentence.end, sentence.start + 40))
        points_back = any(term.plain in _POINTERS for term in opening[:5])
        if previous and rank < 3 and (points_back or article.structure.leads_in(previous.offsets)):
            wanted.append(previous)
        for each in wanted:
            size = sum(
                min(s.end - s.start, _LONGEST) for s in (chosen | {each.start: each}).values()
            )
            if size > _CHARS and (rank > 1 or each is previous):
                break
            chosen[each.start] = each
    return [sentence for sentence in article.sentences if sentence.start in chosen]


def _as_typed_with_care(question: str) -> str:
    """The reader tells capitals apart, and was trained on whole questions."""
    question = (question.lower() if question.isupper() else question)[:400]
    return question[:1].upper() + question[1:] + "?" * question[-1:].isalnum()


def read_window(
    reader: Reader,
    question: str,
    window: Sequence[Sentence],
    structure: Structure,
) -> dict[int, Answer]:
    """Each sentence's best answer, in the Doc's characters, by where the sentence starts."""
    text, pieces = spell_out(structure, [sentence.offsets for sentence in window], _LONGEST)
    parts = [(at, at + len(piece.text)) for at, piece in pieces]
    answers = reader.read(_as_typed_with_care(question), text, parts) if window else []
    return {
        sentence.start: Answer(piece.starts[a.start - at], piece.ends[a.end - at - 1], a.margin)
        for sentence, (at, piece), a in zip(window, pieces, answers, strict=True)
        if a is not None and piece.starts[a.start - at] < piece.ends[a.end - at - 1]
    }
