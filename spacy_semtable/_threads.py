"""What lets one pipeline be used from several threads and processes."""

import os
import threading
from functools import cache
from typing import Any

import torch


class Locked:
    """Has a lock for lazy loading. Pickling leaves out the lock and the `_transient` attributes."""

    _transient: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.lock = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | dict.fromkeys(("lock", *self._transient))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, lock=threading.RLock())


@cache
def single_thread_after_fork() -> None:
    """Once PyTorch has used its threads, a forked child that asks for them hangs."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
