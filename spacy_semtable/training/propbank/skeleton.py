"""Joins a sentence of a PropBank skeleton, which has labels but no words, to its words."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

Rows = list[list[str]]
Record = dict[str, Any]

# A row is: document, sentence, token, [WORD], tag, parse bit, frame file, roleset, and then
# one column for each predicate.
TAG, _PARSE, _ROLESET, _ROLES = 4, 5, 7, 8
_CELL = re.compile(r"(?:\(([^()*]+))?\*(\))?")


def read_blocks(text: str, separator: str | None = None) -> list[Rows]:
    """The rows of each sentence of a file in CoNLL's layout."""
    blocks = (
        [line.split(separator) for line in block.split("\n") if line.strip()]
        for block in re.split(r"\n\s*\n", text)
    )
    return [rows for rows in blocks if rows]


def _arguments(cells: Sequence[str]) -> list[Record] | None:
    """None if brackets nest or do not balance."""
    arguments, role, start = [], None, 0
    for i, cell in enumerate(cells):
        match = _CELL.fullmatch(cell)
        if not match or (match[1] and role):
            return None
        if match[1]:
            role, start = match[1], i
        if match[2]:
            if role is None:
                return None
            if role != "V":
                arguments.append({"role": role, "start": start, "end": i + 1})
            role = None
    return None if role else arguments


def read_frames(rows: Rows) -> list[Record] | None:
    """None if the sentence's columns are damaged."""
    if len({len(row) for row in rows}) != 1 or len(rows[0]) < _ROLES:
        return None
    predicates = [i for i, row in enumerate(rows) if row[_ROLESET] != "-"]
    if len(rows[0]) < _ROLES + len(predicates):
        return None
    frames = []
    for column, i in enumerate(predicates, _ROLES):
        if (arguments := _arguments([row[column] for row in rows])) is None:
            return None
        roleset = rows[i][_ROLESET]
        frames.append(
            {
                "predicate": i,
                "lemma": roleset.rpartition(".")[0],
                "roleset": roleset,
                "pos_class": {"VB": "v", "NN": "n"}.get(rows[i][TAG][:2], "j"),
                "args": arguments,
            }
        )
    return frames


def make_record(
    id_: str, rows: Rows, tokens: list[str], spaces: list[bool], frames: list[Record]
) -> Record:
    closing = takewhile(lambda token: not any(map(str.isalnum, token)), reversed(tokens))
    asks = re.match(r"\(TOP\((SQ|SBARQ)[(*]", rows[0][_PARSE]) or "?" in "".join(closing)
    return {
        "id": id_,
        "tokens": tokens,
        "spaces": spaces,
        "pos": [row[TAG] for row in rows],
        "question": bool(asks),
        "frames": frames,
    }
