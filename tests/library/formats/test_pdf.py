"""Each PDF is drawn here, so that every place on its pages is known."""

import io
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from fpdf import FPDF, FontFace
from PIL import Image

from spacy_semtable.library.formats import pdf as reader
from spacy_semtable.library.formats.pdf import can_read_scans, read_pdf
from spacy_semtable.text import limits

PROSE = (
    "The harbour master keeps a list of every boat that stays in the basin for more than one "
    "night, and sends a copy of it to the council at the end of each month. Owners who leave "
    "without paying are written to twice before the matter goes any further."
)
OTHER = (
    "Visitors may use the showers and the laundry between seven in the morning and ten at night, "
    "provided that they show the card which they were given on arrival. Children under twelve "
    "must be with an adult whenever they are on the pontoons."
)
EXTRA = 'the extra: pip install "spacy-semtable[ocr]"'
needs_ocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="needs the extra `ocr`")


class Sheet(FPDF):
    """A4 in points, from the top left."""

    def __init__(self):
        super().__init__(unit="pt")
        self.set_margins(60, 60)
        self.add_page()
        self.set_font("Helvetica", "", 11)

    def at(self, x, y, text, size=11, style=""):
        self.set_font("Helvetica", style, size)
        self.text(x, y, text)
        return x + self.get_string_width(text)

    def say(self, text, size=11, style="", align="L", indent=0, leading=1.3, font="Helvetica"):
        self.set_font(font, style, size)
        self.set_x(self.l_margin + indent)
        self.multi_cell(0, leading * size, text, align=align, new_x="LMARGIN", new_y="NEXT")
        self.ln(size)

    def lines(self, texts, y=200):
        for i, text in enumerate(texts):
            self.at(60, y + 14 * i, text)

    def figures(self, y, label, *cells, style=""):
        """The cells end at 400 and 500."""
        self.at(60, y, label, 10, style)
        for right, cell in zip((400, 500), cells, strict=False):
            self.at(right - self.get_string_width(cell), y, cell, 10, style)

    def picture(self, image):
        self.image(image, 0, 0, self.w, self.h)

    def data(self):
        return bytes(self.output())


def shown(source):
    """(kind, text or cells) for each block."""
    document = read_pdf(source if isinstance(source, bytes) else source.data())
    assert document.unread is None
    tabled = ("header", "row")
    return [(b.kind, list(b.cells) if b.kind in tabled else b.text) for b in document.blocks]


def texts(source):
    return [text for _, text in shown(source)]


def written(content, page="", catalog="", objects=()):
    """One page in PDF's own syntax, for what fpdf2 does not write. Further objects begin at 5."""
    font = "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    bodies = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R{font}{page}>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        *objects,
    ]
    body = "".join(f"{n} 0 obj\n{own}\nendobj\n" for n, own in enumerate(bodies, 1))
    return f"%PDF-1.7\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def photographed(*paragraphs):
    sheet = Sheet()
    sheet.set_y(150)
    for paragraph in paragraphs:
        sheet.say(paragraph, 13)
    return pypdfium2.PdfDocument(sheet.data())[0].render(scale=2).to_pil().convert("L")


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)


def test_a_lease_gives_its_headings_and_pages():
    data = (Path(__file__).parents[3] / "assets/sample/docs/cottage-lease.pdf").read_bytes()
    document = read_pdf(data)
    headings = [(b.text, b.level, b.places) for b in document.blocks if b.kind == "heading"]
    assert (document.unit, document.unread, document.markup) == ("page", None, False)
    assert headings == [
        ("Lease of the Harbour Cottage", 1, [1]),
        ("Rent", 2, [1]),
        ("Animals", 2, [1]),
        ("Ending the lease", 2, [2]),
    ]


@pytest.mark.parametrize("align", "LJ")
@pytest.mark.parametrize("leading", [1.15, 1.5, 2.2])
@pytest.mark.parametrize("font", ["Times", "Courier"])
def test_paragraphs_come_out_whole(align, leading, font):
    sheet = Sheet()
    for text in PROSE, OTHER:
        sheet.say(text, align=align, leading=leading, font=font)
    assert shown(sheet) == [("paragraph", PROSE), ("paragraph", OTHER)]


