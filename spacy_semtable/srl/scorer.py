"""Scores frames by exact labelled spans. The predicate's own span (V and C-V) is not counted."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from .frames import labelled_offsets, read_records
from .records import KINDS, FrameRecord

_Frames = Sequence[FrameRecord]


def _arguments(frames: Iterable[FrameRecord]) -> set[tuple]:
    return {(f.start, *a) for f in frames for a in f.arguments if a.role not in ("V", "C-V")}


def score_frames(pairs: Iterable[tuple[_Frames, _Frames]]) -> dict[str, Any]:
    """Score (predicted, gold) frames. A predicate counts under its gold kind where it has one."""
    arguments, predicates = PRFScore(), PRFScore()
    by_kind = {kind: PRFScore() for kind in KINDS}
    right_rolesets = 0
    for predicted, gold in pairs:
        arguments.score_set(_arguments(predicted), _arguments(gold))
        predicates.score_set({f.start for f in predicted}, {f.start for f in gold})
        right_rolesets += len({f[:3] for f in predicted} & {f[:3] for f in gold})
        kinds = {frame.start: frame.kind for frame in (*predicted, *gold)}
        for kind, score in by_kind.items():
            score.score_set(
                *(
                    _arguments(f for f in side if kinds[f.start] == kind)
                    for side in (predicted, gold)
                )
            )
    return {
        "srl_p": arguments.precision,
        "srl_r": arguments.recall,
        "srl_f": arguments.fscore,
        "srl_predicate_f": predicates.fscore,
        "srl_roleset_acc": right_rolesets / max(1, predicates.tp),
        "srl_per_kind": {kind: score.to_dict() for kind, score in by_kind.items()},
    }


def score_srl(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    pairs = list(_pairs(examples))
    scores = score_frames(pairs)
    return scores if pairs else dict.fromkeys(scores)


def _pairs(examples: Iterable[Example]) -> Iterable[tuple[_Frames, _Frames]]:
    for example in examples:
        docs = example.predicted, example.reference
        labelled = labelled_offsets(example.reference)
        if labelled and docs[0].text.lower().rstrip() != docs[1].text.lower().rstrip():
            raise ValueError("Frames are scored by their characters: both Docs need the same text.")
        for start, end in labelled:
            predicted, gold = (read_records(doc, start, end) or [] for doc in docs)
            yield predicted, gold


@registry.scorers("semtable.SrlScorer.v1")
def make_srl_scorer() -> Callable[..., dict[str, Any]]:
    return score_srl
