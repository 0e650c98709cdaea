"""Which whole documents the reader is trained on, and in what folders."""

import random
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ...data.questions import Question
from ...text.words import find_words
from .folders import Asked, Folder, Quote, ask_folder
from .named import named_folders
from .packaged import read_packaged
from .shelves import among_siblings, read_own, read_shelf

ELSEWHERE = "elsewhere"  # the type of a question on another subject than its folder's
_SHELVES = ("contracts", "papers", "reports")
_NOUNS = {
    "nda": ["NDA", "agreement", "contract"],
    "report": ["report", "annual report", "accounts"],
}
_HELD_OUT, _NAMED_FOLDERS = 7, 400  # one document in so many, and generated folders
_WITH_SIBLINGS, _WITH_STRANGERS, _AS_KEYWORDS, _FROM_ELSEWHERE = 0.15, 0.3, 0.15, 0.07


def _generated(path: Path) -> Iterator[Folder]:
    for each in named_folders(path, _NAMED_FOLDERS):
        own = ((q.text, [Quote(*e) for e in q.evidence], q.answer) for q in each.questions)
        yield Folder(each.files, [Asked(*question) for question in own])


def read_folders(
    data: Path, assets: Path, wheels: Path, limit: int | None
) -> dict[str, list[Folder]]:
    shelves = data / "shelves"
    sets = {
        **{name: read_shelf(shelves / name / "train") for name in _SHELVES},
        "asked": read_own(assets / "shelves.jsonl", shelves),
        "workplace": read_own(assets / "workplace/questions.jsonl", shelves),
        "packaged": read_packaged(assets / "packaged.jsonl", wheels),
        "named": _generated(assets / "named.json"),
    }
    return {name: list(islice(folders, limit)) for name, folders in sets.items()}


def _first(folder: Folder) -> str:
    return next(iter(folder.files))


def is_held_out(folder: Folder) -> bool:
    return zlib.crc32(folder.files[_first(folder)].encode()) % _HELD_OUT == 0


def _as_keywords(asked: Asked) -> Asked:
    words = [w for w in find_words(asked.text, 0, len(asked.text)) if w.term.key]
    kept = " ".join(asked.text[word.start : word.end] for word in words)
    plain = asked.text.lower().startswith(("what", "which")) and 2 <= len(words) <= 6
    return asked._replace(text=kept) if plain else asked


def _in_company(
    name: str, folder: Folder, sets: Mapping[str, Sequence[Folder]], rng: random.Random
) -> Folder:
    """Alone, among documents of its own kind, or among those of other kinds."""
    prefix, draw = _first(folder).partition("-")[0], rng.random()
    if name == "named":
        return folder
    if name != "workplace" and prefix in _NOUNS and draw < _WITH_SIBLINGS:
        kin = [f for f in sets[name] if f is not folder and _first(f).startswith(prefix)]
        siblings = rng.sample(kin, min(len(kin), rng.randint(1, 3)))
        return among_siblings(folder, siblings, _NOUNS[prefix], rng)
    if draw > 1 - _WITH_STRANGERS:
        kinds = ["papers", "reports"] if name in ("packaged", "workplace") else _SHELVES
        pool = [f for kind in kinds for f in sets[kind] if not _first(f).startswith(prefix)]
        files = dict(folder.files)
        for other in rng.sample(pool, min(len(pool), rng.randint(2, 6))):
            files = files | {k: v for k, v in other.files.items() if k not in files}
        return folder._replace(files=files)
    return folder


def whole_questions(
    sets: Mapping[str, Sequence[Folder]], strays: Sequence[str], seed: int = 0
) -> Iterator[Question]:
    """`strays` are questions on other subjects. Each `type` is a set's name, or ELSEWHERE."""
    rng = random.Random(seed)
    for name, folders in sets.items():
        for number, whole in enumerate(folders):
            for start in range(0, len(whole.questions), 12):
                own = whole.questions[start : start + 12]
                folder = _in_company(name, whole._replace(questions=own), sets, rng)
                typed = [
                    _as_keywords(each) if rng.random() < _AS_KEYWORDS else each
                    for each in folder.questions
                ]
                stray = [rng.choice(strays) for _ in own if rng.random() < _FROM_ELSEWHERE]
                asked = [*typed, *(Asked(text, [], "") for text in stray)]
                for each in ask_folder(
                    folder._replace(questions=asked), f"{name}-{number}-{start}"
                ):
                    yield replace(each, type=ELSEWHERE if each.text in stray else name)
