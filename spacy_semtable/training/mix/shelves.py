"""Reads whole documents with their questions: the public shelves', and our own."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import srsly

from .folders import Asked, Folder, Quote, labelled_by_offsets

_FIRMS = (
    "Alder Bexley Corvane Dunlin Elmstead Farrow Garrick Halden Ivory Juniper Kestrel Lowther "
    "Marlow Northgate Orchard Pennine Quill Redfern Saltmarsh Tern Umber Vantage Wexford Yarrow"
).split()
_TRADES = ["", "", " Labs", " Foods", " Systems", " Bank", " Health", " Logistics"]
_NAMING = (
    "In the {name} {noun}, {lower}",
    "{bare} in the {name} {noun}?",
    "{name} {noun}: {lower}",
    "According to the {name} {noun}, {lower}",
    "{bare} for {name}?",
    "{question} ({name})",
)


def read_shelf(folder: Path) -> Iterator[Folder]:
    by_file: dict[str, list[Asked]] = {}
    each: Any
    for each in srsly.read_jsonl(folder / "questions.jsonl"):
        quotes = [Quote(each["path"], None, found["quote"]) for found in each["evidence"]]
        asked = Asked(each["question"], quotes, each.get("answer", ""))
        by_file.setdefault(each["path"], []).append(asked)
    for file, questions in by_file.items():
        yield Folder({file: (folder / "docs" / file).read_text("utf-8")}, questions)


def read_own(path: Path, shelves: Path) -> Iterator[Folder]:
    """Our questions, on a shelf's documents or on those beside `path`."""
    each: Any
    for each in srsly.read_jsonl(path):
        folder = shelves / each["shelf"] / "train/docs" if "shelf" in each else path.parent
        if (file := folder / each["file"]).is_file():  # a sample of a shelf may lack it
            yield labelled_by_offsets(each["file"], file.read_text("utf-8"), each["questions"])


def among_siblings(
    folder: Folder, siblings: Sequence[Folder], nouns: Sequence[str], rng: random.Random
) -> Folder:
    """With others of its kind, so that each question has to name it."""
    names = [firm + rng.choice(_TRADES) for firm in rng.sample(_FIRMS, 1 + len(siblings))]
    noun, gap, files = rng.choice(nouns), rng.choice(" -_"), {}
    for name, each in zip(names, [folder, *siblings], strict=True):
        ((old, text),) = each.files.items()
        files[f"{name} {noun}".replace(" ", gap) + Path(old).suffix] = text

    def naming(asked: Asked) -> Asked:
        name = rng.choice([names[0], names[0], names[0].split()[0], names[0].lower()])
        question = asked.text
        forms = {"lower": question[0].lower() + question[1:], "bare": question.rstrip("?. ")}
        noun_said = rng.choice(nouns)
        text = rng.choice(_NAMING).format(name=name, noun=noun_said, question=question, **forms)
        quotes = [quote._replace(file=next(iter(files))) for quote in asked.quotes]
        return Asked(text, quotes, asked.answer)

    return Folder(files, list(map(naming, folder.questions)))
