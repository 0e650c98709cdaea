"""Weights name the features that they were trained on."""

import pytest

from spacy_semtable._stored import pack_tensors, unpack_tensors
from spacy_semtable.engine import find_support


@pytest.fixture
def load_changed(build, fast_nlp, tmp_path):
    def load(change):
        tensors, meta = unpack_tensors("support", 3, find_support(fast_nlp)._weights.to_bytes())
        meta["features"] = change(meta["features"])
        (path := tmp_path / "w.safetensors").write_bytes(pack_tensors("support", 3, tensors, meta))
        return find_support(build("semtable_support", pretrained=str(path)))._weights.loaded()

    return load


def test_every_feature_has_a_name_of_its_own(load_changed):
    names = load_changed(list).feature_names()
    assert len(set(names)) == 157 + 7  # the network adds seven about a sentence's rivals
    assert {"match.share", "passage.doubt", "shortlist.pair.link"} <= set(names)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda names: ["match.colour", *names[1:]], "it does not compute match.colour"),
        (lambda names: names[1:], "trained without match.share"),
        (lambda names: [names[1], names[0], *names[2:]], "match.rarity in another place"),
    ],
)
def test_a_mismatch_is_refused_by_name(load_changed, change, message):
    with pytest.raises(ValueError, match=message):
        load_changed(change)