@pytest.mark.parametrize("count", [2, 3, 4])
def test_columns_are_read_one_after_the_other(count):
    sheet, width = Sheet(), 495 / count
    sheet.say("Rules of the harbour for owners, for their crews and for visitors", 15, "B")
    sheet.set_font("Helvetica", "", 11)
    for i, text in enumerate([PROSE, OTHER] * 2):
        if i < count:
            sheet.set_xy(60 + i * width, 120)
            sheet.multi_cell(width - 16, 14, text, align="J")
    assert texts(sheet)[1:] == ([PROSE, OTHER] * 2)[:count]


def test_a_paragraph_runs_over_a_page_past_its_footnote():
    sheet = Sheet()
    sheet.lines(
        ["The mooring fee is payable in advance, and it is", "refunded only if the boat has"]
    )
    sheet.at(sheet.at(60, 760, "1", 6) + 1, 763, "See the table of fees.", 9)
    sheet.add_page()
    sheet.lines(["left the harbour by noon."])
    paragraph, note = read_pdf(sheet.data()).blocks
    assert paragraph.text.endswith("only if the boat has\nleft the harbour by noon.")
    assert paragraph.places == [1, 2]
    assert (note.kind, note.marker, note.text) == ("footnote", "1", "See the table of fees.")


def test_broken_words_are_mended_and_true_hyphens_kept():
    sheet = Sheet()
    sheet.lines(
        [
            "The owner pays for the upkeep and the mainte-",
            "nance of the boat, and needs to have third-",
            "party cover. A sub-lease is void, and a sub-",
            "lease of a berth for the years from 2021-",
            "2024 is void as well, in any of the Anglo-",
            "Irish ports.",
        ]
    )
    assert texts(sheet) == [
        "The owner pays for the upkeep and the maintenance of the boat, and needs to have "
        "third-party cover. A sub-lease is void, and a sub-lease of a berth for the years from "
        "2021-2024 is void as well, in any of the Anglo-Irish ports."
    ]


def test_raised_marks_never_join_a_number():
    sheet, x = Sheet(), 60
    for text, mark in (
        ("It costs £500", "1"),
        (" for 20 m", "2"),
        (", or 10", "-3"),
        (" on 1", "st"),
    ):
        x = sheet.at(sheet.at(x, 200, text), 196, mark, 7)
    sheet.at(x, 200, " May. Use *tmp* and a_b.")
    assert texts(sheet) == ["It costs £500¹ for 20 m², or 10⁻³ on 1st May. Use *tmp* and a_b."]


def test_items_have_markers_and_levels():
    sheet = Sheet()
    sheet.say("1.1 The customer will not:")
    sheet.say("(a) sell the service;", indent=20)
    sheet.say("- to a rival", indent=40)
    sheet.say("(b) copy it.", indent=20)
    sheet.say(f"1.2 {PROSE}")
    sheet.say("2.5 million people use it.")
    assert [(b.kind, b.marker, b.level, b.text) for b in read_pdf(sheet.data()).blocks] == [
        ("item", "1.1", 0, "The customer will not:"),
        ("item", "(a)", 1, "sell the service;"),
        ("item", "-", 2, "to a rival"),
        ("item", "(b)", 1, "copy it."),
        ("item", "1.2", 0, PROSE),
        ("paragraph", "", 0, "2.5 million people use it."),
    ]


def test_a_sentence_that_wraps_before_a_letter_is_no_list():
    sheet = Sheet()
    first = (
        "The agent may enter the flat on any working day (a) to read the gas or the water meter;"
    )
    sheet.lines([first, "(b) to mend a leak."])
    assert shown(sheet) == [("paragraph", f"{first} (b) to mend a leak.")]


def test_code_keeps_its_lines():
    sheet = Sheet()
    sheet.say(PROSE)
    sheet.say("if tide > 4:\n    open(gate)", font="Courier")
    assert shown(sheet)[1] == ("code", "if tide > 4:\n    open(gate)")


def test_headings_form_a_path():
    sheet = Sheet()
    sheet.say("TABLE OF CONTENTS", 16, "B")
    sheet.say("The parts follow in order.")
    for part in "I", "II":
        sheet.say(f"Part {part}", 11, "B")
        sheet.say("1 Berths", 13, "B")
        sheet.say("1.1 Length", 13, "B")
        sheet.say(PROSE)
        sheet.say("The owner must insure the boat.", 11, "B")
        sheet.say("Warning", 11, "B")
        sheet.say(OTHER)
    path, paths = [], []
    for block in read_pdf(sheet.data()).blocks:
        if block.kind == "heading":
            path = [own for own in path if own.level < block.level] + [block]
        elif block.text == OTHER:
            paths.append([own.text for own in path])
    assert paths == [[f"Part {part}", "1 Berths", "1.1 Length"] for part in ("I", "II")]


