"""The step that runs `spacy train` for the labeller or the claim checker."""

import shutil
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train as spacy_train
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config, load_model_from_config, resolve_dot_names

from .._stored import DEFAULT
from .._strings import without_text
from ..data.gain import find_gain
from ..jobs.folders import check_folder, keep_beside, replacing_folder
from ..pretrained.loading import DEFAULT_ENCODER

_WRITER = "the `train-config` step"


def _scores(nlp: Language) -> tuple[float, list[float]]:
    """The config's weighted score on its dev corpus, and that of each example."""
    config = nlp.config.interpolate()
    (corpus,) = resolve_dot_names(config, [config["training"]["dev_corpus"]])
    examples = [Example(nlp(each.predicted), each.reference) for each in corpus(nlp)]
    weights = {name: w for name, w in config["training"]["score_weights"].items() if w}
    pipe: Any = nlp.pipeline[0][1]

    def score(some: list[Example]) -> float:
        found = pipe.score(some)
        return sum(weight * (found[name] or 0) for name, weight in weights.items())

    return score(examples), [score([each]) for each in examples]


def _keep_the_better(start: Language, output: Path) -> None:
    before, old = _scores(start)
    after, new = _scores(spacy.load(output / "model-last"))
    print(f"Held-out score: {100 * before:.1f} before, {100 * after:.1f} after")
    print((gain := find_gain(old, new, other_fell=after < before)).describe("examples"))
    if not gain.better:
        for trained in output.iterdir():
            shutil.rmtree(trained)
        without_text(start).to_disk(output / "model-last")


def train_config(
    config: Path,
    output: Path,
    steps: int = 0,
    encoder: str = DEFAULT_ENCODER,
    data: str = "",
    gpu: int = -1,
) -> None:
    """`spacy train`, for a config of one pipe. `data` holds train.jsonl and dev.jsonl."""
    check_folder(output, _WRITER)
    (pipe,) = load_config(config)["nlp"]["pipeline"]
    overrides: dict[str, Any] = {
        f"components.{pipe}.encoder": encoder,
        # A user's copy of a config may lack it.
        "training.before_to_disk": {"@callbacks": "semtable.WithoutText.v1"},
    }
    if steps:
        overrides |= dict.fromkeys(
            ["training.max_steps", "training.optimizer.learn_rate.total_steps"], steps
        )
    overrides |= {f"paths.{s}": str(Path(data, f"{s}.jsonl")) for s in ("train", "dev") if data}
    settings = load_config(config, overrides)
    # spaCy deletes what it finds in model-best and model-last, so it is given a new folder.
    with replacing_folder(output, _WRITER) as folder:
        try:
            spacy_train(config, folder, use_gpu=gpu, overrides=overrides)
        except BaseException:
            if (folder / "model-best").exists():
                print(f"The unfinished run's checkpoints are in {keep_beside(folder, output)}")
            raise
        if settings["components"][pipe].get("pretrained", DEFAULT) is not None:
            _keep_the_better(load_model_from_config(settings, auto_fill=True), folder)
    print(f"Saved the pipeline in {output / 'model-last'}")
