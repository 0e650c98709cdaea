"""Shows how time and memory grow with each kind of large input, and how fast the limits refuse.

Inputs are drawn from a question file, anew for each run. A time is the median CPU time on one
thread, from raw text to the facts and the first fact's reasons. Each series has a process of its
own, so its peak memory includes loading the model.
"""

import argparse
import json
import multiprocessing
import random
import re
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from spacy_semtable import make_question_doc
from spacy_semtable.data.questions import Question, read_questions
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.text import limits

Input = tuple[str, list[Any]]  # a question and its passages
RUNS = (15, 5, 3)  # for each size of a series


def unstopped(text: str) -> str:
    return " ".join(re.sub(r"[.!?…]", "", text).split())


def sentences(question: Question) -> list[str]:
    """Those of its gold passages come first."""
    gold = {p for p, _ in question.facts or ()}
    passages = [p for _, p in sorted(enumerate(question.passages), key=lambda x: x[0] not in gold)]
    return [p.text[start:end] for p in passages for start, end in p.sentences if start < end]


def padded(own: list[Any], others: list[Any], size: int) -> list[Any]:
    return own[:size] + random.sample(others, max(0, size - len(own)))


class Inputs:
    """Each method makes one question larger in one way, with text from the other questions."""

    def __init__(self, path: Path) -> None:
        self.questions = list(read_questions(path))
        self._passages = [p for question in self.questions for p in question.passages]
        self._sentences = [each for question in self.questions for each in sentences(question)]

    def passages(self, question: Question, size: int) -> Input:
        passages = padded(question.passages, self._passages, size)
        return question.text, [{"title": p.title, "text": p.text} for p in passages]

    def long_question(self, question: Question, size: int) -> Input:
        before = [unstopped(each.text) for each in random.choices(self.questions, k=size - 1)]
        text = " and ".join([*before, question.text])[-limits.QUESTION_CHARS :]
        return text, self.passages(question, 10)[1]

    def long_sentences(self, question: Question, size: int) -> Input:
        def longer(text: str) -> str:
            parts = map(unstopped, padded([text], self._sentences, size))
            return ", and ".join(parts)[: limits.SENTENCE_CHARS - 2] + ". "

        return question.text, [
            [p.title, [longer(p.text[start:end]) for start, end in p.sentences]]
            for p in question.passages
        ]

    def one_passage(self, question: Question, size: int) -> Input:
        return question.text, [" ".join(padded(sentences(question), self._sentences, size))]

    def no_full_stop(self, question: Question, size: int) -> Input:
        return question.text, [unstopped(self.one_passage(question, size)[1][0])]


SERIES = {
    "passages": ("{:,} passages", (10, 100, 1000)),
    "long_question": ("Question of {} times the length", (1, 10, 100)),
    "long_sentences": ("Sentences of {} times the length", (1, 10, 100)),
    "one_passage": ("One passage of {:,} sentences", (50, 500, 5000)),
    "no_full_stop": ("{:,} sentences with no full stop", (50, 500, 5000)),
}


def cpu_seconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def run_series(name: str, path: Path, model: str) -> None:
    torch.set_num_threads(1)
    random.seed(0)
    inputs, nlp = Inputs(path), Engine(Settings(model=model)).nlp
    make, (label, sizes) = getattr(inputs, name), SERIES[name]

    def answer(question: str, passages: list[Any]) -> None:
        for fact in nlp(make_question_doc(nlp, question, passages))._.supporting_facts[:1]:
            assert fact.reasons

    for question in random.sample(inputs.questions, 10):
        answer(*inputs.passages(question, 10))
    for size, runs in zip(sizes, RUNS, strict=True):
        drawn = [make(question, size) for question in random.sample(inputs.questions, runs)]
        seconds = [cpu_seconds(answer, *each) for each in drawn]
        lengths = [len(make_question_doc(nlp, *each).text) for each in drawn]
        rate = statistics.median(s / n for s, n in zip(seconds, lengths, strict=True))
        print(
            f"| {label.format(size)} | {statistics.median(lengths):,} "
            f"| {1e3 * statistics.median(seconds):,.0f} | {1e6 * rate:.1f} "
            f"| {peak_megabytes():,.0f} |",
            flush=True,
        )


def time_refusals(model: str) -> None:
    """Each input is twice its limit."""
    nlp = Engine(Settings(model=model)).nlp

    def refuse(work: Callable[..., Any], *arguments: Any) -> None:
        start = time.process_time()
        try:
            work(*arguments)
        except ValueError as error:
            print(f"| {1e3 * (time.process_time() - start):.1f} | {error} |")
        else:
            raise SystemExit("An input past a limit was accepted.")

    refuse(make_question_doc, nlp, "a " * limits.QUESTION_CHARS, [])
    refuse(make_question_doc, nlp, "Why?", [["Title", ["a " * limits.SENTENCE_CHARS]]])
    refuse(make_question_doc, nlp, "Why?", ["Because."] * 2 * limits.PASSAGES)
    refuse(make_question_doc, nlp, "Why?", [long := "a " * limits.RECORD_CHARS])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "questions.jsonl")
        path.write_text(json.dumps({"question": "Why?", "passages": [long]}))
        refuse(next, read_questions(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, help="a question file, such as HotpotQA's dev set")
    parser.add_argument("--model", default="default")
    parser.add_argument("--series", nargs="*", choices=SERIES, default=list(SERIES))
    options = parser.parse_args()
    print("| Input | Characters | ms | ms per 1,000 characters | Peak MB |")
    print("|---|---:|---:|---:|---:|", flush=True)
    for name in options.series:
        arguments = name, options.questions, options.model
        process = multiprocessing.get_context("spawn").Process(target=run_series, args=arguments)
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"The series {name} failed.")
    print("\n| ms | Refusal |\n|---:|---|")
    time_refusals(options.model)


if __name__ == "__main__":
    main()
