"""Groups a sentence's scalars into the sources of reasons, and words them.

Those of the question are left out. They are the same for all its sentences, so they cannot say why
one was chosen, and they count towards the bias.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from ..tables.channels import SCALAR_SLICES, SCALARS
from .base import Source
from .role_cnn import RIVALS

_STRONG, _CLOSE = 0.5, 0.35
Values = Mapping[str, float]
Lines = Iterator[tuple[tuple[str, ...], str]]  # the scalars that a line speaks of, and the line


def scalar_sources(
    scalars: np.ndarray, rivals: np.ndarray, index: int, unit: str
) -> Iterator[Source]:
    """For sentence `index` of its `unit`, which is "passage" or "section"."""
    for group, word in _WORDINGS.items():
        first = SCALAR_SLICES[group].start
        parts: dict[str, tuple[str, tuple[int, ...], float]] = {
            name: ("scalars", (i,), float(scalars[i]))
            for i, name in enumerate(SCALARS[group], first)
        }
        if group == "rivals":
            parts |= {name: ("rivals", (i,), float(rivals[i])) for i, name in enumerate(RIVALS)}
        for names, line in word({name: part[2] for name, part in parts.items()} | {"index": index}):
            if filled := [parts[name] for name in names if parts[name][2]]:
                yield Source(group, line.replace("passage", unit), filled)


def _position(v: Values) -> Lines:
    yield SCALARS["position"], f"It is sentence {v['index'] + 1} of its passage, not the first."


def _form(v: Values) -> Lines:
    yield ("short", "long"), f"It is on the {'short' if v['short'] else 'long'} side."
    yield ("fragment", "heading"), f"It looks like a {'heading' if v['heading'] else 'fragment'}."
    yield ("question",), "It asks a question itself."


def _passage(v: Values) -> Lines:
    chance = min(0.99, 1 - v["doubt"])
    yield (
        ("doubt", "log_doubt"),
        f"By word overlap, its passage is {chance:.0%} likely to be needed.",
    )
    yield ("alone",), f"Its passage has a {v['alone']:.0%} chance of needing no second one."
    yield ("untitled",), "Its passage has no title that names its topic."
    yield ("length",), f"Its passage has {'many' if v['length'] > 0 else 'few'} sentences."
    yield (
        ("topic_not_asked",),
        f"The question {_names(1 - v['topic_not_asked'])} its passage's topic.",
    )
    yield (
        ("partner_not_asked",),
        f"The question {_names(1 - v['partner_not_asked'])} the other likely passage's topic.",
    )
    yield (
        ("names_partner",),
        f"Its passage {_mentions(v['names_partner'])} the topic of another likely passage.",
    )
    yield (
        ("named_by_partner",),
        f"Another likely passage {_mentions(v['named_by_partner'])} its passage's topic.",
    )
    yield (
        ("question_missed", "question_missed_by_pair"),
        f"Its passage lacks {v['question_missed']:.0%} of the question's words, by rarity.",
    )


def _names(share: float) -> str:
    return "names" if share > 0.9 else "names part of" if share > 0.1 else "does not name"


def _mentions(share: float) -> str:
    return "mentions" if share > 0.5 else "hints at"


def _meaning(v: Values) -> Lines:
    rank = (
        "Another sentence of its passage has" if v["behind_passage"] else "Of its passage, it has"
    )
    yield SCALARS["meaning"], f"{rank} the words closest in meaning to the question's."


def _gist(v: Values) -> Lines:
    rank = "another sentence is closer" if v["behind_all"] else "it is the sentence closest"
    own = "read", "similarity", "behind_passage", "behind_all", "share", "passage_behind"
    yield own, f"Read as a whole, {rank} in meaning to the question."
    yield ("previous",), f"The sentence before it is {_close(v['previous'])} the question."
    yield ("heading",), f"The heading above it is {_close(v['heading'])} the question."


def _close(similarity: float) -> str:
    return f"{'close' if similarity > _CLOSE else 'only loosely related'} in meaning to"


def _rivals(v: Values) -> Lines:
    def strength(*names: str) -> str:
        return "a strong" if max(v[name] for name in names) > _STRONG else "only a weak"

    behind = "share_behind_passage", "share_behind_all"
    yield behind, "Another sentence holds more of the question's words."
    beside = "share_before", "share_after"
    yield beside, "The sentence before or after it holds some of the question's words."
    yield ("pronoun_after",), "The next sentence starts with a pronoun."
    own = "best_in_passage", "before", "after", "previous", "next"
    yield own, f"It has {strength('best_in_passage')} rival in its own passage."
    others = "best_elsewhere", "elsewhere"
    yield others, f"Other passages hold {strength('best_elsewhere')} candidate."


_WORDINGS = {
    "position": _position,
    "form": _form,
    "passage": _passage,
    "meaning": _meaning,
    "gist": _gist,
    "rivals": _rivals,
}
