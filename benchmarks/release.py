"""CPU time for a question, beside another release's in the same run.

PYTHON is that of an environment with the other release. Each runs in a process of its own, on one
thread, and they take turns on each question.
SOURCE is a folder of documents with `--questions`, or else question files.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import srsly

_WORKER = """
import json, sys, time
from spacy_semtable import Library
from spacy_semtable.engine import Engine, Settings
engine = Engine(Settings())
engine.ask("Who ran?", ["It rained."])
library = Library(sys.argv[1], cache=False, _engine=engine) if sys.argv[1:] else None
for line in sys.stdin:
    question, passages = json.loads(line)
    start = time.process_time()
    library.ask(question) if library else engine.ask(question, passages)
    print(time.process_time() - start, flush=True)
"""


def read(files: list[Path], count: int) -> list[list]:
    from spacy_semtable.data.questions import read_questions

    sets = (random.Random(0).sample(list(read_questions(f)), count // len(files)) for f in files)
    return [[q.text, [[p.title, p.given] for p in q.passages]] for each in sets for q in each]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("source", type=Path, nargs="+")
    parser.add_argument("--questions", type=Path, help="JSON Lines, each with a question")
    parser.add_argument("--count", type=int, default=60)
    options, folder = parser.parse_args(), []
    if options.questions:
        every = [each for each in srsly.read_jsonl(options.questions) if not each.get("elsewhere")]
        asked = [[each["question"], None] for each in random.Random(0).sample(every, options.count)]
        folder = [str(options.source[0].resolve())]
    else:
        asked = read(options.source, options.count)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command, env = ["-P", "-c", _WORKER, *folder], os.environ | {"OMP_NUM_THREADS": "1"}
    with (
        subprocess.Popen([sys.executable, *command], env=env, **pipes) as ours,
        subprocess.Popen([options.python, *command], env=env, **pipes) as theirs,
    ):
        seconds = {ours: 0.0, theirs: 0.0}
        for question in asked:
            for process in seconds:
                print(json.dumps(question), file=process.stdin, flush=True)
                seconds[process] += float(process.stdout.readline()) / len(asked)
    own, other = seconds.values()
    print(f"{own:.2f} s against {other:.2f} s: {own / other:.2f}x")


if __name__ == "__main__":
    main()
