"""The steps that turn a corpus into Docs to train on."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import pooch
import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.util import minibatch

from .._progress import track
from .._stored import DEFAULT, SHIPPED, replacing
from ..cli.evaluate import labelled_questions
from ..data.held_out import REPORTED, hold_out
from ..data.question_examples import make_gold_doc
from ..data.questions import read_questions
from ..document.layout import find_sentences, span_at
from ..pretrained.loading import DEFAULT_ENCODER
from ..srl.frames import LabelledText, write_records
from ..srl.labeller import Labeller
from ..srl.store import Store
from .settings import CORPUS, STORE, config_path, needs_frames, read_config, set_up
from .sources import fetch_questions, read_manifest
from .variants import varied

SPLITS = ("train", "tune")


def fetch(
    corpus: str,
    config: str = "default",
    labeller: str = DEFAULT,
    code: str = "",
    mix: bool = False,
    folder: Path = CORPUS,
) -> None:
    """Later steps depend on inputs.json, since a variable that is no path cannot be in `deps`."""
    read_config(config)
    inputs = [config_path(config), *SHIPPED.glob("labeller.*" if mix else "*.safetensors")]
    inputs += [Path(name).expanduser() for name in (labeller, code) if name]
    fetch_questions(corpus, Path(), folder / "manifest.json", mix)
    files = (file for path in inputs for file in sorted([path, *path.rglob("*")]) if file.is_file())
    srsly.write_json(folder / "inputs.json", sorted(pooch.file_hash(str(file)) for file in files))


def convert(config: str = "default", limit: int = 0, folder: Path = CORPUS) -> None:
    sources = read_manifest(folder / "manifest.json")
    gold_only = read_config(config)["workflow"]["passages"] == "gold"
    main = chain.from_iterable(labelled_questions(path, gold_only) for path in sources.train)
    sets = [list(islice(main, limit or None))]
    if len(sets[0]) < 2:
        raise ValueError("Training needs at least two questions, since one is held out.")
    for name, path in sources.extra.items():
        sets.append(list(read_questions(path))[: -REPORTED.get(name, 0) or None])
    for split, parts in zip(SPLITS, zip(*map(hold_out, sets), strict=True), strict=True):
        questions = chain.from_iterable(parts if gold_only else map(varied, parts))
        with replacing(folder / f"{split}.jsonl") as scratch:
            srsly.write_jsonl(scratch, (question.as_record() for question in questions))
        print(f"{sum(map(len, parts)):,} questions to {split} on")


def with_frames(docs: Iterable[Doc], labeller: Labeller, store: Store) -> Iterator[Doc]:
    """Only the sentences that the store lacks are labelled."""
    for batch in minibatch(docs, 16):
        offsets = [find_sentences(doc) for doc in batch]
        spans = [span_at(doc, *s) for doc, each in zip(batch, offsets, strict=True) for s in each]
        store.add(labeller, spans)
        frames = (found or () for found in store.read(labeller, spans))
        for doc, each in zip(batch, offsets, strict=True):
            write_records(doc, [LabelledText(*s, next(frames)) for s in each])
            yield doc


def load_tokeniser(ner: str) -> Language:
    return spacy.load(ner) if ner else spacy.blank("en")


def annotate(
    config: str = "default",
    labeller: str = DEFAULT,
    encoder: str = DEFAULT_ENCODER,
    ner: str = "",
    gpu: int = -1,
    folder: Path = CORPUS,
) -> None:
    set_up(gpu=gpu)
    nlp, model = load_tokeniser(ner), Labeller(labeller, encoder)
    for split in SPLITS:
        questions = track(read_questions(folder / f"{split}.jsonl"), f"Annotating ({split})")
        docs = nlp.pipe((make_gold_doc(nlp, question) for question in questions), batch_size=16)
        if needs_frames(read_config(config)):
            docs = with_frames(docs, model, Store(STORE))
        attributes = ["ORTH", "SENT_START", *["ENT_IOB", "ENT_TYPE"] * bool(ner)]
        with replacing(folder / f"{split}.spacy") as scratch:
            DocBin(attributes, store_user_data=True, docs=docs).to_disk(scratch)
