"""The cells and scalars that compare the encoder's vectors of question and sentence."""

from collections.abc import Iterator, Sequence

import numpy as np

from .context import Context, Field, Line
from .marks import Mark

_NEAR, _VERY_NEAR = 0.3, 0.55
_SHARPNESS = 15


def sense_marks(question: Line, lines: Sequence[Line], field: Field) -> Iterator[tuple[int, Mark]]:
    """For each word of the question, each sentence's nearest word."""
    query, lines = field.query, [line for line in lines if line.first]
    asked = field.senses[question.sentence.start].words[query.places].T
    tables = [field.senses[x.sentence.start].words[list(x.first.values())] @ asked for x in lines]
    nearest = np.array([table.max(0) for table in tables])
    for line, table, closes in zip(lines, tables, nearest.tolist(), strict=True):
        places, leaders = list(line.first.values()), nearest.max(0).tolist()
        for j, (key, best) in enumerate(zip(query.index, table.argmax(0).tolist(), strict=True)):
            if (gap := closes[j] - _NEAR) > 0:
                share, same = field.share[j], key in line.first
                values = (
                    share * gap * (not same), share * max(0.0, closes[j] - _VERY_NEAR) * (not same),
                    share * gap * (closes[j] >= leaders[j]), share * gap * same,
                    gap * (j == query.focus),
                )  # fmt: skip
                yield line.row, Mark("sense", line.words[places[best]], values, query.words[j])


def gist_scalars(question: Line, contexts: Sequence[Context]) -> np.ndarray:
    """(sentences, the scalars of the group "gist")."""
    senses = contexts[0].field.senses
    asked = senses[question.sentence.start].whole
    wholes = [np.array([senses[x.sentence.start].whole for x in c.lines]) for c in contexts]
    similar = [each @ asked for each in wholes]
    passages = [each.sum(0) @ asked / np.linalg.norm(each.sum(0)) for each in wholes]
    best = max(each.max() for each in similar)
    total = sum(np.exp(_SHARPNESS * (each - best)).sum() for each in similar)
    columns = [
        [
            np.ones_like(each), each, each.max() - each, best - each,
            np.exp(_SHARPNESS * (each - best)) / total, np.full_like(each, max(passages) - passage),
            np.append(0, each[:-1]), list(_headings(context, each)),
        ]
        for context, each, passage in zip(contexts, similar, passages, strict=True)
    ]  # fmt: skip
    return np.concatenate([np.array(each) for each in columns], 1).T


def _headings(context: Context, similar: np.ndarray) -> Iterator[float]:
    """The similarity of the heading or FAQ question above each sentence, fading with distance."""
    text, above = context.standing.profile.text, 0.0
    for line, own in zip(context.lines, similar.tolist(), strict=True):
        heads = text[line.sentence.start] == "#" or text[line.sentence.end - 1] in "?:"
        yield 0.0 if heads else above
        above = own if heads else above / 2
