"""Generates claims with swapped parties, changed numbers, negations and other modals.

Training and testing share no verb, name or wording.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

from ...claims.results import Gold
from ...data.claims import LabelledClaim, edits
from ...document.passages import read_passages
from ..mix import roles


class Wording(NamedTuple):
    """In each list, every template says the same as the others."""

    parties: roles.Wording
    acts: list[str]
    denials: list[str]
    measures: list[tuple[str, list[str]]]  # a unit and another's name and size; then templates
    dates: list[str]
    duties: list[str]
    leaves: list[str]
    rules: list[str]  # who, and what they do
    places: list[str]
    towns: str


TRAINING = Wording(
    roles.TRAINING,
    ["{a} {past} {b}.", "{b} was {done} by {a}.", "{a} has {done} {b}."],
    ["{a} did not {base} {b}.", "{b} was never {done} by {a}.", "{a} hasn't {done} {b}."],
    [
        ("km metres 1000", ["The {a} trail is {n} long.", "The {a} trail runs for {n}."]),
        ("hours minutes 60", ["A repair at {a} takes {n}.", "{a} needs {n} for a repair."]),
        ("weeks days 7", ["{a} gives {n} of notice.", "The notice period at {a} is {n}."]),
        ("kg grams 1000", ["The parcel from {a} weighs {n}.", "{a} sent a parcel of {n}."]),
        ("people people 1", ["{a} employs {n}.", "There are {n} on the staff of {a}."]),
    ],
    ["{a} opened its office {d}.", "The office of {a} was opened {d}."],
    ["{who} must {what}.", "{who} shall {what}.", "{who} have to {what}."],
    ["{who} may {what}.", "{who} can {what}.", "{who} are allowed to {what}."],
    [
        "Tenants/repaint the hall", "Visitors/wear a badge", "Members/vote by post",
        "Drivers/use the north gate", "Students/submit a draft", "Suppliers/invoice monthly",
    ],
    ["{a} is based in {town}.", "The seat of {a} is in {town}.", "{a} has its seat in {town}."],
    "Oslo Leeds Porto Graz Cork Ghent Dunmarrow Ellwick",
)  # fmt: skip
TESTING = Wording(
    roles.TESTING,
    ["It was {a} that {past} {b}.", "{b} got {done} by {a}.", "Earlier, {a} had {done} {b}."],
    ["{a} never {past} {b}.", "{b} has not been {done} by {a}.", "{a} didn't {base} {b}."],
    [
        ("metres cm 100", ["The mast of {a} stands {n} tall.", "{a} has a mast {n} in height."]),
        ("years months 12", ["{a} guarantees pumps for {n}.", "{a} pumps get a guarantee of {n}."]),
        ("litres ml 1000", ["The tank made by {a} holds {n}.", "{a} makes a tank that holds {n}."]),
        ("euros euros 1", ["{a} charges {n} for delivery.", "Delivery by {a} costs {n}."]),
    ],
    ["The ferry line of {a} was launched {d}.", "{a} launched a ferry line {d}."],
    ["{who} are required to {what}.", "Under the rules, {who} must always {what}."],
    ["{who} are permitted to {what}.", "If they wish, {who} may {what}."],
    ["Guests/leave a deposit", "Pilots/file a report",
     "Borrowers/insure the boat", "Nurses/work nights"],
    ["{a} started out in {town}.", "It was in {town} that {a} started out."],
    "Turku Lyon Perth Split Harwick",
)  # fmt: skip
KINDS = ("swap", "number", "negation", "modal", "name", "neighbour")


def _quantities(wording: Wording, name: str, rng: random.Random) -> tuple[str, str, str]:
    if rng.random() < 0.35:
        day, month, year = (
            rng.randint(1, 28),
            rng.choice(["March", "May", "October"]),
            rng.randint(1840, 2020),
        )
        forms, other = (
            ["in {y}", "in {m} {y}", "on {d} {m} {y}", "on {m} {d}, {y}"],
            year + rng.choice([-27, -1, 1, 9]),
        )
        form, template = rng.choice(forms), rng.choice(wording.dates)
        said = rng.choice(wording.dates).format(a=name, d=f"on {day} {month} {year}")
        right, wrong = (
            template.format(a=name, d=form.format(d=day, m=month, y=y)) for y in (year, other)
        )
        return said, right, wrong
    units, templates = rng.choice(wording.measures)
    (unit, small, size), (n, other) = units.split(), rng.sample(range(2, 40), 2)
    template, factor = rng.choice(templates), rng.choice([1, int(size)])
    named = unit if factor == 1 else small
    right, wrong = (template.format(a=name, n=f"{x * factor:,} {named}") for x in (n, other))
    if unit != small and rng.random() < 0.3:
        wrong = template.format(a=name, n=f"{n} {small}")
    return rng.choice(templates).format(a=name, n=f"{n} {unit}"), right, wrong


def _neighbours(wording: Wording, a: str, b: str, rng: random.Random) -> tuple[str, str, str]:
    """The wrong figure is that of the next sentence or row."""
    units, templates = rng.choice(wording.measures)
    own, other = (f"{n} {units.split()[0]}" for n in rng.sample(range(2, 90), 2))
    pairs, template = rng.sample([(a, own), (b, other)], 2), rng.choice(templates)
    said = " ".join(rng.choice(templates).format(a=name, n=n) for name, n in pairs)
    return said, template.format(a=a, n=own), template.format(a=a, n=other)


def _case(kind: str, wording: Wording, rng: random.Random) -> tuple[str, str, str]:
    """A source's sentence, a claim that it supports, and one that it contradicts."""
    a, b = rng.sample(wording.parties.names.split(","), 2)
    if kind == "number":
        return _quantities(wording, a, rng)
    if kind == "neighbour":
        return _neighbours(wording, a, b, rng)
    if kind == "modal":
        who, what = rng.choice(wording.rules).split("/")
        same, other = rng.sample([wording.duties, wording.leaves], 2)
        said, right, wrong = (rng.choice(x).format(who=who, what=what) for x in (same, same, other))
        return said, right, wrong
    forms = dict(
        zip(
            ("base", "past", "done", "act", "doer"),
            rng.choice(wording.parties.verbs.split()).split("/"),
            strict=True,
        )
    )
    words = forms | {"year": rng.randint(1950, 2020)}
    plain = [
        x
        for x in wording.parties.statements
        if not any(cue in x for cue in ("{base}", "said", "being"))
    ]
    stated = rng.choice([x for x in plain if all(words[k] or f"{{{k}}}" not in x for k in forms)])
    act, denial = rng.choice(wording.acts), rng.choice(wording.denials)
    if kind == "name":
        template = rng.choice(wording.places)
        here, there = rng.sample(wording.towns.split(), 2)
        said = rng.choice(wording.places).format(a=a, town=here)
        return said, template.format(a=a, town=here), template.format(a=a, town=there)
    if kind == "swap":
        return (
            stated.format(a=a, b=b, **words),
            act.format(a=a, b=b, **words),
            act.format(a=b, b=a, **words),
        )
    three = (
        (stated, act, denial) if rng.random() < 0.6 else (rng.choice(wording.denials), denial, act)
    )
    said, right, wrong = (x.format(a=a, b=b, **words) for x in three)
    return said, right, wrong


def generated_claims(
    wording: Wording, count: int, seed: int = 0
) -> Iterator[tuple[str, LabelledClaim]]:
    """Each with its kind. Half are supported. Their sources hold other sentences too."""
    rng = random.Random(seed)
    for number in range(count):
        kind = KINDS[number // 2 % len(KINDS)]
        said, right, wrong = _case(kind, wording, rng)
        others = [
            _case(k, wording, rng)[0] for k in ("number", "modal") if kind not in (k, "neighbour")
        ]
        sentences = [said, *rng.sample([*others, *wording.parties.fillers], rng.randint(0, 3))]
        passages = read_passages([" ".join(rng.sample(sentences, len(sentences)))])
        if number % 2:
            yield kind, LabelledClaim(right, passages, Gold("supported"))
        else:
            faults = edits(wrong, right) if kind in ("swap", "number", "name", "neighbour") else []
            yield kind, LabelledClaim(wrong, passages, Gold("contradicted", faults))