def test_only_what_repeats_is_a_page_header():
    sheet = Sheet()
    for page, rent in enumerate((640, 710, 580), 1):
        sheet.at(60, 30, "Harbour Lettings", 9)
        sheet.at(60, 70, f"Your rent is now {rent} pounds.")
        sheet.at(60, 300, "Pay by the first of the month.")
        sheet.at(60, 810, f"Notice of 2024, page {page + 6} of 9", 9)
        if page < 3:
            sheet.add_page()
    pay = "Pay by the first of the month."
    assert texts(sheet) == [
        text for rent in (640, 710, 580) for text in (f"Your rent is now {rent} pounds.", pay)
    ]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_turned_text_is_read(turn):
    sheet = Sheet()
    with sheet.rotation(turn, 300, 400):
        sheet.at(200, 400, "The deposit of 900 pounds is held by the agent until")
        sheet.at(200, 414, "the lease ends.")
    sheet.at(60, 700, "Copy for the tenant.")
    whole = "The deposit of 900 pounds is held by the agent until the lease ends."
    assert texts(sheet) == [whole, "Copy for the tenant."]


def test_struck_text_is_left_out_and_underlined_text_is_not():
    sheet = Sheet()
    for before, old, new in (
        ("The rent is ", "460", "640 pounds."),
        ("The ", "owner", "agent pays."),
    ):
        y = 200 + 30 * len(old)
        start = sheet.at(60, y, before)
        stop = start + sheet.get_string_width(old)
        sheet.at(start, y, old + new)
        sheet.line(start, y - 3.5, stop, y - 3.5)
    sheet.at(60, 400, "Pets are allowed.", style="U")
    assert texts(sheet) == ["The rent is 640 pounds.", "The agent pays.", "Pets are allowed."]


def test_text_under_a_strike_out_annotation_is_left_out():
    sheet = Sheet()
    sheet.at(60, 200, "Smoking is ")
    with sheet.highlight("", type="StrikeOut"):
        sheet.at(60 + sheet.get_string_width("Smoking is "), 200, "allowed")
    sheet.at(60 + sheet.get_string_width("Smoking is allowed"), 200, " banned.")
    assert texts(sheet) == ["Smoking is banned."]


def test_hidden_text_is_left_out():
    sheet = Sheet()
    sheet.at(60, 200, "The rent is 640 pounds.")
    sheet.at(700, 200, "This is off the page.")
    with sheet.local_context(text_mode="INVISIBLE"):
        sheet.at(60, 230, f"This is not drawn. {PROSE[:60]}")
    sheet.rect(50, 380, 300, 30, "F")
    sheet.set_text_color(255)
    sheet.at(60, 300, "This is white on white.")
    sheet.at(60, 400, "This is white on black.")
    assert texts(sheet) == ["The rent is 640 pounds.", "This is white on black."]


def test_filled_fields_stand_beside_their_labels():
    labels = "BT /F1 11 Tf 60 700 Td (The tenant is) Tj 20 -40 Td (Pets are allowed.) Tj ET"
    widget = "<</Type/Annot/Subtype/Widget/P 3 0 R/DA(/Helv 11 Tf)"
    fields = [
        f"{widget}/FT/Tx/T(name)/V(Mary Holt.)/Rect[130 695 300 713]>>",
        f"{widget}/FT/Btn/T(pets)/V/Yes/AS/Yes/AP<</N<</Yes 4 0 R>>>>/Rect[60 658 72 670]>>",
    ]
    data = written(labels, "/Annots[5 0 R 6 0 R]", "/AcroForm<</Fields[5 0 R 6 0 R]>>", fields)
    assert texts(data) == ["The tenant is Mary Holt.", "☒ Pets are allowed."]


@pytest.mark.parametrize("borders", ["ALL", "NONE", "HORIZONTAL_LINES", "INTERNAL"])
@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_runs_over_pages(borders, repeat):
    names = ["Depot", "Vans", "Remark"]
    remark = "Shares a yard with the Post Office and the Water Board"
    rows = [[f"Depot {i}", str(7 * i), "Open" if i % 4 else remark] for i in range(60)]
    sheet = Sheet()
    with sheet.table([names, *rows], borders_layout=borders, repeat_headings=repeat, align="L"):
        pass
    blocks = read_pdf(sheet.data()).blocks
    assert [(b.kind, list(b.cells)) for b in blocks] == [
        ("header", names),
        *(("row", row) for row in rows),
    ]
    assert (blocks[1].places, blocks[-1].places) == ([1], [sheet.pages_count])


