"""The tables that compare roles, polarity and modality, and the table of what a sentence lacks."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..._features import Feature
from ..features import AGAINST, Hit, Table
from ..lexical.context import SentenceContext
from .context import Aligned, AlignedSentence


def _kind(name: str, meaning: str, reason: str | None = None) -> Feature[Aligned]:
    return Feature(name, meaning, lambda hit: hit.value * (hit.kind == name), reason)


@dataclass(slots=True)
class Absence(Hit):
    """A word of the question that neither the sentence nor its title holds."""

    share: float
    name: bool
    number: bool
    far: float  # 1, less the closeness of the sentence's nearest word
    in_section: bool
    anywhere: bool


def _find_absences(s: SentenceContext) -> Iterator[Absence]:
    section, query = s.section, s.query
    closest = section.closeness[section.cuts[s.index] : section.cuts[s.index + 1]].max(0).tolist()
    for key, j in query.index.items():
        if key not in s.line.first and key not in section.candidate.terms.title:
            term = query.words[j].term
            yield Absence(
                None, query.words[j], None, s.asked.share[j],
                name=term.capital and query.places[j] > 0 and not s.question.shouted,
                number=term.date or term.number,
                far=1 - max(0.0, closest[j]),
                in_section=not section.lacked[j],
                anywhere=not section.lacked[j] or s.asked.passages_with[j] > 0,
            )  # fmt: skip
    title = section.candidate.terms.place.label or ""
    for spelt, word in s.question.acronyms.items():
        if spelt not in s.line.acronyms and spelt not in title.split():
            yield Absence(None, word, None, 0.2, True, False, 1.0, False, True)


# fmt: off
ALIGNMENT: Table[AlignedSentence, Aligned] = Table("alignment", lambda s: s.aligned, "", [
    _kind("predicate", "It names the question's action",
          "{own} here is the action that the question calls {other}."),
    _kind("same_role", "This party has the same role in that action",
          "{subject} plays the same part as in the question."),
    _kind("fills", "It has the role that is asked for",
          "{subject} fills the role that the question asks about."),
    _kind("both_negated", "Both are negated", "{own} makes it negative, as the question is."),
    _kind("same_modal", "Both speak of duty, or both of leave",
          "{own} here agrees with {other} in the question."),
    _kind("acronym", "Both have this acronym", "{other} in the question also appears here."),
])

CONFLICT: Table[AlignedSentence, Aligned] = Table("conflict", lambda s: s.aligned, "", [
    _kind("other_role", "This party has another role in that action",
          "{subject} plays a different part than in the question."),
    _kind("taken", "The question's own party has the role that is asked for",
          "{subject} has the role that is asked about, but the question names it already."),
    _kind("unfilled", "The action lacks the role that is asked for",
          "{own} here lacks the party that the question asks about."),
    _kind("negated", "Only the sentence is negated",
          "{own} makes it negative, and the question is not."),
    _kind("not_negated", "Only the question is negated",
          "The question is negative, and this sentence is not."),
    _kind("other_modal", "One speaks of duty and the other of leave",
          "It says {own} where the question says {other}."),
], tone=AGAINST)

MISSING: Table[SentenceContext, Absence] = Table(
    "missing", _find_absences, "It does not mention {other}.", [
    Feature("share", "The word's share, by how far the nearest word is", lambda a: a.share * a.far),
    Feature("from_passage", "The passage lacks it too", lambda a: a.share * (not a.in_section)),
    Feature("from_all", "So do all the others", lambda a: a.share * a.far * (not a.anywhere)),
    Feature("name", "It is a name", lambda a: 0.5 * a.name),
    Feature("name_from_passage", "The passage lacks that name",
            lambda a: 0.5 * (a.name and not a.in_section)),
    Feature("name_from_all", "So do all the others", lambda a: 0.5 * (a.name and not a.anywhere)),
    Feature("number", "It is a date or number", lambda a: float(a.number)),
    Feature("number_from_passage", "The passage lacks that number",
            lambda a: float(a.number and not a.in_section)),
], tone=AGAINST, on_question=True)
# fmt: on
