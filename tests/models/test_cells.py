"""In a table, the answer is the cell whose column the question names."""

import pytest

from spacy_semtable.document.layout import PassageOffsets
from spacy_semtable.document.parsing import split_sentences
from spacy_semtable.document.structure import Structure
from spacy_semtable.models.reader.cells import asked_cell, cell_around

YEARS = """| | | Year ended 30 June | |
|---|---|---|---|
| (in thousands) | 2023 | 2022 | 2021 |
| Net income |  (1,204)  | 877 | — |"""
CHANGES = "| | Note | 2023 | 2022 | Change | % change |\n| Sales | 4 | $120 | $100 | $20 | 20% |"
AVERAGES = "| | 2022/23 | 2021/22 |\n| Average headcount | 41 | 38 |"
QUARTERS = """| | 2023 | | 2022 | |
| | Q1 | Q2 | Q1 | Q2 |
| Orders | 11 | 12 | 13 | 14 |"""
SHARES = "| | 2023 | % of total | 2022 | % of total |\n| Asia | 50 | 25% | 30 | 20% |"
REGIONS = "Sales in 2023:\n\n| Product | North | South | Total |\n| Kettles | 7 | 9 | 16 |"
PLANS = "| Feature | Basic | Pro | Pro Plus |\n| Storage | 5 GB | 1 TB | Unlimited |"
PRICES = (
    "| Plan | Monthly price | Annual price | Seats | Trial |\n| Team | $9 | $90 | 5 | 14 days |"
)
TICKETS = "| Ticket | Price | Valid for | Sold at |\n| Adult | £12 | 2 days | Main gate |"
STAFF = "| Name | Age | Title | Joined |\n| Ada Voss | 41 | Head of Treasury | 3 May 2019 |"
LIVES = "| | Useful life (years) | Fair value |\n| Patents | 4.5 | 230 |"
PAIRS = "| Landlord | Ada Voss |\n| Notice period | Two months |"
MONTHS = "| | April | May | June |\n| Rainfall | 40 mm | 52 mm | 31 mm |"
DATED = "| | Shares | Average price |\n| Held at 31 March 2023 | 900 | $4.10 |"
MOVES = "| | 2022 | Additions | Disposals | 2023 |\n| Vans | 10 | 4 | (1) | 13 |"
MARGINS = "| | 2023 | 2022 |\n| Sales | 100% | 100% |\n| Rent | 8.5 | 9.1 |"
VERSUS = "| | 2023 | 2022 | 2023 vs 2022 |\n| Sales | 12 | 10 | 2 |"
BARE = "| Parcel | 2 days | 30 kg |\n| Pallet | Four days | 950 kg |"


def last_row(text):
    sentences = split_sentences(text)
    return sentences[-1], Structure(text, [PassageOffsets(0, len(text), sentences)])


