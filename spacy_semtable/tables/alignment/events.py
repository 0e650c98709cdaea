"""Who does what to whom in a sentence: by its frames, and by the nouns that name an act."""

from dataclasses import dataclass

from ...srl.names import base_role
from ...text.words import Word
from ..cells import SentenceWords

_CORE = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4")
_ACTS = ("ion", "ment", "al", "ism", "ing", "ure", "ance", "ence", "ase")
_DOERS = ("er", "or", "ist")
_ARTICLES = ("the", "a", "an")
_WH = ("who", "whom", "what", "which")


@dataclass
class Event:
    predicate: Word
    parties: dict[str, list[Word]]  # by role


def find_events(line: SentenceWords) -> list[Event]:
    events, starts = [], {word.start: word for word in line.words}
    for frame in line.sentence.frames:
        if (verb := starts.get(frame.start)) is not None and verb.term.key:
            events.append(event := Event(verb, {}))
            for role, start, end in frame.arguments:
                if base_role(role) in _CORE:
                    own = (word for word in line.words if start <= word.start < end)
                    event.parties.setdefault(base_role(role), []).extend(own)
    verbs = {event.predicate.start for event in events}
    nouns = (i for i, word in enumerate(line.words) if word.term.key and word.start not in verbs)
    return events + [found for i in nouns if (found := _noun_event(line.words, i))]


def _run(words: list[Word], at: int, step: int) -> list[Word]:
    """The name or short phrase that starts here, in either direction."""
    while 0 <= at < len(words) and words[at].term.plain in _ARTICLES:
        at += step
    found: list[Word] = []
    while 0 <= at < len(words) and len(found) < 4 and not (found and found[0].term.plain in _WH):
        term = words[at].term
        if not (term.key or term.plain in _WH) or (found and found[0].term.capital != term.capital):
            break
        found.append(words[at])
        at += step
    return found


def _noun_event(words: list[Word], at: int) -> Event | None:
    """As in "A's audit of B", "the audit of B by A" and "A was the auditor of B"."""
    plain = [word.term.plain for word in words[max(0, at - 3) : at + 12]]
    noun, before, after = plain[min(at, 3)], plain[: min(at, 3)][::-1], plain[min(at, 3) + 1 :]
    if words[at].term.capital and at:
        return None
    owner = _run(words, at - 2, -1) if before[:1] == ["s"] else []
    target = _run(words, at + 2, 1) if after[:1] in (["of"], ["against"]) else []
    if noun.removesuffix("s").endswith(_DOERS):
        doer, target = [], target or owner
        if after[:1] in (["is"], ["was"]):
            doer = _run(words, at + 2, 1)
        elif (
            verb := next((i for i, w in enumerate(before) if w in ("is", "was")), None)
        ) is not None:
            doer = _run(words, at - verb - 2, -1)
    elif "by" in after[:7] and (target or owner or after[0] == "by"):
        doer, target = _run(words, at + after.index("by") + 2, 1), target or owner
    elif (owner and target) or noun.endswith(_ACTS):
        doer = owner
    else:
        return None
    parties = {role: own for role, own in (("ARG0", doer), ("ARG1", target)) if own}
    return Event(words[at], parties) if parties else None


def related(one: Word, other: Word) -> bool:
    """Whether two words are forms of one, as "acquired" and "acquisition" are."""
    shortest = min(len(one.term.plain), len(other.term.plain))
    size = max(4, min(5, shortest - 1))
    same = shortest >= 4 and one.term.plain[:size] == other.term.plain[:size]
    return one.term.key == other.term.key or same
