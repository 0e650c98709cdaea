"""`doc._.possible_facts`, with scores that the tests fix."""

import pickle

import pytest
from spacy.tokens import DocBin

from spacy_semtable import make_question_doc
from spacy_semtable.engine import find_support
from spacy_semtable.support.candidates import find_candidates
from spacy_semtable.support.selection import choose_possible

QUESTION = "May I consult on the side?"
RULES = "# Not OK\n\n- Consult for other companies\n- Sell our code\n\n# Lunch\n\nLunch is free."
PASSAGES = ["Ask Mara first. Rye is dark.", "Side jobs need approval. It rains."]
SCORES = {"Ask Mara": 0.3, "Side jobs": 0.4, "Rye": 0.9}


def texts(facts):
    return [fact.text for fact in facts]


@pytest.mark.parametrize(
    "scores, facts, possible",
    [
        (SCORES, ["Rye is dark."], ["Side jobs need approval.", "Ask Mara first."]),
        ({"Ask Mara": 0.4, "Side jobs": 0.3}, [], ["Ask Mara first.", "Side jobs need approval."]),
        ({"Ask Mara": 1e-9}, [], []),
    ],
)
def test_three_outcomes(fast_nlp, answer, fix_scores, scores, facts, possible):
    fix_scores(scores)
    doc = answer(fast_nlp, QUESTION, PASSAGES)
    assert (texts(doc._.supporting_facts), texts(doc._.possible_facts)) == (facts, possible)


def test_the_floor_is_the_models(fast_nlp, answer, fix_scores):
    floor = find_support(fast_nlp)._weights.loaded().floor({}, 1.0)
    fix_scores({"Ask Mara": floor, "Side jobs": floor * 0.99})
    assert texts(answer(fast_nlp, QUESTION, PASSAGES)._.possible_facts) == ["Ask Mara first."]


@pytest.mark.parametrize(
    "selection, counts",
    [({"top_k": 0}, (0, 0)), ({"top_k": 2}, (1, 1)), ({"min_facts": 2}, (2, 1))]
    + [({"threshold": 1}, (0, 3)), ({"threshold": 0}, (4, 0))],
)
def test_the_settings(fast_nlp, answer, fix_scores, selection, counts):
    fix_scores(SCORES)
    doc = answer(fast_nlp, QUESTION, PASSAGES, **selection)
    assert (len(doc._.supporting_facts), len(doc._.possible_facts)) == counts


def test_a_possible_fact_marks_no_answer(fast_nlp, answer, fix_scores):
    fix_scores({"Ask Mara": 0.4}, answer="Mara")
    assert answer(fast_nlp, QUESTION, PASSAGES)._.answer is None
    assert answer(fast_nlp, QUESTION, PASSAGES, threshold=0.4)._.answer.text == "Mara"


def test_an_item_comes_with_the_heading_that_reverses_it(shipped, answer, fix_scores):
    fix_scores({"Consult": 0.3})
    found = answer(shipped, QUESTION, [RULES])._.possible_facts
    assert texts(found)[:2] == ["- Consult for other companies", "# Not OK"]
    assert found[0].headings == ("Not OK",) and "Lunch is free." not in texts(found)
    assert [f.score for f in found] == sorted((f.score for f in found), reverse=True)


def test_a_step_brings_the_others_and_says_so(default_nlp, answer, fix_scores):
    fix_scores({"Boil": 0.3})
    steps = "To descale it:\n1. Add vinegar.\n2. Boil it.\n3. Rinse it.\n\nIt is red."
    best, *rest = answer(default_nlp, "How do I descale it?", [steps])._.possible_facts
    assert best.text == "2. Boil it."
    assert texts(rest) == ["To descale it:", "1. Add vinegar.", "3. Rinse it."]
    assert [r.linked for f in rest for r in f.reasons if r.table == "companion"] == [(0, 2)] * 3


def test_a_row_keeps_its_header_though_a_fact_has_the_same(shipped, answer, fix_scores):
    fix_scores({"Oslo": 0.9, "Bergen": 0.3})
    table = "| Office | Desks |\n|--|--|\n| {} | 12 |"
    passages = [{"title": name, "text": table.format(name)} for name in ("Oslo", "Bergen")]
    found = answer(shipped, "How many desks are there?", passages)._.possible_facts
    own = texts(fact for fact in found if fact.title == "Bergen")
    assert own == ["| Bergen | 12 |", "| Office | Desks |"]


