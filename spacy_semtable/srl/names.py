"""Readable names for roles: PropBank's own where they are given, and otherwise plain ones."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import srsly

from .._stored import SHIPPED

Names = Mapping[str, Mapping[str, str]]  # roleset -> role -> name

_GENERAL = {
    "V": "action", "ARG0": "agent", "ARG1": "thing affected", "ARG4": "end point",
    "ARG5": "direction",
    "ARGM-TMP": "time", "ARGM-LOC": "place", "ARGM-MNR": "manner", "ARGM-CAU": "cause",
    "ARGM-PRP": "purpose", "ARGM-PNC": "purpose", "ARGM-DIR": "direction", "ARGM-GOL": "goal",
    "ARGM-EXT": "extent", "ARGM-NEG": "negation", "ARGM-MOD": "modal verb",
    "ARGM-COM": "companion", "ARGM-ADV": "circumstance", "ARGM-PRD": "description",
    "ARGM-ADJ": "description", "ARGM-DIS": "linking word", "ARGM-REC": "reflexive",
    "ARGM-LVB": "light verb", "ARGM-PRR": "action", "ARGM-CXN": "comparison",
}  # fmt: skip
_SPECIAL = {
    "be": {"ARG1": "thing described", "ARG2": "description"},
    "become": {"ARG1": "thing that changes", "ARG2": "result"},
    "bear.02": {"ARG0": "mother", "ARG1": "one born"},
    "die": {"ARG1": "one who died"},
    "have": {"ARG0": "owner", "ARG1": "thing owned"},
    "include": {"ARG1": "thing included", "ARG2": "group"},
    "star": {"ARG0": "work", "ARG1": "star", "ARG2": "work"},
}
# The letters of weights/themes.json. The first two stand for "designer" and "thing designed", which
# are used only where PropBank has that very word.
AGENT_NOUN, PARTICIPLE, ABSENT = "E", "D", "-"
THEMES = dict(
    zip(
        "abcdefghijklmnopqrstuvwxy",
        "agent,thing affected,detail,amount,price,starting point,end point,beneficiary,recipient,"
        "listener,source,instrument,material,place,path,result,purpose,reason,description,"
        "message,topic,other party,activity,experiencer,cause".split(","),
        strict=True,
    )
)
_PARTICIPLES = dict(
    pair.split(":")
    for pair in (
        "break:broken bring:brought build:built buy:bought cast:cast catch:caught choose:chosen "
        "cost:cost cut:cut do:done draw:drawn drink:drunk drive:driven eat:eaten feed:fed "
        "feel:felt fight:fought find:found fly:flown forget:forgotten get:got give:given "
        "hear:heard hide:hidden hit:hit hold:held keep:kept know:known lead:led leave:left "
        "lend:lent let:let light:lit lose:lost make:made mean:meant meet:met pay:paid put:put "
        "read:read ride:ridden run:run say:said see:seen seek:sought sell:sold send:sent set:set "
        "shoot:shot show:shown shut:shut sing:sung speak:spoken spend:spent split:split "
        "steal:stolen strike:struck take:taken teach:taught tell:told think:thought "
        "throw:thrown understand:understood wear:worn win:won write:written"
    ).split()
)
_DOUBLES = re.compile(r"^[^aeiou]*[aeiou][^aeiouwxy]$|(?:mit|fer|cur|trol)$")


def base_role(role: str) -> str:
    """The role that a continuation (C-), a reference (R-) or reported speech (-DSP) belongs to."""
    return role.removeprefix("C-").removeprefix("R-").removesuffix("-DSP")


def _with_ending(lemma: str, ending: str) -> str:
    if _DOUBLES.search(lemma) and lemma not in ("offer", "suffer", "differ", "limit"):
        return lemma + lemma[-1] + ending
    return re.sub(r"(?<=[^aeiou])y$", "i", lemma).removesuffix("e") + ending


def agent_noun(lemma: str) -> str:
    latin = lemma.endswith(("ate", "ct", "edit", "visit", "invent", "govern", "vise"))
    return _with_ending(lemma, "or" if latin else "er")


def gerund(lemma: str) -> str:
    return (
        f"{lemma}ing"
        if lemma.endswith(("y", "ee")) or lemma == "be"
        else _with_ending(lemma, "ing")
    )


def participle_phrase(lemma: str, particles: list[str]) -> str:
    return " ".join(["thing", _PARTICIPLES.get(lemma) or _with_ending(lemma, "ed"), *particles])


@cache
def themes() -> dict[str, str]:
    """For each of PropBank's rolesets, a letter for each numbered role."""
    return json.loads((SHIPPED / "themes.json").read_bytes())


ROW_NAMES = {"ARG1": "row", "ARG2": "value"}


def role_name(roleset: str | None, role: str, names: Names) -> str:
    role, roleset = base_role(role), roleset or ""
    if name := names.get(roleset, {}).get(role):
        return name
    lemma, *particles = roleset.rpartition(".")[0].split("_")
    if name := _SPECIAL.get(roleset, _SPECIAL.get(lemma, {})).get(role):
        return name
    letter = themes().get(roleset, "")[int(role[3]) :][:1] if re.fullmatch(r"ARG\d", role) else ""
    if letter in (AGENT_NOUN, PARTICIPLE):
        return agent_noun(lemma) if letter == AGENT_NOUN else participle_phrase(lemma, particles)
    return THEMES.get(letter) or _GENERAL.get(role, "detail")


def read_names(path: str) -> Names:
    """Read a rolesets.json: {roleset: {"roles": {role: name}}}."""
    rolesets: Any = srsly.read_json(Path(path))
    try:
        return {roleset: dict(entry["roles"]) for roleset, entry in rolesets.items()}
    except (AttributeError, KeyError, TypeError):
        raise ValueError(f'{path} must map each roleset to {{"roles": {{role: name}}}}.') from None
