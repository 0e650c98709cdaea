"""Calls PDFium for many objects at once. Some files make an object of every letter."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np


@cache
def _bare(name: str) -> Callable[..., Any]:
    """The function with plain addresses for pointers, which spares making an object for each."""
    from pypdfium2 import raw

    def plain(kind: Any) -> Any:
        return ctypes.c_void_p if hasattr(kind, "contents") else kind

    own = getattr(raw, name)
    signature = ctypes.PYFUNCTYPE(plain(own.restype), *map(plain, own.argtypes))
    return signature(address(own))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def each(name: str, items: Sequence[int], owner: int | None = None) -> list[Any]:
    """What the function returns for each item: an object, or an index into the `owner`."""
    return list(map(_bare(name), *([repeat(owner)] if owner else []), items))


def filled(
    name: str, items: Sequence[int], kind: str, width: int, owner: int | None = None
) -> np.ndarray:
    """What it writes for each, to one structure or to a pointer a number: (items, width)."""
    function: Any = _bare(name)
    found = np.zeros((len(items), width), kind)
    if not len(items):
        return found.astype(float)
    start, given = found.ctypes.data, [repeat(owner), items] if owner else [items]
    slots = [
        range(start + i * found.itemsize, start + found.nbytes, width * found.itemsize)
        for i in range(len(function.argtypes) - len(given))
    ]
    list(map(function, *given, *slots))
    return np.where(np.isfinite(found), found, 0.0).astype(float)
