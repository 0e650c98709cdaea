"""Whether a span is of the kind that a question asks for, and which spans of a sentence are."""

import re
from functools import lru_cache

from .asking import Kind, asked_kind, read_asking
from .figures import find_figures
from .tidy import tidied, tidy
from .words import find_terms

__all__ = ["Kind", "asked_kind", "find_of_kind", "fits"]

_UNIT = r"(?:second|minute|hour|day|night|week|fortnight|month|quarter|year|decade|season)"
_UNITS = rf"(?:{_UNIT}s|centuries|millennia|generations)"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun|week)days?|weekends?"
_CLAUSE = r"(?: [^\s,;:.|()]{1,30}){1,10}"
_VAGUE = (
    r"unlimited|none|nothing|nil|no (?:limit|cap|maximum|minimum)|(?:a )?few|several|a couple"
    r"|(?:ten|dozen|hundred|thousand|million|billion)s|single|once|twice|double|triple"
)
_LASTING = (
    rf"indefinite(?:ly)?|perpetu(?:al|ally|ity)|forever|permanent(?:ly)?|unlimited|life(?:time)?"
    rf"|overnight|(?:(?:a few|several|many|some) )?{_UNITS}|(?:all|one|a|an) (?:\w+ )?{_UNIT}"
    rf"|(?:until|till|(?:as|so) long as|throughout|the (?:duration|rest|remainder) of){_CLAUSE}"
)
_REPEATED = (
    r"(?:hour|dai|night|week|fortnight|month|quarter|year|(?:semi-?|bi-?)?annual)ly|annual"
    r"|never|always|continuous(?:ly)?|regularly|periodically|rarely|occasionally|as needed"
    rf"|(?:once|twice|\w+ times)(?: (?:a|an|per|each|every) \w+)?|(?:per|each) {_UNIT}"
    rf"|every(?: [\w,()]{{1,20}}){{0,3}}? (?:{_UNIT}s?|time)|(?:every|each|whenever) \w+|{_WEEKDAY}"
)
# What says a kind without a figure.
_WORDS = {
    kind: re.compile(rf"(?i)\b(?:{pattern})\b")
    for kind, pattern in {
        "duration": _LASTING,
        "time": r"(?:when(?:ever)?|once|after|before|until|upon|during|while|as soon as|prior to"
        rf"|following|since|(?:end|start|beginning|close) of){_CLAUSE}|immediately|promptly"
        rf"|(?:at )?any time|without (?:undue )?delay|never|{_WEEKDAY}|today|tomorrow|yesterday"
        r"|(?:morning|afternoon|evening|night)s?|noon|midday|midnight|dawn|dusk|sunrise|sunset"
        r"|spring|summer|autumn|winter|christmas|easter|(?:\w+[ -])?centur(?:y|ies)|\d+ (?:bce?|ad)"
        rf"|(?:next|last|same|each|every|first|that) (?:\w+ )?{_UNIT}|(?-i:Q[1-4]|FY ?\d+)"
        r"|(?:hour|dai|week|month|quarter|year|annual)ly|january|february|april|june|july|august"
        r"|september|october|november|december|(?-i:(?<=\w )May|March)",
        "amount": rf"{_VAGUE}|free|(?:no|without) (?:\w+ )?(?:charge|cost|fee)|waived|in full",
        "count": rf"{_VAGUE}|one",
        "frequency": _REPEATED,
        "measure": r"unlimited|no (?:limit|maximum|minimum)",
    }.items()
}
_AMOUNTS = {"money", "share", "number", "time", "length", "measure"}
_SORTS = {
    "duration": {"time"},
    "time": {"year", "date", "clock", "time"},
    "amount": _AMOUNTS,
    "count": _AMOUNTS - {"money"},
    "frequency": set[str](),
    "measure": _AMOUNTS,
}
_POINTING = frozenset(
    "follow following follows followed below above next foregoing aforementioned herein hereof "
    "hereunder these those this here".split()
)
_EMPTY = _POINTING | frozenset(
    "step steps instructions procedure procedures way ways manner set out forth see shown listed "
    "described stated specified provided detailed outlined defined given table list section items "
    "things conditions reasons terms information details one any all each use using take".split()
)
_YEAR = re.compile(r"(?i)\W*(?:(?:in|for|fiscal|year|fy) ?){0,3}(?:19|20)\d\d\W*")
_CAUSE = re.compile(r"(?i)\b(?:because|due to|owing to|so that|in order|as a result)\b|^(?:to|so) ")
_PLACED = re.compile(r"(?i)(?:in|at|on|near|under|behind|inside|outside|beside|from|to|into) ")
_UNTIDY = re.compile(r"[^\S ]|  |[*`]")


