"""`Settings` and `Engine`: the one place that builds a pipeline and calls it."""

import gc
import os
import threading
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any

import spacy
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from spacy.language import Language
from spacy.tokens import Doc

from ._stored import DEFAULT, SHIPPED_NAMES, find_weights, read_description
from .claims.component import ClaimChecker
from .document.layout import make_claim_doc, make_question_doc
from .srl.component import RoleLabeller
from .srl.labeller import is_archive
from .support.component import SupportFinder

_MOST_NEW_WORDS = 200_000  # about 100 MB
_SHIPPED = SHIPPED_NAMES["support"]
_SELECTION = {"threshold", "top_k", "min_facts"}
_LOADING = threading.Lock()

_Name = Annotated[str | Path, AfterValidator(os.fspath)]  # a string fits in JSON and YAML


class Settings(BaseModel):
    """`model` is a shipped model's name, a file of weights, or a pipeline's name or folder.

    The others go to its `semtable_support`. One that is None keeps the model's own value.
    """

    model_config = ConfigDict(extra="forbid", validate_assignment=True)

    model: _Name = DEFAULT
    encoder: _Name | None = None
    reader: _Name | None = None
    ranker: _Name | None = None
    store: _Name | None = None
    threshold: float | None = Field(default=None, ge=0, le=1)
    top_k: int | None = Field(default=None, ge=0)
    min_facts: int | None = Field(default=None, ge=0)


def _given(settings: Settings, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(settings, name)) is not None}


def selection_of(settings: Settings) -> dict[str, Any]:
    """The settings that choose facts from scores, and so can change from call to call."""
    return _given(settings, _SELECTION)


def anchored(settings: Settings) -> Settings:
    """With full paths, for a process that starts in another folder."""
    names = _given(settings, Settings.model_fields.keys() - _SELECTION)
    local = {k: v for k, v in names.items() if v not in _SHIPPED and Path(v).exists()}
    return settings.model_copy(update={k: str(Path(v).resolve()) for k, v in local.items()})


def model_files(settings: Settings) -> list[Path]:
    """The files that hold the model's own weights."""
    if (model := str(settings.model)) in _SHIPPED:
        labeller = [] if model == "fast" else [find_weights(DEFAULT, "labeller")]
        return [find_weights(model, "support"), *labeller]
    path = Path(model).expanduser()
    if not path.exists() and spacy.util.is_package(model):
        path = spacy.util.get_package_path(model)
    folders = [config.parent for config in path.rglob("config.cfg")]
    found = [path, *(file for folder in folders for file in folder.rglob("*"))]
    return sorted(file for file in found if file.is_file())


def _load_saved(model: str, choices: str) -> Language:
    folder = Path(model).expanduser()
    saved = bool(model) and (folder / "config.cfg").is_file()
    if not saved and model not in entry_points(group="spacy_models").names:
        raise OSError(f"There is no model '{model}'. Give {choices}.")
    return spacy.load(folder if saved else model)


def find_support(nlp: Language) -> SupportFinder:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, SupportFinder):
            return pipe
    raise ValueError('The pipeline has no semtable_support. Call nlp.add_pipe("semtable_support").')


