"""Scores the labeller on EWT's test set in int8 and float32, and on QA-SRL's Wikipedia answers."""

import argparse
from pathlib import Path

import srsly

from spacy_semtable.srl.labeller import Labeller
from spacy_semtable.training.labeller import score_labeller
from spacy_semtable.training.propbank.docs import gold_sentence


def answers_found(labeller: Labeller, records: list[dict], own: bool) -> float:
    """The share of answer spans that an argument of their verb overlaps by half of their union."""
    given = None if own else [[frame["predicate"] for frame in r["frames"]] for r in records]
    labelled, hits = labeller.label_words([r["tokens"] for r in records], True, given), []
    for record, frames in zip(records, labelled, strict=True):
        spans = {f.start: [set(range(a.start, a.end)) for a in f.arguments] for f in frames}
        for frame in record["frames"]:
            for answer in (set(range(a["start"], a["end"])) for a in frame["args"]):
                found = spans.get(frame["predicate"], ())
                hits.append(any(2 * len(answer & span) >= len(answer | span) for span in found))
    return sum(hits) / len(hits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds ewt-test.jsonl, qasrl-wikipedia-dev.jsonl")
    parser.add_argument("--labeller", default="default")
    options = parser.parse_args()
    gold = list(map(gold_sentence, srsly.read_jsonl(options.data / "ewt-test.jsonl")))
    wikipedia = list(srsly.read_jsonl(options.data / "qasrl-wikipedia-dev.jsonl"))
    for quantize in (True, False):
        labeller = Labeller(options.labeller, quantize=quantize)
        for own in (False, True):
            scores = score_labeller(labeller, gold, own)
            scores["QA-SRL answers"] = answers_found(labeller, wikipedia, own)
            name = f"{'int8' if quantize else 'float32'}, {'own' if own else 'gold'} predicates"
            print(f"{name}:", ", ".join(f"{k} {100 * v:.1f}" for k, v in scores.items()))


if __name__ == "__main__":
    main()
