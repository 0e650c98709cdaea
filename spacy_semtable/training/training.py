"""The steps that train a support model, calibrate it and choose its threshold."""

import math
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train as spacy_train
from spacy.language import Language
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training
from spacy.util import load_config, resolve_dot_names

from .._stored import DEFAULT, replacing
from ..engine import find_support
from ..jobs.files import save_pipeline
from ..pretrained.loading import DEFAULT_ENCODER
from ..support.calibration import calibrate
from ..support.scorer import example_outcomes, summarise
from .settings import CORPUS, PIPE, TRAINED, read_config, set_up

# Fewer held-out questions say less than those that the pretrained weights were calibrated on.
_ENOUGH_TO_CALIBRATE = 200


def fit(
    name: str,
    labeller: str,
    encoder: str,
    gpu: int,
    folder: Path,
    from_random: bool,
    seed: int | None = None,
) -> Language:
    """Run spaCy's training loop on the config, and keep the weights of its last step."""
    config = read_config(name)
    pipe, training, workflow = config["components"][PIPE], config["training"], config["workflow"]
    pipe.update(labeller=labeller, encoder=encoder)
    if from_random := from_random or pipe.get("pretrained", DEFAULT) is None:
        pipe["pretrained"] = None
        if "rate_from_random" in workflow:
            training["optimizer"]["learn_rate"]["initial_rate"] = workflow["rate_from_random"]
    if seed is not None:
        config["system"]["seed"] = seed
    config["paths"].update(train=str(folder / "train.spacy"), dev=str(folder / "tune.spacy"))
    with (folder / "train.jsonl").open("rb") as lines:
        steps = workflow["epochs"] * math.ceil(sum(1 for _ in lines) / training["batcher"]["size"])
    training.update(max_steps=steps, eval_frequency=math.ceil(steps / 3))
    schedule = training["optimizer"]["learn_rate"]
    if "total_steps" in schedule:
        schedule["total_steps"] = steps
    if "warmup_steps" in schedule:
        schedule["warmup_steps"] = min(schedule["warmup_steps"], steps // 10)
    nlp = init_nlp(config, use_gpu=gpu)
    run_training(nlp, use_gpu=gpu)

    def tuned() -> list:
        (corpus,) = resolve_dot_names(
            nlp.config.interpolate(), [training.get("dev_corpus", "corpora.dev")]
        )
        return example_outcomes(Example(nlp(eg.predicted), eg.reference) for eg in corpus(nlp))

    weights, outcomes = find_support(nlp)._weights, tuned()
    if from_random or len(outcomes) >= _ENOUGH_TO_CALIBRATE:
        calibrate(weights.model, outcomes)
        weights.changed()
        outcomes = tuned()
    threshold, f1 = weights.model.threshold.item(), summarise(outcomes)["f1"]
    print(f"Threshold {threshold:.2f}: F1 {100 * f1:.1f} on {len(outcomes):,} held-out examples")
    return nlp


def train(
    config: str = "default",
    labeller: str = DEFAULT,
    encoder: str = DEFAULT_ENCODER,
    ner: str = "",
    code: str = "",
    gpu: int = -1,
) -> None:
    set_up(code, gpu)
    nlp = fit(config, labeller, encoder, gpu, CORPUS, from_random=False)
    if ner:
        trained, nlp = nlp, spacy.load(ner)
        nlp.add_pipe(PIPE, source=trained)
    save_pipeline(nlp, TRAINED)
    print(f"Saved the pipeline in {TRAINED}")


def train_config(
    config: Path,
    output: Path,
    steps: int = 0,
    encoder: str = DEFAULT_ENCODER,
    data: str = "",
    gpu: int = -1,
) -> None:
    """`spacy train`, for a config of one pipe. `data` holds train.jsonl and dev.jsonl."""
    (pipe,) = load_config(config)["nlp"]["pipeline"]
    overrides: dict[str, Any] = {f"components.{pipe}.encoder": encoder}
    if steps:
        overrides |= dict.fromkeys(
            ["training.max_steps", "training.optimizer.learn_rate.total_steps"], steps
        )
    overrides |= {f"paths.{s}": str(Path(data, f"{s}.jsonl")) for s in ("train", "dev") if data}
    spacy_train(config, output, use_gpu=gpu, overrides=overrides)


def rebuild(
    weights: Path,
    labeller: str = DEFAULT,
    encoder: str = DEFAULT_ENCODER,
    gpu: int = -1,
    folder: Path = CORPUS,
    seed: int | None = None,
) -> None:
    set_up(gpu=gpu)
    for name in ("lexical", "fast"):
        nlp = fit(name, labeller, encoder, gpu, folder, from_random=True, seed=seed)
        with replacing(weights / f"{name}.safetensors") as scratch:
            scratch.write_bytes(find_support(nlp)._weights.to_bytes())
        print(f"Wrote {weights / name}.safetensors")
