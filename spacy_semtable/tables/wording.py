"""Phrases that reasons are written with."""

from ..search.article import Role
from ..srl.names import THEMES, Names, base_role, role_name

_LONGEST = 90


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= _LONGEST else f'"{text[:_LONGEST].rsplit(" ", 1)[0]} ..."'


def in_role(text: str, role: Role, names: Names, whole: bool = True) -> str:
    """Such as 'the thing designed' or 'part of the time of "opened"'."""
    name = role_name(role.frame.roleset, role.name, names)
    if base_role(role.name) != "V" and (name in THEMES.values() or role.name[-1] not in "012"):
        name += f" of {quoted(text[role.frame.start : role.frame.end])}"
    return f"{'' if whole else 'part of '}the {name}"
