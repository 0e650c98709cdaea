"""Question files in every format, and what is said of malformed ones."""

import json

import pyarrow
import pyarrow.parquet
import pytest

from spacy_semtable.data.questions import read_entries, read_questions
from spacy_semtable.data.records import count_records
from spacy_semtable.text import limits

SENTENCES = [["Tea is a drink."], ["Zoë built the mill.", " It grinds\u2028corn."]]
COMMON = {"question": " Who built the mill? ", "type": "bridge", "answer": "Zoë"}
HOTPOT = COMMON | {
    "_id": "a",
    "context": [["Tea", SENTENCES[0]], ["Mill", SENTENCES[1]]],
    "supporting_facts": [["Mill", 0]],
}
HUGGING_FACE = COMMON | {
    "id": "a",
    "context": {"title": ["Tea", "Mill"], "sentences": SENTENCES},
    "supporting_facts": {"title": ["Mill"], "sent_id": [0]},
}
OWN = COMMON | {
    "id": "a",
    "passages": [
        {"title": "Tea", "text": SENTENCES[0][0], "sentences": None},
        {"title": "Mill", "text": None, "sentences": SENTENCES[1]},
    ],
    "facts": [{"passage_index": 1, "sentence_index": 0}],
}
GOOD = '{"question": "Why?", "passages": ["Because."]}'


def lines(records, end="\n", **settings):
    return "".join(json.dumps(each, ensure_ascii=False, **settings) + end for each in records)


@pytest.fixture
def file(tmp_path):
    def write(content, name="q.json"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def check(path, record):
    questions = list(read_questions(path))
    assert len(questions) == count_records(path) == 2
    for question in questions:
        assert (question.id, question.text, question.type) == ("a", "Who built the mill?", "bridge")
        assert [(p.title, p.text, len(p.sentences)) for p in question.passages] == [
            ("Tea", "Tea is a drink.", 1),
            ("Mill", "Zoë built the mill. It grinds\u2028corn.", 2),
        ]
        assert question.facts == {(1, 0)} and question.by_title == (record is not OWN)


@pytest.mark.parametrize("record", [HOTPOT, HUGGING_FACE, OWN])
@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda records: "\ufeff\n" + json.dumps(records, indent=2),
        lines,
        lambda records: lines(records, "\r\n\r\n").rstrip(),
        lambda records: "".join("\ufeff" + lines([each]) for each in records),
        lambda records: lines(records, indent=2),
    ],
)
def test_text_formats(file, record, dump):
    check(file(dump([record] * 2)), record)


@pytest.mark.parametrize("record", [HUGGING_FACE, OWN])
def test_parquet(tmp_path, record):
    path = tmp_path / "q.PARQUET"
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([record] * 2), path, row_group_size=1)
    check(path, record)


def test_ids_and_facts_may_be_missing(file):
    first, second = read_questions(file(f'{GOOD}\n\n{GOOD[:-1]}, "facts": []}}'))
    assert [(each.id, each.facts) for each in (first, second)] == [(1, None), (2, frozenset())]
    with pytest.raises(ValueError, match="Question 1 has no facts"):
        first.gold_passages()


def test_a_fact_without_its_passage_stays_a_miss(file):
    record = HOTPOT | {"supporting_facts": [["Mill", 1], ["Gone", 0]]}
    (question,) = read_questions(file(lines([record])))
    kept = question.keeping(question.gold_passages())
    assert [passage.title for passage in kept.passages] == ["Mill"]
    assert sorted((max(p, -1), i) for p, i in kept.facts) == [(-1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"question": "Why?", "pass', "not valid JSON"),
        (b'{"question": "Caf\xe9?", "passages": []}', "not UTF-8 text"),
        (b"null", "a record must be an object"),
        (b"[" * 100_000, "maximum recursion depth"),
        (b'{"passages": []}', "question: Field required"),
        (b'{"question": " ", "passages": []}', "The question is empty"),
        (b'{"question": "Why?", "passages": "Because."}', "The passages must be a list"),
        (b'{"question": "Why?", "passages": [{"txt": "a"}]}', "The passage 0 has the key 'txt'"),
        (b'{"question": "Why?", "context": [["T", [1]]]}', "Sentence 0 of passage 0 must be"),
        (json.dumps(OWN | {"passages": ["a"]}).encode(), "a fact is in passage 1, but there are 1"),
        (json.dumps(OWN | {"facts": [{}]}).encode(), "facts.0.passage_index: Field required"),
        (b" " * 10 + b"x" * 500_000, "longer than the limit of 200,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_spoils_no_other(file, monkeypatch, line, message):
    monkeypatch.setattr(limits, "RECORD_CHARS", 200_000)
    first, bad, last = read_entries(file(f"{GOOD}\n\n".encode() + line + f"\n{GOOD}".encode()))
    with pytest.raises(ValueError, match=rf"q.json, record 2 \(line 3\): {message}"):
        bad.parse()
    assert (first.parse().id, last.parse().id) == (1, 3)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.json", f"\n[{GOOD},\n{GOOD[:9]}", r"q.json is not valid JSON: .*\(line 3, column 2\)"),
        ("q.json", f"[{GOOD}, 5]", "q.json, record 2: a record must be an object"),
        ("q.json", b'[\n"Caf\xe9"]', "q.json, line 2: not UTF-8"),
        ("q.json", GOOD.encode("utf-16"), "q.json, record 1: not UTF-8"),
        ("q.json", "[" * 100_000, "q.json is nested too deeply"),
        ("q.parquet", GOOD, "q.parquet is not a readable Parquet file"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(file, name, content, message):
    with pytest.raises(ValueError, match=message):
        list(read_questions(file(content, name)))


def test_a_bad_record_gives_up_its_id_and_text(file):
    entries = list(read_entries(file('{"_id": "a"}\n{"id": [1]}\n{"id": "b"')))
    assert [entry.find_id() for entry in entries] == ["a", None, None]
    assert entries[2].text() == '{"id": "b"'
