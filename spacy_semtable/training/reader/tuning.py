"""Fine-tunes the ranker to pick the fact among the search's likeliest sentences, or none.

It makes one pass, and a question's scores are taken just before the ranker learns from it. So the
CNN is trained on scores that are as fallible as those of a new question.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.util import minibatch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from ..._progress import track
from ...data.prepared import PreparedQuestion
from ...data.questions import Question
from ...document.layout import Key, lay_out
from ...document.structure import Structure
from ...models.reader.model import ReaderModel
from ...pretrained.change import change_of
from ...pretrained.forward import run_layers
from ...pretrained.pairs import Ranker, TunedRanker
from ...pretrained.tree import Tree
from ...search.steps import as_ranked
from ...tables.reading.tuned import TUNED, opinions_of, prior_of, worth_reading

_BATCH, _RATE, _WARM_UP = 12, 6e-5, 40
_ROUND = 128  # In bfloat16, each new number of pieces compiles a kernel.
_SCALARS = list(ReaderModel.features.scalar_names())
_CHANCE, _CLOSENESS = map(_SCALARS.index, ("search.chance", "search.best_closeness"))
_COLUMNS = [_SCALARS.index(f"{TUNED.name}.{each.name}") for each in TUNED.scalars]


class Choice(NamedTuple):
    """The sentences that are worth reading, and then a fact if none of them is one."""

    question: str
    texts: list[str]
    facts: list[bool]
    chances: np.ndarray


def _rows(tables: PreparedQuestion) -> tuple[np.ndarray, list[int]]:
    scalars = tables.arrays.inputs["scalars"]
    return scalars[:, _CHANCE], worth_reading(scalars[:, _CHANCE], scalars[:, _CLOSENESS].sum())


def choice_of(question: Question, tables: PreparedQuestion) -> Choice:
    chances, rows = _rows(tables)
    names: list[Any] = [tables.names[row] for row in rows]
    if rows and tables.gold and tables.gold.isdisjoint(names):
        names.append(min(tables.gold, key=str))
        rows.append(rows[-1])
    titled = {passage.title: p for p, passage in enumerate(question.passages)}
    keys: list[Key] = [(titled.get(p, p) if question.by_title else p, i) for p, i in names]
    wanted = sorted({p for p, _ in keys if isinstance(p, int) and p >= 0})
    text, layout = lay_out(question.text, [question.passages[p] for p in wanted])
    structure, places = Structure.of(text, layout), dict(zip(wanted, layout.passages, strict=True))
    # A public set may name a fact that its passages lack.
    keys = [(p, i) for p, i in keys if p in places and i < len(places[p].sentences)]
    texts = [as_ranked(structure, places[p].sentences[i]) for p, i in keys]
    facts = [name in tables.gold for name in names[: len(keys)]]
    return Choice(question.text, texts, facts, chances[rows[: len(keys)]])


def write_opinions(tables: PreparedQuestion, logits: Sequence[float]) -> None:
    """Into the columns that a model without a tuned ranker left empty."""
    chances, rows = _rows(tables)
    for row, opinion in enumerate(opinions_of(chances, rows, logits[: len(rows)])):
        judged: Any = SimpleNamespace(opinion=opinion)
        tables.arrays.inputs["scalars"][row, _COLUMNS] = [f.compute(judged) for f in TUNED.scalars]


def _logits(model: Any, tokenizer: Tokenizer, choices: Sequence[Choice]) -> Sequence[Tensor]:
    """The pairs are laid end to end, so that none is padded."""
    pairs = tokenizer.encode_batch([(c.question, text) for c in choices for text in c.texts])
    sizes, bert = list(map(len, pairs)), model.base_model
    spare, table = -sum(sizes) % _ROUND, bert.embeddings
    pieces, sides, places = (
        F.pad(torch.tensor([i for pair in pairs for i in of(pair)]), (0, spare))
        for of in (lambda p: p.ids, lambda p: p.type_ids, lambda p: range(len(p)))
    )
    embedded = table.word_embeddings(pieces) + table.position_embeddings(places)

    def attend(*parts: Tensor) -> Tensor:
        shape = (1, len(embedded), model.config.num_attention_heads, -1)
        split = (x.float().view(shape).transpose(1, 2).split([*sizes, spare], 2) for x in parts)
        *each, rest = zip(*split, strict=True)
        with torch.autocast("cpu", enabled=False):
            mixed = [F.scaled_dot_product_attention(*own) for own in each]
        return torch.cat([*mixed, rest[2]], 2)[0].transpose(0, 1).flatten(1)

    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        vectors = run_layers(bert, embedded + table.token_type_embeddings(sides), attend)
    firsts = vectors[np.cumsum([0, *sizes[:-1]])].float()
    found = model.classifier(bert.pooler.dense(firsts).tanh())[:, -1]
    return found.split([len(each.texts) for each in choices])


def _loss(logits: Tensor, choice: Choice) -> Tensor:
    """Any one fact will do."""
    odds = F.pad(logits / 2 + torch.as_tensor(prior_of(choice.chances)), (0, 1))
    return odds.logsumexp(0) - odds[[*choice.facts, not any(choice.facts)]].logsumexp(0)


def _batches(choices: Sequence[Choice]) -> Iterator[list[int]]:
    """The forms of one question stay together, so that none is scored after another was learnt."""
    usable = [i for i, each in enumerate(choices) if each.texts]
    forms = [list(run) for _, run in groupby(usable, lambda i: choices[i].question)]
    random.shuffle(forms)
    for some in minibatch(forms, _BATCH):
        yield [i for run in some for i in run]


def tune_ranker(
    ranker: Ranker, choices: Sequence[Choice]
) -> tuple[dict[str, Tensor], list[list[float]]]:
    """The change to the ranker, and each choice's logits from before it was learnt."""
    base, described = ranker.load()
    start = {name: value.float() for name, value in base.state_dict().items()}
    model = Tree(vars(base.config), {name: value.clone() for name, value in start.items()})
    model.base_model.embeddings.requires_grad_(False)
    tokenizer, batches = TunedRanker.tokenizer_of(described), list(_batches(choices))
    learning = [each for each in model.parameters() if each.requires_grad]
    optimizer = torch.optim.AdamW(learning, _RATE, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP, 1 - step / max(1, len(batches)))
    )
    before: list[list[float]] = [[] for _ in choices]
    for batch in track(batches, "Tuning the ranker"):
        found = dict(
            zip(batch, _logits(model, tokenizer, [choices[i] for i in batch]), strict=True)
        )
        torch.stack([_loss(logits, choices[i]) for i, logits in found.items()]).mean().backward()
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        for i, logits in found.items():
            before[i] = logits.tolist()
    return change_of(model.state_dict(), start), before