def test_a_repeat_is_left_out_unless_it_says_something_else(fast_nlp, answer, fix_scores):
    fix_scores({"Keep pets": 0.9, "keep  pets": 0.3})
    leads = {"a": "You may:\n- Keep pets", "b": "You may:\n- keep  pets"}
    leads["c"] = "You may not:\n- keep  pets"
    passages = [{"title": title, "text": text} for title, text in leads.items()]
    found = answer(fast_nlp, "May I keep pets?", passages)._.possible_facts
    others = [(fact.title, fact.text) for fact in found if fact.title != "a"]
    assert others == [("c", "- keep  pets"), ("c", "You may not:")]


def test_a_sentence_longer_than_the_budget_is_still_given(fast_nlp, answer, fix_scores):
    fix_scores({"Staff": 0.4, "Ask Mara": 0.3})
    long = "Staff may not consult " + "for this or that, " * 70 + "or at all."
    assert texts(answer(fast_nlp, QUESTION, [long, *PASSAGES])._.possible_facts) == [long]


def test_one_that_is_made_a_fact_is_no_longer_possible(fast_nlp, answer, fix_scores):
    fix_scores(SCORES)
    doc = answer(fast_nlp, QUESTION, PASSAGES)
    doc._.supporting_facts += doc._.possible_facts[:1]
    assert texts(doc._.possible_facts) == ["Ask Mara first."]


def test_a_doc_without_scores_has_none(fast_nlp):
    gold = make_question_doc(fast_nlp, QUESTION, PASSAGES)
    assert gold._.possible_facts == fast_nlp("No question here.")._.possible_facts == []
    gold._.supporting_facts = [(0, 0)]
    assert gold._.possible_facts == []


def test_candidates_are_found_once_for_every_floor(fast_nlp):
    (found,) = find_support(fast_nlp).predict([make_question_doc(fast_nlp, QUESTION, [RULES])])
    scores = [[0.0, 0.3, 0.1, 0.0, 0.02]]
    once = find_candidates(found.prepared, scores, [], 0.0)
    for floor, wanted in ((0.4, []), (0.2, [1, 0]), (0.1, [1, 0, 2]), (0.01, [1, 0, 2, 4])):
        for candidates in (once, find_candidates(found.prepared, scores, [], floor)):
            assert [i for _, i in choose_possible(candidates, [], floor)] == wanted


def test_they_survive_storing(fast_nlp, answer, fix_scores):
    fix_scores(SCORES)
    doc = answer(fast_nlp, QUESTION, PASSAGES)
    wanted = [fact.to_dict(reasons=True) for fact in doc._.possible_facts]
    assert [(each["score"], bool(each["reasons"])) for each in wanted] == [(0.4, True), (0.3, True)]
    data = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    (stored,) = DocBin().from_bytes(data).get_docs(fast_nlp.vocab)
    for each in (stored, pickle.loads(pickle.dumps(doc)), doc.copy()):
        assert [fact.to_dict(reasons=True) for fact in each._.possible_facts] == wanted


def test_they_come_back_from_other_processes(run_offline):
    script = """
        import json
        import spacy
        from spacy_semtable import make_question_doc

        if __name__ == "__main__":
            nlp = spacy.blank("en")
            nlp.add_pipe("semtable_support", config={"pretrained": "fast", "threshold": 1})

            def run(**options):
                docs = [make_question_doc(nlp, "Who ran?", [f"{n} ran."]) for n in ("Ann", "Bo")]
                done = nlp.pipe(docs, batch_size=1, **options)
                return [[fact.to_dict(True) for fact in doc._.possible_facts] for doc in done]

            print(json.dumps([run(n_process=2), run()]))
    """
    apart, alone = run_offline(script)
    assert apart == alone
    assert [[fact["text"] for fact in facts] for facts in apart] == [["Ann ran."], ["Bo ran."]]


@pytest.mark.parametrize("version, lacks", [(1, {"answers", "threshold"}), (2, set())])
def test_an_earlier_record_has_none_and_can_be_changed(
    fast_nlp, answer, fix_scores, version, lacks
):
    fix_scores(SCORES)
    doc = answer(fast_nlp, QUESTION, PASSAGES)
    record = doc.user_data["semtable.support"]
    kept = {name: record[name] for name in record.keys() - {"possible", *lacks}}
    doc.user_data["semtable.support"] = kept | {"version": version}
    assert (texts(doc._.supporting_facts), doc._.possible_facts) == (["Rye is dark."], [])
    doc._.supporting_facts = [(0, 0)]
    assert (doc._.supporting_facts[0].score, doc._.possible_facts, doc._.answer) == (0.3, [], None)
