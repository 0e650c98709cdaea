import json
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_semtable.engine import find_support
from spacy_semtable.jobs.folders import RECORD
from spacy_semtable.models.role_model import RoleModel

COLOURS = "red blue green grey black white brown pink gold teal".split()
SECRETS = ["Zorblequist", "83417265", "vexmarlow"]
PRIVATE = "Zorblequist earns 83417265 pounds. Write to vexmarlow@example.test."
FAST = "train in.jsonl -o tuned --model fast"


def record(n, **changes):
    text = f"Ada built Mill {n}. Its door is {COLOURS[n % 10]}. It stands by a weir."
    own = {"question": f"What is the code of Mill {n}?", "answer": COLOURS[n % 10].upper()}
    return own | {"passages": [{"title": f"Mill {n}", "text": text}]} | changes


def write(records):
    Path("in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))


@pytest.mark.parametrize("model", ["default", "fast"])
def test_answers_as_text_teach_a_model(semtable, model):
    write([*map(record, range(20)), record(20, question="Who painted it?", answer="")])
    error, out, advice = semtable(f"train in.jsonl -o tuned --model {model}")
    assert "Kept the new weights" in out and "Use it with --model tuned" in advice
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
        ([record(1), record(2)], ".", "it holds in.jsonl"),
        ([record(1), record(2)], "in.jsonl", "Not a directory"),
        ([record(1), record(2)], "in.jsonl/tuned", "Cannot write in.jsonl/tuned"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_lost(semtable, records, output, message):
    write(records)
    assert message in semtable(f"train in.jsonl -o {output} --model fast")[0]
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


def weights_of(nlp):
    return find_support(nlp)._weights.to_bytes()


def test_weights_that_got_worse_are_not_kept(semtable, fast_nlp, monkeypatch):
    monkeypatch.setattr(RoleModel, "train_network", lambda self, *_: self.calibration.fill_(0))
    write([record(n, question=f"Who built Mill {n}?", answer="Ada") for n in range(40)])
    error, out, advice = semtable(FAST)
    assert not error and "Kept the starting weights: the new ones do no better" in out
    assert "Use it" not in advice and weights_of(spacy.load("tuned")) == weights_of(fast_nlp)


def test_too_few_questions_to_tell(semtable, fast_nlp):
    write(map(record, range(4)))
    error, out, advice = semtable(FAST)
    assert not error and "Kept the starting weights: there are too few held-out" in out
    assert "Use it" not in advice and weights_of(spacy.load("tuned")) == weights_of(fast_nlp)


def listing():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def link_in_place_of(path):
    path.symlink_to(path.rename("mine").resolve())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda: Path("tuned/notes.txt").write_text("Mine"), "holds notes.txt"),
        (lambda: Path("tuned/vocab/.notes").write_text("Mine"), "holds vocab/.notes"),
        (lambda: Path("tuned/semtable_support/own").mkdir(), "holds semtable_support/own"),
        (lambda: Path("tuned/gone").symlink_to("nowhere"), "holds gone"),
        (lambda: Path("tuned/meta.json").write_text("{}"), "meta.json has changed"),
        (lambda: link_in_place_of(Path("tuned/vocab")), "vocab has changed"),
        (lambda: link_in_place_of(Path("tuned/config.cfg")), "config.cfg has changed"),
        (lambda: Path("tuned", RECORD).unlink(), "has no record of writing"),
        (lambda: Path("tuned", RECORD).write_text("[]"), "is damaged"),
    ],
)
def test_only_what_it_wrote_is_replaced(semtable, monkeypatch, change, message):
    write(map(record, range(2)))
    assert not semtable(FAST)[0]
    change()
    monkeypatch.setattr(RoleModel, "train_network", lambda *_: pytest.fail("It began to train."))
    before = listing()
    assert message in semtable(FAST)[0] and listing() == before


def test_a_file_that_appears_during_training_stays_and_so_does_the_result(semtable, monkeypatch):
    write(map(record, range(2)))
    assert not semtable(FAST)[0]
    notes = Path("tuned/vocab/notes.txt")
    monkeypatch.setattr(RoleModel, "train_network", lambda *_: notes.write_text("Mine"))
    error = semtable(FAST)[0]
    assert "holds vocab/notes.txt" in error and "tuned-2" in error and notes.read_text() == "Mine"
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "tuned", "tuned-2"]
    assert spacy.load("tuned-2").pipe_names == ["semtable_support"]


def test_a_private_folder_behind_a_link_stays_so(semtable):
    write(map(record, range(2)))
    Path("real").mkdir(0o700)
    Path("tuned").symlink_to("real")
    assert [semtable(FAST)[0] for _ in range(2)] == [0, 0]
    assert Path("tuned").is_symlink() and Path("real").stat().st_mode & 0o777 == 0o700


def test_the_working_folder_is_not_replaced(semtable, monkeypatch):
    write(map(record, range(2)))
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    assert "Give a folder inside it" in semtable("train ../in.jsonl -o . --model fast")[0]


def write_private():
    write(record(n, passages=[*record(n)["passages"], PRIVATE]) for n in range(21))


@pytest.mark.parametrize("model", ["default", "used"])
def test_the_pipeline_holds_none_of_the_text(semtable, build, find_words, model):
    """`used` is a pipeline that was saved with the words that it had read."""
    (used := build("semtable_support", pretrained="fast"))(PRIVATE)
    used.to_disk("used")
    assert find_words(SECRETS, "used") == ["strings.json"]
    write_private()
    assert not semtable(f"train in.jsonl -o tuned --model {model}")[0]
    assert find_words(SECRETS, "tuned") == []


def test_a_base_pipeline_keeps_its_own_strings(semtable, english, find_words):
    base = spacy.load(english.path)
    base.vocab.set_vector("weirpool", np.ones(4, "float32"))
    base.add_pipe("semtable_support", config={"pretrained": "fast"})
    base.to_disk("base")
    write_private()
    assert not semtable("train in.jsonl -o tuned --model base")[0]
    assert find_words(SECRETS, "tuned") == []
    tuned = spacy.load("tuned")
    assert [tuned.vocab.strings[key] for key in tuned.vocab.vectors] == ["weirpool"]
    text = "Ada built two mills in London."
    assert tuned(text).to_json() == base(text).to_json()
