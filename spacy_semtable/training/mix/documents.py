"""Reads model-written documents, each with its questions, as in assets/documents.jsonl."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from ...data.questions import Question
from ...document.passages import read_passages

# From the document's title and the section's heading.
_TITLES = [
    ["{0} ({1})"],
    ["{0} ({1})", "{1} ({0})"],
    ["{0} ({1})", "{1} ({0})"],
    ["{1}"],
    ["{0}"],
    [""],
]


def read_documents(path: Path) -> Iterator[Question]:
    """Each question with every section of its document, titled in one of the ways files are."""
    rng = random.Random(0)
    documents: Any = srsly.read_jsonl(path)
    for document in documents:
        for number, each in enumerate(document["questions"]):
            forms = rng.choice(_TITLES)
            passages = [
                {
                    "title": rng.choice(forms).format(document["title"], section["heading"])
                    or None,
                    "sentences": [f"{sentence} " for sentence in section["sentences"]],
                }
                for section in document["sections"]
            ]
            facts = frozenset((p, i) for p, i in each["facts"])
            id_, read = f"{document['id']}-{number}", read_passages(passages)
            yield Question(id_, each["question"], read, facts, answer=each["answer"] or None)
