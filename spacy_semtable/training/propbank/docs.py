"""Converts PropBank sentences in JSON Lines to Docs with gold frames."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import srsly
from spacy.lookups import load_lookups
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...srl.gold import make_gold_doc, read_gold
from ...srl.network.inventory import Inventory
from ...srl.records import KINDS, VERB, Argument, FrameRecord, GoldSentence

_KIND = dict(zip("vnj", KINDS, strict=True))
_HOLD_OUT_ONE_IN = 25
_WRITTEN_COPIES, _WRITTEN_HELD_OUT = 3, 10


def gold_sentence(record: dict[str, Any], partial: bool = False) -> GoldSentence:
    frames = [
        FrameRecord(
            frame["predicate"],
            frame["predicate"] + 1,
            frame["roleset"],
            _KIND[frame["pos_class"]],
            tuple(Argument(a["role"], a["start"], a["end"]) for a in frame["args"]),
        )
        for frame in record["frames"]
    ]
    return GoldSentence(record["tokens"], record["pos"], frames, partial)


def _docs(path: Path, vocab: Vocab, partial: bool) -> Iterator[tuple[str, Doc]]:
    record: Any
    for number, record in enumerate(srsly.read_jsonl(path), 1):
        try:
            doc = make_gold_doc(vocab, gold_sentence(record, partial), record["spaces"])
            yield record["id"].rpartition(":")[0], doc
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise ValueError(
                f"{path}, record {number}: not a PropBank sentence ({error!r})"
            ) from None


def written_sentences(path: Path) -> Iterator[GoldSentence]:
    """Those of assets/frames.jsonl, which have no tags, and frames for their verbs only."""
    record: Any
    for record in srsly.read_jsonl(path):
        words = record["text"].split()
        frames = [
            FrameRecord(at, at + 1, roleset, VERB, tuple(map(Argument._make, arguments)))
            for at, roleset, arguments in record["frames"]
        ]
        yield GoldSentence(words, [""] * len(words), frames, partial=True)


def _public_labels(gold: Iterable[GoldSentence], rolesets: Path) -> Inventory:
    """With PropBank's rolesets, and the irregular forms that spaCy's lemmatiser knows."""
    known: Any = srsly.read_json(rolesets) if rolesets.exists() else ()
    forms = load_lookups("en", ["lemma_exc"]).get_table("lemma_exc")["verb"]
    return Inventory.of_public_text(gold, known, forms)


def convert_srl(folder: Path, output: Path, written: Path | None, public: bool) -> None:
    """Write train.spacy, its labels, and tune.spacy with a slice of EWT's training documents.

    The labels list the corpus's own predicates only if it is `public`.
    """
    vocab = Vocab()
    train, tune = (DocBin(["ORTH", "TAG", "SENT_START"], store_user_data=True) for _ in range(2))
    for document, doc in _docs(folder / "ewt-train.jsonl", vocab, partial=False):
        (train if zlib.crc32(document.encode()) % _HOLD_OUT_ONE_IN else tune).add(doc)
    if (masc := folder / "masc.jsonl").exists():
        # MASC has no frames for nouns and adjectives, and lacks some for verbs.
        for _, doc in _docs(masc, vocab, partial=True):
            train.add(doc)
    for number, sentence in enumerate(written_sentences(written) if written else ()):
        for _ in range(_WRITTEN_COPIES * bool(number % _WRITTEN_HELD_OUT)):
            train.add(make_gold_doc(vocab, sentence))
    output.mkdir(parents=True, exist_ok=True)
    train.to_disk(output / "train.spacy")
    tune.to_disk(output / "tune.spacy")
    gold = filter(None, (read_gold(doc[:]) for doc in train.get_docs(vocab)))
    labels = _public_labels(gold, folder / "rolesets.json") if public else Inventory.collect(gold)
    srsly.write_json(output / "labels.json", asdict(labels))
    print(f"{len(train)} sentences to train on, {len(tune)} held out")
