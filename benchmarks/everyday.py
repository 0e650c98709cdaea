"""Scores a model, or the cross-encoder's best sentence, on questions about everyday text."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import spacy
from peer import CrossEncoder
from suites import EVERYDAY, read_everyday

from spacy_semtable.data.answers import answer_f1
from spacy_semtable.data.evaluation import answered
from spacy_semtable.data.prepared import gold_of
from spacy_semtable.data.questions import Question
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.support.facts import answer_text
from spacy_semtable.support.scorer import Outcome, outcome, sentence_namer

_CONFIDENT = 0.8


class Result(NamedTuple):
    outcome: Outcome
    answer: str | None
    wanted: str | None


def percent(values: Iterable[float]) -> float:
    values = list(values)
    return 100 * fmean(values) if values else float("nan")


def measure(results: Sequence[Result]) -> dict[str, float]:
    outcomes = [each.outcome for each in results]
    answerable = [o for o in outcomes if o.gold]
    return {
        "Best is right": percent(
            max(o.scores, key=o.scores.__getitem__, default=None) in o.gold for o in answerable
        ),
        "A right fact": percent(bool(o.predicted & o.gold) for o in answerable),
        "Only right facts": percent(
            bool(o.predicted) and o.predicted <= o.gold for o in answerable
        ),
        "Silent without an answer": percent(not o.predicted for o in outcomes if not o.gold),
        "Answer F1": percent(
            answer_f1(r.answer, r.wanted) for r in results if r.wanted is not None
        ),
        f"Right, of those over {_CONFIDENT}": percent(
            name in o.gold for o in outcomes for name, s in o.scores.items() if s >= _CONFIDENT
        ),
    }


def report(results: dict[str, list[Result]]) -> None:
    rows = {name: measure(each) for name, each in results.items()}
    if results.keys() >= set(EVERYDAY):
        rows["The six, pooled"] = measure([each for name in EVERYDAY for each in results[name]])
    print(f"| Set | {' | '.join(next(iter(rows.values())))} |")
    for name, row in rows.items():
        cells = (f"{value:.1f}".replace("nan", "") for value in row.values())
        print(f"| {name} | {' | '.join(cells)} |")
    if results.keys() >= set(EVERYDAY):
        print(f"Mean of the six: {fmean(rows[name]['Best is right'] for name in EVERYDAY):.1f}")


def score_peer(suites: dict[str, list[Question]]) -> None:
    nlp, peer = spacy.blank("en"), CrossEncoder()

    def right(question: Question) -> bool:
        doc, layout, facts = gold_of(nlp, question)
        name = sentence_namer(doc.text, layout, question.by_title)
        return name(peer.rank(question)[0]) in set(map(name, facts))

    for name, questions in suites.items():
        print(f"| {name} | {percent(right(q) for q in questions if q.facts):.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with qed.json")
    parser.add_argument("everyday", type=Path, help="a folder with the everyday sets")
    parser.add_argument("--model", default="default", help='a model, or "cross-encoder"')
    parser.add_argument("--only", nargs="+", help="some of the sets")
    options = parser.parse_args()
    suites = read_everyday(options.data, options.everyday)
    suites = {name: suites[name] for name in options.only or suites}
    if options.model == "cross-encoder":
        score_peer(suites)
        return
    nlp = Engine(Settings(model=options.model)).nlp
    report(
        {
            name: [
                Result(outcome(doc, q.facts, q.by_title), answer_text(doc), q.answer)
                for q, doc in answered(nlp, questions)
            ]
            for name, questions in suites.items()
        }
    )


if __name__ == "__main__":
    main()
