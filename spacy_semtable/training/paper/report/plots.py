"""The report's pictures."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import published
from .findings import Findings, Measured
from .statistics import METRICS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHOWN = ("f1", "em", "accuracy")


def _panels(figure: "Figure", x_label: str) -> Iterable[tuple[str, Any]]:
    for metric, axes in zip(_SHOWN, figure.subplots(1, len(_SHOWN)), strict=True):
        axes.set(title=METRICS[metric], xlabel=x_label)
        axes.grid(alpha=0.3)
        yield metric, axes


def _band(axes: Any, points: dict[Any, Measured], metric: str, **style: Any) -> None:
    """A line with the interval over questions around it."""
    x = sorted(at for at, each in points.items() if each.metrics)
    if x:
        value, low, high = 100 * np.array([points[at].metrics[metric].interval() for at in x]).T
        axes.plot(x, value, marker="o", **style)
        axes.fill_between(x, low, high, alpha=0.15, color=style["color"], linewidth=0)


def _limits(figure: "Figure", findings: Findings) -> None:
    for metric, axes in _panels(figure, "Most sentences (s)"):
        for v, color in ((3, "C0"), (4, "C1")):
            settings = [(each.row.runs[0].setting, each) for each in findings.rows.values()]
            points = {setting.s: each for setting, each in settings if setting.v == v}
            _band(axes, points, metric, color=color, label=f"Ours, v ≤ {v}")
            paper = [getattr(each.row.published, metric) for each in points.values()]
            axes.plot(list(points), paper, "--", color=color, label=f"Paper, v ≤ {v}")


def _sizes(figure: "Figure", findings: Findings) -> None:
    for metric, axes in _panels(figure, "Training questions"):
        for model, color in (("cnn", "C0"), ("bert", "C2")):
            rows = (each for each in findings.rows.values() if each.row.runs[0].model == model)
            points = {each.results[0].train_questions: each for each in rows}
            _band(axes, points, metric, color=color, label=f"Our {model.upper()}")
        paper = [getattr(each, metric) for each in published.BY_SIZE.values()]
        axes.plot(list(published.BY_SIZE), paper, "--", color="C0", label="The paper's CNN")
        axes.set_xscale("log")


def _epochs(figure: "Figure", findings: Findings) -> None:
    for metric, axes in _panels(figure, "Epoch (threshold 0.5)"):
        axes.locator_params("x", integer=True)
        for label, each in findings.rows.items():
            curves = [[100 * epoch[metric] for epoch in result.epochs] for result in each.results]
            line = np.mean(curves, 0)
            axes.plot(range(1, len(line) + 1), line, "--" if "A" in label else "-", label=label)


def _differences(figure: "Figure", findings: Findings) -> None:
    first, *others = findings.rows.values()
    gaps = [each.metrics["f1"].minus(first.metrics["f1"]) for each in others]
    value, low, high = 100 * np.array(gaps).T
    axes, labels = figure.subplots(), [each.row.label for each in others]
    axes.hlines(labels, low, high)
    axes.plot(value, labels, "o")
    axes.axvline(0, color="grey", linewidth=1)
    axes.set(xlabel="F1 less that of the paper's model, with its 95% interval")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)


PLOTS: dict[str, Callable[["Figure", Findings], None]] = {
    "table1": _limits,
    "table4": _sizes,
    "figure14": _epochs,
    "ours": _differences,
}


def plot(name: str, findings: Findings, path: Path) -> bool:
    """False if the experiment has no picture, or too few results for it."""
    from matplotlib.figure import Figure

    filled = [bool(each.metrics) for each in findings.rows.values()]
    if name not in PLOTS or not (all if findings.experiment.against_first else any)(filled):
        return False
    figure = Figure((10, 3.8), layout="constrained")
    PLOTS[name](figure, findings)
    figure.suptitle(findings.experiment.title)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if handles:
        figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
    figure.savefig(path, dpi=100)
    return True
