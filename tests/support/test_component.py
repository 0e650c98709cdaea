"""`semtable_support` with its shipped weights: its output, settings and place in a pipeline."""

import unicodedata

import numpy as np
import pytest
import spacy
from spacy.tokens import Span

from spacy_semtable import ROLES, explain, make_question_doc
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.srl import Frame

ALL = [(p, i) for p in range(3) for i in range(2)]
PLAIN = "Who designed the Orla Bridge? Rye bread is dark.\n\nInes Valk designed the Orla Bridge."


def best(doc, count):
    return sorted(sorted(ALL, key=lambda key: -doc._.sentence_scores[key[0]][key[1]])[:count])


def test_a_fact(shipped, answer, orla):
    doc = answer(shipped, *orla)
    first, second = doc._.supporting_facts
    assert (first.title, first.id, first.meta) == ("Orla Bridge", 7, {"tags": ["a"]})
    assert second.text == second.span.text == "Ines Valk is an engineer who was born in Tartu."
    assert (second.start_char, second.end_char) == (0, len(second.text))
    assert type(second.score) is float and 0 < second.score == doc._.sentence_scores[1][0] <= 1
    assert len({first, second, *doc._.supporting_facts}) == 2


def test_plain_text_that_opens_with_a_question(shipped, keys):
    assert keys(shipped(PLAIN)) == [(1, 0)]


@pytest.mark.parametrize("text", ["", " \n", "Tom eats bread. Who sings?", "Who sings?"])
def test_text_without_a_question_or_passages_has_no_facts(shipped, text):
    doc = shipped(text)
    assert doc._.supporting_facts == doc._.sentence_scores == doc._.role_tables == []


@pytest.mark.parametrize(
    ("selection", "count"),
    [
        ({"threshold": 0}, 6),
        ({"threshold": 1}, 0),
        ({"threshold": 0, "top_k": 3}, 3),
        ({"top_k": 0}, 0),
        ({"threshold": 1, "min_facts": 1}, 1),
        ({"min_facts": 99}, 6),
        ({"min_facts": 4, "top_k": 1}, 1),
    ],
)
def test_selection_in_the_config_or_in_a_call(
    build, fast_nlp, answer, keys, orla, selection, count
):
    configured = answer(build("semtable_support", pretrained="fast", **selection), *orla)
    docs = [make_question_doc(fast_nlp, *orla)]
    (piped,) = fast_nlp.pipe(docs, component_cfg={"semtable_support": selection})
    assert keys(configured) == keys(answer(fast_nlp, *orla, **selection)) == keys(piped)
    assert keys(piped) == best(piped, count)
    assert piped._.sentence_scores == answer(fast_nlp, *orla)._.sentence_scores


def test_a_fact_scores_at_least_the_threshold(fast_nlp, answer, keys, orla):
    score = answer(fast_nlp, *orla)._.sentence_scores[0][1]
    assert (0, 1) in keys(answer(fast_nlp, *orla, threshold=score))
    assert (0, 1) not in keys(answer(fast_nlp, *orla, threshold=np.nextafter(score, 1)))
    assert keys(answer(fast_nlp, *orla)) == [(0, 0), (1, 0)]


@pytest.mark.parametrize(
    ("setting", "value"),
    [("threshold", 50), ("threshold", float("nan")), ("top_k", -1), ("top_k", 1.5)]
    + [("min_facts", None), ("threshold", "0.5"), ("treshold", 0.5)],
)
def test_a_bad_setting_in_a_call_is_named(fast_nlp, answer, orla, setting, value):
    with pytest.raises((ValueError, TypeError), match=setting):
        answer(fast_nlp, *orla, **{setting: value})


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"threshold": -1}, "threshold must be"),
        ({"shortlist": 0}, "shortlist must be"),
        ({"shortlist": "all"}, "shortlist must be"),
        ({"batch_size": 0}, "batch_size must be"),
        ({"pretrained": None}, "has no weights, since pretrained is null"),
        ({"pretrained": "quick"}, "No support weights at 'quick'"),
        ({"pretrained": __file__}, "damaged"),
        ({"model": {"@architectures": "semtable.PaperCNN.v1"}}, "weights are a ReaderCNN's"),
        ({"model": {"@architectures": "semtable.RoleCNN.v1"}}, 'a ReaderCNN.*"lexical"'),
        ({"model": {"@architectures": "semtable.ReaderCNN.v1", "filters": 3}}, "filters = 3"),
        ({"store": "missing.sqlite"}, "no passage store at missing.sqlite"),
        ({"encoder": "./missing"}, "Cannot load the encoder './missing'.*--encoder"),
    ],
)
def test_a_bad_setting_in_the_config_is_named(build, answer, orla, config, message):
    with pytest.raises((ValueError, OSError), match=message):
        answer(build("semtable_support", **config), *orla)


