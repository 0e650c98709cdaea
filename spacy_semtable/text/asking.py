"""The kind of answer that a question asks for, however it is typed."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from .words import STOP_WORDS

Kind = Literal[
    "duration", "time", "amount", "count", "frequency", "measure",
    "person", "place", "yes_no", "procedure", "reason", "thing",
]  # fmt: skip

_NOUNS: dict[Kind, str] = {
    "duration": "duration period term lifespan lifetime timeout tenure turnaround notice",
    "time": "date deadline time year month day hour century decade birthday expiry cutoff",
    "amount": "price cost fee charge rate revenue income profit loss sales earnings salary wage "
    "rent deposit amount percent percentage proportion fraction budget expense expenditure spend "
    "balance margin premium deductible discount fare turnover ebitda dividend total limit cap "
    "allowance bonus tax assets liabilities debt equity goodwill receivable payable value worth "
    "payout payment refund",
    "count": "count population headcount quantity capacity",
    "frequency": "frequency interval",
    "measure": "length width height depth weight size distance speed temperature voltage wattage "
    "pressure dimension diameter thickness altitude elevation age dose dosage torque mass",
    "person": "person people author owner ceo president director founder manager supplier vendor "
    "landlord tenant party company firm organisation organization auditor signatory",
    "place": "place location address city town village country county province region venue "
    "continent island district headquarters birthplace",
    "procedure": "steps procedure instructions",
    "reason": "reason",
}
_NOUN_KINDS = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}
_HOW: dict[Kind, str] = {
    "duration": "long",
    "time": "soon early late quickly quick recently promptly",
    "amount": "much expensive cheap costly",
    "count": "many",
    "frequency": "often frequently regularly",
    "measure": "far old tall high big large small wide deep heavy fast hot cold warm thick "
    "loud noisy",
    "reason": "come",
}
_HOW_KINDS = {word: kind for kind, words in _HOW.items() for word in words.split()}
_WH_KINDS: dict[str, Kind] = {"when": "time", "where": "place", "why": "reason"}
_WH_KINDS |= dict.fromkeys(("who", "whom", "whose"), "person")

_BE = "is|are|was|were"
_AUX = f"(?:{_BE}|am|do|does|did|can|could|has|have|had|will|would|should|shall|may|might|must)"
_PREPOSITION = (
    "(?:in|on|at|to|for|from|by|of|with|after|before|during|until|since|over|under|within|per|"
    "between|about|into|through|without|around)"
)
_SUBJECT = "(?:i|we|you|they|he|she|it|there)"
_SHORT_FORMS = [
    (re.compile(pattern), full)
    for pattern, full in (
        (r"\b(what|who|where|when|how)(?:'?s|'re)\b", r"\1 is"),
        (r"\b(?:can'?t|cannot)\b", "can"),
        (r"\bwon'?t\b", "will"),
        (rf"\b({_AUX})n'?t\b", r"\1"),
        (r"\([^()]{0,80}\)|'s\b", " "),
    )
]
_TOKEN = re.compile(r"[^\W_]+(?:[-'&.][^\W_]+)*|[,;:.?!%–—]| - ")
_POLITE = re.compile(
    r"(?:^|(?<=, ))(?:(?:please|hi|hello|hey|so|and|but|also|then)(?: ,)? ){0,3}"
    r"(?P<request>(?:(?:can|could|would|will) (?:you|u|someone) (?:please )?)?"
    r"(?:tell (?:me|us)|let me know|remind me|explain|find out) "
    r"|(?:do you|does anyone|i(?:'d like| would like| want| need) to) know "
    r"(?=wh|how|if)"
    r"|i (?:wonder|was wondering) |any idea )?(?(request)(?P<whether>if |whether )?)"
)
_WH = r"\b(?:how|what|which|when|where|why|who|whom|whose)\b"
_OPENS = rf"(?:{_PREPOSITION} ){{0,2}}"
_IN_PLACE = (
    rf"\bhow (?:{'|'.join(_HOW_KINDS)})\b|\bwhat\b|\bwhom\b|\b{_PREPOSITION} which\b(?! the\b)"
)
# Where the asking starts, the likeliest first: "which" and "who" also open relative clauses.
_STARTS = [
    re.compile(pattern)
    for pattern in (
        rf"^{_OPENS}(?!(?:when|where) (?!{_AUX}\b|to\b).* (?:,|how|what|{_AUX} {_SUBJECT}) )"
        rf"(?={_WH})",
        rf"(?:^|, ){_OPENS}(?=(?:how|what|why)\b|(?:when|where) {_AUX}\b)",
        rf"(?:^|, )(?={_AUX} {_SUBJECT}\b)",
        rf"^(?={_AUX} (?!\d)(?!.*(?:\b{_PREPOSITION} (?:what|which)\b|{_WH}$)))",
        rf"(?={_IN_PLACE}|\bhow (?:to|{_AUX})\b|\b(?:when|where|why) {_AUX}\b|{_WH}$)",
        rf", (?=(?:{_WH}|(?:{_BE}|do|does|did|can|will) (?:the|my|our|this|that)\b)[^,]*$)",
        rf"^(?:if|when|once|after) .*?(?=\b(?:{_AUX} {_SUBJECT}|who|which)\b)",
        rf"(?=\bwhich\b(?! {_AUX}\b)|\b(?:can|do|am|should|must|may) (?:i|we)\b)",
        r"^(?=(?:any|ok|okay|allowed|possible)\b)",
    )
]
_DOING = re.compile(
    r"how (?:to|(?:do|can|could|should|would|must|does|shall) (?:i|we|you)|i|we)\b"
    r"(?! (?:know|tell if|tell whether|say|spell)\b)"
    r"|what (?:to do|(?:do|should|must|can) (?:i|we|you) (?:need to |have to )?do)\b"
)
_TIME_UNIT = r"(?:second|minute|hour|day|night|week|month|year|decade)s?\b"
_LASTING = "(?:period|term|notice|warranty|guarantee|contract|agreement|lease|trial|leave|stay)"
# Phrases whose last noun alone would mislead.
_PHRASES: list[tuple[re.Pattern[str], Kind]] = [
    (re.compile(pattern), kind)  # type: ignore[misc]
    for pattern, kind in (
        (r"\b(?:e-?mail|ip|web|mac) address$|\bterms$|\bdefault value$", "thing"),
        (rf"\b{_LASTING} (?:length|period)$", "duration"),
        (r"\btime period$", "time"),
        (r"\b(?:lead|response|waiting|wait|delivery|processing|charging|run) time$", "duration"),
        (r"\b(?:battery|shelf|useful|service) li(?:fe|ves)$|\btime limit$", "duration"),
        (r"\b(?:cash flows?|net (?:income|sales)|eps)\b|%", "amount"),
    )
]
_OF: list[tuple[re.Pattern[str], Kind]] = [
    (re.compile(pattern), kind)  # type: ignore[misc]
    for pattern, kind in (
        (rf"(?:number of (?:\w+ )?{_TIME_UNIT}|(?:length|amount) of (?:time|notice))", "duration"),
        (rf"length of (?:\w+ ){{0,2}}{_LASTING}\b", "duration"),
        (r"number of\b", "count"),
        (r"share of\b", "amount"),
        (r"term (?:for|used|given|that|describ|refer|mean|is|was|do)", "thing"),
    )
]
_LONGEST_PHRASE = 20  # words
_ENDS_PHRASE = re.compile(rf"{_PREPOSITION}|{_AUX}|{_SUBJECT}|{_WH}|that|if|as|,")
_AFTER_NOUN = re.compile(r"[\d.-]+|fy-?\d*|[qh]\d|fiscal|now|today|please|exactly|again")
_PAYS = re.compile(
    r"what (?:(?:do|does|did|will|would) (?:\S+ ){1,4}?(?<!the )(?:cost|charge|earn|spend|owe)"
    rf"|{_AUX} .* (?:to cost|sell for|worth))\b"
)
_NOT_ITS_VALUE = re.compile(rf"^what \w+ an? | (?:called|as|{_PREPOSITION})$")
_OR = re.compile(r"\b(?:or|vs|versus)\b(?! not\b)")
_AMONG = re.compile(r"(?:^|, )(?:between|out of|of)\b.* and |^(?:which|who)\b[^,]*, [^,]* and ")
_ASKED_OF_TWO = re.compile(r" and .*, which\b[^,]*$")
# After "what" they have other meanings: "what term describes it", "in which period".
_AFTER_WHAT: dict[str, Kind] = {"term": "thing", "value": "thing", "period": "time"}


class Asking(NamedTuple):
    kind: Kind
    clause: str  # in lower case, from the word that asks
    implied: bool  # by a noun, which is less sure than "how many" or "when"
    choice: bool  # whether the question may list its own answer


def _spelt(question: str) -> str:
    """Its words, with a comma between clauses, and without politeness."""
    text = question.lower().replace("’", "'")
    for pattern, full in _SHORT_FORMS:
        text = pattern.sub(full, text)
    words = (each if each[0].isalnum() or each == "%" else "," for each in _TOKEN.findall(text))
    text = " ".join(words).strip(", ")
    return _POLITE.sub(lambda found: "is it so that " if found["whether"] else "", text)


def _noun_kind(words: list[str], at: int, verb_follows: bool = False) -> Kind | None:
    before, after = " ".join(words[: at + 1]), " ".join(words[at:])
    phrases = [kind for pattern, kind in _OF if pattern.match(after)]
    phrases += [kind for pattern, kind in _PHRASES if pattern.search(before)]
    word = words[at]
    if verb_follows and word in _AFTER_WHAT and not phrases:
        return _AFTER_WHAT[word]
    forms = (word, word.removesuffix("s"), re.sub("ies$", "y", word), word.removesuffix("es"))
    return next(iter(phrases), None) or next(filter(None, map(_NOUN_KINDS.get, forms)), None)


def _phrase_kind(words: list[str], verb_follows: bool = False) -> Kind:
    """That of the first noun phrase's head. In "what fee applies", a verb ends the phrase."""
    words = words[:_LONGEST_PHRASE]
    size = next((i for i, word in enumerate(words) if _ENDS_PHRASE.fullmatch(word)), len(words))
    for at in range(min(size, 3) if verb_follows else 0):
        after = words[at + 1] if at + 1 < size else "is"
        if words[at] in STOP_WORDS or after in ("the", "a", "an"):  # "what limits the flow"
            break
        if after.endswith(("s", "ed")) and (kind := _noun_kind(words, at, True)):
            return (at + 1 < size and _noun_kind(words, at + 1)) or kind
    while size > 1 and (_AFTER_NOUN.fullmatch(words[size - 1]) or words[size - 1].endswith("ed")):
        if _noun_kind(words, size - 1):
            break
        size -= 1
    if not size or (verb_follows and not STOP_WORDS.isdisjoint(words[:size])):
        return "thing"
    return _noun_kind(words, size - 1, verb_follows) or "thing"


