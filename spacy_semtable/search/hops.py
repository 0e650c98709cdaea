"""Rewrites a two-hop question for its second passage, which answers only half of it.

"Where was the designer of the Orla Bridge born?" becomes "Where was Ines Valk born?".
"""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..document.sections import Section
from ..text.words import Word, find_words
from .lexical.paraphrase import is_settled
from .lexical.query import WH_WORDS
from .lexical.terms import Candidate, SectionTerms

_BRACKETS = re.compile(r"\s*\([^()]*\)\s*$")
_DETERMINERS = frozenset("the a an this".split())
_STOPS = WH_WORDS.union("is are was were do does did has have had".split()) - {"who", "which"}
_REACH = 6  # words that may come before those of the first passage, in the phrase that describes


class SecondHop(NamedTuple):
    section: Section
    question: str


def find_second_hop(question: str, ranked: Sequence[Candidate]) -> SecondHop | None:
    if not ranked or not is_settled(ranked):
        return None
    partner = max(ranked[0].partners, key=ranked[0].partners.__getitem__, default=None)
    pair = [each.terms for each in ranked if each is ranked[0] or each.terms.section == partner]
    words = find_words(question, 0, len(question))
    asked = {word.term.key for word in words}
    options = [
        (_part(first.topic, asked) - _part(second.topic, asked), first, second)
        for first, second in zip(pair, pair[::-1], strict=True)
        if first is not second and second.titled and first.topic != second.topic
        if _part(second.topic, asked) < 1 and _part(second.topic, first.keys) > 0.5
    ]
    if not options:
        return None
    _, first, second = max(options, key=lambda option: option[0])
    if not (phrase := _description(words, first, second)):
        return None
    name = _BRACKETS.sub("", html.unescape(second.place.title or ""))[:120]
    return SecondHop(
        second.section, question[: phrase[0].start] + name + question[phrase[-1].end :]
    )


def _part(keys: Sequence[int], held: set[int]) -> float:
    return sum(key in held for key in keys) / max(1, len(keys))


def _description(words: list[Word], first: SectionTerms, second: SectionTerms) -> list[Word]:
    """The longest phrase that only the first passage explains. A bare name describes nothing."""
    own = first.keys.union(first.title)
    runs: list[list[int]] = [[]]
    for i, word in enumerate(words):
        key = word.term.key
        if key in first.topic or (key in own and key not in second.keys):
            runs[-1].append(i)
        elif key and key not in own:
            runs.append([])
    if not (run := max(runs, key=len)):
        return []
    start = run[0]
    for i in range(run[0] - 1, max(0, run[0] - _REACH - 1), -1):
        if words[i].term.plain in _STOPS:
            break
        if words[i].term.plain in _DETERMINERS:
            start = i
            if words[i - 1].term.plain != "of":
                break
    start -= start == 1 and words[0].term.plain in _DETERMINERS
    # "X stars an actor who won what?" asks about the actor.
    ahead = [word.term.plain for word in words[run[-1] + 1 : run[-1] + 2 * _REACH]]
    opening = next((i for i, word in enumerate(ahead[:_REACH]) if word in _DETERMINERS), len(ahead))
    relative = (i for i in range(opening + 2, len(ahead)) if ahead[i] in ("who", "that"))
    stop = run[-1] + 2 + next(relative, -1)
    phrase = words[start:stop]
    describes = any(word.term.key and word.term.key not in first.topic for word in phrase)
    left = any(word.term.key for word in words[:start] + words[stop:])
    return phrase if describes and left else []