@pytest.mark.parametrize(("shortlist", "kept"), [(1, 1), (2, 2), (20, 20), (None, 23), (99, 23)])
def test_the_shortlist_keeps_so_many_passages(build, answer, orla, shortlist, kept):
    passages = orla[1] + [f"Room {n} has a window. It faces gate {n}." for n in range(20)]
    nlp = build("semtable_support", pretrained="fast", shortlist=shortlist)
    doc = answer(nlp, orla[0], passages)
    scored = [[score > 0 for score in scores] for scores in doc._.sentence_scores]
    assert scored == [[each is not None for each in tables] for tables in doc._.role_tables]
    assert scored.count([True, True]) == kept and scored.count([False, False]) == 23 - kept


def test_only_sentences_that_may_matter_are_labelled(default_nlp, lexical_nlp, answer, orla):
    def labelled(nlp):
        doc = answer(nlp, *orla)
        return {key for key in ALL if explain(doc, *key).span._.srl_frames is not None}

    assert {(0, 0), (1, 0)} <= labelled(default_nlp) < labelled(lexical_nlp) == set(ALL[:4])


def test_tables_name_their_axes(default_nlp, answer, orla):
    tables = answer(default_nlp, *orla)._.role_tables[0][0]
    papers = [name for name in tables if not tables.channels(name)]
    assert len(papers) == 9 < len(tables)
    for name, table in tables.items():
        assert isinstance(table, np.ndarray) and table.shape[-1] == len(tables.columns(name))
        if name in papers:
            assert tables.columns(name) == ROLES and set(table.flat) <= {0, 1}
        else:
            assert len(table) == len(tables.channels(name))


def test_fast_loads_no_encoder(build, answer, single, tmp_path):
    nlp = build("semtable_support", pretrained="fast", encoder="./missing", labeller="missing")
    doc = answer(nlp, *single, min_facts=1)
    assert doc._.supporting_facts[0].reasons and doc._.srl_frames == []
    nlp.to_disk(tmp_path)
    assert {path.name for path in (tmp_path / "semtable_support").iterdir()} == {
        "support",
        "NOTICE",
    }
    assert "CC BY-SA 4.0" in (tmp_path / "semtable_support/NOTICE").read_text("utf-8")


def test_predict_leaves_docs_untouched(shipped, orla):
    docs = [make_question_doc(shipped, *orla), shipped.make_doc(PLAIN)]
    before = [doc.to_bytes() for doc in docs]
    assert all(shipped.get_pipe("semtable_support").predict(docs))
    assert [doc.to_bytes() for doc in docs] == before


def test_a_second_run_changes_nothing(shipped, answer, everything, orla):
    doc = answer(shipped, *orla)
    assert everything(shipped(doc.copy())) == everything(doc)


def test_filtering_facts_keeps_their_scores_and_reasons(fast_nlp, answer, orla):
    doc = answer(fast_nlp, *orla)
    doc._.supporting_facts = kept = doc._.supporting_facts[1:]
    assert [f.to_dict(True) for f in doc._.supporting_facts] == [f.to_dict(True) for f in kept]


def test_after_semtable_srl(default_nlp, srl_nlp, answer, orla, single):
    for question in (orla, single):
        labelled = default_nlp(srl_nlp(make_question_doc(srl_nlp, *question)))
        assert labelled._.sentence_scores == answer(default_nlp, *question)._.sentence_scores
    assert default_nlp(srl_nlp(PLAIN))._.sentence_scores == default_nlp(PLAIN)._.sentence_scores