def test_merged_cells_are_filled_in():
    sheet = Sheet()
    sheet.say("Table 1: Sales", style="I")
    sheet.set_font("Helvetica", "", 11)
    with sheet.table(num_heading_rows=2, headings_style=FontFace(emphasis="B")) as table:
        row = table.row()
        row.cell("Region", rowspan=2)
        row.cell("Spring", colspan=2)
        row.cell("Autumn", colspan=2)
        table.row(["Units", "Price"] * 2)
        row = table.row()
        row.cell("North", rowspan=2)
        for cell in "1", "2", "3", "4":
            row.cell(cell)
        row = table.row(["5", "6"])
        row.cell("Closed", colspan=2)
    assert shown(sheet) == [
        ("caption", "Table 1: Sales"),
        ("header", ["Region", "Spring Units", "Spring Price", "Autumn Units", "Autumn Price"]),
        ("row", ["North", "1", "2", "3", "4"]),
        ("row", ["North", "5", "6", "Closed", "Closed"]),
    ]


def test_a_financial_statement_has_its_column_names():
    sheet = Sheet()
    sheet.at(60, 180, "(In millions)", 9)
    sheet.at(375, 200, "Three Months Ended", 10, "B")
    sheet.line(330, 203, 505, 203)
    sheet.figures(214, "", "June 30,", "June 30,", style="B")
    sheet.figures(226, "", "2023", "2022", style="B")
    sheet.figures(240, "Revenue:")
    sheet.figures(254, "Product", "15,535", "941")
    sheet.at(330, 254, "$", 10)
    sheet.at(408, 254, "$", 10)
    sheet.figures(268, "Losses on the sale of boats and of")
    sheet.figures(280, "other assets", "(525", "12")
    sheet.at(403, 280, ")", 10)
    sheet.at(60, 310, "Refer to the notes that follow this statement.", 10)
    assert shown(sheet) == [
        ("caption", "(In millions)"),
        ("header", ["", "Three Months Ended June 30, 2023", "Three Months Ended June 30, 2022"]),
        ("row", ["Revenue:", "", ""]),
        ("row", ["Product", "$15,535", "$941"]),
        ("row", ["Losses on the sale of boats and of other assets", "(525)", "12"]),
        ("paragraph", "Refer to the notes that follow this statement."),
    ]


