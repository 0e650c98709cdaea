import spacy
from spacy import displacy
from spacy.tokens import Doc, Span

from spacy_semtable import displacy_frames
from spacy_semtable.srl import Frame


def test_each_frame_is_drawn_over_its_sentence():
    doc = spacy.blank("en")("It rains. Valk designed the bridge.")
    assert displacy_frames(doc) == []
    arguments = [Span(doc, 3, 4, "ARG0"), Span(doc, 5, 7, "ARG1")]
    doc._.srl_frames = [Frame(doc[1:2]), Frame(doc[4:5], "design.01", arguments)]
    rains, designed = displacy_frames(doc)
    assert displacy_frames(doc[3:]) == [designed]
    assert (rains["title"], rains["tokens"]) == ("rains", ["It", "rains", "."])
    assert designed["title"] == "design.01 (ARG0: designer, ARG1: thing designed)"
    spans = [(s["label"], s["start_token"], s["end_token"]) for s in designed["spans"]]
    assert spans == [("V", 1, 2), ("ARG0", 0, 1), ("ARG1", 2, 4)]


def test_users_text_is_escaped_once():
    doc = Doc(spacy.blank("en").vocab, ["<u>", "<b>", "<i>"])
    doc._.srl_frames = [Frame(doc[1:2], None, [Span(doc, 0, 1, "<s>")])]
    page = displacy.render(displacy_frames(doc), style="span", manual=True)
    assert all(f"<{tag}>" not in page and f"&lt;{tag}&gt;" in page for tag in "ubis")
    assert "&amp;" not in page
