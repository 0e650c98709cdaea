"""`semtable_srl` with its shipped weights."""

import itertools
import pickle
import socket

import huggingface_hub
import numpy as np
import pytest
import spacy
import srsly
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

from spacy_semtable import make_question_doc
from spacy_semtable.srl import Frame
from spacy_semtable.srl.network.spans import END, INSIDE, START, best_spans, log_partition

TEXTS = [
    "Ines Valk designed the bridge.",
    "The engineer who built the tunnel was born in Tartu, and she still lives there.",
    "Green paint.",
    "Nadia sold " + "a boat, a van, " * 90 + "and Piet bought a house.",
    "why did the council close the road",
]


def lines(doc):
    return [(frame.roleset, str(frame)) for frame in doc._.srl_frames]


def test_a_frame_has_a_roleset_and_role_names(srl_nlp):
    (frame,) = srl_nlp(TEXTS[0])._.srl_frames
    assert str(frame) == "[ARG0: Ines Valk] [V: designed] [ARG1: the bridge]"
    assert (frame.roleset, frame.kind) == ("design.01", "verb")
    assert frame.role_names == {"ARG0": "designer", "ARG1": "thing designed"}


def test_references_are_kept(srl_nlp):
    built = srl_nlp(TEXTS[1])._.srl_frames[0]
    assert ("R-ARG0", "who") in [(span.label_, span.text) for span in built.arguments]


def test_it_splits_sentences_where_none_are_set(srl_nlp):
    doc = srl_nlp("Dr. Valk sold the boat. Green paint.\n- Ada bought it")
    assert [len(sentence._.srl_frames) for sentence in doc.sents] == [1, 0, 1]


def test_it_finds_verbs_without_an_object(srl_nlp):
    doc = srl_nlp("Dr. Valk sails. Green paint.\n- Ada sings")
    assert [len(sentence._.srl_frames) for sentence in doc.sents] == [1, 0, 1]


def test_it_follows_given_boundaries(srl_nlp):
    words, starts = "We ate She sang".split(), [True, False, True, False]
    doc = srl_nlp(Doc(srl_nlp.vocab, words, sent_starts=starts))
    assert [token.is_sent_start for token in doc] == starts
    assert list(map(str, doc._.srl_frames))[1] == "[ARG0: She] [V: sang]"


def test_it_labels_only_sentences_without_frames(srl_nlp):
    doc = srl_nlp.make_doc("Tom left. Ada sang. Piet slept.")
    doc[3:6]._.srl_frames = [Frame(doc[4:5], "mine.01", [Span(doc, 3, 4, "ARG5")])]
    assert [frame.roleset for frame in srl_nlp(doc)._.srl_frames][1] == "mine.01"
    assert [len(sentence._.srl_frames) for sentence in doc.sents] == [1, 1, 1]


def test_it_labels_a_question_docs_own_sentences(srl_nlp):
    doc = srl_nlp(make_question_doc(srl_nlp, "who sings", [["T", ["We ate", "", "She sang"]]]))
    assert [len(sentence._.srl_frames) for sentence in doc.sents] == [1, 1, 1]


@pytest.fixture(scope="module")
def exact(build, tmp_path_factory):
    """Every setting off its default."""
    rolesets = tmp_path_factory.mktemp("names") / "rolesets.json"
    srsly.write_json(rolesets, {"design.01": {"roles": {"ARG1": "creation"}}})
    config = {"predicates": "all", "quantize": False, "batch_size": 2, "rolesets": str(rolesets)}
    return build("semtable_srl", **config)


def test_all_predicates_include_nouns(srl_nlp, exact):
    text = "The council's decision to close the road surprised us."
    verbs, every = (
        {f.predicate.text: f.kind for f in n(text)._.srl_frames} for n in (srl_nlp, exact)
    )
    assert verbs == {"close": "verb", "surprised": "verb"}
    assert every == verbs | {"decision": "noun"}


def test_role_names_come_from_a_rolesets_file(exact):
    assert exact(TEXTS[0])._.srl_frames[0].role_names == {"ARG0": "designer", "ARG1": "creation"}


def test_int8_and_float_agree(srl_nlp, exact):
    assert [lines(exact(text)) for text in TEXTS[:2]] == [lines(srl_nlp(t)) for t in TEXTS[:2]]


@pytest.mark.parametrize("name", ["srl_nlp", "exact"])
def test_a_short_sentence_beside_a_very_long_one(name, request):
    nlp = request.getfixturevalue(name)
    assert list(map(lines, nlp.pipe(TEXTS))) == [lines(nlp(text)) for text in TEXTS]


