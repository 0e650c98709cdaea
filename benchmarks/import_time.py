"""Times what the plugin adds to `spacy.blank("en")`, which imports every plugin's entry points.

Each run is a new process. It imports spaCy, then our entry points, and then makes the pipeline,
which imports the other plugins. We go first, so whatever we share with them counts as ours.
"""

import argparse
import json
import statistics
import subprocess
import sys

STEPS = ("import spacy", "spacy-semtable's entry points", "spacy-transformers's", "spacy.blank")
PROBE = """
import importlib.metadata, json, time

def load(name):
    for entry in importlib.metadata.distribution(name).entry_points:
        if entry.group.startswith("spacy_"):
            entry.load()

marks = [time.perf_counter()]
import spacy
marks.append(time.perf_counter())
for name in ("spacy-semtable", "spacy-transformers"):
    load(name)
    marks.append(time.perf_counter())
spacy.blank("en")
marks.append(time.perf_counter())
print(json.dumps([end - start for start, end in zip(marks, marks[1:])]))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    command = [sys.executable, "-c", PROBE]
    # The first run only warms the disk's cache and compiles the modules.
    _, *runs = (
        json.loads(subprocess.check_output(command)) for _ in range(1 + parser.parse_args().runs)
    )
    for step, times in zip(STEPS, zip(*runs, strict=True), strict=True):
        print(
            f"{step:<30} {statistics.median(times):5.2f} s ({min(times):.2f} to {max(times):.2f})"
        )


if __name__ == "__main__":
    main()
