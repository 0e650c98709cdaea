"""Carries out each run once, and finds it in the journal from then on."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pooch
from spacy.language import Language
from spacy.util import registry

from ..._stored import find_weights
from ...data.evaluation import baseline_facts
from ...srl.labeller import Labeller
from ...support.component import SupportFinder
from ..prepare import load_tokeniser
from ..settings import PIPE
from .articles import LabelledQuestion, kept, read_articles
from .bert import run_bert
from .cnn import CnnTrainer
from .runs import Journal, Result, Run
from .splits import Splits, sentence_keys

_JOURNAL = Path("training/paper")


class Runner:
    def __init__(self, splits: Splits, labeller: str, encoder: str, ner: str, code: str) -> None:
        self.journal, self._splits = Journal(_JOURNAL), splits
        self._nlp: Language = load_tokeniser(ner)
        self._labelling = {"labeller": labeller, "encoder": encoder}
        self._code = code and pooch.file_hash(str(Path(code).expanduser()))
        model = Labeller(labeller, encoder)
        self._frames = {
            "questions": splits.digest,
            "labeller": model.fingerprint,
            "ner": ner and [ner, self._nlp.meta["version"]],
        }
        cache = self.journal.path(self._frames, ".spacy")
        self.articles = read_articles(splits, self._nlp, model, cache)
        self._trainer = CnnTrainer(self.articles)

    def job(self, run: Run) -> list[dict[str, Any]]:
        """The run, and all else that its result depends on."""
        inputs = {"questions": self._splits.digest} if run.model == "bert" else dict(self._frames)
        if run.model == "lexical":
            inputs["weights"] = pooch.file_hash(str(find_weights("lexical", "support")))
        if not all(module.startswith(("spacy", "thinc")) for module in _modules(run.config)):
            inputs["code"] = self._code
        return [asdict(run), inputs]

    def weights(self, run: Run) -> Path:
        return self.journal.path(self.job(run), ".safetensors")

    def result(self, run: Run) -> Result:
        return Result(**self.journal.once(self.job(run), lambda: asdict(self._carry_out(run))))

    def pipe(self, run: Run) -> SupportFinder:
        """The lexical model, or a finished CNN, as a pipe."""
        config: dict[str, Any] = {**self._labelling, "pretrained": "lexical"}
        if run.model == "cnn":
            trained = str(self.weights(run))
            config.update(model=run.config["model"], pretrained=trained, shortlist=None)
        return self._nlp.create_pipe(PIPE, config=config)  # type: ignore[return-value]

    def _carry_out(self, run: Run) -> Result:
        if run.model == "cnn":
            return self._trainer.run(run, self.weights(run))
        if run.model == "bert":
            return run_bert(run, self._splits)
        dev, threshold = kept(self.articles.dev, run.setting), 0.5
        if run.model == "lexical":
            pipe = self.pipe(run)
            threshold = pipe._weights.loaded().threshold.item()
            docs = pipe.pipe(each.article.doc.copy() for each in dev)
            scores = {
                each: [by_passage[p][i] for p, i in sentence_keys(each.question)]
                for each, by_passage in zip(dev, (d._.sentence_scores for d in docs), strict=True)
            }
        else:
            scores = {each: _trivial_scores(each, run.model) for each in dev}
        return Result([scores.get(each) for each in self.articles.dev], threshold)


def _trivial_scores(each: LabelledQuestion, baseline: str) -> list[float]:
    chosen = baseline_facts(each.question)[baseline]
    return [float(key in chosen) for key in sentence_keys(each.question)]


def _modules(config: Mapping[str, Any]) -> Iterator[str]:
    """Where each registered function that a config names is defined."""
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from _modules(value)
        elif key.startswith("@"):
            try:
                yield registry.get(key[1:], value).__module__
            except ValueError:
                raise ValueError(
                    f"No function '{value}' is registered under {key}. Name its file in vars.code."
                ) from None