@settings(max_examples=40)
@given(st.data())
def test_any_text_gets_the_same_sound_frames_in_any_batch(srl_nlp, any_text, data):
    texts = data.draw(st.lists(any_text | st.sampled_from(TEXTS[:3]), min_size=2, max_size=5))
    docs = list(srl_nlp.pipe(texts, batch_size=data.draw(st.integers(2, 5))))
    assert list(map(lines, docs)) == [lines(srl_nlp(text)) for text in texts]
    for frame in (frame for doc in docs for frame in doc._.srl_frames):
        spans = [frame.predicate, *frame.arguments]
        tokens = [token.i for span in spans for token in span]
        assert len(tokens) == len(set(tokens))
        assert all(span.text == span.text.strip() != "" for span in spans)


def test_a_trained_pipelines_annotations_are_left_alone(english, srl_nlp):
    text = "Ines Valk designed the bridge in 1990\n\nShe was born in Tartu; Ada was not."
    doc = english(text)
    before = doc.to_json()
    assert srl_nlp.get_pipe("semtable_srl")(doc).to_json() == before
    assert {"designed", "born"} <= {frame.predicate.text for frame in doc._.srl_frames}


def test_it_pickles_before_its_weights_load(build, srl_nlp):
    nlp = pickle.loads(pickle.dumps(build("semtable_srl")))
    assert lines(nlp(TEXTS[1])) == lines(srl_nlp(TEXTS[1]))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"predicates": "nouns"}, "verbs"),
        ({"batch_size": 0}, "batch_size must be at least 1"),
        ({"pretrained": None}, "has no weights, since pretrained is null"),
        ({"pretrained": "fast"}, "No labeller weights at 'fast'"),
        ({"pretrained": __file__}, "damaged"),
        ({"encoder": "./no/such/folder"}, "Cannot load the encoder './no/such/folder'"),
    ],
)
def test_a_bad_setting_is_named(build, config, message):
    with pytest.raises((ValueError, OSError), match=message):
        build("semtable_srl", **config)("Tom sails.")


def test_another_base_encoder_is_refused(build, toy_encoder):
    with pytest.raises(ValueError, match="its weights or its tokenizer differ"):
        build("semtable_srl", encoder=toy_encoder)("Tom sails.")


@pytest.fixture
def unplugged(monkeypatch):
    """The hosts that were looked up. None is found."""
    hosts = []

    def refuse(host, *args, **kwargs):
        hosts.append(host)
        raise socket.gaierror("This test is offline.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    huggingface_hub.close_session()
    return hosts


def test_a_downloaded_encoder_needs_no_network(build, srl_nlp, request):
    wanted = lines(srl_nlp(TEXTS[0]))
    hosts = request.getfixturevalue("unplugged")
    assert lines(build("semtable_srl")(TEXTS[0])) == wanted and hosts == []


def test_without_network_or_encoder_it_says_how_to_supply_one(build, unplugged):
    with pytest.raises(OSError, match="Without a network, download .* give its folder"):
        build("semtable_srl", encoder="example/never-downloaded")(TEXTS[0])
    assert len(unplugged) < 3  # it does not try again and again


def test_the_factory_loads_nothing():
    nlp = spacy.blank("en")
    nlp.add_pipe("semtable_srl", config={"pretrained": "missing", "encoder": "missing"})
    assert nlp.pipe_labels == {"semtable_srl": []}


def labellings(blocked, roles, at=0):
    if at == len(blocked):
        yield []
        return
    yield from labellings(blocked, roles, at + 1)
    for end, role in itertools.product(range(at + 1, len(blocked) + 1), range(roles)):
        if not any(blocked[at:end]):
            yield from ([(role, at, end), *rest] for rest in labellings(blocked, roles, end))


@pytest.mark.parametrize("seed", range(5))
def test_decoding_agrees_with_trying_every_labelling(seed):
    scores = np.random.default_rng(seed).normal(size=(1, 5, 3, 2)).astype("float32")
    blocked, own = np.arange(5)[None] == seed, scores[0]
    every = list(labellings(blocked[0], 2))
    totals = [
        sum(own[i, START, r] + own[i:j, INSIDE, r].sum() + own[j - 1, END, r] for r, i, j in spans)
        for spans in every
    ]
    assert best_spans(scores, blocked) == [every[np.argmax(totals)]]
    partition = log_partition(torch.tensor(scores), torch.tensor(blocked)).item()
    assert partition == pytest.approx(np.logaddexp.reduce(totals), abs=1e-4)