class Engine:
    """Loads its pipeline when first needed. `config` has further settings of the pipe."""

    def __init__(self, settings: Settings, **config: Any) -> None:
        self._config = _given(settings, Settings.model_fields)
        self._config |= {name: value for name, value in config.items() if value is not None}
        self._model = self._config.pop("model")
        self._nlp: Language | None = None
        self._most_words = 0

    @staticmethod
    def shared(settings: Settings) -> "Engine":
        """One loaded engine for all callers whose settings differ only in their selection."""
        with _LOADING:
            names = (name for name in Settings.model_fields if name not in _SELECTION)
            return _shared(**_given(settings, names))

    @property
    def nlp(self) -> Language:
        if self._nlp is None:
            self._nlp = self._load()
            self._most_words = len(self._nlp.vocab) + _MOST_NEW_WORDS
        return self._nlp

    @property
    def support(self) -> SupportFinder:
        return find_support(self.nlp)

    @cached_property
    def checker(self) -> "CheckingEngine":
        """It loads only when a claim is checked."""
        return CheckingEngine(Settings(model=self._model, encoder=self._config.get("encoder")))

    def _load(self) -> Language:
        if self._model in _SHIPPED or self._model.endswith(".safetensors"):
            nlp = spacy.blank("en")
            nlp.add_pipe("semtable_support", config=self._config | {"pretrained": self._model})
            return nlp
        nlp = _load_saved(self._model, f"{', '.join(_SHIPPED)}, or a pipeline's name or folder")
        if any(isinstance(pipe, SupportFinder) for _, pipe in nlp.pipeline):
            find_support(nlp)._configure(self._config)
        else:
            nlp.add_pipe("semtable_support", config=self._config)
        return nlp

    def renew(self) -> Language:
        """Call between a long job's batches: a pipeline remembers every word that it has seen.

        spaCy's memory zones would turn off the tokenizer's cache, and their tables still grow.
        """
        if self._nlp is not None and len(self._nlp.vocab) > self._most_words:
            self._nlp = None
            gc.collect()
        return self.nlp

    def warm_up(self) -> None:
        """Weights load at their first use."""
        self.ask("Who ran?", ["Tom walked."])

    def make_doc(self, question: str, passages: Iterable[Any]) -> Doc:
        return make_question_doc(self.nlp, question, passages)

    def answer(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        return self.nlp.pipe(docs)

    def ask(self, question: str, passages: Iterable[Any], **selection: Any) -> Doc:
        doc = self.make_doc(question, passages)
        return self.nlp(doc, component_cfg={self.support.name: selection})


@lru_cache(maxsize=4)
def _shared(**settings: Any) -> Engine:
    engine = Engine(Settings(**settings))
    engine.warm_up()
    return engine


class CheckingEngine(Engine):
    """Its pipeline checks claims: the model's own pipe if it has one, or else the shipped one."""

    def _load(self) -> Language:
        config: dict[str, Any] = {
            k: v for k, v in self._config.items() if k in {"encoder", "judge"}
        }
        model, saved = self._model, self._model not in _SHIPPED
        if model.endswith(".safetensors"):
            if read_description(Path(model).expanduser().read_bytes())["format"] == "check":
                config["pretrained"] = model
        elif saved:
            nlp = _load_saved(model, "default, or a pipeline's name or folder")
            if any(isinstance(pipe, ClaimChecker) for _, pipe in nlp.pipeline):
                return nlp
        nlp = spacy.blank("en")
        nlp.add_pipe("semtable_check", config=config)
        return nlp

    def check(self, text: str, passages: Iterable[Any], threshold: float | None = None) -> Doc:
        nlp = self.renew()
        own = (name for name, pipe in nlp.pipeline if isinstance(pipe, ClaimChecker))
        settings = {name: {"threshold": threshold} for name in own}
        return nlp(make_claim_doc(nlp, text, passages), component_cfg=settings)


class LabellingEngine(Engine):
    """Its pipeline ends in a labeller: the model's own, its support pipe's, or the shipped one."""

    def _load(self) -> Language:
        model, config = self._model, dict(self._config)
        if model == "fast":
            raise ValueError("The fast model has no role labeller. Leave out --model.")
        if model in _SHIPPED or model.endswith(".safetensors") or is_archive(model):
            nlp = spacy.blank("en")
            config["pretrained"] = DEFAULT if model in _SHIPPED else model
            nlp.add_pipe("semtable_srl", config=config)
            return nlp
        nlp = _load_saved(
            model,
            "default, a pipeline's name or folder, a labeller's .safetensors file, or an AllenNLP "
            "archive",
        )
        for name, pipe in nlp.pipeline:
            if isinstance(pipe, RoleLabeller | SupportFinder) and "pretrained" not in config:
                if nlp.path and (saved := nlp.path / name / "labeller").is_file():
                    config["pretrained"] = str(saved)
                if isinstance(pipe, RoleLabeller):
                    own = nlp.get_pipe_config(name)
                    config = {key: own[key] for key in ("predicates", "quantize")} | config
            if nlp.get_pipe_meta(name).factory.startswith("semtable_"):
                nlp.remove_pipe(name)
        nlp.add_pipe("semtable_srl", config=config)
        return nlp
