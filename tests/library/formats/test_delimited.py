"""CSV files keep their columns, however they were saved."""

import pytest

from spacy_semtable.library.formats.delimited import csv_rows, read_csv

TABLE = ["header: Item | Price", "row: Kettle | 12,50", "row: Mat | 4"]


@pytest.mark.parametrize(
    "text",
    [
        'Item,Price\nKettle,"12,50"\nMat,4',
        "Item;Price\r\nKettle;12,50\r\nMat;4\r\n",
        "Item\tPrice\rKettle\t12,50\rMat\t4",
        "Item | Price\n\nKettle | 12,50\n\nMat | 4\n",
        "\ufeffsep=^\nItem^Price\nKettle^12,50\nMat^4",
        ";Item;Price;\n;;;\n;Kettle;12,50;\n;Mat;4;",
    ],
)
def test_any_separator_gives_the_same_table(lines, text):
    assert lines(read_csv(text.encode())) == TABLE


def test_a_title_with_commas_does_not_choose_the_separator(lines):
    text = "Prices, in pounds, 2024\n\nItem;Price\nKettle;12,50\nMat;4\n\nAsk Ann."
    assert lines(read_csv(text.encode())) == [
        "caption: Prices, in pounds, 2024",
        *TABLE,
        "Ask Ann.",
    ]


def test_a_unit_under_one_column_is_that_columns_alone(lines):
    text = "Item,Maker,Price,Sold\n,,$,\nKettle,Holt,12,4\nMat,Pike,4,9"
    assert lines(read_csv(text.encode()))[0] == "header: Item | Maker | Price $ | Sold"


def test_an_upper_name_reaches_to_the_next_one(lines):
    text = "What,,Sums,\nItem,Maker,Price,Sold\nKettle,Holt,12,4\nMat,Pike,4,9"
    names = "What Item | What Maker | Sums Price | Sums Sold"
    assert lines(read_csv(text.encode()))[0] == f"header: {names}"


def test_periods_name_columns_also_after_a_colon(lines):
    text = "Waste from:,FY31**,FY30\nKilns,12,14\nYards,4,9"
    assert lines(read_csv(text.encode()))[0] == "header: Waste from: | FY31** | FY30"


def test_a_first_row_with_an_address_is_no_header(lines):
    text = "Ann,ann@example.org,Sales\nBob,bob@example.org,Stores"
    assert lines(read_csv(text.encode()))[:2] == ["header:", "row: Ann | ann@example.org | Sales"]


def test_a_stray_quotation_mark_takes_no_rows():
    text = 'Item,Price\n"Big pan,9\nTall 12" pot,7\n"Two\nlines",5\n"Best" mat,"4,5"\n"Rug,3\nCup,2'
    assert [(*block.places, *block.cells) for block in read_csv(text.encode()).blocks[1:]] == [
        (2, '"Big pan', "9"),
        (3, 'Tall 12" pot', "7"),
        (4, "Two lines", "5"),
        (6, '"Best" mat', "4,5"),
        (7, '"Rug', "3"),
        (8, "Cup", "2"),
    ]


def test_an_empty_row_starts_a_table_only_before_a_header(lines):
    text = "Item,Price\nLamp,8\n\nFloor\nMat,4\nRug,9\n\nTown,Shops\nEly,2\n"
    assert lines(read_csv(text.encode()))[1:] == [
        "row: Lamp | 8",
        "row: Floor |",
        "row: Mat | 4",
        "row: Rug | 9",
        "header: Town | Shops",
        "row: Ely | 2",
    ]


def test_one_wide_row_cannot_multiply_the_others():
    with pytest.raises(ValueError, match="cells.*limit"):
        read_csv(b"a," * 5000 + b"\n" + b"a,b\n" * 5000)


def test_rows_of_a_question_file_have_their_first_line():
    rows = csv_rows('sep=;\nquestion;answer\n\n"Who\nelse?";Ann\nWhy?;So')
    assert [line for line, _ in rows] == [2, 4, 6]