def _what(clause: str) -> Kind:
    _, *words = clause.split()
    if _PAYS.match(clause):
        return "amount"
    if words and re.fullmatch(f"{_BE}|the|my|our", words[0]):  # or "what the fee is"
        named = _NOT_ITS_VALUE.search(clause)
        return "thing" if named else _phrase_kind(words[1:])
    kind = _phrase_kind(words, verb_follows=True)
    # "Which fee" and "what expenses" want their names, and "what counts" has a verb.
    if kind in ("amount", "count") and (
        clause.startswith("which") or re.match(r"what \w+[^s]s ", clause)
    ):
        return "thing"
    return kind


def _how(clause: str) -> Kind:
    if re.match(
        rf"how many (?:(?!times|per|each|a\b)\w+ ){{0,2}}{_TIME_UNIT}|how much (?:time|longer)\b",
        clause,
    ):
        return "duration"
    if re.match(
        r"how far (?:in advance|ahead|back)\b|how fast (?:do|must|should) (?:i|we)\b", clause
    ):
        return "time"
    return _HOW_KINDS.get("".join(clause.split()[1:2]), "thing")


@lru_cache(maxsize=1024)
def read_asking(question: str) -> Asking:
    text = _spelt(question)
    start = next(filter(None, (pattern.search(text) for pattern in _STARTS)), None)
    clause, choice = (
        text[start.end() if start else 0 :],
        any(each.search(text) for each in (_OR, _AMONG, _ASKED_OF_TWO)),
    )
    clause = re.sub(rf"^{_PREPOSITION} (?=which\b)", "", clause)
    first, implied = clause.partition(" ")[0], False
    if _DOING.match(clause):
        kind: Kind = "procedure"
    elif not start:
        kind, implied = _phrase_kind(clause.split()), True
    elif first in ("what", "which"):
        kind, implied = _what(clause), True
    elif first == "how":
        kind = _how(clause)
    elif first in _WH_KINDS:
        kind = _WH_KINDS[first]
    else:
        open_ended = first in ("can", "could", "may") or re.search(r"\b(?:either|any)\b", clause)
        kind = "thing" if _OR.search(clause) and not open_ended else "yes_no"
    return Asking(kind, clause, implied, choice)


def asked_kind(question: str) -> Kind:
    """A question that gives no sign of its answer's kind asks for a "thing"."""
    return read_asking(question).kind
