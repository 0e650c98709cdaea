"""Runs a job in a pool of worker processes, and starts a new pool when a worker dies."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

from ..data.questions import Entry
from .worker import JobSettings, Result, Worker, read_batches

TRIES = 3
_BATCHES_AHEAD = 4  # for each worker
_worker: Worker  # in a worker process


def _start_worker(settings: JobSettings, lifeline: Any) -> None:
    def end_with_parent() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    global _worker
    os.dup2(2, 1)  # a pipe that prints must not garble the job's output
    threading.Thread(target=end_with_parent, daemon=True).start()
    _worker = Worker(settings)


def _work(batch: list[Entry]) -> list[Result] | ValueError:
    return _worker.reply(batch)


@contextmanager
def _pool(count: int, settings: JobSettings) -> Iterator[ProcessPoolExecutor]:
    """The workers end when the lifeline closes: after the block, or however the parent dies."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start_worker, (settings, lifeline))
    with pool, lifeline, held:
        # Workers inherit both. Ctrl-C is for the parent, which then ends them.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            with patch.dict(
                os.environ, OMP_NUM_THREADS=str(max(1, torch.get_num_threads() // count))
            ):
                for _ in range(count):
                    pool.submit(int)  # each task starts a worker
        finally:
            signal.signal(signal.SIGINT, handler)
        yield pool


def run_in_processes(
    count: int, settings: JobSettings, path: Path, skip: int
) -> Generator[Result, None, None]:
    batches, deaths = read_batches(path, skip), 0
    unfinished = deque(islice(batches, 1))
    while unfinished:
        try:
            with _pool(count, settings) as pool:
                replies: deque[Future] = deque(pool.submit(_work, batch) for batch in unfinished)
                for batch in chain(batches, [None]):
                    if batch is not None:
                        unfinished.append(batch)
                        replies.append(pool.submit(_work, batch))
                    while len(replies) > (count * _BATCHES_AHEAD if batch else 0):
                        if isinstance(reply := replies.popleft().result(), ValueError):
                            raise reply
                        unfinished.popleft()
                        deaths = 0
                        yield from reply
        except BrokenProcessPool:
            if (deaths := deaths + 1) >= TRIES:
                raise OSError(
                    f"A worker died {TRIES} times on the {len(unfinished[0])} records from "
                    f"{unfinished[0][0].position}, or on those just after them. If memory ran "
                    "out, use fewer --workers."
                ) from None
