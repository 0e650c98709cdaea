"""An answer in a table is shown with its row, column and unit."""

import pytest

from spacy_semtable.display.cells import answer_cell
from spacy_semtable.display.units import find_unit

INCOME = """\
# Income

(In millions, except per share amounts)

| | 2023 | 2022 |
|--|--|--|
| Revenue: | | |
| Products | $ 610 | $ 580 |
| Total revenue | $ 940 | $ 870 |
| **Net income** | $ 211 | $ 198 |
| Earnings per share | $ 2.45 | $ 2.22 |
| Margin | 22% | 23% |
"""


@pytest.mark.parametrize(
    "text, answer, wanted",
    [
        (INCOME, "198", ("Net income", "2022", "$ in millions")),
        (INCOME, "610", ("Revenue > Products", "2023", "$ in millions")),
        (INCOME, "2.45", ("Earnings per share", "2023", "$")),
        (INCOME, "23%", ("Margin", "2022", "%")),
        ("| Part | Mass (kg) |\n|--|--|\n| Arm | 4.5 |", "4.5", ("Arm", "Mass (kg)", "kg")),
        ("| Room | Host |\n|--|--|\n| A \\| B | Mara Lind |", "Lind", ("A | B", "Host", None)),
        ("| Room | Host |\n|--|--|\n| Attic | Mara |", "Attic", (None, "Room", None)),
        ("| Hobby | Sailing |\n| Born | Tartu |", "Tartu", ("Born", None, None)),
        ("| | 2023 | |\n|--|--|--|\n| Cash | $ | 75 |", "$ | 75", ("Cash", "2023", "$")),
        (INCOME, "211 | $ 198", None),
        ("The rent is 900 euros.", "900 euros", None),
    ],
)
def test_the_cell_of_an_answer(ask, fix_scores, text, answer, wanted):
    fix_scores({answer: 0.9}, answer)
    doc = ask("What is it?", [text], threshold=0.5)
    assert doc._.answer.text == answer and answer_cell(doc) == wanted


@pytest.mark.parametrize(
    "cell, names, notes, wanted",
    [
        ("(1,200)", ["Tax"], ["EUR '000"], "EUR in thousands"),
        ("3.1", ["Sales", "£m"], [], "£ in millions"),
        ("12", ["Growth (%)"], ["in millions"], "%"),
        ("12", ["Loans over $5 million"], [], None),
        ("7,430", ["Shares"], ["Dollars in millions"], "in millions"),
        ("7,430", ["Shares"], ["In millions, except share data"], None),
        ("2019", ["Founded"], ["$ in millions"], None),
        ("Oslo", ["Office"], ["$ in millions"], None),
    ],
)
def test_units(cell, names, notes, wanted):
    assert find_unit(cell, "", "", names, notes) == wanted
