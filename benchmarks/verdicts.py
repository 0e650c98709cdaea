"""What the benchmarks on real documents count, and the table that they print.

A sentence is right if it has over 70% of a quotation's pairs of words, or if over 70% of its own
pairs, and at least four, are in one.
"""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from spacy_semtable import Fact, explain

COLUMNS = (
    "evidence in 1,000 characters",
    "best is right",
    "a right fact",
    "only wrong facts",
    "no fact without an answer",
    "nothing on another subject",
    "marked answers right",
    "short answers marked rightly",
)
_LINK = re.compile(r"\]\([^)]*\)?|<http[^>]*>?")


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _LINK.sub(" ", text).lower())


def pairs(text: str) -> set[str]:
    return {f"{a} {b}" for a, b in pairwise(words(text))}


def agree(own: set[str], quoted: set[str]) -> bool:
    shared = len(own & quoted)
    return shared > 0.7 * len(quoted) or (shared > 0.7 * len(own) and shared >= 4)


def first_thousand(doc) -> list[Fact]:
    """The best facts and possible facts that fit in 1,000 characters, and at least one."""
    found = sorted([*doc._.supporting_facts, *doc._.possible_facts], key=lambda fact: -fact.score)
    sizes = accumulate(len(fact.text) for fact in found)
    return [
        fact
        for i, (fact, size) in enumerate(zip(found, sizes, strict=True))
        if size <= 1000 or not i
    ]


def judge(
    doc,
    is_right: Callable[[Fact], bool] | None,
    is_answer: Callable[[str], bool] | None = None,
    short: bool = False,
) -> dict[str, bool]:
    """Without `is_right` nothing answers, and without `is_answer` answers are not labelled."""
    facts, found = doc._.supporting_facts, {}
    if is_answer:
        right = doc._.answer is not None and is_answer(doc._.answer.text)
        found |= {COLUMNS[6]: right} if doc._.answer else {}
        found |= {COLUMNS[7]: right} if short else {}
    if not is_right:
        return found | {COLUMNS[4]: not facts}
    scores = [(s, p, i) for p, own in enumerate(doc._.sentence_scores) for i, s in enumerate(own)]
    right = any(map(is_right, facts))
    verdicts = any(map(is_right, first_thousand(doc))), is_right(explain(doc, *max(scores)[1:]))
    return found | dict(zip(COLUMNS, (*verdicts, right, bool(facts) and not right), strict=False))


def judge_stray(doc) -> dict[str, bool]:
    return {COLUMNS[5]: not doc._.supporting_facts and not doc._.possible_facts}


def shown(doc) -> dict:
    """For a log."""
    kinds = {"facts": doc._.supporting_facts, "possible": doc._.possible_facts}
    found = {k: [[round(f.score, 3), f.meta["file"], f.text] for f in v] for k, v in kinds.items()}
    return found | {"marked": doc._.answer and doc._.answer.text}


def print_header() -> None:
    print(f"| Questions | {' | '.join(COLUMNS)} |")


def print_row(name: str, verdicts: Sequence[dict]) -> None:
    columns = ([each[column] for each in verdicts if column in each] for column in COLUMNS)
    cells = (f"{100 * sum(own) / len(own):.0f} of {len(own)}" if own else "" for own in columns)
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
