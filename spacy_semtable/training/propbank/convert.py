"""Turns archives of the upstream repositories into the labeller's data files."""

import json
from collections.abc import Iterable
from pathlib import Path

from .archives import read_archives
from .ewt import convert_ewt
from .masc import convert_masc
from .rolesets import convert_rolesets
from .skeleton import Record


def _lines(records: Iterable[Record]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def convert_archives(archives: Iterable[Path]) -> dict[str, bytes]:
    """Each file's content by name. EWT's training set is required, and the rest optional."""
    files = read_archives(archives)
    texts = {
        f"ewt-{split}.jsonl": _lines(convert_ewt(files, split))
        for split in ("train", "dev", "test")
        if split == "train" or f"docs/evaluation/ewt.{split}.txt" in files
    }
    if not texts["ewt-train.jsonl"]:
        raise ValueError("The archives give no EWT sentences. Use those that project.yml names.")
    if any(name.startswith("1/") for name in files):
        texts["masc.jsonl"] = _lines(convert_masc(files))
    if rolesets := convert_rolesets(files):
        texts["rolesets.json"] = json.dumps(rolesets, ensure_ascii=False, indent=0)
    return {name: text.encode() for name, text in texts.items() if text}
