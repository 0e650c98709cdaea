"""The labeller's labels: roles, part-of-speech tags and rolesets, and which fit a word."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..._stored import DEFAULT, find_weights, read_description
from ..names import ABSENT, themes
from ..records import GoldSentence

_ENDINGS = {
    "s": [""], "es": [""], "ies": ["y"], "ied": ["y"], "ed": ["", "e"], "ing": ["", "e"],
    "ying": ["ie"], "en": ["", "e"], "er": ["", "e"], "est": ["", "e"], "ment": [""],
    "ion": ["", "e"], "ions": ["", "e"], "ation": ["", "e"], "al": ["", "e"],
}  # fmt: skip
_PARTICLE_REACH = 5
# In a large corpus, a role with less than this share of the arguments cannot be learnt.
_RAREST_ROLE = 1e-4
# The roles that tell one sense from another: "be" without any is an auxiliary.
_TELLING, _USAGE_WEIGHT = ("ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "C-V", "ARGM-PRR"), 0.7


def _lemmas(word: str) -> list[str]:
    """Every lemma that regular spelling allows, the word itself first."""
    lemmas = [word]
    for ending, replacements in _ENDINGS.items():
        if word.endswith(ending) and len(stem := word[: -len(ending)]) > 0:
            lemmas += [stem + replacement for replacement in replacements]
            if len(stem) > 2 and stem[-1] == stem[-2]:
                lemmas.append(stem[:-1])
    return lemmas


def _parts(roleset: str) -> list[str]:
    return roleset.rpartition(".")[0].split("_")


@dataclass(frozen=True)
class Inventory:
    """`rolesets` counts each one's training frames; `irregular` maps a form to its lemmas.

    `usage` counts, of each roleset's frames, those that have each of the telling roles.
    """

    roles: list[str]
    tags: list[str]
    rolesets: dict[str, int]
    irregular: dict[str, list[str]]
    usage: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def collect(cls, sentences: Iterable[GoldSentence]) -> "Inventory":
        """The sentences' roles and tags. The lists of words are the shipped labeller's."""
        own = cls.of_public_text(sentences)
        return replace(_shipped(), roles=own.roles, tags=own.tags)

    @classmethod
    def of_public_text(
        cls,
        sentences: Iterable[GoldSentence],
        known: Iterable[str] = (),
        forms: Mapping[str, Sequence[str]] | None = None,
    ) -> "Inventory":
        """It lists the sentences' predicates, which whoever has the weights can read.

        `known` rolesets and irregular `forms` serve for words that the sentences lack.
        """
        roles: Counter[str] = Counter()
        rolesets = Counter(dict.fromkeys(known, 0))
        tags: set[str] = set()
        usage: dict[str, list[int]] = {}
        irregular = defaultdict(set, {form: set(lemmas) for form, lemmas in (forms or {}).items()})
        for sentence in sentences:
            tags.update(sentence.tags)
            for frame in sentence.frames:
                roles.update(argument.role for argument in frame.arguments)
                if frame.roleset:
                    rolesets[frame.roleset] += 1
                    counts = usage.setdefault(frame.roleset, [0] * len(_TELLING))
                    for i, role in enumerate(_TELLING):
                        counts[i] += any(each.role == role for each in frame.arguments)
                    word, lemma = sentence.words[frame.start].lower(), _parts(frame.roleset)[0]
                    if lemma not in _lemmas(word):
                        irregular[word].add(lemma)
        if not roles:
            raise ValueError("The training examples hold no frames with arguments.")
        return cls(
            sorted(role for role, n in roles.items() if n >= _RAREST_ROLE * roles.total()),
            sorted(tags),
            dict(sorted(rolesets.items())),
            {word: sorted(lemmas) for word, lemmas in sorted(irregular.items())},
            dict(sorted(usage.items())),
        )

    @cached_property
    def rows(self) -> dict[str, int]:
        """The vector of each roleset seen in training. The others share row 0."""
        seen = (roleset for roleset, count in self.rolesets.items() if count)
        return {roleset: row for row, roleset in enumerate(seen, 1)}

    @cached_property
    def core(self) -> set[int]:
        """The roles that a frame has once at most."""
        return {i for i, role in enumerate(self.roles) if re.fullmatch(r"ARG\d", role)}

    def choose(self, scores: Mapping[str, float], roles: Container[str]) -> str:
        """The candidate that the network prefers, given how well each suits the frame's roles."""

        def merit(roleset: str) -> float:
            letters, total = themes().get(roleset, "").ljust(5, ABSENT)[:5], 0.0
            allowed = [*(x != ABSENT for x in letters), "_" in roleset, roleset.endswith(".LV")]
            counts = self.usage.get(roleset, [0] * len(_TELLING))
            for role, count, fits in zip(_TELLING, counts, allowed, strict=True):
                chance = (count + (1.0 if fits else 0.04)) / (self.rolesets.get(roleset, 0) + 2)
                total += math.log(chance if role in roles else 1 - chance)
            return scores[roleset] + _USAGE_WEIGHT * total

        return max(scores, key=merit if self.usage and len(scores) > 1 else scores.__getitem__)

    @cached_property
    def _by_lemma(self) -> dict[str, list[tuple[str, list[str]]]]:
        index = defaultdict(list)
        for roleset in self.rolesets:
            lemma, *particles = _parts(roleset)
            index[lemma].append((roleset, particles))
        return dict(index)

    def candidates(self, words: Sequence[str], position: int) -> list[str]:
        """The rolesets that a predicate can have. There is always one."""
        word = words[position].lower()
        following = {w.lower() for w in words[position + 1 : position + 1 + _PARTICLE_REACH]}
        fitting = [
            roleset
            for lemma in dict.fromkeys(self.irregular.get(word, []) + _lemmas(word))
            for roleset, particles in self._by_lemma.get(lemma, ())
            if following.issuperset(particles)
        ]
        return fitting or [f"{_guess_lemma(word)}.01"]


def _shipped() -> Inventory:
    return Inventory(**read_description(find_weights(DEFAULT, "labeller").read_bytes())["labels"])


def _guess_lemma(word: str) -> str:
    for ending, replacement in (("ied", "y"), ("ies", "y"), ("ed", ""), ("ing", ""), ("s", "")):
        if word.endswith(ending) and len(word) > len(ending) + 2 and not word.endswith("ss"):
            stem = word[: -len(ending)] + replacement
            silent_e = ending != "s" and stem.endswith(("at", "is", "iz", "v", "c", "ur", "l"))
            return stem + "e" * (silent_e and not stem.endswith(("ll", "el", "al", "il")))
    return word
