"""Scores a model on every test set, or the cross-encoder on the first 200 questions of each."""

import argparse
from pathlib import Path

import spacy
from peer import CrossEncoder
from suites import NO_ANSWER, read_suites

from spacy_semtable import make_question_doc
from spacy_semtable.data.evaluation import evaluate
from spacy_semtable.data.questions import Question
from spacy_semtable.document.layout import read_layout
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.support.scorer import Outcome, sentence_namer, summarise

_PEER_QUESTIONS = 200


def pair(scores: dict[str, float]) -> str:
    return f"{100 * scores['f1']:.1f} / {100 * scores['em']:.1f}"


def score_model(model: str, suites: dict[str, list[Question]]) -> None:
    nlp = Engine(Settings(model=model)).nlp
    print("| Test | Questions | F1 / EM | Calibration error | First sentences |")
    for name, questions in suites.items():
        scores = evaluate(nlp, questions).summary()
        own = f"{scores['em']:.1%} empty" if name == NO_ANSWER else pair(scores)
        first, error = pair(scores["baselines"]["first_sentence"]), scores["calibration_error"]
        print(f"| {name} | {len(questions)} | {own} | {error:.3f} | {first} |", flush=True)


def score_peer(suites: dict[str, list[Question]]) -> None:
    nlp, peer = spacy.blank("en"), CrossEncoder()
    print("| Test | Questions | Best sentence | Best two | Best three |")
    for name, questions in suites.items():
        found: dict[int, list[Outcome]] = {1: [], 2: [], 3: []}
        for question in questions[:_PEER_QUESTIONS]:
            doc = make_question_doc(nlp, question.text, question.passages)
            namer = sentence_namer(doc.text, read_layout(doc), question.by_title)
            ranked = list(dict.fromkeys(map(namer, peer.rank(question))))
            gold = frozenset(map(namer, question.facts))
            for count, outcomes in found.items():
                outcomes.append(Outcome(frozenset(ranked[:count]), gold, {}))
        cells = " | ".join(pair(summarise(outcomes)) for outcomes in found.values())
        print(f"| {name} | {len(found[1])} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with the test sets: see suites.py")
    parser.add_argument("--model", default="default", help='a model, or "cross-encoder"')
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the tests' names")
    options = parser.parse_args()
    suites = read_suites(options.data)
    suites = {name: suites[name] for name in suites if any(part in name for part in options.only)}
    if options.model == "cross-encoder":
        score_peer(suites)
    else:
        score_model(options.model, suites)


if __name__ == "__main__":
    main()