@lru_cache(maxsize=256)
def _keys(question: str) -> frozenset[int]:
    return frozenset(term.key for term in find_terms(question))


def _repeats(span: str, question: str) -> bool:
    """Whether the question holds all its words, and does not offer them as a choice."""
    keys = {term.key for term in find_terms(span)} - {0}
    return bool(keys) and keys <= _keys(question) and not read_asking(question).choice


def _points(span: str) -> bool:
    terms = find_terms(span)
    pointing = any(term.plain in _POINTING for term in terms)
    return pointing and all(not term.key or term.plain in _EMPTY for term in terms)


def _sorts(kind: Kind, question: str) -> set[str]:
    """A bridge is long too, and "how many days" has given the unit."""
    clause = read_asking(question).clause
    if kind == "duration" and re.match(r"how long (?:is|are|was|were|\w+ .* be$)", clause):
        return {"time", "length"}
    if kind == "duration" and re.search(rf"\b{_UNITS}\b", clause):
        return {"time", "number"}
    return _SORTS[kind]


def _named_fits(kind: Kind, answer: str) -> bool | None:
    """Any words may name a party or a place, or give a reason. A figure alone does not."""
    rest = answer
    for start, end, _ in reversed(find_figures(answer)):
        rest = rest[:start] + rest[end:]
    if rest != answer and not any(term.key for term in find_terms(rest)):
        return False
    if kind == "reason":
        return bool(_CAUSE.search(answer)) or None
    named = any(term.key and term.capital for term in find_terms(answer))
    return named or (kind == "place" and bool(_PLACED.match(answer))) or None


def fits(kind: Kind, answer: str, question: str) -> bool | None:
    """Whether the answer is of this kind, or None where its words cannot tell."""
    answer = tidied(answer)
    if kind in ("yes_no", "procedure") or not answer:
        return False
    if _points(answer) or _repeats(answer, question):
        return False
    if kind == "thing":
        return None
    if kind not in _SORTS:
        return _named_fits(kind, answer)
    if kind != "time" and _YEAR.fullmatch(answer):
        return None if kind == "count" and answer.isdecimal() else False
    sorts = {figure.sort for figure in find_figures(answer)}
    if sorts & _sorts(kind, question) or _WORDS[kind].search(answer):
        return True
    return False


def find_of_kind(kind: Kind, text: str, question: str) -> list[tuple[int, int]] | None:
    """The spans that could be of this kind and that the question lacks, in order and apart.

    None for a kind that words do not show: any but a time or a quantity.
    """
    if kind not in _SORTS:
        return None
    tidier = tidy(text, 0, len(text)) if _UNTIDY.search(text) else None
    own, sorts = tidier.text if tidier else text, _sorts(kind, question)
    spans = [(start, end) for start, end, sort in find_figures(own) if sort in sorts]
    spans += [match.span() for match in _WORDS[kind].finditer(own)]
    found: list[tuple[int, int]] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if found and start < found[-1][1]:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    found = [at for at in found if not _repeats(own[slice(*at)], question)]
    return [(tidier.starts[i], tidier.ends[j - 1]) for i, j in found] if tidier else found
