"""Reads files on all cores, in processes whose crash or greed for memory costs only one file.

multiprocessing would run the user's script again in each, and fork is unsafe beside threads.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..text import limits
from .files import File, shown
from .formats.types import is_plain
from .reading import Read, read_file

_BATCH = 100_000  # bytes
_AHEAD = 8  # batches, for each process
_LITTLE_TEXT = 500_000  # bytes, which are read sooner than a process starts
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_STOPPED = (
    "its reader stopped, so it is damaged, or takes more memory than the limit of "
    f"{limits.READER_BYTES:,} bytes"
)


class _Process(subprocess.Popen):
    def __init__(self) -> None:
        super().__init__(
            [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD,
        )

    def ask(self, *request: Any) -> Any:
        assert self.stdin and self.stdout
        pickle.dump(request, self.stdin)
        self.stdin.flush()
        return pickle.load(self.stdout)

    def end(self) -> None:
        self.kill()
        with suppress(OSError, ValueError):
            self.communicate()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _batches(files: Sequence[File]) -> Iterator[list[File]]:
    """Sending a small text file takes as long as reading it."""
    batch, size = list[File](), 0
    for file in files:
        if batch and size + _weight(file) > _BATCH:
            yield batch
            batch, size = [], 0
        batch.append(file)
        size += _weight(file) + 1000
    yield batch


def _weight(file: File) -> int:
    return file.size if is_plain(file.path) else _LITTLE_TEXT


def read_files(files: Sequence[File]) -> Generator[Read, None, None]:
    """In their order. Close it to end its processes."""
    if sum(map(_weight, files)) < _LITTLE_TEXT:
        yield from (read_file(file.real, shown(file.path)) for file in files)
        return
    own, started, cores = threading.local(), list[_Process](), _cores()
    closed = threading.Event()

    def read(batch: list[File]) -> list[Read]:
        try:
            if not (ready := getattr(own, "process", None) is not None):
                started.append(process := _Process())
                process.ask(sys.path, limits.READER_BYTES)
                own.process, ready = process, True
            return own.process.ask(*((file.real, shown(file.path)) for file in batch))
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            if not ready:
                raise OSError(f"Cannot start {sys.executable} to read files.") from None
            own.process = None
            if len(batch) == 1 or closed.is_set():
                return [Read([], _STOPPED)]
            return [read([file])[0] for file in batch]

    threads, waiting = ThreadPoolExecutor(cores), deque[Future[list[Read]]]()
    try:
        for batch in _batches(files):
            waiting.append(threads.submit(read, batch))
            if len(waiting) > _AHEAD * cores:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        closed.set()
        threads.shutdown(wait=False, cancel_futures=True)
        for process in started:
            process.kill()  # so that no thread is left waiting for a long file
        threads.shutdown()
        for process in started:
            process.end()
