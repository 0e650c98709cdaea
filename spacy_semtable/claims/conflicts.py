"""Where a claim and its evidence say different things of the same matter."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..document.layout import Offsets
from ..tables.alignment.events import Event, related
from ..text.quantities import Quantity, agreement, comparable
from ..text.words import Word
from .lines import Line

KINDS = ("swapped", "negation", "modal", "number", "misplaced", "name", "word")


class Conflict(NamedTuple):
    """`fit` says, from 0 to 1, how surely the two speak of the same matter."""

    kind: str
    places: list[int]  # of the claim's words
    source: Offsets
    fit: float


def _span(line: Line, places: Sequence[int]) -> Offsets:
    return line.words[places[0]].start, line.words[places[-1]].end


def _fit(claim: Line, places: Sequence[int], line: Line, others: Sequence[int]) -> float:
    """How alike the words around two stretches are."""
    total = 0.0
    for reach in (1, 3):
        (a, b), (c, d) = (
            claim.neighbours(places[0], places[-1], reach),
            line.neighbours(others[0], others[-1], reach),
        )
        same = len(a & c) + len(b & d) if reach == 1 else len((a | b) & (c | d))
        total += same / max(1, len(a) + len(b))
    return total / 2


def match_quantities(
    claim: Line, evidence: Sequence[Line]
) -> Iterator[tuple[Quantity, float, str, Conflict | None]]:
    """Each of the claim's, how far it is borne out and by what words, and its conflict."""
    given = [(line, *each) for line in evidence for each in line.quantities.items()]
    counted = {i for places in claim.quantities.values() for i in places}
    subject = {claim.keys[i] for i in claim.content if i not in counted}
    for claimed, places in claim.quantities.items():
        agreed, rivals = [(0.0, 0, 0.0, "")], []
        for line, other, at in given:
            fit, level = _fit(claim, places, line, at), agreement(claimed, other)
            shared = len(subject.intersection(line.keys))
            if level:
                agreed.append((level, shared, fit, line.said.text[other.start : other.end]))
            elif comparable(claimed, other):
                used = any(agreement(each, other) for each in claim.quantities)
                span = line.said.starts[other.start], line.said.ends[other.end - 1]
                rank = fit + 0.3 * shared / max(1, len(subject)) - 0.4 * used
                rivals.append((rank, shared * (not used), fit, span))
        level, own_shared, own_fit, words = max(agreed)
        conflict = None
        if rivals:
            rank, shared, fit, span = max(rivals)
            if level < 1 and rank > (0.4 if level else 0.0):
                conflict = Conflict("number", places, span, 0.5 + fit / 2)
            # The sources have that figure, but of something else.
            elif level and (lead := fit - own_fit + 0.5 * (shared > own_shared)) > 0.2:
                conflict = Conflict("misplaced", places, span, min(1.0, lead))
        yield claimed, level, words, conflict


def _keys(words: Sequence[Word]) -> set[int]:
    return {word.term.key for word in words} - {0}


def _swaps(claim: Line, own: Event, other: Event) -> Iterator[Conflict]:
    for role, words in own.parties.items():
        wanted, there = _keys(words), other.parties.get(role, [])
        elsewhere = set().union(*(_keys(w) for r, w in other.parties.items() if r != role))
        moved = len(wanted & elsewhere - _keys(there)) / max(1, len(wanted))
        if moved >= 0.5 and moved > len(wanted & _keys(there) - elsewhere) / len(wanted) and there:
            mine = set().union(*(_keys(w) for r, w in own.parties.items() if r != role))
            places = [i for i, word in enumerate(claim.words) if word in words and word.term.key]
            said = there[there[0].term.plain in ("by", "to", "from") and len(there) > 1 :]
            fit = 1.0 if mine & _keys(there) else 0.5
            yield Conflict("swapped", places, (said[0].start, said[-1].end), fit)


