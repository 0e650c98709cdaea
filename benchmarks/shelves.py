"""Asks questions of whole documents whose evidence people labelled.

SHELVES has NAME/PART/docs and NAME/PART/questions.jsonl, with lines of {question, path, evidence:
[{quote}]}, and perhaps an `answer`. The questions on other subjects are those of the office.
"""

import argparse
import random
from functools import cache
from pathlib import Path

import srsly
from office import QUESTIONS
from verdicts import agree, judge, judge_stray, pairs, print_header, print_row, shown

from spacy_semtable import Library
from spacy_semtable.data.answers import is_right_answer
from spacy_semtable.engine import Engine, Settings

_SHORT = 8  # words


def verdicts_of(doc, question: dict) -> dict[str, bool]:
    quotes, answer = [pairs(each["quote"]) for each in question["evidence"]], question.get("answer")

    def is_right(fact) -> bool:
        return any(agree(pairs(fact.text), quote) for quote in quotes)

    is_answer = (lambda found: is_right_answer(found, answer)) if answer else None
    return judge(
        doc, is_right if quotes else None, is_answer, len((answer or "").split()) <= _SHORT
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shelves", type=Path)
    parser.add_argument("--part", default="dev")
    parser.add_argument("--model", default="default")
    parser.add_argument("--most", type=int, default=300, help="questions of each shelf")
    parser.add_argument("--log", type=Path, help="a JSON Lines file for each question's facts")
    options, log = parser.parse_args(), []
    engine = Engine(Settings(model=options.model))
    library = cache(lambda path: Library(path, cache=False, _engine=engine))
    strays = [each["question"] for each in srsly.read_jsonl(QUESTIONS) if each.get("elsewhere")]
    print_header()
    for file in sorted(options.shelves.glob(f"*/{options.part}/questions.jsonl")):
        questions, rng, found = list(srsly.read_jsonl(file)), random.Random(0), []
        questions = rng.sample(questions, min(options.most, len(questions)))
        for each in sorted(questions, key=lambda each: each["path"]):
            doc = library(file.parent / "docs" / each["path"]).ask(each["question"])
            found.append(verdicts_of(doc, each))
            log.append(each | found[-1] | shown(doc))
        for stray, each in zip(strays, questions, strict=False):
            found.append(judge_stray(library(file.parent / "docs" / each["path"]).ask(stray)))
        print_row(file.parts[-3], found)
    if options.log:
        srsly.write_jsonl(options.log, log)


if __name__ == "__main__":
    main()
