"""Converts the sets whose questions are asked of a few passages."""

import csv
import io
import json
import re
import tarfile
from pathlib import Path

from .conversion import Converted, Record, Upstream
from .passages import Article, facts, passage, single_spaced, single_spaced_offset

_TALE_FILE = re.compile(
    r".*/data-by-train-split/(?:questions|section-stories)/\w+/([^/]+)-(questions|story)\.csv"
)


def convert_squad2(upstream: Upstream) -> Converted:
    """The first of a question's answers gives its facts."""
    questions = []
    for entry in upstream.read_json()["data"]:
        if upstream.is_reported(title := entry["title"].replace("_", " ")):
            continue
        article = Article(title, (paragraph["context"] for paragraph in entry["paragraphs"]))
        for p, paragraph in enumerate(entry["paragraphs"]):
            for qa in paragraph["qas"]:
                answer = range(0)
                for first in qa["answers"][:1]:
                    start = single_spaced_offset(paragraph["context"], first["answer_start"])
                    answer = range(start, start + len(single_spaced(first["text"])))
                questions.append(article.record(qa["id"], qa["question"], p, answer))
    return Converted(questions)


def convert_selqa(upstream: Upstream) -> Converted:
    """The questions have no ids, so they are numbered through all the files."""
    rows = (row for file in upstream.files for row in json.loads(file.read_bytes()))
    return Converted(
        [
            {
                "id": f"selqa{number}",
                "question": row["question"].strip(),
                "passages": [passage(f"{row['article']}: {row['section']}", row["candidates"])],
                "facts": facts(0, row["answers"]),
            }
            for number, row in enumerate(rows)
            if not upstream.is_reported(row["article"])
        ]
    )


def convert_clapnq(upstream: Upstream) -> Converted:
    """The first of a question's answers gives its facts."""
    questions = []
    for line in (line for file in upstream.files for line in file.read_bytes().splitlines()):
        row = json.loads(line)
        if upstream.is_reported(id_ := f"clapnq{row['id']}"):
            continue
        title, sentences = row["passages"][0]["title"], row["passages"][0]["sentences"]
        selected = row["output"][0]["selected_sentences"]
        found = facts(0, (i for i, sentence in enumerate(sentences) if sentence in selected))
        # Otherwise a question with an answer would pass for one without.
        if found or not row["output"][0]["answer"]:
            passages = [passage(title, sentences)]
            record = {"id": id_, "question": row["input"], "passages": passages, "facts": found}
            questions.append(record)
    return Converted(questions)


def _tale_files(path: Path) -> dict[tuple[str, ...], list[Record]]:
    """The rows of each file, by the story's name and "questions" or "story"."""
    tables = {}
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            wanted = member.isfile() and _TALE_FILE.fullmatch(member.name)
            if wanted and (file := archive.extractfile(member)):
                text = io.StringIO(file.read().decode("utf-8-sig", "replace"), newline="")
                tables[wanted.groups()] = list(csv.DictReader(text, restval=""))
    return tables


def convert_tales(upstream: Upstream) -> Converted:
    """Questions whose first answer is explicit, and occurs once in the one section they name."""
    (archive,) = upstream.files
    tables, questions = _tale_files(archive), []
    for name in sorted({name for name, _ in tables}):
        if upstream.is_reported(name):
            continue
        sections = tables.get((name, "story"), [])
        index = {section["section"].strip(): p for p, section in enumerate(sections)}
        article = Article(name.replace("-", " ").capitalize(), (s["text"] for s in sections))
        for row in tables.get((name, "questions"), []):
            p = index.get(row["cor_section"].strip())
            answer = single_spaced(row["answer1"]).rstrip(".")
            if p is None or not answer or row["ex-or-im1"].strip() != "explicit":
                continue
            found = list(re.finditer(re.escape(answer), article.paragraphs[p], re.IGNORECASE))
            if len(found) == 1:
                id_ = f"{name}-{row['question_id']}"
                questions.append(article.record(id_, row["question"], p, range(*found[0].span())))
    return Converted(questions)
