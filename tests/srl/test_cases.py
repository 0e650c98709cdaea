"""The shipped labeller on the inputs of cases.jsonl, which are model-labelled."""

from pathlib import Path

import pytest
import srsly
from spacy.tokens import Doc, DocBin

CASES = {case["id"]: case for case in srsly.read_jsonl(Path(__file__).with_name("cases.jsonl"))}
# For each predicate, the roles that each of its frames must have.
WANTED = {
    "copula": {"is": [{"ARG1": "Marlow Quay"}]},
    "auxiliary": {"closed": [{"ARG1": "The tunnel", "ARG0": "by the council"}]},
    "no-verb": {},
    "empty": {},
    "only-spaces": {},
    "extra-spaces": {"sold": [{"ARG0": "Nadia"}]},
    "no-wordpiece": {"sold": [{"ARG2": "to Øyvind"}]},
    "same-verb-twice": {"bought": [{"ARG0": "Nadia"}, {"ARG0": "Piet"}]},
    "shared-argument": {"painted": [{"ARG0": "Nadia"}], "sold": [{"ARG0": "Nadia"}]},
    "special-token-text": {"typed": [{"ARG0": "Nadia"}]},
    "wh-question": {"sell": [{"ARGM-TMP": "When", "ARG0": "Nadia", "ARG1": "the boat"}]},
    "search-query": {"wrote": [{"ARG0": "who"}]},
    "pre-tokenised": {"moved": [{}]},
    "longer-than-window": {"sold": [{"ARG0": "Piet"}]},
}


@pytest.fixture
def run(srl_nlp):
    def label(name):
        case = CASES[name]
        return srl_nlp(case["text"] if "text" in case else Doc(srl_nlp.vocab, case["words"]))

    return label


def roles(doc, predicate):
    frames = [frame for frame in doc._.srl_frames if frame.predicate.text == predicate]
    return [{span.label_: span.text for span in frame.arguments} for frame in frames]


@pytest.mark.parametrize("name", CASES)
def test_case(run, name):
    doc = run(name)
    assert bool(doc._.srl_frames) == bool(WANTED[name])
    for predicate, wanted in WANTED[name].items():
        pairs = zip(roles(doc, predicate), wanted, strict=True)
        assert [{role: found.get(role) for role in each} for found, each in pairs] == wanted


def test_a_copula_has_its_description(run):
    assert roles(run("copula"), "is")[0]["ARG2"].startswith("a harbour")


def test_auxiliaries_take_no_core_arguments(run):
    doc = run("auxiliary")
    (has,), (been,) = roles(doc, "has"), roles(doc, "been")
    assert not [role for role in has | been if role[-1].isdigit()]


def test_extra_spaces_change_nothing(run, srl_nlp):
    doc = run("extra-spaces")
    tidy = srl_nlp(" ".join(doc.text.split()))
    assert [" ".join(str(f).split()) for f in doc._.srl_frames] == list(map(str, tidy._.srl_frames))
    spans = [span for frame in doc._.srl_frames for span in frame.arguments]
    assert not any(span[0].is_space or span[-1].is_space for span in spans)


def test_dropped_tokens_shift_nothing(run):
    assert roles(run("no-wordpiece"), "sold")[0]["ARG0"].startswith("Nadia")


def test_a_shared_argument_is_stored(run, srl_nlp):
    stored = DocBin(store_user_data=True, docs=[run("shared-argument")]).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(srl_nlp.vocab)
    assert [roles(doc, verb)[0]["ARG0"] for verb in ("painted", "sold")] == ["Nadia", "Nadia"]


def test_given_tokens_stay(run):
    doc = run("pre-tokenised")
    assert [token.text for token in doc] == CASES["pre-tokenised"]["words"]
    assert "to New York" in roles(doc, "moved")[0].values()


def test_a_long_sentence_is_labelled_whole(run):
    doc = run("longer-than-window")
    assert len(list(doc.sents)) == 1
    assert roles(doc, "listed")[0]["ARG0"] == "Nadia"
