"""Generates questions that one row of a table answers, or that none does."""

import random
from collections.abc import Iterator

from ...data.questions import Question
from ...document.passages import read_passages

# A title, what a row is, the rows' names, and for each column its unit and its questions.
_TOPICS = [
    ("Rooms", "Room", "Birch Cedar Garden Loft Harbour Studio Attic", {
        "Capacity": ("{} people", "How many people fit in the {} room?", "capacity of {}"),
        "Floor": ("{}", "Which floor is the {} room on?", "Where is {}?"),
        "Hourly rate": ("£{}", "What does the {} room cost?", "What is the hourly rate of {}?"),
    }),
    ("Shipping", "Destination", "Norway Spain Canada Japan Brazil Kenya Poland", {
        "Delivery time": ("{} days", "How long does delivery to {} take?", "{} delivery time"),
        "Fee": ("${}.50", "How much is shipping to {}?", "What is the fee for {}?"),
        "Weight limit": ("{} kg", "How heavy can a parcel to {} be?", "weight limit for {}"),
    }),
    ("Programmes", "Programme", "Eco Rapid Wool Cotton Delicate Intensive Rinse", {
        "Temperature": ("{} °C", "How hot does {} get?", "What temperature does {} use?"),
        "Duration": ("{} min", "How long does the {} programme run?", "duration of {}"),
        "Water": ("{} l", "How much water does {} use?", "What is the water use of {}?"),
    }),
    ("Settings", "Option", "retries backlog workers interval buffer depth quota", {
        "Default": ("{}", "What is the default for {}?", "What is {} set to by default?"),
        "Maximum": ("{}00", "How high can {} go?", "What is the maximum value of {}?"),
        "Since": ("v1.{}", "Which version added {}?", "Since when is there a {} option?"),
    }),
    ("Allowances", "Grade", "Trainee Analyst Engineer Manager Director Contractor", {
        "Holiday": ("{} days", "How much holiday does a {} get?", "How many days off for a {}?"),
        "Notice": ("{} weeks", "How much notice must a {} give?", "notice period {}"),
        "Training budget": ("€{}0", "What can a {} spend on courses?", "{} training budget"),
    }),
]  # fmt: skip
_ASIDES = ["These figures are reviewed every year.", "Ask the office if anything is unclear."]


def table_questions(count: int, seed: int = 0) -> Iterator[Question]:
    rng = random.Random(seed)
    for number in range(count):
        title, subject, names, columns = rng.choice(_TOPICS)
        *rows, absent = rng.sample(names.split(), rng.randint(3, 6))
        shown = rng.sample(list(columns), rng.randint(1, 3))
        cells = [[row, *(columns[c][0].format(rng.randint(2, 90)) for c in shown)] for row in rows]
        lines = [f"| {' | '.join(each)} |" for each in ([subject, *shown], *cells)]
        lines.insert(1, "|" + rng.choice([" --- |", "---|"]) * (1 + len(shown)))
        row, column, draw = rng.randrange(len(rows)), rng.randrange(len(shown)), rng.random()
        left_out = [name for name in columns if name not in shown] if draw > 0.9 else []
        answered = draw > 0.15 and not left_out
        asked = rng.choice(columns[(left_out or [shown[column]])[0]][1:])
        passages = [{"title": title, "text": "\n".join(lines)}, *rng.sample(_ASIDES, number % 3)]
        yield Question(
            f"table-{number}",
            asked.format(rows[row] if draw > 0.15 else absent),
            read_passages(passages),
            frozenset({(0, 2 + row)} if answered else ()),
            answer=cells[row][1 + column] if answered else "",
        )
