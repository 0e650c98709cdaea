"""Worker processes: the same results as one process, whoever dies."""

import json
import subprocess
import sys
import time

import psutil
import pytest

from spacy_semtable.cli import main
from spacy_semtable.jobs.processes import run_in_processes
from spacy_semtable.jobs.worker import JobSettings, run_here

FAST = JobSettings(model="fast", threshold=0)


def write(path, count):
    records = (
        {"question": f"Who built Mill {n}?", "passages": [f"Ada built Mill {n}."] if n % 50 else 7}
        for n in range(count)
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def workers(parent):
    return [child for child in parent.children() if "spawn_main" in " ".join(child.cmdline())]


def wait_until(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_killed_worker_is_replaced(tmp_path):
    path = write(tmp_path / "in.jsonl", 300)
    results = run_in_processes(2, FAST, path, 5)
    found = [next(results)]
    first, _ = workers(psutil.Process())
    first.kill()
    assert found + list(results) == list(run_here(FAST, path, 0))[5:]
    assert not workers(psutil.Process())


def test_workers_that_keep_dying_end_the_job(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\nif '--multiprocessing-fork' in sys.orig_argv: os._exit(1)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(OSError, match="died 3 times on the 16 records from .*in.jsonl, record 1"):
        list(run_in_processes(2, FAST, write(tmp_path / "in.jsonl", 40), 0))


def test_a_workers_error_is_the_jobs(tmp_path):
    with pytest.raises(ValueError, match="There is no model 'absent'"):
        list(run_in_processes(2, JobSettings(model="absent"), write(tmp_path / "in.jsonl", 3), 0))


def test_workers_end_with_a_killed_parent_and_the_job_resumes(tmp_path, monkeypatch):
    path, partial = write(tmp_path / "in.jsonl", 600), tmp_path / "out.partial"
    job = ["predict", str(path), "-o", str(tmp_path / "out"), "--model", "fast", "--skip-errors"]
    command = [sys.executable, "-m", "spacy_semtable.cli", *job, "--workers", "2"]
    with subprocess.Popen(command) as parent:
        try:
            wait_until(lambda: parent.poll() or (partial.exists() and partial.stat().st_size))
            children = workers(psutil.Process(parent.pid))
        finally:
            parent.kill()

    def ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(children) == 2 and not (tmp_path / "out").exists()
    wait_until(lambda: all(map(ended, children)))
    monkeypatch.setattr(sys, "argv", ["semtable", *job, "--resume"])
    with pytest.raises(SystemExit, match="^0$"):
        main()
    ids = [json.loads(line)["id"] for line in (tmp_path / "out").read_text().splitlines()]
    assert ids == [n + 1 for n in range(600) if n % 50]
