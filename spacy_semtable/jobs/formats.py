"""Writes results as JSON Lines, or as the file that HotpotQA's official script reads."""

import json
from collections.abc import Iterable
from typing import TextIO

from .worker import Result


def write_lines(results: Iterable[Result], file: TextIO) -> None:
    for result in results:
        if "facts" in result:
            line = {name: result.get(name) for name in ("id", "answer", "answer_cell", "facts")}
            line["possible"] = result.get("possible", [])  # a resumed job may hold older results
            print(json.dumps(line), file=file, flush=True)


def write_hotpot(results: Iterable[Result], file: TextIO) -> None:
    """The script wants an answer for every question, and a rejected one has no facts."""
    answers: dict[str, str] = {}
    file.write('{"sp": {')
    for result in results:
        if result["id"] is not None and (id_ := str(result["id"])) not in answers:
            pairs = [[fact["title"], fact["sentence_index"]] for fact in result.get("facts", ())]
            file.write(f"{',' if answers else ''}\n{json.dumps(id_)}: {json.dumps(pairs)}")
            answers[id_] = result.get("answer") or ""
    file.write(f'\n}}, "answer": {json.dumps(answers)}}}\n')


WRITERS = {"jsonl": write_lines, "hotpot": write_hotpot}
