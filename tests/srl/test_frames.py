"""Frames in a Doc, whoever found them."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_semtable.srl import Frame
from spacy_semtable.srl.names import role_name
from spacy_semtable.srl.scorer import score_srl

NLP = spacy.blank("en")
TEXT = "Ines Valk designed the bridge. Ada sings. Green paint."


def designed(doc, thing="ARG1", **more):
    return Frame(doc[2:3], "design.01", [Span(doc, 0, 2, "ARG0"), Span(doc, 3, 5, thing)], **more)


def sings(doc):
    return Frame(doc[7:8], "sing.01", [Span(doc, 6, 7, "ARG0")])


def lines(holder):
    frames = holder._.srl_frames
    return frames and list(map(str, frames))


DESIGNED, SINGS = "[ARG0: Ines Valk] [V: designed] [ARG1: the bridge]", "[ARG0: Ada] [V: sings]"


@pytest.fixture
def doc():
    return NLP(TEXT)


def test_assigned_frames_label_the_whole_doc(doc):
    assert doc._.srl_frames == [] and doc[:6]._.srl_frames is None
    doc._.srl_frames = [sings(doc), designed(doc)]
    assert lines(doc) == [DESIGNED, SINGS]
    assert [lines(doc[:6]), lines(doc[6:9]), lines(doc[9:])] == [[DESIGNED], [SINGS], []]
    doc._.srl_frames = None
    assert doc[:6]._.srl_frames is None


def test_assigning_to_a_sentence_leaves_the_others(doc):
    doc[6:9]._.srl_frames = [sings(doc)]
    assert [lines(doc[:6]), lines(doc[6:9]), lines(doc[9:])] == [None, [SINGS], None]
    doc._.srl_frames = [designed(doc), sings(doc)]
    doc[6:9]._.srl_frames = []
    assert [lines(doc[:6]), lines(doc[6:9]), lines(doc[9:])] == [[DESIGNED], [], []]


@pytest.mark.parametrize(
    "copy",
    [
        Doc.copy,
        lambda doc: Doc(NLP.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
    ],
    ids=["copy", "bytes", "pickle"],
)
def test_a_copy_has_its_own_frames(doc, copy):
    doc._.srl_frames = [designed(doc)]
    other = copy(doc)
    other[6:9]._.srl_frames = [sings(other)]
    assert (lines(doc), lines(other)) == ([DESIGNED], [DESIGNED, SINGS])


def test_frames_survive_merged_tokens(doc):
    doc._.srl_frames = [designed(doc), sings(doc)]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert lines(doc) == [DESIGNED, SINGS]


def test_given_role_names_are_kept(doc):
    doc._.srl_frames = [designed(doc, role_names={"ARG1": "creation"})]
    other = NLP(TEXT)
    other._.srl_frames = doc._.srl_frames
    assert other._.srl_frames[0].role_names == {"ARG0": "designer", "ARG1": "creation"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda doc: "designed", "needs a Span"),
        (lambda doc: Frame(doc[2]), "needs a Span"),
        (lambda doc: Frame(doc[2:2]), "must not be empty"),
        (lambda doc: Frame(NLP("Other text")[:1]), "must belong to this text"),
        (lambda doc: Frame(doc[2:3], None, [doc[:2]]), "needs its role"),
        (lambda doc: Frame(doc[2:3], [Span(doc, 0, 2, "ARG0")]), "roleset"),
        (lambda doc: Frame(doc[2:3], kind="VERB"), "verb, noun, adjective"),
    ],
)
def test_a_bad_frame_is_refused(doc, make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        doc._.srl_frames = [make(doc)]
    assert doc[:]._.srl_frames is None


def test_a_frame_of_another_sentence_is_refused(doc):
    with pytest.raises(ValueError, match="must lie in the sentence"):
        doc[:6]._.srl_frames = [sings(doc)]


@pytest.mark.parametrize(
    ("roleset", "role", "name"),
    [
        ("design.01", "ARG0", "designer"),
        ("design.01", "R-ARG1", "thing designed"),
        ("run.01", "ARG0", "agent"),
        ("carry.01", "ARG1", "thing carried"),
        ("direct.01", "ARG0", "director"),
        ("write.01", "C-ARG1", "thing written"),
        ("set_up.03", "ARG1", "thing set up"),
        ("sell.01", "ARGM-TMP", "time"),
        (None, "ARG0", "agent"),
        ("fly.01", "ARG0", "agent"),
        ("see.01", "ARG0", "agent"),
    ],
)
def test_plain_role_names(roleset, role, name):
    assert role_name(roleset, role, {}) == name


def test_scores_by_hand():
    predicted, gold = NLP(TEXT), NLP(TEXT)
    gold._.srl_frames = [designed(gold), sings(gold)]
    predicted._.srl_frames = [designed(predicted, thing="ARG2")]
    scores = score_srl([Example(predicted, gold)])
    names = ("srl_p", "srl_r", "srl_f", "srl_predicate_f", "srl_roleset_acc")
    assert [scores[name] for name in names] == pytest.approx([1 / 2, 1 / 3, 2 / 5, 2 / 3, 1])


def test_only_sentences_with_gold_frames_are_scored():
    predicted, gold = NLP(TEXT), NLP(TEXT)
    predicted._.srl_frames = [designed(predicted), sings(predicted)]
    assert score_srl([Example(predicted, gold)])["srl_f"] is None
    gold[6:9]._.srl_frames = [sings(gold)]
    assert score_srl([Example(predicted, gold)])["srl_f"] == 1


def test_scoring_other_text_is_refused():
    predicted, gold = NLP(" " + TEXT), NLP(TEXT)
    gold._.srl_frames = [sings(gold)]
    with pytest.raises(ValueError, match="same text"):
        score_srl([Example(predicted, gold)])
