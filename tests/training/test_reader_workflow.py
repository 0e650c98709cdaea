"""The `reader` workflow from end to end, on a tiny corpus."""

import shutil
from pathlib import Path

import pytest
import srsly

from spacy_semtable import make_question_doc
from spacy_semtable.data.questions import read_questions
from spacy_semtable.training.mix.folders import Asked, Folder, Quote, ask_folder
from spacy_semtable.training.upstream.sets import SETS

ROOT = Path(__file__).parents[2]
LEASE = "# Lease {0}\n\nRent is due on day {0}. Dogs are welcome.\n\nThe deposit is {0}00 pounds.\n"


def write_corpus(data):
    sample = [each.as_record() for each in read_questions(ROOT / "assets/sample/train.jsonl")]
    for each in SETS:
        (path := data / each.questions).parent.mkdir(parents=True, exist_ok=True)
        if not each.documents:
            (srsly.write_jsonl if path.suffix == ".jsonl" else srsly.write_json)(path, sample)
            continue
        (data / each.documents).mkdir()
        records = []
        for n in range(1, 4):
            (data / each.documents / (file := f"{each.name}-{n}.md")).write_text(LEASE.format(n))
            evidence = [{"file": file, "quote": f"Rent is due on day {n}."}]
            asked = {"question": "When is rent due?", "evidence": evidence, "answer": f"day {n}"}
            records.append({"id": file, "path": file, **asked})
        srsly.write_jsonl(path, records)


@pytest.fixture(scope="module")
def finished(new_project):
    folder, run = new_project()
    ignored = shutil.ignore_patterns("downloads", "sample")
    shutil.copytree(ROOT / "assets", folder / "assets", ignore=ignored, dirs_exist_ok=True)
    for name in ("packaged.jsonl", "workplace/questions.jsonl"):
        (folder / "assets" / name).write_text("")
    write_corpus(folder / "data")
    assert "Wrote" in run("reader", reader_data="data", reader_limit=3)
    yield folder, run
    shutil.rmtree(folder)


def test_the_weights_are_new_in_every_part_and_answer(finished, build, default_nlp):
    nlp = build(
        "semtable_support", pretrained=str(finished[0] / "training/weights/reader.safetensors")
    )
    own, shipped = (n.get_pipe("semtable_support")._weights.loaded() for n in (nlp, default_nlp))
    assert own.tuned.change.keys() <= shipped.tuned.change.keys() and own.tuned.change
    for part in ("shortlist", "cascade", "cnn"):
        first, other = (next(getattr(each, part).parameters()) for each in (own, shipped))
        assert first.isfinite().all() and not first.equal(other)
    (scores,) = nlp(
        make_question_doc(nlp, "When is rent due?", [LEASE.format(5)])
    )._.sentence_scores
    assert 0 < min(scores) < max(scores) < 1


def test_a_second_run_builds_only_what_is_missing(finished):
    folder, run = finished
    kept = [*folder.glob("corpus/reader/search-*"), *folder.glob("corpus/reader/questions-*")]
    lost, *others = sorted(folder.glob("corpus/reader/tables/*"))
    times = [each.stat().st_mtime_ns for each in (*kept, *others)]
    lost.unlink()
    run("search-reader", reader_limit=3)
    assert lost.is_file() and len(times) > 2
    assert [each.stat().st_mtime_ns for each in (*kept, *others)] == times


def test_a_quote_marks_its_own_row_and_not_one_like_it():
    text = "| Plan | Seats | Price |\n|--|--|--|\n| Team A | 5 | 9 |\n| Team B | 5 | 9 |\n"
    asked = Asked("Price of Team B?", [Quote("a/plans.md", 4, "| Team B | 5 | 9 |")], "9")
    (question,) = ask_folder(Folder({"a/plans.md": text, "b.md": text}, [asked]), "plans")
    ((p, i),), passages = question.facts, question.passages
    assert passages[p].text[slice(*passages[p].sentences[i])] == "| Team B | 5 | 9 |"
    assert passages[p].meta["file"] == "a/plans.md" and passages[p].score > 0
