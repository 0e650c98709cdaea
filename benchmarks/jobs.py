"""Measures `semtable predict`: its rate and its memory, alone, with workers and on Ray.

The command runs as users run it, with one thread in each process, and is watched from outside.
Rates count from its first result to its last, so they leave out the start. CPU time and memory
(resident sets, so shared libraries count in each) are sums over all its processes. Each question
gets some words that no other has, so the vocabulary grows for as long as the job runs.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import pyarrow
import pyarrow.parquet

from spacy_semtable.data.questions import read_questions

COMMAND = [sys.executable, "-m", "spacy_semtable.cli"]
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1"}
NEW_WORDS = 3  # for each passage
WAYS = {
    "jsonl": "in.jsonl",
    "parquet": "in.parquet",
    "store": "in.jsonl --store store",
    "workers": "in.jsonl --workers {workers}",
    "ray": "in.parquet --workers {workers} --ray",
}


class Sample(NamedTuple):
    done: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def write_inputs(source: Path, count: int, folder: Path) -> None:
    records: list[dict[str, Any]] = []
    for n, question in enumerate(islice(cycle(read_questions(source)), count)):
        passages = [
            {"title": p.title, "text": p.text + "".join(f" q{n}p{i}w{w}" for w in range(NEW_WORDS))}
            for i, p in enumerate(question.passages)
        ]
        records.append({"id": n, "question": question.text, "passages": passages})
    with (folder / "in.jsonl").open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), folder / "in.parquet")


def watch(arguments: list[str], folder: Path) -> list[Sample]:
    """Results are counted as they reach the job's journal."""
    samples, cpu, lines, read = [], {}, 0, 0
    command, start = [*COMMAND, "predict", *arguments, "-o", "out"], time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        job = psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stderr=errors)
        while job.poll() is None:
            memory = 0
            with suppress(psutil.NoSuchProcess, FileNotFoundError):
                for process in (job, *job.children(recursive=True)):
                    cpu[process.pid] = sum(process.cpu_times()[:2])
                    memory += process.memory_info().rss
                with (folder / "out.partial").open("rb") as journal:
                    journal.seek(read)
                    lines, read = lines + journal.read().count(b"\n"), journal.tell()
                seconds = time.perf_counter() - start
                samples.append(Sample(lines - 1, seconds, sum(cpu.values()), memory / 1e6))
            time.sleep(0.1)
        if job.returncode:
            errors.seek(0)
            raise SystemExit(errors.read())
    return samples


def describe(samples: list[Sample], count: int) -> list[str]:
    firsts = list({each.done: each for each in reversed(samples) if each.done > 0}.values())
    if len(firsts) < 2:
        raise SystemExit("The job was too short to time. Give a larger --count.")
    first, last = firsts[-1], firsts[0]
    done = last.done - first.done
    quarters = [[s.megabytes for s in firsts if 4 * (s.done - 1) // count == q] for q in range(4)]
    return [
        f"{first.cpu_seconds:.0f}",
        f"{done / (last.seconds - first.seconds):.1f}",
        f"{done / (last.cpu_seconds - first.cpu_seconds):.1f}",
        " / ".join(f"{max(each):,.0f}" if each else "-" for each in quarters),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, help="a question file, repeated if it is short")
    parser.add_argument("--count", type=int, default=1000, help="how many questions a job has")
    parser.add_argument("--model", default="default")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=["jsonl", "workers", "ray"])
    options = parser.parse_args()
    model = os.path.abspath(options.model) if os.path.exists(options.model) else options.model
    print("| Job | Start, CPU s | Questions a second | A CPU second | Peak MB in each quarter |")
    print("|---|---:|---:|---:|---:|")
    outputs = set()
    with tempfile.TemporaryDirectory() as name:
        write_inputs(options.questions, options.count, folder := Path(name))
        if "store" in options.ways:
            index = [*COMMAND, "index", "in.jsonl", "-o", "store", "--model", model]
            subprocess.run(index, cwd=folder, check=True)
        for way in options.ways:
            arguments = WAYS[way].format(workers=options.workers)
            cells = describe(watch([*arguments.split(), "--model", model], folder), options.count)
            print(f"| `{arguments}` | {' | '.join(cells)} |", flush=True)
            outputs.add(hashlib.sha256((folder / "out").read_bytes()).digest())
    if len(outputs) > 1:
        raise SystemExit("The jobs' outputs differ.")
    print("\nEvery job wrote the same bytes.")


if __name__ == "__main__":
    main()
