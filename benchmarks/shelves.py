"""Asks questions of whole documents whose evidence people labelled.

SHELVES has NAME/PART/docs and NAME/PART/questions.jsonl, with lines of {question, path, evidence:
[{quote}]}. A sentence is right if it has over 70% of a quotation's pairs of words, or if over 70%
of its own pairs, and at least four, are in one.
"""

import argparse
import random
import re
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import srsly

from spacy_semtable import Library, explain
from spacy_semtable.engine import Engine, Settings

COLUMNS = ("best is right", "a right fact", "only wrong facts", "silent without an answer")


def pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(re.findall(r"[^\W_]+", text.lower())))


def is_right(sentence: str, quotes: list[str]) -> bool:
    own = pairs(sentence)
    shared = [(len(own & pairs(quote)), len(pairs(quote))) for quote in quotes]
    return any(n > 0.7 * size or (n > 0.7 * len(own) and n >= 4) for n, size in shared)


def judge(doc, quotes: list[str]) -> dict[str, bool]:
    facts = doc._.supporting_facts
    if not quotes:
        return {COLUMNS[3]: not facts}
    scores = [(s, p, i) for p, own in enumerate(doc._.sentence_scores) for i, s in enumerate(own)]
    right = any(is_right(fact.text, quotes) for fact in facts)
    best = is_right(explain(doc, *max(scores)[1:]).text, quotes)
    return dict(zip(COLUMNS, (best, right, bool(facts) and not right), strict=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shelves", type=Path)
    parser.add_argument("--part", default="dev")
    parser.add_argument("--most", type=int, default=124, help="questions of each shelf")
    parser.add_argument("--log", type=Path, help="a JSON Lines file for each question's facts")
    options, engine, log = parser.parse_args(), Engine(Settings()), []
    engine.warm_up()
    print(f"| Shelf | {' | '.join(COLUMNS)} | seconds |")
    for file in sorted(options.shelves.glob(f"*/{options.part}/questions.jsonl")):
        questions, right, asked = list(srsly.read_jsonl(file)), Counter(), Counter()
        questions = random.Random(0).sample(questions, min(options.most, len(questions)))
        start = time.process_time()
        for each in questions:
            library = Library(file.parent / "docs" / each["path"], cache=False, _engine=engine)
            doc = library.ask(each["question"])
            verdicts = judge(doc, [found["quote"] for found in each["evidence"]])
            right.update(name for name, met in verdicts.items() if met)
            asked.update(list(verdicts))
            log.append(each | verdicts | {"facts": [f.text for f in doc._.supporting_facts]})
        shares = (f"{right[c] / asked[c]:.0%} of {asked[c]}" if asked[c] else "" for c in COLUMNS)
        seconds = (time.process_time() - start) / len(questions)
        print(f"| {file.parts[-3]} | {' | '.join(shares)} | {seconds:.2f} |")
    if options.log:
        srsly.write_jsonl(options.log, log)


if __name__ == "__main__":
    main()
