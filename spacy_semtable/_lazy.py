"""A mapping for `doc.user_data` whose values are computed only when read or stored."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import srsly


class Lazy(Mapping[str, Any]):
    """Maps "passage:sentence" to `compute(row)`. Stored or pickled, it becomes a plain dict.

    So a stored Doc needs neither the model nor this class to give the same values.
    """

    def __init__(self, rows: Mapping[str, int], compute: Callable[[int], Any]) -> None:
        self._rows, self._compute = rows, compute
        self._done: dict[str, Any] = {}

    def __getitem__(self, key: str) -> Any:
        if key not in self._done:
            self._done[key] = self._compute(self._rows[key])
        return self._done[key]

    def __contains__(self, key: object) -> bool:
        return key in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __deepcopy__(self, memo: dict) -> "Lazy":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


@srsly.msgpack_encoders.register("semtable_lazy")
def _encode(value: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    if isinstance(value, Lazy):
        return dict(value)
    return value if chain is None else chain(value)
