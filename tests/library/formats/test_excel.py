"""Workbooks give what their cells show, row by row."""

import io
import zipfile
from datetime import date, time

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from spacy_semtable.library.formats.excel import read_xlsx


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (1234.5, '"£"#,##0.00', "£1,234.50"),
        (-5, "#,##0;(#,##0)", "(5)"),
        (0.1 + 0.2, "General", "0.3"),
        (42, "00000", "00042"),
        (True, "General", "TRUE"),
        (date(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (date(2024, 3, 1), "[$-409]d mmmm yyyy;@", "1 March 2024"),
        (date(2024, 3, 1), "mmm-yy", "Mar-24"),
        (time(9, 30), "h:mm", "09:30:00"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(saved, lines, value, code, shown):
    book = workbook([value])
    book.active["A1"].number_format = code
    assert lines(read_xlsx(saved(book))) == [shown]


def test_what_is_unseen_is_left_out_and_rows_keep_their_numbers(saved, lines):
    power = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "4"))
    mended = CellRichText(TextBlock(InlineFont(strike=True), "460"), "640")
    rows = [["Item", "Cost", "Price"], ["Lamp", 1, power], ["Old", 2, 3], ["Mat", 4, mended]]
    book = workbook([], *rows, ["Rug", 5, 6], [])
    sheet = book.active
    sheet.title, sheet["C6"].font, sheet["A3"].comment = (
        "Stock",
        Font(strike=True),
        Comment("?", "A"),
    )
    sheet.row_dimensions[4].hidden = sheet.column_dimensions["B"].hidden = True
    book.create_sheet("Secret").append(["Margins"])
    book["Secret"].sheet_state = "hidden"
    book.create_sheet("Sheet3").append(["Ask Ann."])
    found = read_xlsx(saved(book))
    assert lines(found) == [
        "# Stock",
        "header: Item | Price",
        "row: Lamp | 10⁴",
        "row: Mat | 640",
        "row: Rug |",
        "Ask Ann.",
    ]
    assert [(block.sheet, block.places[0]) for block in found.blocks[2:]] == [
        ("Stock", 3),
        ("Stock", 5),
        ("Stock", 6),
        ("Sheet3", 1),
    ]
    assert (found.unit, found.unread) == ("row", None)


def test_merged_cells_name_all_that_they_cover(saved, lines):
    book = workbook(["Hotel", "Rate"], [None, "Low", "High"], ["Moor", 55, 80], [None, 60, 90])
    for cells in ("A1:A2", "B1:C1", "A3:A4"):
        book.active.merge_cells(cells)
    assert lines(read_xlsx(saved(book))) == [
        "header: Hotel | Rate Low | Rate High",
        "row: Moor | 55 | 80",
        "row: Moor | 60 | 90",
    ]


def test_tables_side_by_side_and_below_keep_their_own_columns(saved, lines):
    book = workbook(
        ["Item", "Price", None, "Town", "Shops"],
        ["Lamp", 8, None, "Ely", 2],
        ["Mat", 4],
        [],
        ["Staff"],
        ["Name", "Role"],
        ["Ann", "Clerk"],
    )
    book.active["A6"].font = book.active["B6"].font = Font(bold=True)
    assert lines(read_xlsx(saved(book))) == [
        "header: Item | Price",
        "row: Lamp | 8",
        "row: Mat | 4",
        "header: Town | Shops",
        "row: Ely | 2",
        "caption: Staff",
        "header: Name | Role",
        "row: Ann | Clerk",
    ]


def test_a_formula_gives_its_result_or_is_reported(saved, zipped, lines):
    data, name = saved(workbook(["=1+2"])), "xl/worksheets/sheet1.xml"
    assert "formulas" in read_xlsx(data).unread
    sheet = zipfile.ZipFile(io.BytesIO(data)).read(name).replace(b"</f>", b"</f><v>3</v>")
    assert lines(read_xlsx(zipped({name: sheet}, data))) == ["3"]


def test_a_far_cell_costs_nothing(saved):
    book = workbook(["Near"])
    book.active["XFD1048576"] = "Far"
    assert [(b.text, b.places) for b in read_xlsx(saved(book)).blocks] == [
        ("Near", [1]),
        ("Far", [1_048_576]),
    ]


def test_a_shared_string_counts_each_time(saved):
    with pytest.raises(ValueError, match="its text.*limit"):
        read_xlsx(saved(workbook(*[["x" * 30_000]] * 700)))
