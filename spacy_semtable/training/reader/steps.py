"""The steps of the `reader` workflow that follow its data."""

import hashlib
import json
import pickle
import random
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.util import fix_random_seed

from ..._progress import track
from ..._stored import DEFAULT, replacing
from ...data.prepared import PreparedQuestion
from ...data.questions import Question
from ...document.layout import lay_out
from ...engine import find_support
from ...models.lexical.model import fit_shortlist
from ...models.reader.model import ReaderModel
from ...models.weights import dump_weights
from ...pretrained.loading import DEFAULT_ENCODER
from ...search.lexicon import Lexicon
from ..mix.recipe import read_mix
from ..settings import PIPE
from ..upstream import reader_data
from ..upstream.manifest import MANIFEST
from .memory import remember
from .network import train_network
from .search import enter, fit_cascade
from .tables import tables_of

FOLDER = MANIFEST.parent
_ASSETS = Path("assets")
# How many questions of a set the shortlist and the cascade learn from.
_FOR_SHORTLIST, _FOR_CASCADE = {"hotpot": 4000, "2wiki": 1000}, {"hotpot": 700, "packaged": 1000}
_OF_OTHERS, _OF_WHOLE, _OF_SHORT = 350, 500, 150
_WHOLE = ("contracts", "papers", "reports", "asked", "workplace", "named", "documents")


def _fingerprint(*more: str) -> str:
    """Of the data, of our own labels and of the settings."""
    own = sorted(path for path in _ASSETS.rglob("*.*") if "downloads" not in path.parts)
    parts = [path.read_bytes() for path in (MANIFEST, *own) if path.is_file()]
    return hashlib.sha256(b"".join([*parts, json.dumps(more).encode()])).hexdigest()[:16]


def read_questions() -> tuple[list[Question], list[Question]]:
    """The training questions, and those that are held out."""
    data = reader_data()
    if not (path := FOLDER / f"questions-{_fingerprint()}.pickle").is_file():
        with replacing(path) as scratch:
            scratch.write_bytes(pickle.dumps(read_mix(data, _ASSETS, FOLDER / "wheels")))
    return pickle.loads(path.read_bytes())


def _sample(questions: Sequence[Question], most: dict[str, int], others: int) -> list[Question]:
    """In their order, since those of one document share their embeddings."""
    sets: dict[str | None, list[int]] = {}
    for i, question in enumerate(questions):
        # The search should follow every link, and leave it to the CNN to say when one matters.
        if question.type != "linked":
            sets.setdefault(question.type, []).append(i)
    rng = random.Random(0)
    some = (rng.sample(own, min(len(own), most.get(k or "", others))) for k, own in sets.items())
    return [questions[i] for i in sorted(i for own in some for i in own)]


def for_cascade(questions: Sequence[Question]) -> list[Question]:
    most = dict.fromkeys(_WHOLE, _OF_WHOLE) | _FOR_CASCADE
    return _sample([each for each in questions if each.facts], most, _OF_SHORT)


def load_reader(pretrained: Path | None, encoder: str = DEFAULT_ENCODER) -> ReaderModel:
    config = {"pretrained": pretrained and str(pretrained), "encoder": encoder}
    (nlp := spacy.blank("en")).add_pipe(PIPE, config=config)
    weights = find_support(nlp)._weights
    assert isinstance(model := weights.loaded() if pretrained else weights.model, ReaderModel)
    remember(model.public, FOLDER)
    return model


def _search_weights(encoder: str) -> Path:
    """Weights with a lexicon, a shortlist and a cascade, and a CNN that is still random."""
    if (path := FOLDER / f"search-{_fingerprint(encoder)}.safetensors").is_file():
        return path
    train, model = read_questions()[0], load_reader(None, encoder)
    fix_random_seed(0)
    # This recipe reads only public sets and our own, so their words may be counted.
    model.build(Lexicon.collect((p.text for each in train for p in each.passages), encoder))
    some = track(_sample(train, _FOR_SHORTLIST, _OF_OTHERS), "Shortlisting")
    laid = ((*lay_out(q.text, q.passages), q.facts or frozenset()) for q in some)
    fit_shortlist(model.shortlist, laid, model.lexicon)
    entered = [enter(model, each) for each in track(for_cascade(train), "Searching by words")]
    fit_cascade(model.cascade, entered, model.searching)
    with replacing(path) as scratch:
        scratch.write_bytes(dump_weights(model))
    return path


def read_tables(
    labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER
) -> list[list[PreparedQuestion]]:
    """Those of the training questions, and of those that are held out."""
    config = {"pretrained": str(_search_weights(encoder)), "labeller": labeller, "encoder": encoder}
    return [tables_of(part, config, FOLDER) for part in read_questions()]


def search_reader(labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER) -> None:
    train, tune = read_tables(labeller, encoder)
    print(f"Tables for {len(train):,} training questions, and {len(tune):,} held out.")


def train_reader(weights: Path, labeller: str = DEFAULT, encoder: str = DEFAULT_ENCODER) -> None:
    train, tune = read_tables(labeller, encoder)
    train_network(model := load_reader(_search_weights(encoder), encoder), train, tune)
    with replacing(path := weights / "reader.safetensors") as scratch:
        scratch.write_bytes(dump_weights(model))
    print(f"Wrote {path}")
