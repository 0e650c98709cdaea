"""Slides give what they show, and their notes."""

from pptx import Presentation

from spacy_semtable.library.formats.powerpoint import read_pptx


def add_slide(deck, title, text):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = title, text
    return slide


def test_slides_keep_their_numbers_past_hidden_and_untitled_ones(saved, lines):
    deck = Presentation()
    add_slide(deck, "Sales rose by a tenth.", "North").notes_slide.notes_text_frame.text = "Smile."
    add_slide(deck, "Draft", "Unsure")._element.set("show", "0")
    add_slide(deck, "", "South")
    found = read_pptx(saved(deck))
    assert lines(found) == ["# Sales rose by a tenth.", "- North", "Smile.", "# Slide 3", "- South"]
    assert (found.unit, [block.places[0] for block in found.blocks]) == ("slide", [1, 1, 1, 3, 3])


def test_struck_hidden_and_raised_text(saved, lines):
    slide = add_slide(deck := Presentation(), "Water", "It held 10")
    for text, name, value in [("4", "baseline", "30000"), ("5", "strike", "dblStrike")]:
        run = slide.placeholders[1].text_frame.paragraphs[0].add_run()
        run.text = text
        run.font._element.set(name, value)
    box = slide.shapes.add_textbox(0, 0, 9, 9)
    box.text = "Unseen"
    box._element.nvSpPr.cNvPr.set("hidden", "1")
    assert lines(read_pptx(saved(deck))) == ["# Water", "- It held 10⁴"]


def test_a_tables_first_row_is_its_header(saved, lines):
    slide = add_slide(deck := Presentation(), "Terms", "")
    table = slide.shapes.add_table(2, 2, 0, 0, 99, 99).table
    for cell, text in zip(table.iter_cells(), ["Term", "Meaning", "Let", "Rent"], strict=True):
        cell.text = text
    assert lines(read_pptx(saved(deck))) == ["# Terms", "header: Term | Meaning", "row: Let | Rent"]
