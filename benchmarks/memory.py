"""The peak memory and the time of one question, from the start of a new process."""

import resource
import subprocess
import sys
import time
from pathlib import Path

DOCS = Path(__file__).parents[1] / "assets/sample/docs"
QUESTION = "What does it cost to see the lamp?"  # few shared words, so that every model loads


def main() -> None:
    command = [
        sys.executable,
        "-m",
        "spacy_semtable.cli",
        "ask",
        QUESTION,
        str(DOCS),
        *sys.argv[1:],
    ]
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024  # Linux counts KiB
    print(f"{peak / 1e9:.2f} GB, {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
