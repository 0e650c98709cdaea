"""A bounded queue of requests that take turns, and that stop when their clients leave."""

import asyncio
import threading
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from .._abandon import Abandoned, run_until

_T = TypeVar("_T")
_RETRY_SECONDS = 5
_CLIENT_LEFT = 499  # as nginx logs it


class Lane:
    """Runs one request at a time, in order. Those that wait hold no thread."""

    def __init__(self, what: str, room: int) -> None:
        self._what, self._room = what, room
        self._lock, self._taken = asyncio.Lock(), 0

    async def run(self, request: Request, work: Callable[[], _T]) -> _T:
        """The request's body must have been read."""
        if self._taken >= self._room:
            raise HTTPException(
                503,
                f"The server has {self._room} {self._what} in hand already. Try again shortly.",
                {"Retry-After": str(_RETRY_SECONDS)},
            )
        self._taken += 1
        abandoned = threading.Event()
        turn = asyncio.create_task(self._lock.acquire())

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            abandoned.set()

        watcher = asyncio.create_task(watch())
        try:
            await asyncio.wait([turn, watcher], return_when=asyncio.FIRST_COMPLETED)
            if watcher.done():
                raise Abandoned
            return await run_in_threadpool(run_until, abandoned, work)
        except Abandoned:
            raise HTTPException(_CLIENT_LEFT, "The client left.") from None
        finally:
            self._taken -= 1
            watcher.cancel()
            if not turn.cancel():  # too late to cancel, so the lock is ours
                self._lock.release()
