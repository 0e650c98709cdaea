"""spaCy's own tools accept every config."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.tokens import DocBin

from spacy_semtable.srl.gold import make_gold_doc
from spacy_semtable.srl.network.inventory import Inventory
from spacy_semtable.training.propbank.docs import written_sentences

ROOT = Path(__file__).parents[2]


def paths(name, folder):
    if name == "srl":
        gold, vocab = (
            list(written_sentences(ROOT / "assets/frames.jsonl"))[:20],
            spacy.blank("en").vocab,
        )
        DocBin(store_user_data=True, docs=[make_gold_doc(vocab, each) for each in gold]).to_disk(
            folder / "a.spacy"
        )
        srsly.write_json(folder / "labels.json", asdict(Inventory.collect(gold)))
        return {
            "train": folder / "a.spacy",
            "dev": folder / "a.spacy",
            "labels": folder / "labels.json",
        }
    sample = ROOT / "assets/sample" / ("claims" if name == "check" else "")
    return dict.fromkeys(("train", "dev"), sample / "dev.jsonl")


@pytest.fixture(params=sorted(ROOT.glob("configs/*.cfg")), ids=lambda path: path.stem)
def config(request):
    return request.param


def test_debug_config_needs_no_corpus(config, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    debug_config(config)
    assert "Config is valid" in capsys.readouterr().out


def test_debug_and_resume(config, tmp_path, capsys):
    overrides = {f"paths.{key}": str(path) for key, path in paths(config.stem, tmp_path).items()}
    debug_config(config, overrides=overrides)
    with suppress(SystemExit):  # it exits with 1 for so few examples, after its summary
        debug_data(config, config_overrides=overrides, silent=False)
    printed = capsys.readouterr().out
    assert "Config is valid" in printed and "Corpus is loadable" in printed and "Summary" in printed
    nlp = spacy.util.load_model_from_config(
        spacy.util.load_config(config, overrides), auto_fill=True
    )
    assert nlp.resume_training().learn_rate is not None
