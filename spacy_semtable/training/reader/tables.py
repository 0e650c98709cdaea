"""Builds the training questions' tables, a shard at a time on every core, and keeps them."""

import hashlib
import multiprocessing
import pickle
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import spacy
import torch
from spacy.language import Language

from ..._progress import track
from ..._stored import replacing
from ...data.prepared import PreparedQuestion, prepare_question
from ...data.questions import Question
from ...engine import find_support
from ..settings import PIPE
from .memory import remember

_SHARD, _MOST_WORKERS = 200, 8  # questions, and processes of about 1.5 GB
_nlp: Language  # in a worker process


def _start(config: dict[str, str], folder: Path) -> None:
    global _nlp
    torch.set_num_threads(1)
    _nlp = spacy.blank("en")
    _nlp.add_pipe(PIPE, config=config)
    remember(find_support(_nlp)._weights.loaded().public, folder)


def _build(questions: Sequence[Question], path: Path) -> None:
    prepared = [prepare_question(_nlp, question) for question in questions]
    with replacing(path) as scratch:
        scratch.write_bytes(pickle.dumps(prepared))


def tables_of(
    questions: Sequence[Question], config: dict[str, str], folder: Path
) -> list[PreparedQuestion]:
    """`config` is the pipe's. Shards that the same weights made of the same questions are read."""
    made_by = hashlib.sha256(repr(config).encode() + Path(config["pretrained"]).read_bytes())
    shards = {}
    for start in range(0, len(questions), _SHARD):
        some, digest = questions[start : start + _SHARD], made_by.copy()
        digest.update(
            repr([(q.text, q.passages, sorted(q.facts or ()), q.answer) for q in some]).encode()
        )
        shards[folder / "tables" / f"{start}-{digest.hexdigest()[:16]}.pickle"] = some
    if missing := [path for path in shards if not path.is_file()]:
        count = min(len(missing), torch.get_num_threads(), _MOST_WORKERS)
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(count, context, _start, (config, folder)) as pool:
            built = pool.map(_build, [shards[path] for path in missing], missing)
            for _ in track(built, "Building tables", len(missing)):
                pass
    return [each for path in shards for each in pickle.loads(path.read_bytes())]
