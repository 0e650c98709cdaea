"""The step of project.yml that runs the experiments and reports on them."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import srsly
from spacy.util import load_config

from ..._stored import DEFAULT
from ...jobs.folders import check_folder, replacing_folder
from ...pretrained.loading import DEFAULT_ENCODER
from ...support.scorer import summarise
from ..settings import CORPUS, config_path, read_config, set_up
from ..sources import read_manifest
from .bert import RECIPE
from .cnn import cnn_recipe, tables_name
from .experiments import BESIDE_BERT, EXPERIMENTS
from .plan import Experiment, Plan
from .report.findings import find
from .report.plots import PLOTS
from .report.statistics import METRICS, Bootstrap
from .report.writing import write_report
from .runner import Runner
from .runs import Run, digest
from .splits import Splits, as_outcome, read_splits, sentence_keys

_WRITER = "the `paper` workflow"
_OUTPUT = Path("metrics/paper")


def _read_sizes(sizes: str, splits: Splits) -> list[int]:
    parts = sizes.replace(",", " ").split()
    if not all(part.isdecimal() and int(part) for part in parts):
        raise ValueError(f"vars.paper_sizes must be numbers, such as 250,500, not '{sizes}'.")
    most = sum(len(sentence_keys(question)) <= BESIDE_BERT.s for question in splits.train)
    return sorted(size for size in set(map(int, parts)) if size < most)


def _select(only: str, plan: Plan) -> dict[str, Experiment]:
    names = [only]
    if only == "all":
        names = [name for name in EXPERIMENTS if plan.variant or name != "variant"]
    elif only not in EXPERIMENTS:
        raise ValueError(f"vars.paper_only must be all, {', '.join(EXPERIMENTS)}; not '{only}'.")
    if PLOTS.keys() & names and find_spec("matplotlib") is None:
        raise OSError('The plots need Matplotlib. Run pip install ".[train]".')
    return {name: EXPERIMENTS[name](plan) for name in names}


def _carry_out(experiments: Mapping[str, Experiment], runner: Runner) -> list[dict[str, Any]]:
    """Do the runs that the journal lacks, and return a record of every run."""
    runs: dict[str, tuple[Run, list[str]]] = {}
    for name, experiment in experiments.items():
        for row in experiment.rows:
            for run in row.runs:
                runs.setdefault(digest(runner.job(run)), (run, []))[1].append(
                    f"{name}: {row.label}"
                )
    ordered = sorted(runs.values(), key=lambda x: (x[0].model == "bert", tables_name(x[0])))
    done = sum(runner.journal.path(runner.job(run)).exists() for run, _ in ordered)
    print(f"{len(ordered)} runs, {done} of them finished before.", flush=True)
    records = []
    for number, (run, rows) in enumerate(ordered, 1):
        if not runner.journal.path(runner.job(run)).exists():
            print(f"Run {number} of {len(ordered)}: {rows[0]} (seed {run.seed})", flush=True)
        records.append({"rows": rows} | _record(run, runner))
    return records


def _record(run: Run, runner: Runner) -> dict[str, Any]:
    (described, inputs), result, weights = runner.job(run), runner.result(run), runner.weights(run)
    pairs = zip(runner.articles.dev, result.scores, strict=True)
    scores = summarise([as_outcome(q.question, own, result.threshold) for q, own in pairs if own])
    scores = {name: scores[name] for name in ("questions", *METRICS) if scores["questions"]}
    found = asdict(replace(result, scores=[])) | {"scores": scores}
    return (
        described
        | found
        | {"inputs": inputs, "weights": str(weights) if weights.exists() else None}
    )


def reproduce(
    only: str = "all",
    seeds: int = 3,
    epochs: int = 0,
    sizes: str = "",
    bert: str = "none",
    variant: str = "",
    limit: int = 0,
    labeller: str = DEFAULT,
    encoder: str = DEFAULT_ENCODER,
    ner: str = "",
    code: str = "",
    gpu: int = -1,
) -> None:
    if seeds < 1 or epochs < 0:
        raise ValueError("vars.paper_seeds must be at least 1, and vars.paper_epochs at least 0.")
    set_up(code, gpu)
    check_folder(_OUTPUT, _WRITER)
    sources, config = read_manifest(CORPUS / "manifest.json"), read_config("paper")
    splits = read_splits(sources, limit)
    plan = Plan(
        cnn_recipe(config, epochs),
        seeds,
        _read_sizes(sizes, splits),
        None if bert == "none" else {"encoder": bert} | RECIPE,
        bool(ner),
        cnn_recipe(config.merge(load_config(config_path(variant))), epochs) if variant else {},
    )
    experiments = _select(only, plan)
    runner = Runner(splits, labeller, encoder, ner, code)
    records, bootstrap = _carry_out(experiments, runner), Bootstrap(splits.dev)
    found = {name: find(each, runner, bootstrap) for name, each in experiments.items()}
    with replacing_folder(_OUTPUT, _WRITER) as folder:
        write_report(folder, sources.name, found, runner)
        srsly.write_json(folder / "runs.json", records)
    print(f"Wrote {_OUTPUT / 'report.md'}")
    if sources.name == "sample":
        print(
            "\nThis run used the small, model-labelled sample, so its scores mean little.\n"
            "For the real thing: spacy project run paper . --vars.corpus hotpotqa"
        )
