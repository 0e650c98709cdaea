"""What each step of the search is worth: the cascade trained anew without it.

Run `spacy project run reader` first. The figures are for its held-out questions, by the search's
own chances, before the reader and the CNN.
"""

import argparse
from statistics import fmean

import numpy as np
from spacy.util import fix_random_seed

from spacy_semtable.search.cascade import Cascade
from spacy_semtable.search.sentences import keep_sections
from spacy_semtable.search.steps import STEPS
from spacy_semtable.training.reader.search import enter, fit_cascade, for_cascade
from spacy_semtable.training.reader.steps import Run

GROUPS = {
    "shelves": ("contracts", "papers", "reports"),
    "own words": ("asked", "workplace", "packaged"),
    "HotpotQA": ("hotpot",),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=3, help="train on one question in so many")
    options, run = parser.parse_args(), Run()
    (train, held), model = run.questions(), run.searcher()
    print(f"| Without | {' | '.join(f'{name}: best is right / kept' for name in GROUPS)} |")
    for left_out in ("nothing", *(step.name for step in STEPS)):
        fix_random_seed(0)
        cascade, cells = Cascade([step for step in STEPS if step.name != left_out]), []
        some = [enter(model, each) for each in for_cascade(train)[:: options.every]]
        fit_cascade(cascade, some, model.searching)
        for types in GROUPS.values():
            best, kept = [], []
            for _, field, _, facts in (
                enter(model, q) for q in held if q.facts and q.type in types
            ):
                chances = cascade.run(field, model.searching)
                sections = {each.terms.section for each in keep_sections(field, chances)}
                best.append(facts[chances.argmax()] > 0)
                kept.append(
                    any(field.entries[i].terms.section in sections for i in np.flatnonzero(facts))
                )
            cells.append(f"{100 * fmean(best):.1f} / {100 * fmean(kept):.1f} of {len(best)}")
        print(f"| {left_out} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
