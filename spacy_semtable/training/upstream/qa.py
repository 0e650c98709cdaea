"""Converts HotpotQA, 2WikiMultihopQA, XQuAD and QED to the layout that HotpotQA first had."""

import json
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import pyarrow.parquet
import spacy

from ...data.records import read_records
from .conversion import Converted, Record, Upstream, reading


def _record(id_: str, question: str, answer: str, kind: str, facts: Any, context: Any) -> Record:
    return {
        "_id": id_,
        "question": question,
        "answer": answer,
        "type": kind,
        "supporting_facts": facts,
        "context": context,
    }


def _hotpot(path: Path) -> Iterator[Record]:
    """Hugging Face stores each list of pairs as two columns."""
    for row, _ in read_records(path):
        gold, texts = row["supporting_facts"], row["context"]
        facts = list(zip(gold["title"], gold["sent_id"], strict=True))
        context = list(zip(texts["title"], texts["sentences"], strict=True))
        yield _record(row["id"], row["question"], row["answer"], row["type"], facts, context)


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
_READERS = {
    "hotpot": (_hotpot, 1830),
    "2wiki": (_two_wiki, 500),
    "xquad": (_xquad, None),
    "qed": (_qed, 550),
}


def _sample(name: str, path: Path) -> list[Record]:
    reader, limit = _READERS[name]
    return list(islice(reader(path), limit))


def convert_upstream(name: str, path: Path) -> bytes:
    """The content of a question file, from the upstream file of "2wiki", "xquad" or "qed"."""
    with reading(name, [path], "corpus"):
        if not (records := _sample(name, path)):
            raise ValueError("it has no usable questions")
    return json.dumps(records, ensure_ascii=False).encode()


def convert_sample(name: str, upstream: Upstream) -> Converted:
    """The questions that results are reported on come last, where training leaves them out."""
    (file,) = upstream.files
    return Converted(sorted(_sample(name, file), key=lambda q: upstream.is_reported(q["_id"])))
