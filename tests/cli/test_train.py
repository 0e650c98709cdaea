import json
from pathlib import Path

import pytest

COLOURS = "red blue green grey black white brown pink gold teal".split()


def record(n, **changes):
    text = f"Ada built Mill {n}. Its door is {COLOURS[n % 10]}. It stands by a weir."
    own = {"question": f"What is the code of Mill {n}?", "answer": COLOURS[n % 10].upper()}
    return own | {"passages": [{"title": f"Mill {n}", "text": text}]} | changes


def write(records):
    Path("in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))


@pytest.mark.parametrize("model", ["default", "fast"])
def test_answers_as_text_teach_a_model(semtable, model):
    write([*map(record, range(20)), record(20, question="Who painted it?", answer="")])
    error, out, _ = semtable(f"train in.jsonl -o tuned --model {model}")
    (line,) = [line for line in out.splitlines() if "Facts, F1" in line]
    before, after = (float(word) for word in line.split() if "." in word)
    assert not error and before < 50 < after
    write([record(77)])
    (fact,) = json.loads(semtable("predict in.jsonl --model tuned --top-k 1")[1])["facts"]
    assert fact["text"] == "Its door is pink."


def test_an_answer_that_is_not_there_is_left_out_with_a_warning(semtable):
    write([*map(record, range(4)), record(5, answer="yes")])
    error, _, progress = semtable("train in.jsonl -o tuned --model fast")
    assert not error and "Left out 1 of the questions" in progress and "record 5" in progress
    assert not semtable("train in.jsonl -o tuned --model tuned")[0]


@pytest.mark.parametrize(
    ("records", "output", "message"),
    [
        ([record(1), record(2, answer=None)], "tuned", 'record 2: it needs an "answer"'),
        ([record(1), record(2, answer="yes")], "tuned", "at least 2 questions"),
        ([record(1), record(2)], ".", "holds other files"),
        ([record(1), record(2)], "in.jsonl", "Not a directory"),
        ([record(1), record(2)], "in.jsonl/tuned", "Cannot write in.jsonl/tuned"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(semtable, records, output, message):
    write(records)
    assert message in semtable(f"train in.jsonl -o {output} --model fast")[0]
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]
