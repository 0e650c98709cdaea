"""Lets one thread stop another's work, between two calls of a model."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

_T = TypeVar("_T")
_SIGNAL: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


class Abandoned(BaseException):
    """Like KeyboardInterrupt, it passes a pipeline's error handlers."""


def run_until(abandoned: threading.Event, work: Callable[[], _T]) -> _T:
    token = _SIGNAL.set(abandoned)
    try:
        return work()
    finally:
        _SIGNAL.reset(token)


def stop_if_abandoned() -> None:
    """Call it only where stopping leaves nothing half changed."""
    if (signal := _SIGNAL.get()) is not None and signal.is_set():
        raise Abandoned
