"""Turns a training example into the network's inputs and the answers that it should give."""

import warnings

from spacy.training import Example

from ..document.layout import find_layout
from ..models.base import GoldQuestion
from .facts import in_range, read_keys


def gold_question(example: Example) -> GoldQuestion | None:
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
    return GoldQuestion(example.predicted, layout, real)
