"""For each PDF in a folder, the share of `pdftotext`'s prose sentences that come out intact.

    python benchmarks/pdf.py FOLDER [--misses]

A sentence is intact if it comes out letter for letter, and no block ends inside it. `pdftotext`
runs a heading or a list into the next sentence, so a block may end after a heading or a stop. It
also drops each hyphen at a line's end, so spaces, hyphens, bullets and raising do not count.
"""

import re
import subprocess
import time
import unicodedata
from pathlib import Path

import typer

from spacy_semtable.document.blocks import Document
from spacy_semtable.library.formats.pdf import read_pdf


def prose_sentences(path: Path) -> list[str]:
    """Those of eight words or more that have a capital, a full stop and mostly small words."""
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout.decode()
    found = []
    for paragraph in re.split(r"\n\n|\f", text):
        for sentence in re.split(r"(?<=[a-z)][.?!]) (?=[A-Z])", " ".join(paragraph.split())):
            words = sentence.split()
            small = sum(word.islower() for word in words)
            if len(words) >= 8 and 2 * small > len(words) and re.fullmatch(r"[A-Z].*\.", sentence):
                found.append(sentence)
    return found


def letters(text: str) -> str:
    return re.sub(r"[\s\xad‐•\x02\ue000-\U0010ffff-]", "", unicodedata.normalize("NFKC", text))


def running_text(document: Document) -> str:
    """With a newline wherever a block stops in the middle of a sentence."""
    parts = []
    for block in document.blocks:
        text = letters(block.marker.strip("-") + block.text + "".join(block.cells))
        whole = block.kind in ("heading", "caption") or re.search(r"[.!?:;]\W*$|;(and|or)$", text)
        parts.append(text if whole else text + "\n")
    return "".join(parts)


def main(folder: Path, misses: bool = False) -> None:
    print("| File | Sentences | Intact | CPU seconds |\n|---|---|---|---|")
    for path in sorted(folder.rglob("*.pdf")):
        data, times = path.read_bytes(), []
        for _ in range(3):
            start = time.process_time()
            document = read_pdf(data)
            times.append(time.process_time() - start)
        read, sentences = running_text(document), prose_sentences(path)
        missed = [sentence for sentence in sentences if letters(sentence) not in read]
        share = f"{1 - len(missed) / len(sentences):.1%}" if sentences else "no prose"
        print(f"| {path.name} | {len(sentences)} | {share} | {min(times):.2f} |")
        for sentence in missed if misses else ():
            print(f"    {sentence}")


if __name__ == "__main__":
    typer.run(main)
