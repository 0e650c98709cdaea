"""A passage's headings and its file's name, as the one line that the models read."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePath

_BRACKETS = re.compile(r"(.+) \(((?:[^()]++|\([^()]*+\))*+)\)")
_LONGEST = 180  # characters
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=1_000)
def name_of(file: str) -> str:
    return re.sub(r"[-_]+", " ", re.sub(r"\.[A-Za-z]\w*$", "", PurePath(file).name))


def title_of(headings: Sequence[str], text: str) -> str:
    """The models match all of a title's words, and take those before brackets as the topic."""
    outermost, nearest = headings[0], headings[-1]
    if nearest == outermost:
        return nearest
    return f"{nearest} ({outermost})" if nearest in text else f"{outermost} ({nearest})"


def with_path(title: str, path: Sequence[str]) -> str:
    """The title, and in its brackets those parts of the path that it lacks.

    Of a long path, the first part and the last ones are kept, which tell passages apart best.
    """
    said, lacking = set(_WORD.findall(title.lower())), []
    for part in path:
        if not (words := set(_WORD.findall(part.lower()))) <= said:
            lacking.append(part)
            said |= words
    while len(lacking) > 1 and len(title) + sum(map(len, lacking)) > _LONGEST:
        del lacking[1]
    if not lacking:
        return title
    topic, *rest = found.groups() if (found := _BRACKETS.fullmatch(title)) else [title]
    return f"{topic} ({', '.join([*lacking, *rest])})"


def label_of(title: str | None, headings: Sequence[str] | None, file: str | None) -> str | None:
    """A passage with headings, even with none, is from a file, whose name is context too."""
    if headings is None:
        return title
    path = [*([name_of(file)] if file else []), *headings]
    return with_path(title or title_of(headings or path or [""], ""), path) or None