def test_a_users_frames_need_no_labeller(build, orla):
    nlp = build("semtable_support", labeller="missing", shortlist=None)
    doc = make_question_doc(nlp, *orla)
    at = next(token.i for token in doc if token.text == "designed")
    doc._.srl_frames = frames = [Frame(doc[at : at + 1], None, [Span(doc, at - 6, at, "ARG4")])]
    assert list(map(str, nlp(doc)._.srl_frames)) == list(map(str, frames))
    assert "ARG4" in {reason.role for reason in explain(doc, 0, 0).reasons}


def merge_names(doc):
    with doc.retokenize() as retokenizer:
        for token in doc:
            if token.text in ("Ines", "Orla"):
                retokenizer.merge(doc[token.i : token.i + 2])
    return doc


def test_tokens_merged_before_or_after(default_nlp, answer, everything, keys, orla):
    wanted = answer(default_nlp, *orla)
    assert everything(merge_names(answer(default_nlp, *orla))) == everything(wanted)
    assert keys(default_nlp(merge_names(make_question_doc(default_nlp, *orla)))) == keys(wanted)


def test_after_a_trained_pipeline(english, default_nlp, answer, keys, orla):
    support = default_nlp.get_pipe("semtable_support")
    for doc, alone in (
        (english(make_question_doc(english, *orla)), answer(default_nlp, *orla)),
        (english(PLAIN), default_nlp(PLAIN)),
    ):
        before = doc.to_json()
        assert support(doc).to_json() == before
        assert doc._.sentence_scores == alone._.sentence_scores
    merge = spacy.registry.factories.get("merge_entities")(english, "merge")
    merged = support(merge(english(make_question_doc(english, *orla))))
    assert "Ines Valk" in [token.text for token in merged] and keys(merged) == [(0, 0), (1, 0)]


def test_a_trained_pipeline_as_the_model(english, answer, keys, orla):
    nlp = Engine(Settings(model="en_core_web_sm", top_k=1), pretrained="fast").nlp
    assert nlp.pipe_names == [*english.pipe_names, "semtable_support"]
    assert len(keys(answer(nlp, *orla))) == 1


@pytest.mark.parametrize("model", ["quick", "numpy", ""])
def test_an_unknown_model_is_named(model):
    with pytest.raises(OSError, match=f"There is no model '{model}'"):
        Engine(Settings(model=model)).renew()


def test_the_factory_twice(build, answer, keys, orla):
    nlp = build("semtable_support", pretrained="fast")
    nlp.add_pipe("semtable_support", "again", config={"pretrained": "fast", "threshold": 0})
    assert keys(answer(nlp, *orla)) == ALL


def test_the_error_handler_is_used(build, orla):
    nlp, seen = build("semtable_support", pretrained="missing"), []
    nlp.set_error_handler(lambda name, pipe, docs, error: seen.append((name, type(error))))
    assert list(nlp.pipe([make_question_doc(nlp, *orla)])) == []
    assert seen == [("semtable_support", OSError)]


@pytest.mark.parametrize(
    "passage",
    [" ".join(f"Gate {n} is shut." for n in range(5000)), "the gate is shut and " * 2000],
    ids=["5,000 sentences", "no full stop"],
)
def test_a_very_long_passage_is_scored_whole_without_a_shortlist(build, answer, passage):
    nlp = build("semtable_support", pretrained="fast", shortlist=None)
    doc = answer(nlp, "Who designed the gate?", [passage], threshold=0)
    assert " ".join(fact.text for fact in doc._.supporting_facts) == passage.strip()
    assert all(0 < score < 1 for score in doc._.sentence_scores[0])


def test_decomposed_accents_score_the_same(fast_nlp, answer):
    passage = "Ines Valk designed the bridge. She also designed a café"
    docs = [
        answer(fast_nlp, "Who designed a café?", [unicodedata.normalize(form, passage)])
        for form in ("NFC", "NFD")
    ]
    assert docs[0]._.sentence_scores == docs[1]._.sentence_scores