def _agreement(own: Event, other: Event) -> int:
    return sum(len(_keys(w) & _keys(other.parties.get(r, []))) for r, w in own.parties.items())


def find_swaps(claim: Line, evidence: Sequence[Line]) -> Iterator[Conflict]:
    """None where another event of the evidence has the parties as the claim does."""
    for own in claim.events:
        alike = [e for line in evidence for e in line.events if related(own.predicate, e.predicate)]
        if alike:
            yield from _swaps(claim, own, max(alike, key=lambda each: _agreement(own, each)))


def find_small_words(claim: Line, evidence: Sequence[Line]) -> Iterator[Conflict]:
    """Negations and modals, each compared where the word that it governs recurs most aptly."""
    seen: set[tuple] = set()
    for place in claim.content:
        same = [
            (line, i)
            for line in evidence
            for i in line.content
            if line.keys[i] == claim.keys[place]
        ]
        if not same:
            continue
        negated, modal = claim.negation(place), claim.modal(place)
        fit, _, line, at = max(
            (
                (
                    _fit(claim, [place], line, [i]),
                    (line.negation(i) is None) == (negated is None),
                    line,
                    i,
                )
                for line, i in same
            ),
            key=lambda option: option[:2],
        )
        denied, other = line.negation(at), line.modal(at)
        if claim.negates and line.negates and (negated is None) != (denied is None):
            continue  # both deny something, in other words or another order
        if (negated is None) != (denied is None) and (
            mark := (negated, denied and id(line), denied)
        ) not in seen:
            seen.add(mark)
            own = range(_opening(claim, place, negated), place + 1)
            yield Conflict(
                "negation", list(own), _span(line, [_opening(line, at, denied), at]), 0.5 + fit / 2
            )
        elif modal and other and modal[1] != other[1] and negated is None and modal not in seen:
            seen.add(modal)
            yield Conflict("modal", [modal[0]], _span(line, [other[0]]), 0.5 + fit / 2)


def _opening(line: Line, place: int, negation: int | None) -> int:
    """Where "doesn't open" or "not open" starts."""
    return place if negation is None else negation - (line.words[negation].term.plain == "t")


def _runs(line: Line, other_keys: set[int]) -> list[list[int]]:
    """Stretches of words that the other side lacks. A name is a stretch of its own."""
    counted = {i for places in line.quantities.values() for i in places}
    runs: list[list[int]] = []
    for i in (i for i in line.content if line.keys[i] not in other_keys and i not in counted):
        if (
            runs
            and runs[-1][-1] == i - 1
            and line.words[i - 1].term.capital == line.words[i].term.capital
        ):
            runs[-1].append(i)
        else:
            runs.append([i])
    return runs


def _role(line: Line, place: int) -> tuple[str, str] | None:
    role = line.role(line.words[place])
    return role and (role.name, (role.frame.roleset or "") * (role.name != "V"))


def find_replacements(claim: Line, evidence: Sequence[Line]) -> Iterator[Conflict]:
    """Words of the claim that stand where its evidence has others, or in the same role."""
    for places in _runs(claim, set(evidence[0].keys) if evidence else set()):
        named, options = claim.words[places[0]].term.capital, []
        for line in (
            line for line in evidence if not {claim.keys[i] for i in places} & set(line.keys)
        ):
            for run in _runs(line, set(claim.keys)):
                if line.words[run[0]].term.capital == named:
                    role = _role(claim, places[0])
                    alike = role is not None and role == _role(line, run[0])
                    options.append(
                        (0.7 * _fit(claim, places, line, run) + 0.3 * alike, _span(line, run))
                    )
        fit, span = max(options, default=(0.0, (0, 0)))
        apt = any(
            claim.keys[places[-1]] == line.keys[i] and _fit(claim, places, line, [i]) > fit - 0.2
            for line in evidence[1:]
            for i in line.content
        )
        if fit > 0.15 and not apt:
            yield Conflict("name" if named else "word", places, span, fit)
