"""The steps that score the trained pipeline and package it."""

import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import spacy
import srsly
from spacy.cli.package import package as build_package

from .._progress import track
from ..cli.evaluate import labelled_questions, print_scores
from ..data import evaluation
from .settings import CORPUS, TRAINED, set_up
from .sources import read_manifest

_METRICS, _PACKAGES = Path("metrics/dev.json"), Path("packages")


def evaluate(code: str = "", gpu: int = -1) -> None:
    set_up(code, gpu)
    nlp, files, scores = spacy.load(TRAINED), read_manifest(CORPUS / "manifest.json").dev, {}
    for setting, gold_only in (("all_passages", False), ("gold_passages", True)):
        questions = chain.from_iterable(labelled_questions(path, gold_only) for path in files)
        title = setting.replace("_", " ").capitalize()
        scores[setting] = evaluation.evaluate(nlp, track(questions, title)).summary()
        print_scores(scores[setting])
    srsly.write_json(_METRICS, scores)


def _build_wheel(trained: Path, name: str, code: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        meta = dict(srsly.read_json(trained / "meta.json"))  # type: ignore[arg-type]
        # spaCy would cap our version, but every later release opens this pipeline.
        meta["requirements"] = [f"spacy-semtable>={version('spacy-semtable')}"]
        meta["license"] = (
            meta.get("license") or "CC BY-SA 4.0"
        )  # each pipe's NOTICE has the credits
        srsly.write_json(Path(scratch, "meta.json"), meta)
        build_package(
            trained,
            Path(scratch),
            Path(scratch, "meta.json"),
            code_paths=[Path(code).expanduser()] if code else [],
            name=name,
            version="1.0.0",
            create_sdist=False,
        )
        (source,) = Path(scratch).glob(f"*_{name}-*")
        command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", str(source)]
        built = subprocess.run(command, capture_output=True, text=True)
        if built.returncode:
            raise OSError(f"Cannot build the wheel:\n{built.stdout}{built.stderr}")
        (wheel,) = source.glob("dist/*.whl")
        shutil.move(wheel, _PACKAGES / wheel.name)
    print(f"Built {_PACKAGES / wheel.name}. Install it beside spacy-semtable, then call")
    print(f'spacy.load("{wheel.name.partition("-")[0]}").')


def package_checker() -> None:
    _build_wheel(Path("training/check/model-last"), "semtable_check")


def package(code: str = "") -> None:
    _build_wheel(TRAINED, "semtable", code)
    if read_manifest(CORPUS / "manifest.json").name == "sample":
        print(
            "\nThis run used the small, model-labelled sample, so its scores mean little.\n"
            "For the real thing: spacy project run all . --vars.corpus hotpotqa"
        )
