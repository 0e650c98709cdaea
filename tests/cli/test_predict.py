"""`semtable predict` in one process: formats, bad records, failures and resuming."""

import json
import resource
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from filelock import FileLock

from spacy_semtable import engine
from spacy_semtable.jobs import worker


def question(n, **more):
    passages = [
        {"title": "Tea", "sentences": ["Tea is a drink."]},
        {"title": f"Mill {n}", "sentences": [f"Mill {n} was built by Ada.", " It grinds corn."]},
    ]
    return {"id": f"q{n}", "question": f"Who built Mill {n}?", "passages": passages, **more}


def write(records, name="in.jsonl"):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    Path(name).write_text("".join(f"{line}\n" for line in lines))


def read(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.fixture
def predict(semtable):
    return lambda arguments: semtable(f"predict --model fast {arguments}")


@pytest.fixture
def stop(predict, monkeypatch):
    """Runs a job that Ctrl-C stops after its first 16 records."""
    work = worker.Worker.__call__

    def interrupted(self, entries):
        if entries[0].number > 16:
            raise KeyboardInterrupt
        return work(self, entries)

    def run(arguments):
        with monkeypatch.context() as patched:
            patched.setattr(worker.Worker, "__call__", interrupted)
            assert predict(arguments)[0] == 130

    return run


def test_one_line_for_each_question_in_order(predict):
    write([question(n) for n in range(20)])
    status, out, err = predict("in.jsonl --threshold 0")
    assert status == 0 and "Questions: 20." in err
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["id"] for line in lines] == [f"q{n}" for n in range(20)]
    last = lines[3]["facts"][2]
    assert 0 <= last.pop("score") <= 1
    assert last == {
        "passage_index": 1, "sentence_index": 1, "title": "Mill 3", "id": None, "meta": None,
        "text": "It grinds corn.", "start_char": 25, "end_char": 40,
    }  # fmt: skip
    assert predict("in.jsonl --threshold 0 -o new/out.jsonl")[:2] == (0, "")
    assert Path("new/out.jsonl").read_text() == out
    assert [path.name for path in Path("new").iterdir()] == ["out.jsonl"]


def test_parquet_gives_the_same(predict):
    records = [question(n) for n in range(3)]
    write(records)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), "in.parquet")
    assert predict("in.parquet --min-facts 1")[:2] == predict("in.jsonl --min-facts 1")[:2]


def test_selection_and_reasons(predict):
    write([question(1)])
    (fact,) = json.loads(predict("in.jsonl --threshold 0 --top-k 1 --reasons")[1])["facts"]
    assert fact["reasons"] and all(reason["text"] for reason in fact["reasons"])
    assert len(json.loads(predict("in.jsonl --threshold 1 --min-facts 2")[1])["facts"]) == 2


def test_gold_only_keeps_the_records_own_numbering(predict):
    write([question(1, facts=[{"passage_index": 1, "sentence_index": 0}]), question(2)])
    status, out, _ = predict("in.jsonl --gold-only --threshold 0")
    assert [(f["passage_index"], f["title"]) for f in json.loads(out)["facts"]] == [
        (1, "Mill 1")
    ] * 2
    assert "in.jsonl, record 2: Question q2 has no facts" in status


def test_hotpot_file_holds_every_question(predict):
    write([question(1), question(2, passages=[]), question(3, passages=7), question(1), "{oops"])
    assert predict("in.jsonl --format hotpot --min-facts 1 --top-k 1 --skip-errors -o o")[0] == 0
    assert json.loads(Path("o").read_text()) == {
        "answer": {"q1": "", "q2": "", "q3": ""},
        "sp": {"q1": [["Mill 1", 0]], "q2": [], "q3": []},
    }
    rejects = read("o.rejects.jsonl")
    assert [each["record"] for each in rejects] == [3, 4, 5]
    assert "record 1 has the id 'q1' too" in rejects[1]["error"]


def test_empty_input(predict):
    write([])
    assert predict("in.jsonl -o out")[0] == 0
    assert Path("out").read_text() == ""
    assert json.loads(predict("in.jsonl --format hotpot")[1]) == {"answer": {}, "sp": {}}


def test_a_bad_record_stops_the_job_or_is_set_aside(predict):
    write([question(1), "", '{"id": "b", "question": "Why?"}', question(3)])
    Path("out").write_text("earlier")
    assert "in.jsonl, record 2 (line 3): passages: Field required." in predict("in.jsonl -o out")[0]
    assert Path("out").read_text() == "earlier"
    status, _, err = predict("in.jsonl -o out --resume --skip-errors")
    assert status == 0
    assert "Questions: 2. Rejected: 1, in out.rejects.jsonl. Resumed after record 1." in err
    assert [line["id"] for line in read("out")] == ["q1", "q3"]
    (reject,) = read("out.rejects.jsonl")
    assert (reject["record"], reject["id"]) == (2, "b")
    assert reject["input"] == '{"id": "b", "question": "Why?"}'
    assert len(predict("in.jsonl --rejects bad")[1].splitlines()) == 2
    assert read("bad") == [reject]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.jsonl -o ./in.jsonl", "would overwrite in.jsonl"),
        ("in.jsonl -o link", "would overwrite in.jsonl"),
        ("in.jsonl --rejects in.jsonl", "would overwrite in.jsonl"),
        ("in.jsonl -o out --rejects out", "would overwrite out"),
        ("in.jsonl -o .", "is a folder"),
        ("in.jsonl out", "put -o before it"),
        ("in.jsonl --resume", "--resume needs files"),
        ("absent.jsonl -o out", "absent.jsonl: No such file"),
        ("in.jsonl -o out --skip-errors --model absent", "There is no model 'absent'"),
        ("in.jsonl -o out --skip-errors --model default --store s", "no passage store at s"),
    ],
)
def test_mistakes_leave_nothing_behind(predict, arguments, message):
    write([question(1)])
    Path("link").hardlink_to("in.jsonl")
    assert message in predict(arguments)[0]
    assert files() == ["in.jsonl", "link"] and read("in.jsonl") == [question(1)]