def test_a_form_has_no_header_and_a_row_for_each_field():
    sheet = Sheet()
    fields = [["Boat:", "Tern"], ["Berth:", "B4"], ["Owner:", "Ann Lee"], ["Length:", "9 m"]]
    for i, (name, value) in enumerate(fields):
        sheet.at(60 + i % 2 * 250, 200 + i // 2 * 18, name, style="B")
        sheet.at(150 + i % 2 * 250, 200 + i // 2 * 18, value)
    left, right = ([("header", []), *(("row", own) for own in fields[i::2])] for i in (0, 1))
    assert shown(sheet) == left + right


@pytest.mark.parametrize("seed", range(30))
def test_no_word_is_lost_or_doubled_wherever_it_stands(seed):
    random, sheet, words = np.random.default_rng(seed), Sheet(), []
    for y in np.cumsum(random.choice([12, 14, 20, 40], 20)) + 115:
        for x in 60, 170, 280, 390:
            if random.random() < 0.6:
                words.append(random.choice(["w", "W", "1. W", "$"]) + f"{len(words) + 100}x")
                sheet.at(
                    x + random.choice([0, 0, 25]), y, words[-1], *((11, "") if y % 3 else (9, "B"))
                )
    read = " ".join(" ".join(own) if isinstance(own, list) else own for own in texts(sheet))
    expected = re.findall(r"\d+x", " ".join(words))
    assert set(re.findall(r"\d+x", read)) == set(expected)
    prose = [b.text for b in read_pdf(sheet.data()).blocks]
    assert all(" ".join(prose).count(word) < 2 for word in expected)


def test_scans_are_reported_by_number(without_ocr):
    sheet, scan = Sheet(), photographed(PROSE)
    sheet.say("The rent is 640 pounds.")
    for page in range(2, 8):
        sheet.add_page()
        if page in (2, 3, 4, 7):
            sheet.picture(scan)
    sheet.at(400, 820, "Scanned with a phone", 8)
    document = read_pdf(sheet.data())
    assert not can_read_scans()
    assert document.unread == f"pages 2-4 and 7 are scans, which need {EXTRA}"
    assert document.blocks[0].text == "The rent is 640 pounds."


def test_a_file_that_is_all_scan_has_no_blocks(without_ocr):
    sheet = Sheet()
    sheet.picture(photographed(PROSE))
    document = read_pdf(sheet.data())
    assert (document.blocks, document.unread) == ([], f"page 1 is scanned, and needs {EXTRA}")


def test_a_logo_a_background_and_a_blank_sheet_are_no_scans(without_ocr):
    sheet = Sheet()
    sheet.image(photographed(PROSE), 400, 20, 120, 80)
    sheet.at(60, 200, "The rent is 640 pounds.")
    sheet.add_page()
    sheet.picture(Image.new("L", (60, 80), 235))
    sheet.add_page()
    sheet.picture(Image.linear_gradient("L"))
    sheet.at(60, 700, "Thank you.")
    assert texts(sheet) == ["The rent is 640 pounds.", "Thank you."]


def test_a_scans_own_text_layer_is_read(without_ocr):
    sheet = Sheet()
    sheet.picture(photographed(PROSE))
    sheet.set_y(150)
    with sheet.local_context(text_mode="INVISIBLE"):
        sheet.say(PROSE, 13)
    assert texts(sheet) == [PROSE]


@needs_ocr
@pytest.mark.parametrize("turn", [1.5, 90, 180])
def test_a_scan_is_read_with_no_download(turn, monkeypatch):
    monkeypatch.setattr("requests.get", lambda *_, **__: pytest.fail("a model was fetched"))
    image = photographed(PROSE, "The fee is 640 pounds a year.")
    file = io.BytesIO()
    image.rotate(turn, Image.BICUBIC, expand=True, fillcolor=255).save(file, "PDF", resolution=144)
    assert can_read_scans()
    assert texts(file.getvalue()) == [PROSE, "The fee is 640 pounds a year."]


@needs_ocr
def test_ocr_only_adds_to_a_page_that_is_mostly_typed(monkeypatch):
    monkeypatch.setattr(reader, "is_scan", lambda *_: True)
    sheet = Sheet()
    sheet.picture(photographed("The fee is 640 pounds a year."))
    sheet.set_y(400)
    sheet.say(PROSE)
    assert texts(sheet) == [PROSE, "The fee is 640 pounds a year."]


@pytest.mark.parametrize("colon, style", [(":", ""), ("", "B")])
def test_a_form_that_is_drawn_side_by_side_keeps_each_value_with_its_name(colon, style):
    fields = [("Owner", "Ann Lee"), ("Berth", "North quay"), ("Port", "Rye")]
    fields += [("Boat", "Tern"), ("Hull", "Oak"), ("Rig", "Gaff cutter")]
    sheet = Sheet()
    for i, (name, value) in enumerate(fields):
        sheet.at(60 + 250 * (i // 3), 200 + 14 * (i % 3), name + colon, style=style)
        sheet.at(160 + 250 * (i // 3), 200 + 14 * (i % 3), value)
    rows = [cells for kind, cells in shown(sheet) if kind == "row"]
    assert rows == [[name + colon, value] for name, value in fields]


def test_a_paragraph_runs_on_for_several_lines_after_a_pages_footnotes():
    sheet = Sheet()
    sheet.say(OTHER)
    sheet.at(60, 700, PROSE[:104])
    sheet.at(60, 760, "1 See the rules of the basin.", 8)
    sheet.add_page()
    sheet.say(PROSE[104:])
    assert [" ".join(text.split()) for text in texts(sheet)] == [
        OTHER,
        " ".join(f"{PROSE[:104]} {PROSE[104:]}".split()),
        "See the rules of the basin.",
    ]


def test_a_line_that_opens_in_small_capitals_goes_on_from_the_one_above():
    sheet = Sheet()
    sheet.say(OTHER)
    sheet.at(
        60, 300, "Boats that stay for more than one night in the basin must be entered in every"
    )
    sheet.at(sheet.at(60, 314, "RNLI ", 10), 314, "list that is kept here.")
    assert texts(sheet)[1].endswith("in every RNLI list that is kept here.")


def test_a_covers_author_is_no_heading():
    sheet = Sheet()
    sheet.say("Harbour Rules", 28)
    sheet.say("Ann Lee", 20)
    sheet.add_page()
    sheet.say("Berths", 15)
    sheet.say(PROSE)
    assert [text for kind, text in shown(sheet) if kind == "heading"] == ["Harbour Rules", "Berths"]


def test_no_slide_lies_under_anothers_title():
    sheet = FPDF("L", "pt")
    for title, size in ("Plans", 30), ("Costs for the coming year", 24), ("Risks", 30):
        sheet.add_page()
        for y, text, own in (160, title, size), (300, f"{title} are known well enough.", 14):
            sheet.set_font("Helvetica", "", own)
            sheet.text(60, y, text)
    blocks = read_pdf(bytes(sheet.output())).blocks
    assert [block.level for block in blocks if block.kind == "heading"] == [0, 0, 0]


def test_a_row_with_an_empty_cell_does_not_join_the_next():
    sheet = Sheet()
    for i, row in enumerate([("Item", "Price"), ("Mat", "4"), ("Lamp", ""), ("Rug", "5")]):
        for x, cell in zip((60, 100), row, strict=True):
            sheet.at(x, 200 + 13 * i, cell)
    assert texts(sheet)[-2:] == [["Lamp", ""], ["Rug", "5"]]


def test_bullets_that_are_drawn_make_items():
    sheet = Sheet()
    sheet.at(60, 200, "You must not keep:")
    for y, text in (220, "Dogs"), (234, "Snakes"):
        sheet.ellipse(72, y - 6, 4, 4, "F")
        sheet.at(84, y, text)
    assert shown(sheet)[1:] == [("item", "Dogs"), ("item", "Snakes")]


def test_letters_that_are_placed_one_by_one_stay_a_word_beside_a_narrow_column():
    sheet, x = Sheet(), 24
    for i in range(50):
        sheet.at(36, 60 + 13 * i, f"Berth {i}", 12)
    for letter in "Harbourmaster":
        x = sheet.at(x, 20, letter, 8)
    sheet.at(560, 820, "Rye", 8)
    assert "Harbourmaster" in " ".join(texts(sheet))


def test_a_bad_page_loses_only_itself():
    data = written("BT /F1 11 Tf 60 500 Td (The rent is 640 pounds.) Tj ET")
    document = read_pdf(data.replace(b"[3 0 R]/Count 1", b"[9 0 R 3 0 R]/Count 2"))
    assert [(b.text, b.places) for b in document.blocks] == [("The rent is 640 pounds.", [2])]
    assert document.unread == "page 1 is damaged, so save the file again"


def test_files_that_cannot_be_read_say_why():
    locked = Sheet()
    locked.say(PROSE)
    locked.set_encryption(owner_password="a", user_password="b")
    for data, reason in [
        (locked.data(), "it is encrypted"),
        (b"%PDF-1.7 and no more", "it is damaged, or is not a PDF"),
        (b"", "it is damaged, or is not a PDF"),
        (Sheet().data(), "it has no text, typed or scanned"),
    ]:
        with pytest.raises(ValueError, match=f"^{reason}$"):
            read_pdf(data)


def test_a_file_that_only_forbids_changes_is_read():
    sheet = Sheet()
    sheet.say(PROSE)
    sheet.set_encryption(owner_password="a")
    assert texts(sheet) == [PROSE]


def test_too_many_pages_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(reader, "read_drawing", lambda _: pytest.fail("a page was read"))
    sheet = Sheet()
    for _ in range(limits.PAGES):
        sheet.add_page()
    with pytest.raises(ValueError, match="it has 5,001 pages, and the limit is 5,000"):
        read_pdf(sheet.data())


def test_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 100)
    sheet = Sheet()
    sheet.say(PROSE)
    with pytest.raises(ValueError, match="it has more text than the limit of 100 characters"):
        read_pdf(sheet.data())


def test_a_long_file_keeps_its_page_numbers():
    sheet = Sheet()
    for page in range(1, 206):
        sheet.at(60, 300, f"Berth {page} is free.")
        sheet.add_page()
    found = [(b.text, b.places) for b in read_pdf(sheet.data()).blocks]
    assert found == [(f"Berth {page} is free.", [page]) for page in range(1, 206)]
