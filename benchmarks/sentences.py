"""Compares sentence splitters on EWT and on our own cases. It needs sentencex and pysbd.

EWT's sentences that end in a stop are joined eight at a time, from every fourth document.
"""

import argparse
import runpy
import time
from itertools import accumulate, groupby
from pathlib import Path

import nupunkt
import pysbd
import sentencex
import srsly

from spacy_semtable.text.sentences import split_sentences

CASES = runpy.run_path(str(Path(__file__).parents[1] / "tests/text/test_sentences.py"))["MARKED"]
PYSBD = pysbd.Segmenter(language="en", char_span=True)
SPLITTERS = {
    "ours": lambda text: [end for _, end in split_sentences(text)],
    "nupunkt": lambda text: [end for _, end in nupunkt.sent_spans(text)],
    "sentencex": lambda text: [
        b["end_index"] for b in sentencex.get_sentence_boundaries("en", text)
    ],
    "pysbd": lambda text: [each.end for each in PYSBD.segment(text)],
}


def paragraphs(path: Path) -> list[str]:
    found = []
    documents = [
        list(own) for _, own in groupby(srsly.read_jsonl(path), lambda r: r["id"].split(":")[0])
    ]
    for records in documents[::4]:
        said = [
            "".join(t + " " * s for t, s in zip(r["tokens"], r["spaces"], strict=True))
            for r in records
        ]
        said = [each.strip() for each in said if each.rstrip('") ')[-1:] in ".?!"]
        found += ["¦ ".join(said[i : i + 8]) for i in range(0, len(said), 8)]
    return found


def ends(split, marked: str) -> tuple[set[int], set[int]]:
    """Those found, and those wanted."""
    text = marked.replace("¦", "")
    found = {len(text[:end].rstrip()) for end in split(text)} - {len(text)}
    return found, set(accumulate(map(len, marked.split("¦")[:-1])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ewt", type=Path, help="ewt-train.jsonl")
    texts, cases = paragraphs(parser.parse_args().ewt), [each for each in CASES if "\n" not in each]
    for name, split in SPLITTERS.items():
        right = sum(a == b for a, b in (ends(split, each) for each in cases))
        start, pairs = time.process_time(), [ends(split, each) for each in texts]
        f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
        print(
            f"| {name} | {100 * f1:.1f} | {right} of {len(cases)} "
            f"| {time.process_time() - start:.2f} s |"
        )


if __name__ == "__main__":
    main()
