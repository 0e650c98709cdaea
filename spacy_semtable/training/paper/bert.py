"""The paper's baseline: an encoder fine-tuned to classify a question with one sentence."""

import random
import time
from collections.abc import Sequence
from itertools import islice
from typing import Any

import torch
from spacy.util import minibatch
from thinc.api import get_torch_default_device
from torch.nn import functional as F

from ..._progress import track
from ...data.questions import Question
from .runs import Result, Run
from .splits import Splits, sentence_keys
from .threshold import choose_threshold

RECIPE = {"epochs": 2, "batch_size": 32, "learn_rate": 5e-5, "most_pieces": 128}
_BATCHES_SORTED_TOGETHER = 30


class _Classifier:
    def __init__(self, config: dict[str, Any]) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        self._config, self._device = config, get_torch_default_device()
        name = config["encoder"]
        try:
            self._tokeniser: Any = AutoTokenizer.from_pretrained(name)
            self.network = AutoModelForSequenceClassification.from_pretrained(
                name, num_labels=1, ignore_mismatched_sizes=True
            ).to(self._device)
        except (OSError, ValueError) as error:
            raise OSError(
                f"Cannot load the encoder '{name}'. Set vars.paper_bert to a model's name or "
                "folder, or to none to leave that baseline out."
            ) from error

    def _autocast(self) -> torch.autocast:
        """bfloat16 is several times faster where the hardware has it, and slower elsewhere."""
        if self._device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
        return torch.autocast(self._device.type, torch.bfloat16, enabled=native)

    def _pairs(self, questions: Sequence[Question]) -> list[Any]:
        most = self._config["most_pieces"]
        return [
            self._tokeniser(q.text, q.passages[p].text[start:end], truncation=True, max_length=most)
            for q in questions
            for p, i in sentence_keys(q)
            for start, end in [q.passages[p].sentences[i]]
        ]

    def _batches(self, pairs: Sequence[Any], rows: Sequence[int]) -> list[list[int]]:
        by_length = sorted(rows, key=lambda row: len(pairs[row]["input_ids"]))
        return list(minibatch(by_length, self._config["batch_size"]))

    def _logits(self, pairs: Sequence[Any], rows: Sequence[int]) -> torch.Tensor:
        padded = self._tokeniser.pad(
            [pairs[row] for row in rows], pad_to_multiple_of=8, return_tensors="pt"
        )
        return self.network(**padded.to(self._device)).logits[:, 0].float()

    def fit(self, questions: Sequence[Question], rng: random.Random) -> None:
        from transformers import get_linear_schedule_with_warmup

        config, pairs, steps = self._config, self._pairs(questions), []
        truths = [float(key in (q.facts or ())) for q in questions for key in sentence_keys(q)]
        for _ in range(config["epochs"]):
            rows = rng.sample(range(len(pairs)), len(pairs))
            pools = minibatch(rows, config["batch_size"] * _BATCHES_SORTED_TOGETHER)
            batches = [batch for pool in pools for batch in self._batches(pairs, pool)]
            steps += rng.sample(batches, len(batches))
        self.network.train().get_input_embeddings().requires_grad_(False)
        trained = [weight for weight in self.network.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(trained, config["learn_rate"], fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, len(steps) // 10, len(steps))
        for batch in track(steps, "Fine-tuning"):
            with self._autocast():
                logits = self._logits(pairs, batch)
            wanted = logits.new_tensor([truths[row] for row in batch])
            F.binary_cross_entropy_with_logits(logits, wanted).backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def predict(self, questions: Sequence[Question]) -> list[list[float]]:
        pairs = self._pairs(questions)
        scores = torch.zeros(len(pairs))
        self.network.eval()
        with torch.no_grad(), self._autocast():
            for batch in self._batches(pairs, range(len(pairs))):
                scores[batch] = self._logits(pairs, batch).sigmoid().cpu()
        flat = iter(scores.tolist())
        return [list(islice(flat, len(sentence_keys(question)))) for question in questions]


def run_bert(run: Run, splits: Splits) -> Result:
    """It reads no frames, so its setting can limit only the sentences."""

    def kept(question: Question) -> bool:
        return len(sentence_keys(question)) <= run.setting.s

    train, tune, dev = (list(filter(kept, part)) for part in splits.parts)
    train = train[: run.size]
    torch.manual_seed(run.seed)
    classifier = _Classifier(run.config)
    classifier.fit(train, random.Random(run.seed))
    threshold = choose_threshold(tune, classifier.predict(tune))
    started = time.process_time()
    scores = iter(classifier.predict(dev))
    seconds = (time.process_time() - started) / max(1, len(dev))
    by_question = [next(scores) if kept(question) else None for question in splits.dev]
    return Result(by_question, threshold, len(train), classifier.network.num_parameters(), seconds)
