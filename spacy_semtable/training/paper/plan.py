"""What an experiment is made of: rows that each take some runs, and claims that compare rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .report.published import Published
from .runs import Run, Setting

MAIN = Setting(10, 4)


@dataclass(frozen=True)
class Row:
    label: str
    runs: Sequence[Run]  # one for each seed
    published: Published | None = None
    scored: Setting | None = None  # None: the runs' own setting
    threshold: float | None = None  # None: each run's own


@dataclass(frozen=True)
class Claim:
    """That one row is ahead of another, or `close` to it. Without `other`, the paper's figure."""

    text: str
    row: str
    other: str | None
    metric: str = "f1"
    close: bool = False


@dataclass(frozen=True)
class Experiment:
    title: str
    note: str
    rows: Sequence[Row]
    claims: Sequence[Claim] = ()
    against_first: bool = False  # show each row's distance from the first


@dataclass(frozen=True)
class Plan:
    """The project's variables, as the experiments need them."""

    recipe: dict[str, Any]
    seeds: int
    sizes: Sequence[int]  # of training sets, all smaller than the whole
    bert: dict[str, Any] | None = None
    entities: bool = False
    variant: dict[str, Any] = field(default_factory=dict)

    def cnn(
        self,
        setting: Setting = MAIN,
        size: int | None = None,
        recipe: dict[str, Any] | None = None,
        **changes: Any,
    ) -> list[Run]:
        recipe = recipe or self.recipe
        model = recipe["model"] | {"s": setting.s, "v": setting.v or MAIN.v} | changes
        config = recipe | {"model": model}
        return [Run("cnn", setting, config, seed, size) for seed in range(self.seeds)]
