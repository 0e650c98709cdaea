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
    rf"indefinite(?:ly)?|perpetu(?:al|ally|ity)|forever|permanent(?:ly)?|unlimited|lifetime"
    rf"|for life|overnight|(?:(?:a few|several|many|some) )?{_UNITS}"
    rf"|(?:all|one|a|an) (?:\w+ )?{_UNIT}"
    r"|(?:until|till|since|(?:as|so) long as|throughout"
    rf"|(?:duration|rest|remainder|life|term) of){_CLAUSE}"
)
_REPEATED = (
    r"(?:hour|dai|night|week|fortnight|month|quarter|year|(?:semi-?|bi-?)?annual)ly|annual"
    r"|never|always|continuous(?:ly)?|regularly|periodically|rarely|occasionally|as needed"
    rf"|(?:once|twice|\w+ times)(?: (?:a|an|per|each|every) \w+)?|(?:per|each|an?) {_UNIT}"
    rf"|every(?: [\w,()]{{1,20}}){{0,3}}? (?:{_UNIT}s?|time)|every \w+|each time|{_WEEKDAY}"
    rf"|when(?:ever)?{_CLAUSE}"
)
# What says a kind without a figure.
_WORDS = {
    kind: re.compile(rf"(?i)\b(?:{pattern})\b")
    for kind, pattern in {
        "duration": _LASTING,
        "time": r"(?:when(?:ever)?|once|after|before|until|upon|during|while|as soon as|prior to"
        rf"|(?<!the )following|since|(?:end|start|beginning|close) of){_CLAUSE}|immediately"
        r"|promptly|(?:at )?any time|without (?:undue )?delay|never|today|tomorrow|yesterday"
        rf"|{_WEEKDAY}"
        r"|(?:morning|afternoon|evening|night)s?|noon|midday|midnight|dawn|dusk|sunrise|sunset"
        r"|spring|summer|autumn|winter|christmas|easter"
        r"|(?:\w+[ -])?centur(?:y|ies)|\d+ (?:b?ce|bc|ad)"
        rf"|(?:next|last|same|each|every|first|that) (?:\w+ )?{_UNIT}|(?-i:Q[1-4]|FY ?\d+)"
        r"|(?:hour|dai|week|month|quarter|year|annual)ly|january|february|april|june|july|august"
        r"|september|october|november|december|(?-i:(?<=\w )May|^May$|March)",
        "amount": rf"{_VAGUE}|free|(?:no|without) (?:\w+ )?(?:charge|cost|fee)|waived|in full"
        r"|immaterial|not (?:material|significant)",
        "count": rf"{_VAGUE}|one|sole|majority",
        "frequency": _REPEATED,
        "measure": r"unlimited|no (?:limit|maximum|minimum)",
    }.items()
}
_NUMBERS = {"number", "year or number"}
_AMOUNTS = _NUMBERS | {"money", "share", "time", "length", "measure"}
_SORTS = {
    "duration": {"time"},
    "time": {"year", "year or number", "date", "clock", "time"},
    "amount": _AMOUNTS,
    "count": _AMOUNTS - {"money", "time"},
    "frequency": set[str](),
    "measure": _AMOUNTS,
}
# What the question's own words allow, where they say more than its kind.
_ALLOWED = [
    (kind, re.compile(pattern), sorts)
    for kind, pattern, sorts in (
        ("duration", rf"\b{_UNITS}\b", {"time", "number"}),
        ("duration", r"^how long (?:is|are|was|were|.* be$)", {"time", "length"}),
        ("amount", r"^how much (?:\w+ )?(?:notice|warning)\b", {"time"}),
        ("amount", r"^what (?:\w+ ){0,2}(?:percent|proportion|share of)", _NUMBERS | {"share"}),
        (
            "amount",
            r"\b(?:cost|price|fee|charge|rent|revenue|income|profit|salary|money|deposit)s?\b",
            _NUMBERS | {"money", "share"},
        ),
        ("count", r"\b(?:[mb]illion|thousand|dollar|euro|pound)s?\b", _AMOUNTS),
    )
]
_POINTING = frozenset(
    "follow following follows followed below above next foregoing aforementioned herein hereof "
    "hereunder these those this here".split()
)
_EMPTY = _POINTING | frozenset(
    "step steps instructions procedure procedures way ways manner set out forth see shown listed "
    "described stated specified provided detailed outlined defined given table list section items "
    "things conditions reasons terms information details one any all each use using take".split()
)
_YEAR = re.compile(r"(?i)\(?(?:(?:in|for|fiscal|year|fy) ?){0,3}(?:19|20)\d\d[).,;:]*")
_CAUSE = re.compile(r"(?i)\b(?:because|due to|owing to|so that|in order|as a result)\b|^(?:to|so) ")
_SOME_TIME = re.compile(
    rf"(?i)^(?:only )?(?:if|where|as|in|on|at|from|by)\b|\b(?:{_UNIT}|date|period|time|era|ago)s?\b"
    r"|^(?:the )?(?:\d{1,3}(?:st|nd|rd|th)?|[a-z]+th)\W?$"
)
_PLACED = re.compile(r"(?i)(?:in|at|on|near|under|behind|inside|outside|beside|from|to|into) ")
_UNTIDY = re.compile(r"[^\S ]|  |[*`]")


@lru_cache(maxsize=256)
def _keys(question: str) -> frozenset[int]:
    return frozenset(term.key for term in find_terms(question))


def _repeats(span: str, question: str) -> bool:
    """Whether the question holds all its words, and does not offer them as a choice."""
    terms = find_terms(span)
    keys = {term.key for term in terms} - {0}
    if not keys or not keys <= _keys(question) or read_asking(question).choice:
        return False
    # A name may be new though its words are not: "New France", "protein A".
    name = any(term.capital for term in terms[1:]) or bool(re.match(r"[B-HJ-Z]\b", span))
    return not name or span.lower().removeprefix("the ").strip(".,") in question.lower()


def _points(span: str) -> bool:
    terms = find_terms(span)
    pointing = any(term.plain in _POINTING for term in terms)
    return pointing and all(not term.key or term.plain in _EMPTY for term in terms)


def _sorts(kind: Kind, question: str) -> set[str]:
    clause = read_asking(question).clause
    allowed = (sorts for own, pattern, sorts in _ALLOWED if own == kind and pattern.search(clause))
    return next(allowed, _SORTS[kind])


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


def _may_fit(kind: Kind, answer: str, question: str) -> bool:
    """For an answer with no sign of its kind. A number's unit may stand in its column's name."""
    terms = [term for term in find_terms(answer) if term.key]
    sorts = {figure.sort for figure in find_figures(answer)}
    if read_asking(question).implied and len(terms) > 3:  # "What is goodwill?" wants no sum
        return True
    if kind == "time":  # an event may have a name, or be told
        told = len(terms) > 3 or any(term.capital for term in find_terms(answer)[1:])
        return told or (sorts <= _NUMBERS and bool(_SOME_TIME.search(answer)))
    if kind in ("duration", "frequency"):
        return bool(sorts - {"money", "share", "reference"})
    return not sorts and any(map(str.isdigit, answer))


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
    if find_of_kind(kind, answer, question):
        return True
    return None if _may_fit(kind, answer, question) else False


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
