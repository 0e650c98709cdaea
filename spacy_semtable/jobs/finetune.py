"""The job of `semtable train`: fine-tunes a model's CNN on a user's own questions."""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from spacy.util import fix_random_seed

from ..data.answers import answer_f1, places_of_answer
from ..data.gain import Gain, find_gain
from ..data.held_out import hold_out
from ..data.prepared import PreparedQuestion, outcomes_of, prepare_question
from ..data.questions import Question, read_entries
from ..engine import Engine
from ..models.role_model import BATCH, RoleModel

_FEWEST, _HELD_OUT_ONE_IN = 2, 5
_RATE, _EPOCHS, _LEAST_STEPS = 0.001, 4, 30
Track = Callable[[Iterable[Question], str, int], Iterable[Question]]
_FACTS, _ANSWERS = "Facts, F1", "Answers, F1"
Scores = dict[str, float | None]


def read_labelled(path: Path) -> list[Question]:
    """Those with facts, and those whose answer is empty or is found in their passages."""
    questions, unfound = [], []
    for entry in read_entries(path):
        question = entry.parse()
        if question.facts is None and question.answer is None:
            raise ValueError(
                f'{entry.position}: it needs an "answer" as text ("" for none), or "facts".'
            )
        if question.facts is None and not (question.answer or "").strip():
            question = replace(question, facts=frozenset(), answer="")
        if question.facts is None and not any(places_of_answer(question)):
            unfound.append(entry.position)
        else:
            questions.append(question)
    advice = f"the answer is not in the passages word for word, first in {''.join(unfound[:1])}."
    if len(questions) < _FEWEST:
        left_out = f" In {len(unfound):,} more, {advice}" if unfound else ""
        raise ValueError(
            f"Training needs at least {_FEWEST} questions, since some are held out, and {path} "
            f"has {len(questions)}.{left_out}"
        )
    if unfound:
        warnings.warn(f"Left out {len(unfound):,} of the questions: {advice}", stacklevel=2)
    return questions


def _with_facts(engine: Engine, question: Question) -> Question:
    """Where the answer occurs more than once, the model picks the likeliest place."""
    if question.facts is not None:
        return question
    places = list(dict.fromkeys(filter(None, places_of_answer(question))))
    if len(places) > 1:
        scores = engine.ask(question.text, question.passages)._.sentence_scores
        places.sort(key=lambda keys: -max(scores[p][i] for p, i in keys))
    return replace(question, facts=places[0])


def _score(model: RoleModel, questions: Sequence[PreparedQuestion]) -> tuple[list[float], Scores]:
    """Each question's F1 for its facts, and the means."""
    pairs = list(zip(questions, outcomes_of(model, questions), strict=True))
    answers = [
        answer_f1(q.found_answer(model, o), q.answer) for q, o in pairs if q.answer is not None
    ]
    merits = [outcome.merit() for _, outcome in pairs]
    return merits, {
        _FACTS: fmean(merits),
        _ANSWERS: fmean(answers) if answers and any(q.guesses for q in questions) else None,
    }


def fine_tune(
    engine: Engine, questions: list[Question], track: Track
) -> tuple[Gain, Scores, Scores]:
    """The engine keeps its weights unless the new ones are better. The scores are held-out ones."""
    weights = engine.support._weights
    if not isinstance(model := weights.loaded(), RoleModel):
        raise ValueError("Only the default, lexical and fast models can be fine-tuned here.")
    train, held = (
        [prepare_question(engine.nlp, _with_facts(engine, q)) for q in track(part, what, len(part))]
        for part, what in zip(
            hold_out(questions, _HELD_OUT_ONE_IN), ("Reading", "Reading the held-out"), strict=True
        )
    )
    (old, before), start = _score(model, held), weights.to_bytes()
    fix_random_seed(0)
    epochs = max(_EPOCHS, _LEAST_STEPS // math.ceil(len(train) / BATCH))
    model.train_network([each.arrays for each in train], epochs, _RATE)
    weights.changed()
    new, after = _score(model, held)
    gain = find_gain(old, new, other_fell=(after[_ANSWERS] or 0) < (before[_ANSWERS] or 0))
    if not gain.better:
        weights.from_bytes(start)
    return gain, before, after
