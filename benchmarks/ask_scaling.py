"""Times the whole `semtable ask` command on folders of 10 and of 2,000 paragraphs.

The paragraphs come from a question file: those of its first question, and then those of the rest.
Runs alternate between the folders, after one that warms the disk's cache.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from spacy_semtable.data.questions import read_questions

SIZES = (10, 2000)


def write_folders(questions: Path, root: Path) -> str:
    """One Markdown file for each paragraph. Returns the question to ask."""
    asked, texts = "", {}
    for question in read_questions(questions):
        asked = asked or question.text
        texts |= {
            f"# {p.title or ''}\n\n{' '.join(p.text.split())}\n": 0 for p in question.passages
        }
        if len(texts) >= max(SIZES):
            break
    else:
        raise SystemExit(f"{questions} has {len(texts)} paragraphs, but {max(SIZES)} are needed.")
    for size in SIZES:
        (root / str(size)).mkdir()
        for number, text in enumerate(list(texts)[:size]):
            (root / str(size) / f"{number:04}.md").write_text(text, "utf-8")
    return asked


def time_ask(question: str, folder: Path, model: str) -> tuple[float, float]:
    """Seconds by the clock, and of CPU time."""
    command = [sys.executable, "-m", "spacy_semtable.cli", "ask", question, str(folder)]
    before = os.times()
    subprocess.run([*command, "--model", model], check=True, stdout=subprocess.DEVNULL)
    *_, user, system, clock = (now - then for now, then in zip(os.times(), before, strict=True))
    return clock, user + system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, help="a question file, such as HotpotQA's dev set")
    parser.add_argument("--model", default="default")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        question = write_folders(options.questions, Path(root))
        folders = [Path(root, str(size)) for size in SIZES]
        time_ask(question, folders[0], options.model)
        runs = [
            [time_ask(question, f, options.model) for f in folders] for _ in range(options.runs)
        ]
    medians = np.median(runs, axis=0)
    for size, (clock, cpu), ratios in zip(SIZES, medians, medians / medians[0], strict=True):
        print(
            f"{size:>5,} paragraphs: {clock:5.2f} s ({ratios[0]:.2f} times), "
            f"CPU {cpu:5.2f} s ({ratios[1]:.2f} times)"
        )


if __name__ == "__main__":
    main()