@pytest.mark.parametrize("cut", [0, 1, 40, 2000, -10])
def test_resuming_loses_and_doubles_nothing(predict, stop, cut):
    """The unfinished job is cut short as a kill would: by bytes at its end, or inside line 1."""
    write([["{oops", question(0), question(n, id=None)][min(n % 5, 2)] for n in range(35)])
    job = "in.jsonl --skip-errors --min-facts 1 -o"
    assert predict(f"{job} whole")[0] == 0
    Path("out").write_text("earlier")
    stop(f"{job} out")
    assert Path("out").read_text() == "earlier"
    partial = Path("out.partial").read_bytes()
    Path("out.partial").write_bytes(partial[: -cut or None])
    status, _, err = predict(f"{job} out --resume")
    assert status == 0 and "Questions: 28. Rejected: 7" in err
    assert cut not in (0, 1) or f"Resumed after record {16 - cut}." in err
    assert read("out") == read("whole") and "out.partial" not in files()
    assert read("out.rejects.jsonl") == read("whole.rejects.jsonl")


def test_resuming_refuses_another_job(predict, stop):
    write([question(n) for n in range(20)])
    stop("in.jsonl -o out")
    partial = Path("out.partial").read_text()
    assert (
        "--top-k and --reasons changed"
        in predict("in.jsonl -o out --resume --reasons --top-k 1")[0]
    )
    assert "the model changed" in predict("in.jsonl -o out --resume --model default")[0]
    write([question(n) for n in range(1, 21)])
    assert "the input changed" in predict("in.jsonl -o out --resume")[0]
    assert Path("out.partial").read_text() == partial
    Path("out.partial").write_text(partial.replace('"version": 1', '"version": 2'))
    assert "format version 2" in predict("in.jsonl -o out --resume")[0]
    Path("out.partial").write_text("my notes\n")
    assert "is not an unfinished job" in predict("in.jsonl -o out --resume")[0]
    assert predict("in.jsonl -o out")[0] == 0
    assert [line["id"] for line in read("out")] == [f"q{n}" for n in range(1, 21)]


def test_resuming_nothing_or_a_finished_job(predict):
    write([question(1)])
    assert "Questions: 1." in predict("in.jsonl -o out --resume")[2]
    assert "out is complete already." in predict("in.jsonl -o out --resume")[2]
    Path("out").write_text("edited")
    assert "Questions: 1." in predict("in.jsonl -o out --resume")[2]
    write([question(2)])
    assert "Questions: 1." in predict("in.jsonl -o out --resume")[2]
    assert [line["id"] for line in read("out")] == ["q2"]


def test_two_jobs_cannot_share_an_output(predict):
    write([question(1)])
    with FileLock(".out.partial.lock"):
        assert "Another job is writing out.partial" in predict("in.jsonl -o out")[0]


def test_a_full_disk_leaves_earlier_output_whole(predict):
    write([question(n) for n in range(20)])
    Path("out").write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        status = predict("in.jsonl -o out --threshold 0")[0]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == "Error: out.partial: File too large."
    assert Path("out").read_text() == "earlier"
    assert "Resumed after" in predict("in.jsonl -o out --threshold 0 --resume")[2]
    assert Path("out").read_text() == predict("in.jsonl --threshold 0")[1]


def test_a_grown_vocabulary_is_dropped_without_changing_results(predict, monkeypatch):
    write([question(n) for n in range(40)])
    expected, loaded = predict("in.jsonl --threshold 0")[1], []

    def load(self, original=engine.Engine._load):
        loaded.append(original(self))
        return loaded[-1]

    monkeypatch.setattr(engine.Engine, "_load", load)
    monkeypatch.setattr(engine, "_MOST_NEW_WORDS", 5)
    assert predict("in.jsonl --threshold 0")[1] == expected
    known = [[n for n in ("15", "31", "39") if n in nlp.vocab] for nlp in loaded]
    assert known == [["15"], ["31"], ["39"]]


def test_the_progress_bar_ends_before_the_error(semtable):
    Path("bad.jsonl").write_text("{}\n")
    error, _, progress = semtable("predict bad.jsonl --model fast")
    assert "record 1" in error and "Predicting" in progress


def test_a_retrievers_own_keys_are_ignored_but_a_slip_is_not(predict):
    def run(**more):
        write([question(1, passages=[{"text": "Ada built Mill 1.", **more}])])
        return predict("in.jsonl --threshold 0")[:2]

    own = "score url file time site idx pid _id metadata subtitle sentence_count".split()
    assert run(**dict.fromkeys(own, "7")) == run()
    for key in ("titel", "Title", "tittle"):
        assert f"passage 0 has the key '{key}'" in run(**{key: "Mill"})[0]
