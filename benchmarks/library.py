"""How fast a Library indexes, and what a question costs over 25 files and over 25,000.

Each file holds four paragraphs drawn from a question file. The questions' own passages are in the
first 25. Each size runs in a process of its own, so that its peak memory is its own.
"""

import argparse
import os
import random
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from spacy_semtable import Library
from spacy_semtable.data.questions import read_questions

SIZES, ASKED, EMBEDDED = (25, 25_000), 10, 40


def timed(call, *arguments, **settings):
    """In CPU seconds, with those of the processes that read files."""
    start = sum(os.times()[:4])
    return call(*arguments, **settings), sum(os.times()[:4]) - start


def ask(folder: Path, cache: Path, questions: list[str]) -> tuple[float, float, float]:
    """CPU seconds to open the index and for a question, and peak GB."""
    library, opening = timed(Library, folder, cache=cache)
    library.ask("Who walked where?")
    library._engine.warm_up()
    each = sum(timed(library.ask, question)[1] for question in questions) / len(questions)
    return opening, each, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def main() -> None:
    from peer import Embeddings

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, help="such as HotpotQA's dev set")
    questions, rng = list(read_questions(parser.parse_args().questions)), random.Random(0)
    pool = [f"## {p.title}\n\n{p.text}\n\n" for question in questions for p in question.passages]
    files = [
        "".join(pool[4 * n : 4 * n + 4] if n < 25 else rng.sample(pool[100:], 4))
        for n in range(SIZES[-1])
    ]
    with tempfile.TemporaryDirectory() as root:
        for size in SIZES:
            (folder := Path(root, str(size))).mkdir()
            for number, text in enumerate(files[:size]):
                (folder / f"{number}.md").write_text(text, "utf-8")
            indexing = timed(Library, folder, cache=Path(root, "cache"))[1]
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                asked = [question.text for question in questions[:ASKED]]
                opening, each, peak = process.submit(
                    ask, folder, Path(root, "cache"), asked
                ).result()
            print(
                f"{size:,} files: indexed in {indexing:.1f} s, opened in {opening:.2f} s,", end=" "
            )
            print(f"{each:.2f} s a question, {peak:.2f} GB", flush=True)
        index = max(path.stat().st_size for path in Path(root, "cache").iterdir())
    sample = [f"## {part}" for text in files[:EMBEDDED] for part in text.split("## ")[1:]]
    ours, peer = (
        sum(map(len, files)) / indexing,
        sum(map(len, sample)) / timed(Embeddings().embed, sample)[1],
    )
    print(
        f"Indexing: {ours:,.0f} characters a second, {ours / peer:.0f} times MiniLM's {peer:,.0f}"
    )
    print(f"The index is {index / sum(map(len, files)):.1f} times the size of the text")


if __name__ == "__main__":
    main()
