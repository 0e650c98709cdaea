"""Makes the reader's reasons plain: few of them, and with words that agree with their sign."""

from dataclasses import replace

from ...tables.features import AGAINST, FOR
from ..base import Source, Weighed

# Each of these groups of scalars becomes one reason. Alone, their members tell a user little.
_SUMMED = {
    "passage": "How its passage fits the question and the other passages",
    "rivals": "How it compares with the other sentences",
    "meaning": "How close its words are to the question's in meaning",
    "gist": "How close the whole sentence is to the question in meaning",
}


def plain_reasons(weighed: Weighed, is_fact: bool) -> Weighed:
    """The largest absolute weight first, but a fact leads with its strongest reason in favour."""
    found = [(w, _signed(source, w)) for w, source in weighed if source.table not in _SUMMED]
    for table, subject in _SUMMED.items():
        if weights := [weight for weight, source in weighed if source.table == table]:
            total = sum(weights)
            found.append((total, Source(table, f"{subject} {_counts(total)}.", [])))
    found.sort(key=lambda pair: -abs(pair[0]))
    if found and is_fact:
        found.insert(0, found.pop(max(range(len(found)), key=lambda i: found[i][0])))
    return found


def _counts(weight: float) -> str:
    return "counts in its favour" if weight > 0 else "counts against it"


def _signed(source: Source, weight: float) -> Source:
    if source.tone == (FOR if weight > 0 else AGAINST):
        return source
    opening = "Here, though, that" if source.tone else "That"
    return replace(source, line=f"{source.line} {opening} {_counts(weight)}.")
