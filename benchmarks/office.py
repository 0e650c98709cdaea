"""Asks a company's whole folder the model-labelled questions of data/office.jsonl.

That file holds none of the folder's text: evidence is a file and the hashes of its pairs of words,
and an answer the hashes of its words. A marked answer is wrong where none is labelled.
"""

import argparse
import hashlib
from collections import Counter
from pathlib import Path

import srsly
from verdicts import agree, judge, judge_stray, pairs, print_header, print_row, shown, words

from spacy_semtable import Library

QUESTIONS = Path(__file__).parent / "data/office.jsonl"


def hashed(texts) -> list[str]:
    return [hashlib.sha256(text.encode()).hexdigest()[:8] for text in texts]


def verdicts_of(doc, question: dict) -> dict[str, bool]:
    def is_right(fact) -> bool:
        own, file = set(hashed(pairs(fact.text))), Path(fact.meta["file"]).as_posix()
        quoted = (each for each in question["evidence"] if file.endswith(each["file"]))
        return any(agree(own, set(each["pairs"])) for each in quoted)

    def is_answer(found: str) -> bool:
        """As `is_right_answer` has it, so far as hashes can tell."""
        own = Counter(hashed(words(found)))
        for wanted in map(Counter, question["answers"]):
            shared, sizes = (own & wanted).total(), sorted([own.total(), wanted.total()])
            if 4 * shared > sum(sizes) or (shared == sizes[0] > 0 and sizes[1] <= shared + 4):
                return True
        return False

    if question.get("elsewhere"):
        return judge_stray(doc)
    return judge(
        doc, is_right if question["evidence"] else None, is_answer, bool(question["answers"])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("office", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--log", type=Path, help="a JSON Lines file for each question's facts")
    options, log = parser.parse_args(), []
    library = Library(options.office, model=options.model)
    for each in srsly.read_jsonl(QUESTIONS):
        doc = library.ask(each["question"])
        log.append({"question": each["question"]} | verdicts_of(doc, each) | shown(doc))
    print_header()
    print_row("office", log)
    if options.log:
        srsly.write_jsonl(options.log, log)


if __name__ == "__main__":
    main()
