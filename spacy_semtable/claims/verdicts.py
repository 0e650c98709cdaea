"""Turns the network's chances into a claim's verdict, facts and differences, as they are stored."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ..document.layout import Offsets
from ..srl.names import Names, base_role
from ..tables.wording import in_role, quoted
from .conflicts import KINDS, Conflict
from .lines import Line
from .tables import Comparison

_MOST_DIFFERENCES = 3
_NEAR_WORST = 0.6  # of the likeliest word's chance of being at fault
_LEAST_COVER, _LEAST_CLOSENESS, _LEAST_GAIN = 0.2, 0.4, 0.08
_FIRM = ("swapped", "negation", "modal", "number")  # conflicts that need no word to be new


def _stretches(c: Comparison, faults: Sequence[float]) -> list[list[int]]:
    """Runs of words at fault, the likeliest first. Stop words between them belong to the run."""
    open_to_doubt = [
        i for i, row in enumerate(c.rows) if row.content or row.conflicts or row.counted
    ]
    worst, runs = max((faults[i] for i in open_to_doubt), default=0), list[list[int]]()
    for i in (i for i in open_to_doubt if faults[i] >= _NEAR_WORST * worst):
        if (
            runs
            and not any(row.content for row in c.rows[runs[-1][-1] + 1 : i])
            and i - runs[-1][-1] < 4
        ):
            runs[-1] += range(runs[-1][-1] + 1, i + 1)
        else:
            runs.append([i])
    return sorted(runs, key=lambda run: -max(faults[i] for i in run))


def _faults(
    c: Comparison, faults: Sequence[float], denied: bool
) -> Iterator[tuple[list[int], Conflict | None]]:
    """Each stretch at fault, with its conflict if the claim is contradicted."""
    conflicts = sorted(
        c.conflicts if denied else (), key=lambda x: (KINDS.index(x.kind) > 3, -x.fit)
    )
    found: list[tuple[list[int], Conflict | None]] = []
    for run in _stretches(c, faults):
        touching = [each for each in conflicts if set(each.places) & set(run)]
        found += [(each.places, each) for each in touching] or [(run, None)]
    if denied:  # the other half of a swap, or a plain conflict that the network passed over
        first = found[0][1] if found else None
        firm = [
            x
            for x in conflicts
            if x.kind in _FIRM and (first is None or x.kind == first.kind == "swapped")
        ]
        found = [*found[: first is not None], *((x.places, x) for x in firm), *found]
    taken: set[int] = set()
    for places, conflict in found:
        if taken.isdisjoint(places):
            taken.update(places)
            yield places, conflict


def _difference(
    text: str, claim: Line, places: list[int], conflict: Conflict | None, denied: bool, names: Names
) -> list[Any]:
    first, last = claim.own[places[0]].start, claim.own[places[-1]].end
    for each, own in claim.quantities.items():  # with its sign, such as "£"
        if set(own) & set(places):
            first, last = min(first, each.start), max(last, each.end)
    span = claim.said.starts[first], max(claim.said.ends[last - 1], claim.said.starts[first] + 1)
    negates = conflict is not None and conflict.kind == "negation" and len(places) > 1
    role = claim.role(claim.words[places[0 if negates else -1]])
    said = quoted(claim.said.text[first:last])
    where = f" ({in_role(text, role, names)})" if role else ""
    if conflict is None:
        line = f"The sources {'do not agree with' if denied else 'do not say'} {said}{where}."
    else:
        line = f"It says {said}{where}, but the source says {quoted(text[slice(*conflict.source)])}"
        line += " in that role." if conflict.kind == "swapped" else "."
    return [span, role and base_role(role.name), conflict and conflict.source, line]


def _explained(c: Comparison, line: Line, score: float) -> dict[str, Any]:
    words = [
        c.claim.said.text[slice(*c.claim.own[i][:2])]
        for i in c.claim.content
        if c.claim.keys[i] in line.keys
    ]
    said = (
        f"It shares {quoted(', '.join(words))} with the claim."
        if words
        else "It is close to the claim in meaning."
    )
    reason = [
        math.log(score / (1 - score)),
        "evidence",
        said,
        None,
        line.sentence.offsets,
        None,
        None,
        None,
        (),
    ]
    return {"bias": 0.0, "reasons": [reason]}


def unsourced(text: str, at: Offsets) -> dict[str, Any]:
    """The record of a claim whose passages hold no text."""
    line = f"The sources do not say {quoted(text[slice(*at)])}."
    found = {"facts": [], "explained": {}, "differences": [[at, None, None, line]]}
    return {"at": at, "verdict": "not_found", "score": 0.0, **found}


def make_record(
    text: str,
    c: Comparison,
    chances: tuple[list[float], list[float]],
    threshold: float,
    names: Names,
) -> dict[str, Any]:
    (score, against, silent), faults = chances
    best = c.picks[0]
    on_topic = best.covers >= _LEAST_COVER or best.closeness >= _LEAST_CLOSENESS
    supported, denied = score >= threshold, against > silent and on_topic
    stretches = [] if supported else list(_faults(c, faults, denied))[:_MOST_DIFFERENCES]
    cited = [conflict.source[0] for _, conflict in stretches if conflict]
    facts, explained = list[list[Any]](), {}
    for pick, line in zip(c.picks if on_topic or supported else (), c.evidence, strict=False):
        sentence = pick.sentence
        if (
            pick is best
            or pick.gain >= _LEAST_GAIN
            or any(sentence.start <= at < sentence.end for at in cited)
        ):
            strength = min(0.99, max(0.01, pick.gain))
            facts.append(
                [sentence.passage, sentence.index, min([strength, *(f[2] for f in facts)])]
            )
            explained[sentence.key] = _explained(c, line, facts[-1][2])
    return {
        "at": c.claim.sentence.offsets,
        "verdict": "supported" if supported else "contradicted" if denied else "not_found",
        "score": score,
        "facts": facts,
        "explained": explained,
        "differences": [_difference(text, c.claim, *each, denied, names) for each in stretches],
    }
