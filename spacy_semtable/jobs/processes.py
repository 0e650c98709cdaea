"""Runs a job in worker processes, and replaces those that die.

Each worker has pipes of its own. In the standard library's pools they share a queue, and one that
is killed while it writes leaves the others waiting for ever.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import torch

from ..corpus.questions import Entry
from .worker import Result, Settings, Worker, read_batches

TRIES = 3
_BATCHES_AHEAD = 4  # for each worker


class _Child:
    def __init__(self, settings: Settings, threads: int) -> None:
        self._settings, self._threads = settings, threads
        self._process: Any = None
        self._lock, self._closed = threading.Lock(), False

    def _running(self) -> Any:
        with self._lock:
            if self._process is None and not self._closed:
                own = {
                    "OMP_NUM_THREADS": str(self._threads),
                    "PYTHONPATH": os.pathsep.join(sys.path),
                }
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | own,
                    start_new_session=True,  # Ctrl-C is for the parent, which then ends its workers
                )
            return self._process

    def work(self, batch: list[Entry]) -> list[Result]:
        for _ in range(TRIES):
            if (process := self._running()) is None:
                break
            try:
                pickle.dump((self._settings, batch), process.stdin)
                process.stdin.flush()
                reply = pickle.load(process.stdout)
            except (EOFError, OSError, pickle.UnpicklingError):
                self.end(for_good=False)
                continue
            if isinstance(reply, ValueError):
                raise reply
            return reply
        raise OSError(
            f"A worker died {TRIES} times on the {len(batch)} records from {batch[0].position}. "
            "If memory ran out, use fewer --workers."
        )

    def end(self, for_good: bool) -> None:
        with self._lock:
            self._closed |= for_good
            if self._process is not None:
                with suppress(OSError), self._process:
                    self._process.kill()
                self._process.wait()
                self._process = None


def run_in_processes(
    count: int, settings: Settings, path: Path, skip: int
) -> Generator[Result, None, None]:
    children = [_Child(settings, max(1, torch.get_num_threads() // count)) for _ in range(count)]
    idle: SimpleQueue[_Child] = SimpleQueue()
    for child in children:
        idle.put(child)

    def work(batch: list[Entry]) -> list[Result]:
        child = idle.get()
        try:
            return child.work(batch)
        finally:
            idle.put(child)

    pending: deque[Future[list[Result]]] = deque()
    with ThreadPoolExecutor(count) as threads:
        try:
            for batch in read_batches(path, skip):
                pending.append(threads.submit(work, batch))
                if len(pending) >= count * _BATCHES_AHEAD:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        finally:
            for child in children:
                child.end(for_good=True)


def serve() -> None:
    """A worker's life. Its input closes when the parent ends, however that happens."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a pipe that prints must not garble the replies
    requests: SimpleQueue[tuple[Settings, list[Entry]]] = SimpleQueue()

    def listen() -> None:
        try:
            with open(0, "rb", closefd=False) as source:
                while True:
                    requests.put(pickle.load(source))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    worker = None
    while True:
        settings, batch = requests.get()
        worker = worker or Worker(settings)
        pickle.dump(worker.reply(batch), replies)
        replies.flush()
