"""The labeller's labels: roles, part-of-speech tags and rolesets, and which fit a word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..records import GoldSentence

_ENDINGS = {
    "s": [""], "es": [""], "ies": ["y"], "ied": ["y"], "ed": ["", "e"], "ing": ["", "e"],
    "ying": ["ie"], "en": ["", "e"], "er": ["", "e"], "est": ["", "e"], "ment": [""],
    "ion": ["", "e"], "ions": ["", "e"], "ation": ["", "e"], "al": ["", "e"],
}  # fmt: skip
_PARTICLE_REACH = 5
# In a large corpus, a role with less than this share of the arguments cannot be learnt.
_RAREST_ROLE = 1e-4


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
    """`rolesets` counts each one's training frames; `irregular` maps a form to its lemmas."""

    roles: list[str]
    tags: list[str]
    rolesets: dict[str, int]
    irregular: dict[str, list[str]]

    @classmethod
    def collect(cls, sentences: Iterable[GoldSentence], known: Iterable[str] = ()) -> "Inventory":
        roles: Counter[str] = Counter()
        rolesets = Counter(dict.fromkeys(known, 0))
        tags: set[str] = set()
        irregular = defaultdict(set)
        for sentence in sentences:
            tags.update(sentence.tags)
            for frame in sentence.frames:
                roles.update(argument.role for argument in frame.arguments)
                if frame.roleset:
                    rolesets[frame.roleset] += 1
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
        )

    @cached_property
    def rows(self) -> dict[str, int]:
        """The vector of each roleset seen in training. The others share row 0."""
        seen = (roleset for roleset, count in self.rolesets.items() if count)
        return {roleset: row for row, roleset in enumerate(seen, 1)}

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


def _guess_lemma(word: str) -> str:
    for ending, replacement in (("ied", "y"), ("ies", "y"), ("ed", ""), ("ing", ""), ("s", "")):
        if word.endswith(ending) and len(word) > len(ending) + 2 and not word.endswith("ss"):
            stem = word[: -len(ending)] + replacement
            silent_e = ending != "s" and stem.endswith(("at", "is", "iz", "v", "c", "ur", "l"))
            return stem + "e" * (silent_e and not stem.endswith(("ll", "el", "al", "il")))
    return word
