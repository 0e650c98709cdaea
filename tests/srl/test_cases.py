"""The shipped labeller on the inputs of cases.jsonl, which are model-labelled."""

from pathlib import Path

import numpy as np
import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_semtable.srl.names import role_name
from spacy_semtable.srl.network.spans import best_spans, without_repeats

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
    "longer-than-window": {"sold": [{"ARG0": "Piet", "ARG1": "the van"}]},
    "instruction": {
        "Click": [{"ARG0": None, "ARG1": "Save"}],
        "restart": [{"ARG0": None, "ARG1": "the router"}],
    },
    "distant-subject": {
        verb: [{"ARG0": "The night porter"}]
        for verb in "locked counted swept filled walking".split()
    },
    "control": {"water": [{"ARG0": "Piet"}]},
    "repeated-verb": {"chose": [{"ARG0": "Ada", "ARG1": "red"}, {"ARG0": "Omar", "ARG1": "blue"}]},
    "irregular-verb": {"bit": [{"ARG0": "The dog"}]},
    "amount": {"raised": [{"ARGM-TMP": None}]},
    "tab-and-line-break": {"repaired": [{"ARG1": "The pier", "ARG0": "by divers"}]},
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


@pytest.mark.parametrize(
    "text, roleset",
    [
        ("The dog bit the postman.", "bite.01"),
        ("Ada wove a basket.", "weave.01"),
        ("The bee stung Tom.", "sting.01"),
    ],
)
def test_an_irregular_form_gets_its_lemma(srl_nlp, text, roleset):
    assert [frame.roleset for frame in srl_nlp(text)._.srl_frames] == [roleset]


def test_an_amount_is_an_extent(run):
    (found,) = roles(run("amount"), "raised")
    assert "by a quarter point" in (found.get("ARG2"), found.get("ARGM-EXT"))


@given(st.integers(0, 10**6))
def test_no_core_role_comes_twice_whatever_the_scores(seed):
    scores, blocked = np.random.default_rng(seed).normal(size=(9, 3, 3)), np.arange(9) == 4
    (free,) = best_spans(scores[None], blocked[None])
    found = without_repeats(scores, blocked, free, {0, 1})
    assert all(sum(role == core for role, _, _ in found) <= 1 for core in (0, 1))
    assert not any(start <= 4 < end for _, start, end in found)
    assert without_repeats(scores, blocked, found, {0, 1}) == found


@pytest.mark.parametrize(
    "roleset, role, name",
    [
        ("give.01", "ARG2", "recipient"),
        ("raise.01", "ARG2", "amount"),
        ("live.01", "ARG0", "agent"),
        ("specialize.01", "ARG0", "agent"),
        ("bear.01", "ARG0", "agent"),
        ("buy.01", "ARG0", "buyer"),
        ("buy.01", "C-ARG1", "thing bought"),
        ("zorb.01", "ARG0", "agent"),
        (None, "ARG2", "detail"),
    ],
)
def test_role_names_are_real_words(roleset, role, name):
    assert role_name(roleset, role, {}) == name


def test_frames_follow_a_doc_that_is_cut_or_joined(srl_nlp):
    doc = srl_nlp("Ada sold the boat. Piet built a bridge. Tom paid.")
    wanted = list(map(str, doc._.srl_frames))
    parts = [sentence.as_doc(copy_user_data=True) for sentence in doc.sents]
    assert [[str(frame) for frame in part._.srl_frames] for part in parts] == [
        [each] for each in wanted
    ]
    parts = [srl_nlp(sentence.text) for sentence in doc.sents]
    assert list(map(str, Doc.from_docs(parts)._.srl_frames)) == wanted
    assert [str(f) for f in doc[1:4].as_doc(copy_user_data=True)._.srl_frames] == [
        "[V: sold] [ARG1: the boat]"
    ]


def test_given_tokens_stay(run):
    doc = run("pre-tokenised")
    assert [token.text for token in doc] == CASES["pre-tokenised"]["words"]
    assert "to New York" in roles(doc, "moved")[0].values()


def test_a_long_sentence_is_labelled_whole(run):
    doc = run("longer-than-window")
    assert len(list(doc.sents)) == 1
    assert roles(doc, "listed")[0]["ARG0"] == "Nadia"
