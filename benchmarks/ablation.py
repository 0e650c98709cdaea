"""What the roles, the tuned ranker and the reader are worth: the CNN retrained without each.

Run `spacy project run reader` first, for the training tables. Every variant keeps that run's
search, so it scores the same sentences, and only its CNN is trained anew.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

from everyday import Result, measure, percent
from suites import read_everyday

from spacy_semtable.data.prepared import PreparedQuestion, outcomes_of
from spacy_semtable.data.questions import read_questions
from spacy_semtable.models.reader.model import ReaderModel
from spacy_semtable.tables.features import PLAIN_COLUMNS
from spacy_semtable.training.reader.network import train_cnn
from spacy_semtable.training.reader.steps import Run

_ROLES = (
    "match.same_role match.question_verb answer.asked_role alignment.predicate alignment.same_role "
    "alignment.fills conflict.other_role conflict.taken conflict.unfilled"
).split()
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
    "no-roles": without(*_ROLES, roles=False),
    "no-tuning": without("tuned."),
    "no-reader": without("reading.", "reader.", "kind.read", "offer.fits", "offer.misfit"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with qed.json and hotpot-dev.json")
    parser.add_argument("everyday", type=Path, help="a folder with the everyday sets")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    options, run = parser.parse_args(), Run()
    suites = read_everyday(options.data, options.everyday)
    suites["hotpot"] = list(read_questions(options.data / "hotpot-dev.json"))
    splits, tests = run.tables(), {name: run.tables_of(each) for name, each in suites.items()}
    for variant in options.variants:
        model, change = run.searcher(), VARIANTS[variant]
        model.settings = model.settings | {"roles": variant != "no-roles"}
        train_cnn(model, *([*map(change, part)] for part in splits), 0)
        for name, questions in tests.items():
            outcomes = outcomes_of(model, map(change, questions))
            found = measure([Result(outcome, None, None) for outcome in outcomes])
            found["F1"] = percent(outcome.measures()[0] for outcome in outcomes if outcome.gold)
            cells = ", ".join(
                f"{key} {value:.1f}" for key, value in found.items() if value == value
            )
            print(f"| {variant} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
