"""Compares sentence splitters. It needs sentencex, pysbd, syntok and blingfire.

EWT's sentences that end in a stop are joined eight at a time, from every fourth document. Real
documents have no labels, so their paragraphs are joined in pairs: the joint is a sure end. A cut
before a small letter, or inside brackets, is nearly always wrong.
"""

import argparse
import random
import re
import runpy
import time
from itertools import accumulate, groupby, pairwise
from pathlib import Path

import blingfire
import nupunkt
import pysbd
import sentencex
import srsly
from syntok import segmenter

from spacy_semtable.document.parsing import split_sentences
from spacy_semtable.library.formats.types import convert, is_document

CASES = runpy.run_path(str(Path(__file__).parents[1] / "tests/text/test_sentences.py"))["MARKED"]
PYSBD = pysbd.Segmenter(language="en", char_span=True)
SPLITTERS = {
    "ours": lambda text: [end for _, end in split_sentences(text)],
    "nupunkt": lambda text: [end for _, end in nupunkt.sent_spans(text)],
    "sentencex": lambda text: [
        b["end_index"] for b in sentencex.get_sentence_boundaries("en", text)
    ],
    "pysbd": lambda text: [each.end for each in PYSBD.segment(text)],
    "syntok": lambda text: [
        s[-1].offset + len(s[-1].value) for each in segmenter.analyze(text) for s in each
    ],
    "blingfire": lambda text: [end for _, end in blingfire.text_to_sentences_and_offsets(text)[1]],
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


def joints(folders: list[Path]) -> list[str]:
    files = sorted(file for folder in folders for file in folder.rglob("*") if file.is_file())
    found = []
    for file in filter(lambda file: is_document(file.name), files):
        blocks = convert(file.read_bytes(), file.name).blocks
        prose = [b.text for b in blocks if re.fullmatch(r"[A-Z].{80,1500}\.", b.text)]
        found += [f"{one}¦ {other}" for one, other in pairwise(prose)]
    return random.Random(0).sample(found, min(len(found), 2000))


def doubtful(marked: str, cuts: set[int]) -> int:
    text = marked.replace("¦", "")
    inside = {at for match in re.finditer(r"\([^()]{1,60}\)", text) for at in range(*match.span())}
    return sum(at in inside or text[at:].lstrip()[:1].islower() for at in cuts)


def ends(split, marked: str) -> tuple[set[int], set[int]]:
    """Those found, and those wanted."""
    text = marked.replace("¦", "")
    found = {len(text[:end].rstrip()) for end in split(text)} - {len(text)}
    return found, set(accumulate(map(len, marked.split("¦")[:-1])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ewt", type=Path, help="ewt-train.jsonl")
    parser.add_argument("folders", type=Path, nargs="+", help="of real documents")
    options, cases = parser.parse_args(), [each for each in CASES if "\n" not in each]
    texts, real = paragraphs(options.ewt), joints(options.folders)
    print(f"| Splitter | F1 on EWT | Missed of {len(real):,} ends | Doubtful cuts | Cases | Time |")
    for name, split in SPLITTERS.items():
        right = sum(a == b for a, b in (ends(split, each) for each in cases))
        start, pairs = time.process_time(), [ends(split, each) for each in texts]
        f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
        found = [ends(split, each) for each in real]
        missed = sum(len(wanted - cuts) for cuts, wanted in found)
        odd = sum(doubtful(each, cuts) for each, (cuts, _) in zip(real, found, strict=True))
        print(
            f"| {name} | {100 * f1:.1f} | {missed} | {odd} | {right} of {len(cases)} "
            f"| {time.process_time() - start:.1f} s |"
        )


if __name__ == "__main__":
    main()
