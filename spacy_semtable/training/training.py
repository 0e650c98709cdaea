"""The steps that train a support model, calibrate it and choose its threshold."""

import math
from pathlib import Path
from statistics import fmean

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training
from spacy.util import resolve_dot_names

from .._stored import DEFAULT, replacing
from .._strings import own_strings, without_text
from ..data.gain import find_gain
from ..engine import find_support
from ..jobs.folders import check_folder, replacing_folder
from ..pretrained.loading import DEFAULT_ENCODER
from ..support.calibration import calibrate
from ..support.scorer import example_outcomes, summarise
from .settings import CORPUS, PIPE, TRAINED, read_config, set_up

# Fewer held-out questions say less than those that the pretrained weights were calibrated on.
_ENOUGH_TO_CALIBRATE = 200
_WRITER = "the `train` step"


def fit(
    name: str,
    labeller: str,
    encoder: str,
    gpu: int,
    folder: Path,
    from_random: bool,
    seed: int | None = None,
) -> Language:
    """Run spaCy's training loop on the config, and keep the weights of its last step.

    Where it fine-tunes, the starting weights stay unless the new ones are better.
    """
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

    def tuned() -> list:
        (corpus,) = resolve_dot_names(
            nlp.config.interpolate(), [training.get("dev_corpus", "corpora.dev")]
        )
        return example_outcomes(Example(nlp(eg.predicted), eg.reference) for eg in corpus(nlp))

    weights = find_support(nlp)._weights
    start, before = (b"", []) if from_random else (weights.to_bytes(), tuned())
    run_training(nlp, use_gpu=gpu)
    outcomes = tuned()
    if not from_random:
        old, new = ([each.merit() for each in side] for side in (before, outcomes))
        print(f"Held-out F1: {100 * fmean(old):.1f} before, {100 * fmean(new):.1f} after")
        print((gain := find_gain(old, new)).describe("questions"))
        if not gain.better:
            weights.from_bytes(start)
            return nlp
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
    check_folder(TRAINED, _WRITER)
    nlp = fit(config, labeller, encoder, gpu, CORPUS, from_random=False)
    strings = frozenset[str]()
    if ner:
        trained, nlp = nlp, spacy.load(ner)
        strings = own_strings(nlp)  # before a sourced pipe brings all of its pipeline's
        nlp.add_pipe(PIPE, source=trained)
    with replacing_folder(TRAINED, _WRITER) as folder:
        without_text(nlp, strings).to_disk(folder)
    print(f"Saved the pipeline in {TRAINED}")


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
