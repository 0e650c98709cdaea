"""Which sentences of a text are claims, and what each says once its pronouns are filled in."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from ..document.context import own_words
from ..document.groups import Groups
from ..document.layout import Layout, Offsets
from ..document.structure import Structure
from ..search.article import Sentence
from ..search.evidence import LONGEST
from ..srl.names import base_role
from ..text.tidy import Tidy
from ..text.words import Word, find_terms
from .lines import Line

_PLEASANTRY = re.compile(
    r"(?i)\W*(?:(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day))\b"
    r"(?: \S+){0,3}"
    r"|(?:sure|certainly|of course|absolutely|ok|okay|yes|no|cheers|sincerely|goodbye"
    r"|good luck|sorry"
    r"|(?:best|kind|warm)? ?(?:regards|wishes)(?:,(?: \w+){1,3})?|you['’]re welcome|no problem)"
    r"|(?:thanks|thank you|many thanks)\b(?! to\b)[^.;:]{0,60}|have a \w+ (?:day|week\w*|trip)"
    r"|(?:that['’]s a |that is a |what a )?(?:great|good|excellent) question"
    r"|(?:\w+[,!] )?(?:i hope|hope (?:this|that)|(?:please )?let me know|(?:please )?feel free"
    r"|i(?:['’]d| would|['’]m| am)(?: be)? (?:happy|glad)|(?:happy|glad) to|i can help"
    r"|if you (?:have|need) any(?:thing| \w+ questions| questions)"
    r"|here(?:['’]s| is| are) (?:what|a summary|the answer|how|the details))\b.{0,100})\W*"
)
_CITATION = re.compile(r" ?\[\^?\d{1,3}(?:, ?\d{1,3})*\]")
_PERSONAL, _OWNING = {"he", "she", "his", "her", "him"}, {"his", "her", "its", "their"}
_PRONOUNS = _PERSONAL | _OWNING | {"it", "they"}
_EMPTY_IT = re.compile(r"(?i)it(?:['’]s| is| was)(?: not)? \w+ (?:to|that)\b(?<!ed to)")
_NOT_PERSON = re.compile(r"^(?:The|An?) |\b(?:Inc|Ltd|Corp|Company|Group|Bank|Bridge|University)\b")
_PREPOSITIONS = frozenset("by to from with for in at on of".split())


def _is_claim(structure: Structure, at: Offsets, last: bool) -> bool:
    text, kind = structure.text, structure.kind(at)
    said = " ".join(text[slice(*at)].split())
    if kind in ("rule", "heading", "header", "code"):
        return False
    if said.rstrip("\"'”’)*_!").endswith("?"):
        return False
    alone = not text[: at[0]].rpartition("\n")[2].strip() and text[at[1] : at[1] + 1] in "\r\n"
    bare = said.strip("*_")
    short = len(bare.split()) < 7 and bare[-1:].isalnum() and kind != "item"
    stating = any(t.number or t.plain in ("is", "are", "was", "were") for t in find_terms(bare))
    heading = bare.endswith(":") or (alone and short and not stating and not last)
    wordless = not any(term.key for term in find_terms(said))
    return not (heading and not last or wordless or _PLEASANTRY.fullmatch(said))


def find_statements(text: str, layout: Layout) -> Iterator[tuple[Offsets, Tidy]]:
    """Each claim as a model should read it: an item has its lead-in, and a row its header."""
    groups = Groups(structure := Structure.of(text, layout))
    for at in layout.question:
        if not _is_claim(structure, at, at == layout.question[-1]):
            continue
        kind, lead = groups.part(at)
        said = own_words(structure, at, LONGEST)
        said = said.replaced(0, bisect_left(said.starts, structure.block(at).body), "")
        for mark in list(_CITATION.finditer(said.text))[::-1]:
            said = said.replaced(*mark.span(), "")
        opening = own_words(structure, lead, LONGEST).text if lead and kind == "list" else ""
        if (
            opening.endswith(":")
            and len(opening.split()) > 2
            and not _PLEASANTRY.fullmatch(opening)
        ):
            said = said.replaced(0, 0, f"{opening[:-1]} ")
        if said.text:
            yield at, said


def _parties(line: Line) -> Iterator[str]:
    """The short noun phrases that it speaks of, its subject first."""
    arguments = (a for f in line.sentence.frames for a in f.arguments if a.role[:3] == "ARG")
    for role, start, end in sorted(arguments, key=lambda each: (each.start, each.end)):
        places = [i for i, word in enumerate(line.words) if start <= word.start < end]
        places = places[bool(places) and line.words[places[0]].term.plain in _PREPOSITIONS :]
        if base_role(role) in ("ARG0", "ARG1", "ARG2") and places:
            phrase = line.said.text[line.own[places[0]].start : line.own[places[-1]].end]
            phrase = re.split(r",|\(|['’]s | (?:who|which|that) ", phrase)[0].strip()
            if len(phrase.split()) < 9 and any(term.key for term in find_terms(phrase)):
                yield phrase


def _person(phrase: str) -> str | None:
    """The name in "the engineer Ines Valk", or in "Ines Valk"."""
    name = re.search(r"(?:^|(?<=[a-z]{3} )(?<!the ))[A-Z][\w.'’-]+(?: [A-Z][\w'’-]+)*$", phrase)
    return name[0] if name and not _NOT_PERSON.search(name[0]) else None


def _referent(pronoun: str, parties: Sequence[str]) -> str:
    if pronoun in _PERSONAL:
        return next(filter(None, map(_person, parties)), parties[0])
    if pronoun in ("they", "their"):
        return next((each for each in parties if each.endswith("s") or " and " in each), parties[0])
    return next((each for each in parties if " " not in (_person(each) or "")), parties[0])


def _open_pronoun(line: Line) -> Word | None:
    """One that comes before anything in its own sentence that it could stand for."""
    opening = line.own[0].term.plain in {*_PREPOSITIONS, "after", "later", "then", "however"}
    for word in line.own[: 8 if opening else 2]:
        if word.term.plain in _PRONOUNS:
            shouted = line.said.text[word.start : word.end] == "IT"
            return None if shouted or _EMPTY_IT.match(line.said.text, word.start) else word
        if word.term.key and not opening and not word.term.plain.endswith("ly"):
            break
    return None


def resolve(text: str, statements: Sequence[tuple[Sentence, Tidy]]) -> Iterator[Line]:
    parties: list[str] = []
    for sentence, said in statements:
        line = Line(text, sentence, said)
        if parties and line.own and (word := _open_pronoun(line)):
            name = _referent(word.term.plain, parties) + "'s" * (word.term.plain in _OWNING)
            line = Line(text, sentence, said.replaced(word.start, word.end, name))
        parties = [*_parties(line), *parties][:12]
        yield line
