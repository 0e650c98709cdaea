import pytest
import spacy
from spacy.tokens import DocBin

from spacy_semtable import make_question_doc, render
from spacy_semtable.display.view import make_view


def sentences(view):
    return {each.key: each for passage in view.passages for each in passage.sentences}


def test_chain_leads_from_the_question_over_the_bridge(bridge):
    (first, _), (second, _) = make_view(bridge).chain
    assert (first.fact.title, first.source) == ("Orla Bridge", 0)
    assert (second.fact.title, second.source, second.words) == ("Ines Valk", 1, ["Ines Valk"])


def test_a_link_to_a_title_shows_the_words_that_name_it(default_nlp):
    passages = [
        {"title": "Orla Bridge", "text": "Ines Valk designed the Orla Bridge."},
        {"title": "Ines Valk", "text": "Ines Valk is an engineer. She was born in Tartu."},
    ]
    question = "Where was the designer of the Orla Bridge born?"
    link, _ = make_view(default_nlp(make_question_doc(default_nlp, question, passages))).chain[-1]
    assert (link.fact.text, link.source, link.words) == ("She was born in Tartu.", 1, ["Ines Valk"])


def test_heat_maps_hold_every_filled_cell_with_its_words(bridge):
    tables = bridge._.role_tables[2][0]
    rich, paper = sentences(make_view(bridge))[2, 0].tables
    assert {each.name for each in rich + paper} == set(tables) and len(paper) == 9
    for each in rich + paper:
        cells = [row.cells[c] for row in each.rows for c in each.columns if c in row.cells]
        table = tables[each.name]
        assert [value for value, _ in cells] == table[table != 0].tolist()
        assert all(words for _, words in cells)


def test_worked_example_is_drawn_as_in_the_paper(worked_example):
    rich, paper = sentences(make_view(worked_example))[0, 0].tables
    drawn = next(each for each in paper if each.name == "q_feature_a")
    assert not rich and drawn.columns == ["V", "ARG0", "ARG1", "ARGM-TMP"]
    assert {row.label: list(row.cells) for row in drawn.rows} == {
        "1.1 eats": ["V", "ARG1"],
        "1.2 eats": ["V"],
        "1.3 eats": ["V", "ARGM-TMP"],
    }
    _, words = drawn.rows[2].cells["ARGM-TMP"]
    assert [worked_example.text[start:end] for start, end in words] == ["at night", "night"]
    assert "Roles of the question that match the passages" in render(worked_example)


def test_fast_model_has_tables_without_frames(ask):
    page = render(ask())
    assert "Role tables" in page and 'class="frame"' not in page and "q_feature" not in page


def test_stored_doc_gives_the_same_page(bridge):
    data = DocBin(store_user_data=True, docs=[bridge]).to_bytes()
    (stored,) = DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab)
    assert render(stored) == render(bridge)


@pytest.mark.parametrize("passages", [[], [""], [["Blank", ["", " "]]]])
def test_no_text(ask, passages):
    assert "Nothing on this. There is no text." in render(ask(passages=passages))


def test_nothing_on_the_subject(ask, fix_scores):
    fix_scores({"Rye": 1e-9})
    page = render(ask(threshold=0.5))
    assert "Nothing on this in 3 passages." in page and "From question to facts" not in page


def test_many_passages_give_a_small_page(ask):
    passages = [f"Ferry {n} sails at noon. It has {n} seats." for n in range(2000)]
    page = render(ask(passages=[*passages, "Ines Valk designed the Orla Bridge."]))
    assert len(page) < 200_000
    assert "Ines Valk designed the Orla Bridge." in page and "1,951 more" in page


def test_long_passage_explains_only_its_best_sentences(ask):
    view = make_view(ask(passages=[" ".join(f"Bridge {n} is old." for n in range(160))]))
    shown = sentences(view).values()
    assert (len(shown), sum(s.explained for s in shown)) == (160, 150)
    assert sum(s.tables is not None for s in shown) == 50


def test_unscored_doc_is_refused():
    nlp = spacy.blank("en")
    for doc in (nlp("No question."), make_question_doc(nlp, "Why?", ["Because."])):
        with pytest.raises(ValueError, match="Run semtable_support"):
            render(doc)
