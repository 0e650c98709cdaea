"""Turns a training example into the network's inputs and the answers that it should give."""

import warnings
from typing import NamedTuple

import numpy as np
from spacy.training import Example

from ..document.layout import find_layout
from ..tables.article import Article
from .base import Arrays, Solved
from .copies import identity
from .facts import in_range, read_keys


class Lesson(NamedTuple):
    inputs: Arrays
    truths: np.ndarray  # (sentences,)


def solved(example: Example) -> Solved | None:
    """None for an example without gold facts."""
    facts, layout = read_keys(example.reference), find_layout(example.predicted)
    if facts is None:
        return None
    wanted = find_layout(example.reference)
    if layout is None or wanted is None or layout.sentences() != wanted.sentences():
        raise ValueError(
            "The predicted Doc has lost its question and passages. Build both Docs with "
            "make_question_doc, or use the reader semtable.QuestionCorpus.v1."
        )
    real = frozenset(key for key in facts if in_range(layout, key))
    for p, i in sorted(facts - real):
        warnings.warn(
            f"Skipped a gold fact: there is no sentence {i} in passage {p}.", stacklevel=2
        )
    return Solved(example.predicted, layout, real)


def truths(article: Article, question: Solved) -> np.ndarray:
    text, places = article.text, article.layout.passages
    gold = {identity(text, places[p], i) for p, i in question.facts}
    found = [identity(text, places[s.passage], s.index) in gold for s in article.sentences]
    return np.array(found, "float32")
