"""Converts the sets whose questions are asked of a whole document, with quotations as evidence."""

from collections.abc import Iterable

from ...text.sentences import split_prose
from .conversion import Converted, Record, Upstream
from .passages import single_spaced

# TAT-QA does not say where a table stood. A heading and a lead-in usually come first.
_PARAGRAPHS_BEFORE_TABLE = 2


def shelf_record(id_: str, question: str, file: str, quotes: Iterable[str]) -> Record:
    evidence = [{"file": file, "quote": quote.strip()} for quote in quotes]
    return {"id": id_, "question": question.strip(), "path": file, "evidence": evidence}


def convert_contracts(upstream: Upstream) -> Converted:
    """ContractNLI, with our question for each hypothesis. A contradiction answers it too."""
    questions, documents = [], {}
    for entry in upstream.read_json()["documents"]:
        if upstream.is_reported(file := f"nda-{entry['id']}.txt"):
            continue
        documents[file] = text = entry["text"]
        labels = entry["annotation_sets"][0]["annotations"]
        for hypothesis, question in upstream.wordings.items():
            quotes = [text[slice(*entry["spans"][i])] for i in labels[hypothesis]["spans"]]
            id_ = f"nda{entry['id']}-{hypothesis.removeprefix('nda-')}"
            questions.append(shelf_record(id_, question, file, quotes))
    return Converted(questions, documents)


def _row(cells: list[str]) -> str:
    return "| " + " | ".join(single_spaced(cell).replace("|", r"\|") for cell in cells) + " |"


def convert_reports(upstream: Upstream) -> Converted:
    """TAT-QA, as Markdown files that each hold a table and the text around it.

    It keeps the questions whose answer is one span, which only one row or sentence holds.
    """
    questions, documents = [], {}
    for entry in upstream.read_json():
        if upstream.is_reported(file := f"report-{entry['table']['uid'][:8]}.md"):
            continue
        cells, prose = entry["table"]["table"], [each["text"] for each in entry["paragraphs"]]
        rows = list(map(_row, cells))
        blocks = prose.copy()
        table = "\n".join([rows[0], _row(["---"] * len(cells[0])), *rows[1:]])
        blocks.insert(_PARAGRAPHS_BEFORE_TABLE, table)
        documents[file] = "\n\n".join(blocks)
        sentences = [text[a:b] for text in prose for a, b in split_prose(text, 0, 0, len(text))]
        for qa in entry["questions"]:
            if qa["answer_type"] != "span" or qa["req_comparison"]:
                continue
            answer = single_spaced(qa["answer"][0])
            holding = [quote for quote in (*rows, *sentences) if answer in quote]
            if answer and len(holding) == 1:
                record = shelf_record(qa["uid"][:8], qa["question"], file, holding)
                questions.append(record | {"answer": answer})
    return Converted(questions, documents)
