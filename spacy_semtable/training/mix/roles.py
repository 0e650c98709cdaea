"""Generates questions whose right words also stand in the wrong roles, or with the wrong polarity.

Training and testing share no verb, name or wording.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

from ...data.questions import Question
from ...document.passages import read_passages


class Wording(NamedTuple):
    """In a template, `a` acts on `b`, and `x` is the party that a question names."""

    verbs: str  # each is base/past/participle/noun for the act/noun for the doer
    names: str
    statements: list[str]
    for_doer: list[str]
    for_target: list[str]
    fillers: list[str]


TRAINING = Wording(
    "acquire/acquired/acquired/acquisition/ hire/hired/hired/hiring/ pay/paid/paid// "
    "defeat/defeated/defeated/defeat/ appoint/appointed/appointed/appointment/ "
    "audit/audited/audited/audit/auditor supply/supplied/supplied//supplier "
    "teach/taught/taught//teacher replace/replaced/replaced/replacement/ "
    "sponsor/sponsored/sponsored//sponsor criticise/criticised/criticised/criticism/ "
    "employ/employed/employed/employment/employer warn/warned/warned// buy/bought/bought//buyer "
    "inspect/inspected/inspected/inspection/inspector nominate/nominated/nominated/nomination/ "
    "advise/advised/advised//adviser rescue/rescued/rescued/rescue/rescuer beat/beat/beaten// "
    "dismiss/dismissed/dismissed/dismissal/ fine/fined/fined// insure/insured/insured//insurer",
    "Halvor,Tessaly,Brandt Foods,Mira Okafor,Quillon,Dov Lerner,Ashgrove Bank,Yuki Hara,Corvane,"
    "Lena Marsh,Pellam Group,Omar Said,Verity Labs,Tomas Eide,Galloway,Rita Nunes,Ostrow",
    [
        "{a} {past} {b}.",
        "{a} {past} {b} in {year}.",
        "In {year}, {b} was {done} by {a}.",
        "{b} was {done} by {a} last spring.",
        "According to the report, {a} had {done} {b} before the merger talks.",
        "{a}, which few had heard of, {past} {b} that autumn.",
        "The {act} of {b} by {a} came in {year}.",
        "{a}'s {act} of {b} surprised many.",
        "{a} was the {doer} of {b}.",
        "{b}, {done} by {a} in {year}, kept its name.",
        "After {a} {past} {b}, the mood changed.",
        "{a} is said to have {done} {b}.",
        "{a} agreed to {base} {b} on Monday.",
        "{b} is being {done} by {a} this year.",
        "Nobody expected {a} to {base} {b}, but it happened.",
        "The one who {past} {b} was {a}.",
        "{a} became {b}'s {doer} in {year}.",
    ],
    [
        "Who {past} {x}?",
        "Who was {x} {done} by?",
        "who {past} {x}",
        "Who was the {doer} of {x}?",
        "{x} was {done} by whom?",
        "Which party {past} {x}?",
        "Who is known to have {done} {x}?",
    ],
    [
        "Who did {x} {base}?",
        "Who was {done} by {x}?",
        "whom did {x} {base}",
        "{x} {past} whom?",
        "Which party did {x} {base}?",
        "Who is {x} known to have {done}?",
    ],
    ["The matter drew little notice.", "Both sides declined to comment.", "Talks took a month."],
)
TESTING = Wording(
    "invite/invited/invited/invitation/ fund/funded/funded/funding/funder "
    "coach/coached/coached// accuse/accused/accused// succeed/succeeded/succeeded//successor "
    "interview/interviewed/interviewed//interviewer expel/expelled/expelled/expulsion/ "
    "investigate/investigated/investigated/investigation/ outbid/outbid/outbid// "
    "recruit/recruited/recruited/recruitment/recruiter betray/betrayed/betrayed/betrayal/ "
    "endorse/endorsed/endorsed/endorsement/ photograph/photographed/photographed//",
    "Ardent Mills,Noor Haddad,Fenwick,Iris Kalda,Sorrel,Bruno Tace,Wexley,Hana Lind,Dunmore Rail",
    [
        "Years later, {a} {past} {b}.",
        "{b} had been {done} by {a} since {year}.",
        "It was {a} that {past} {b}.",
        "Records show that {b} was once {done} by {a}.",
        "{a} quietly {past} {b} during the winter of {year}.",
        "Few foresaw the {act} of {b} by {a}.",
        "{b}'s {doer} was {a}.",
    ],
    ["By whom was {x} {done}?", "Who has {done} {x}?", "Who was it that {past} {x}?"],
    ["Whom has {x} {done}?", "Who got {done} by {x}?", "Whom had {x} {done}?"],
    ["The archive holds the papers.", "Nobody kept minutes.", "A long dispute followed."],
)
_THINGS = "Forms,Parts,Badges,Records,Tools,Samples,Accounts,Parcels,Keys,Cables".split(",")
_KINDS = "marked red,from the annex,with a seal,older than a year,in bay 4,for visitors".split(",")
_DONE = "returned shredded locked shared copied washed moved renewed opened reused".split()
_ACRONYMS = [("US", ["UK", "Canadian", "Asian"]), ("IT", ["PR", "legal", "finance"])]
_ABOUT_ACRONYMS = [
    ("Who runs the {} office?", "The {} office is run by {}."),
    ("Who signs off {} contracts?", "All {} contracts need a signature from {}."),
    ("who audits the {} budget", "Each spring the {} budget goes to {} for audit."),
    ("Who do I contact about {} invoices?", "Questions on {} invoices go to {}."),
]


def _fill(templates: list[str], verb: str, rng: random.Random, **parties: str) -> str:
    forms = dict(zip(("base", "past", "done", "act", "doer"), verb.split("/"), strict=True))
    usable = [t for t in templates if all(forms[f] or f"{{{f}}}" not in t for f in forms)]
    return rng.choice(usable).format(year=rng.randint(1960, 2020), **forms, **parties)


def _question(
    id_: str, text: str, sentences: list[str], right: str | None, answer: str, rng: random.Random
) -> Question:
    rng.shuffle(sentences)
    groups = [sentences] if rng.random() < 0.6 else [[each] for each in sentences]
    title = rng.choice([None, "Notes", "History", "News"])
    passages = [{"title": title, "sentences": [f"{each} " for each in group]} for group in groups]
    facts = {(p, i) for p, group in enumerate(groups) for i, s in enumerate(group) if s == right}
    return Question(
        id_, text, read_passages(passages), frozenset(facts), answer=answer if facts else ""
    )


def swapped_roles(wording: Wording, count: int, seed: int = 0) -> Iterator[Question]:
    """Each has a sentence with the named party in the wrong role. Every other one has no answer."""
    rng = random.Random(seed)
    for number in range(count):
        verb = rng.choice(wording.verbs.split())
        named, answer, other = rng.sample(wording.names.split(","), 3)
        asks_doer = rng.random() < 0.5
        text = _fill(wording.for_doer if asks_doer else wording.for_target, verb, rng, x=named)
        right, wrong = (
            _fill(wording.statements, verb, rng, a=a, b=b)
            for a, b in (
                [(answer, named), (named, other)]
                if asks_doer
                else [(named, answer), (other, named)]
            )
        )
        sentences = [wrong, *rng.sample(wording.fillers, rng.randint(0, 2))]
        sentences += [right] * (number % 2 == 0)
        yield _question(f"roles-{number}", text, sentences, right, answer, rng)


def opposed_rules(count: int, seed: int = 0) -> Iterator[Question]:
    """Two rules that differ in their polarity or their modal verb, and a question about one."""
    rng = random.Random(seed)
    pairs = [(m, f"{m} not") for m in ("must", "may", "should")]
    pairs += [("can", "cannot"), ("may", "must"), ("should", "should never")]
    for number in range(count):
        thing, done, kinds = rng.choice(_THINGS), rng.choice(_DONE), rng.sample(_KINDS, 2)
        modals = rng.sample(rng.choice(pairs), 2)
        right, wrong = (f"{thing} {k} {m} be {done}." for k, m in zip(kinds, modals, strict=True))
        text = f"{rng.choice(['Which', 'What'])} {thing.lower()} {modals[0]} be {done}?"
        sentences = (
            [wrong, right] if number % 4 or "must" in modals and "may" in modals else [wrong]
        )
        yield _question(f"rules-{number}", text, sentences, right, f"{thing} {kinds[0]}", rng)


def acronyms(count: int, seed: int = 0) -> Iterator[Question]:
    """Sentences that differ in an acronym. The question's is spelt as a stop word is."""
    rng = random.Random(seed)
    for number in range(count):
        asked, others = rng.choice(_ACRONYMS)
        text, statement = rng.choice(_ABOUT_ACRONYMS)
        answer, other = rng.sample(TRAINING.names.split(","), 2)
        right, wrong = statement.format(asked, answer), statement.format(rng.choice(others), other)
        sentences = [wrong, rng.choice(TRAINING.fillers), *[right] * (number % 3 > 0)]
        yield _question(f"acronym-{number}", text.format(asked), sentences, right, answer, rng)