@pytest.mark.parametrize(
    "table, question, wanted",
    [
        (YEARS, "What was net income in 2023?", "(1,204)"),
        (YEARS, "profit FY22", "877"),
        (YEARS, "net income for the year to June 30, 2022", "877"),
        (YEARS, "net income in 2021", None),
        (YEARS, "net income in 2020", None),
        (YEARS, "net income in Q2 2023", None),
        (YEARS, "net income in March 2023", None),
        (YEARS, "What was net income?", None),
        (YEARS, "What was net income in 2023 and 2022?", None),
        (YEARS, "net income 2022-2023", None),
        (YEARS, "What was the change in net income in 2023?", None),
        (YEARS, "How much higher was net income in 2022?", None),
        (YEARS, "net income in 2023 and the year before", None),
        (YEARS, "net income in the year before 2023", None),
        (YEARS, "What was the average net income from 2021 to 2023?", None),
        (YEARS, "What percentage of sales was net income in 2023?", None),
        (YEARS, "In which year was net income 877?", None),
        (YEARS, "Was there a profit in 2023?", None),
        (YEARS, "Why was there a loss in 2023?", None),
        (YEARS, "Who audited net income in 2023?", None),
        (YEARS, "How was net income calculated in 2023?", None),
        (YEARS, "What caused the loss in 2023?", None),
        (YEARS, "What does net income in 2023 include?", None),
        (CHANGES, "sales 2022", "$100"),
        (CHANGES, "How much did sales grow from 2022 to 2023?", "$20"),
        (CHANGES, "percentage increase in sales in 2023", "20%"),
        (CHANGES, "change in sales from 2021 to 2022", None),
        (CHANGES, "What were the respective sales?", None),
        (AVERAGES, "average headcount in 2022", "38"),
        (AVERAGES, "average headcount in 2022/23", "41"),
        (QUARTERS, "orders in the second quarter of 2022", "14"),
        (QUARTERS, "Q1 2023 orders", "11"),
        (QUARTERS, "orders in 2023", None),
        (QUARTERS, "orders in Q3 2023", None),
        (SHARES, "Asia sales in 2022", "30"),
        (SHARES, "total sales in Asia in 2022", "30"),
        (SHARES, "What percentage came from Asia in 2022?", "20%"),
        (SHARES, "Asia's share of sales in 2023", "25%"),
        (REGIONS, "kettles sold in the south in 2023", "9"),
        (REGIONS, "how many kettles were sold", "16"),
        (REGIONS, "how many kettles were sold in the east", None),
        (REGIONS, "kettles sold in the south in 2021", None),
        (REGIONS, "kettles in the north and the south", None),
        (REGIONS, "Which product sold most in the north?", "Kettles"),
        (PLANS, "how much storage on pro", "1 TB"),
        (PLANS, "Pro Plus storage", "Unlimited"),
        (PLANS, "storage on Basic vs Pro", None),
        (PLANS, "storage on Enterprise", None),
        (PLANS, "Which plan has unlimited storage?", None),
        (PRICES, "What does Team cost per year?", "$90"),
        (PRICES, "how much is team a month", "$9"),
        (PRICES, "How many seats does Team have?", "5"),
        (PRICES, "how long can I try Team", "14 days"),
        (PRICES, "How much is Team?", None),
        (PRICES, "Which plan has 5 seats?", "Team"),
        (TICKETS, "adult ticket price", "£12"),
        (TICKETS, "how much for a grown-up", "£12"),
        (TICKETS, "How long does an adult ticket last?", "2 days"),
        (STAFF, "Who is the head of treasury?", "Ada Voss"),
        (STAFF, "How old is Ada Voss?", "41"),
        (STAFF, "how old is ada", "41"),
        (STAFF, "When did the head of treasury join?", "3 May 2019"),
        (STAFF, "Who joined in May 2019?", "Ada Voss"),
        (STAFF, "Tell me about Ada Voss", None),
        (LIVES, "How long do patents last?", "4.5"),
        (LIVES, "How much are the patents worth?", "230"),
        (PAIRS, "how much notice do I give", "Two months"),
        (PAIRS, "notice period", "Two months"),
        (PAIRS, "Who gives notice?", None),
        (MONTHS, "How much rain fell in May?", "52 mm"),
        (MONTHS, "rainfall in July", None),
        (DATED, "How many shares were held in March 2023?", "900"),
        (DATED, "average price at 31 March 2023", "$4.10"),
        (DATED, "How many shares were held in March 2022?", None),
        (MOVES, "How many van additions were there in 2023?", "4"),
        (MOVES, "How many vans were there in 2023?", "13"),
        (MARGINS, "What percentage went on rent in 2022?", "9.1"),
        (VERSUS, "sales in 2023 and 2022", None),
        (VERSUS, "change in sales from 2022 to 2023", "2"),
        (BARE, "pallet weight limit", "950 kg"),
        ("Item\tPrice\tStock\nKettle\t£20\t4", "kettle price", "£20"),
        ("The kettle costs £20.", "kettle price", None),
    ],
)
def test_the_cell_that_is_asked_for(table, question, wanted):
    cell = asked_cell(*last_row(table), question)
    assert (cell and table[cell.start : cell.end]) == wanted


def test_a_named_column_is_surer_than_a_guess():
    named, total = (asked_cell(*last_row(REGIONS), q) for q in ("south", "How many kettles?"))
    assert 0 < total.sure < named.sure <= 1


@pytest.mark.parametrize(
    "span, wanted",
    [("1,204", "(1,204)"), ("| 877 |", "877"), ("(1,204)  | 877", None), ("2023", None)],
)
def test_the_cell_around_a_span(span, wanted):
    start = YEARS.index(span)
    at = cell_around(*last_row(YEARS), start, start + len(span))
    assert (at and YEARS[slice(*at)]) == wanted
