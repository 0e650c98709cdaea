"""Converts 2WikiMultihopQA, XQuAD and QED from their own layouts to HotpotQA's."""

import json
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import pyarrow.parquet
import spacy

Record = dict[str, Any]


def _record(id_: str, question: str, answer: str, kind: str, facts: Any, context: Any) -> Record:
    return {
        "_id": id_,
        "question": question,
        "answer": answer,
        "type": kind,
        "supporting_facts": facts,
        "context": context,
    }


def _two_wiki(path: Path) -> Iterator[Record]:
    """Questions whose facts all name a sentence. The nested columns are JSON in strings."""
    with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        for row in (row for batch in file.iter_batches(64) for row in batch.to_pylist()):
            facts, context = json.loads(row["supporting_facts"]), json.loads(row["context"])
            lengths = {title: len(sentences) for title, sentences in reversed(context)}
            if facts and all(0 <= i < lengths.get(title, 0) for title, i in facts):
                yield _record(
                    row["_id"], row["question"], row["answer"], row["type"], facts, context
                )


def _xquad(path: Path) -> Iterator[Record]:
    """Questions whose answer lies within one sentence, which is then the fact."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    for article in json.loads(path.read_bytes())["data"]:
        title = article["title"].replace("_", " ")
        for paragraph in article["paragraphs"]:
            sentences = list(nlp(paragraph["context"]).sents)
            context = [[title, [sentence.text for sentence in sentences]]]
            for qa in paragraph["qas"]:
                answer, start = qa["answers"][0]["text"], qa["answers"][0]["answer_start"]
                facts = [
                    [title, i]
                    for i, sentence in enumerate(sentences)
                    if sentence.start_char <= start and start + len(answer) <= sentence.end_char
                ]
                if facts:
                    id_ = f"xquad{qa['id']}"
                    yield _record(id_, qa["question"], answer, "single", facts, context)


def _qed(path: Path) -> Iterator[Record]:
    """Questions that QED explains by a single sentence."""
    for row in map(json.loads, path.read_bytes().splitlines()):
        if row["annotation"]["explanation_type"] != "single_sentence":
            continue
        title, text, starts = row["title_text"], row["paragraph_text"], row["sentence_starts"]
        sentences = [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]
        if (selected := row["annotation"]["selected_sentence"]["start"]) in starts:
            yield _record(
                f"qed{row['example_id']}",
                row["question_text"],
                row["original_nq_answers"][0][0]["string"],
                "single",
                [[title, starts.index(selected)]],
                [[title, sentences]],
            )


# Each set's reader, and how many of its questions the shipped weights' recipe takes.
_READERS = {"2wiki": (_two_wiki, 500), "xquad": (_xquad, None), "qed": (_qed, 550)}


def convert_upstream(name: str, path: Path) -> bytes:
    """The content of a question file, from the upstream file of "2wiki", "xquad" or "qed"."""
    reader, limit = _READERS[name]
    advice = "Delete it and download it again, or use a local folder: --vars.corpus FOLDER."
    try:
        records = list(islice(reader(path), limit))
    except (LookupError, TypeError, ValueError) as error:
        problem = f"{type(error).__name__}: {error}"
        raise ValueError(f"{path} is not a file of {name} ({problem}). {advice}") from None
    if not records:
        raise ValueError(f"{path} has no usable questions. {advice}")
    return json.dumps(records, ensure_ascii=False).encode()
