"""`semtable ask` on the sample from start to exit, beside starting spaCy, and its peak memory."""

import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

DOCS = Path(__file__).parents[1] / "assets/sample/docs"
QUESTION = "Where was the engineer who designed Skerrow Lighthouse born?"
COMMANDS = {
    "spacy.blank": ["-c", "import spacy; spacy.blank('en')"],
    "semtable ask": ["-m", "spacy_semtable.cli", "ask", QUESTION, str(DOCS), *sys.argv[1:]],
}


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    runs = [list(map(seconds, COMMANDS.values())) for _ in range(4)][1:]  # the first warms caches
    times = [median(column) for column in zip(*runs, strict=True)]
    for name, each in zip(COMMANDS, times, strict=True):
        print(f"{name}: {each:.1f} s, {each / times[0]:.2f} times")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024  # Linux counts KiB
    print(f"Peak: {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
