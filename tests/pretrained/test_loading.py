"""Fetching and checking pretrained models."""

import json
import os
import shutil
from pathlib import Path

import pytest

from spacy_semtable.pretrained import loading


@pytest.mark.parametrize("harm", ["missing", "shuffled"])
def test_an_encoder_without_its_own_tokenizer_is_refused(build, tmp_path, harm):
    folder = Path(shutil.copytree(loading._locate(loading.DEFAULT_ENCODER), tmp_path / "encoder"))
    described = json.loads((folder / "tokenizer.json").read_bytes())
    for file in [*folder.glob("tokenizer*"), *folder.glob("vocab*")]:
        file.unlink()
    if harm == "shuffled":
        words = described["model"]["vocab"]
        words["boat"], words["bridge"] = words["bridge"], words["boat"]
        (folder / "tokenizer.json").write_text(json.dumps(described))
    with pytest.raises(ValueError, match="tokenizer"):
        build("semtable_srl", encoder=str(folder))("Ada sold boats.")


def test_a_pinned_model_read_directly_is_what_transformers_loads():
    name = loading.DEFAULT_ENCODER
    direct, loaded = (loading.load_base(each) for each in (name, loading._locate(name)))
    assert loading.base_digest(*direct) == loading.base_digest(*loaded) in loading._VOCABULARIES


def test_telemetry_is_off(srl_nlp):
    srl_nlp("Ada sold boats.")
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
