"""What the roles, the tuned ranker and the reader are worth: the CNN retrained without each.

Run `spacy project run reader` first. The figures are for its held-out questions, and for the test
of roles. Every variant keeps that run's search, so it scores the same sentences.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace

from everyday import Result, measure, percent
from search import GROUPS

from spacy_semtable.data.prepared import PreparedQuestion, outcomes_of
from spacy_semtable.models.reader.model import ReaderModel
from spacy_semtable.support.scorer import Outcome
from spacy_semtable.tables.features import PLAIN_COLUMNS
from spacy_semtable.training.mix.recipe import EVERYDAY
from spacy_semtable.training.mix.roles import TESTING, swapped_roles
from spacy_semtable.training.reader.network import train_cnn
from spacy_semtable.training.reader.steps import Run

_ROLES = (
    "match.same_role match.question_verb answer.asked_role alignment.predicate alignment.same_role "
    "alignment.fills conflict.other_role conflict.taken conflict.unfilled"
).split()
_GROUPS = GROUPS | {"everyday": tuple(EVERYDAY), "roles": ("other roles",)}
Change = Callable[[PreparedQuestion], PreparedQuestion]


def without(*prefixes: str, roles: bool = True) -> Change:
    """Empties the features whose names start so. Without `roles`, the role columns are merged."""
    features = ReaderModel.features
    channels, scalars = (
        [not name.startswith(prefixes) for name in names]
        for names in (features.channel_names(), features.scalar_names())
    )

    def change(question: PreparedQuestion) -> PreparedQuestion:
        inputs = question.arrays.inputs
        cells = inputs["cells"] if roles else inputs["cells"][:, -len(PLAIN_COLUMNS) :]
        changed = inputs | {"cells": cells * channels, "scalars": inputs["scalars"] * scalars}
        return question._replace(arrays=question.arrays._replace(inputs=changed))

    return change


VARIANTS: dict[str, Change] = {
    "nothing": without(),
    "roles": without(*_ROLES, roles=False),
    "tuning": without("tuned."),
    "reader": without("reading.", "reader.", "kind.read", "offer.fits", "offer.misfit"),
}


def summary(outcomes: list[Outcome]) -> str:
    known = [each for each in outcomes if each.gold]
    found = measure([Result(each, None, None) for each in outcomes])
    best, silent = found["Best is right"], found["Silent without an answer"]
    f1 = percent(each.measures()[0] for each in known)
    return f"{best:.1f} / {f1:.1f} / {silent:.1f} of {len(known)} and {len(outcomes) - len(known)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", nargs="+", choices=VARIANTS, default=VARIANTS)
    options, run = parser.parse_args(), Run()
    train, held = run.tables()
    roles = run.tables_of([replace(q, type="other roles") for q in swapped_roles(TESTING, 400)])
    print(f"| Without | {' | '.join(f'{name}: best is right / F1 / silent' for name in _GROUPS)} |")
    for variant in options.without:
        model, change = run.searcher(), VARIANTS[variant]
        model.settings = model.settings | {"roles": variant != "roles"}
        train_cnn(model, [*map(change, train)], [*map(change, held)], 0)
        groups = ((q for q in held + roles if q.type in types) for types in _GROUPS.values())
        cells = (summary(outcomes_of(model, map(change, each))) for each in groups)
        print(f"| {variant} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
