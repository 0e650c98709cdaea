"""The steps of the `srl` workflow, around `spacy train`."""

from pathlib import Path
from typing import Any

import srsly

from .._stored import replacing
from ..pretrained.loading import DEFAULT_ENCODER
from ..srl.labeller import Labeller
from ..srl.network.weights import dump_change
from ..srl.records import KINDS, GoldSentence
from ..srl.scorer import score_frames
from . import sources
from .download import content_digest, read_assets
from .propbank import docs
from .propbank.themes import theme_table

_PROPBANK, _FILE = Path("corpus/propbank"), "labeller.safetensors"
_WRITTEN = Path("assets/frames.jsonl")


def fetch_srl(corpus: str) -> None:
    sources.fetch_srl(corpus, Path(), _PROPBANK)


def convert_srl() -> None:
    written = _WRITTEN if _WRITTEN.exists() else None
    docs.convert_srl(_PROPBANK, Path("corpus/srl"), written, public=_is_public())


def _is_public() -> bool:
    """Whether the sentences to train on are just those that project.yml records."""
    recorded = {k: v for asset in read_assets(Path(), "srl") for k, v in asset.content.items()}
    files = filter(Path.exists, (_PROPBANK / name for name in ("ewt-train.jsonl", "masc.jsonl")))
    return all(content_digest(f.name, f.read_bytes()) == recorded.get(f.name) for f in files)


def export_srl(weights: Path, encoder: str = DEFAULT_ENCODER) -> None:
    labeller = Labeller("training/srl/model-last")
    labeller.load()
    with replacing(weights / _FILE) as scratch:
        scratch.write_bytes(dump_change(labeller.network, encoder))
    print(f"Wrote {weights / _FILE}")
    if (rolesets := _PROPBANK / "rolesets.json").exists():
        known: Any = srsly.read_json(rolesets)
        with replacing(weights / "themes.json") as scratch:
            scratch.write_text(theme_table(known, set(labeller.network.pieces.vocabulary())))


def score_labeller(labeller: Labeller, gold: list[GoldSentence], own: bool) -> dict[str, Any]:
    """With its `own` predicates, or with the gold ones. "questions" are sentences with a "?"."""
    given = None if own else [[frame.start for frame in sentence.frames] for sentence in gold]
    found = labeller.label_words([sentence.words for sentence in gold], False, given)
    pairs = [(frames, sentence.frames) for frames, sentence in zip(found, gold, strict=True)]
    questions = (pair for pair, s in zip(pairs, gold, strict=True) if "?" in s.words[-1])
    scores = score_frames(pairs)
    return {
        "all": scores["srl_f"],
        **{kind: scores["srl_per_kind"][kind]["f"] for kind in KINDS},
        "questions": score_frames(questions)["srl_f"],
        "predicates": scores["srl_predicate_f"],
        "rolesets": scores["srl_roleset_acc"],
    }


def evaluate_srl(weights: Path, encoder: str = DEFAULT_ENCODER) -> None:
    labeller, scores = Labeller(str(weights / _FILE), encoder), {}
    for path in (_PROPBANK / f"ewt-{split}.jsonl" for split in ("dev", "test")):
        records: Any = srsly.read_jsonl(path) if path.exists() else ()
        if gold := list(map(docs.gold_sentence, records)):
            for own in (False, True):
                name = f"{path.stem}, {'own' if own else 'gold'} predicates"
                scores[name] = score_labeller(labeller, gold, own)
                print(f"{name}:", ", ".join(f"{k} {100 * v:.1f}" for k, v in scores[name].items()))
    srsly.write_json("metrics/srl.json", scores)
