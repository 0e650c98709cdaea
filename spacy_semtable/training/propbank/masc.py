"""Converts MASC: PropBank's verb frames on the leaves of Penn Treebank trees."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from .archives import Files
from .skeleton import TAG, Record, Rows, make_record, read_blocks, read_frames

Leaf = tuple[str, str]  # (tag, word)

_NODE = re.compile(r"\(([^\s()]+)\s+([^\s()]+)\s*\)|[()]")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_OPENING_TAGS = {"``", "-LRB-", "-LSB-", "-LCB-", "$", "HYPH"}
_CLOSING_TAGS = {"''", "-RRB-", "-RSB-", "-RCB-", "POS", "HYPH"}
_CLOSING_WORD = re.compile(r"[.,;:?!%]+|n['’]t|['’](s|m|d|re|ve|ll)", re.IGNORECASE)


def _trees(text: str) -> Iterator[list[Leaf]]:
    depth = 0
    leaves: list[Leaf] = []
    for node in _NODE.finditer(text):
        if node[1] is None:
            depth += 1 if node[0] == "(" else -1
        elif node[1] != "-NONE-":
            leaves.append((node[1], _BRACKETS.get(node[2], node[2])))
        if depth == 0:
            yield leaves
            leaves = []


def _spaces(leaves: list[Leaf]) -> list[bool]:
    """A guess, since trees record no spacing."""
    joined = (
        before in _OPENING_TAGS
        or tag in _CLOSING_TAGS
        or _CLOSING_WORD.fullmatch(word)
        or (tag, word) == ("TO", "na")
        for (before, _), (tag, word) in pairwise(leaves)
    )
    return [not join for join in joined] + [True]


def _sentence(id_: str, rows: Rows, leaves: list[Leaf]) -> Record | None:
    frames = [frame for frame in read_frames(rows) or () if frame["pos_class"] == "v"]
    if not frames or [row[TAG] for row in rows] != [tag for tag, _ in leaves]:
        return None
    # CODE marks the transcript's markup, such as <disfluency>.
    kept = [i for i, (tag, _) in enumerate(leaves) if tag != "CODE"]
    for frame in frames:
        frame["predicate"] = bisect_left(kept, frame["predicate"])
        for argument in frame["args"]:
            argument.update({edge: bisect_left(kept, argument[edge]) for edge in ("start", "end")})
        frame["args"] = [a for a in frame["args"] if a["start"] < a["end"]]
    leaves = [leaves[i] for i in kept]
    words = [word for _, word in leaves]
    record = make_record(id_, rows, words, _spaces(leaves), frames)
    return record | {"pos": [tag for tag, _ in leaves]}


def convert_masc(files: Files) -> Iterator[Record]:
    trees = {
        re.sub(r"-UTF16|\.(mrg|ascii).*", "", PurePosixPath(name).name): text
        for name, text in sorted(files.items())
        if name.startswith("1/")
    }
    for name in sorted(name for name in files if name.startswith("data/oanc/masc/")):
        genre, document = name.split("/")[3], PurePosixPath(name).stem
        if document.startswith("wsj_0"):  # many verbs of these have no frame
            continue
        if document not in trees:
            raise ValueError(f"No archive holds the trees of {name}. Add a .tar.gz of oanc/masc.")
        pairs = zip(read_blocks(files[name]), _trees(trees[document]), strict=False)
        for number, (rows, leaves) in enumerate(pairs):
            if record := _sentence(f"masc/{genre}/{document}:{number}", rows, leaves):
                yield record
