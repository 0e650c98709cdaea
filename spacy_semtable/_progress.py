"""A progress bar on stderr."""

import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")


def track(
    items: Iterable[T], what: str, total: int | None = None, quiet_for: float = 0
) -> Iterator[T]:
    """Work that ends within `quiet_for` seconds shows no bar."""
    total = len(items) if isinstance(items, Sized) else total
    waiting, done, until = iter(items), 0, time.monotonic() + quiet_for
    if quiet_for:
        for item in waiting:
            yield item
            done += 1
            if time.monotonic() > until:
                break
        else:
            return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as progress:
        task = progress.add_task(what, total=total, completed=done)
        for item in waiting:
            yield item
            progress.advance(task)
