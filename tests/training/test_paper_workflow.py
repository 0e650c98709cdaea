"""`spacy project run paper` on the sample, with the smallest settings."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from transformers import AutoTokenizer, BertConfig, BertModel

from spacy_semtable.pretrained.loading import DEFAULT_ENCODER
from spacy_semtable.srl.labeller import Labeller
from spacy_semtable.training.paper.cnn import CnnTrainer
from spacy_semtable.training.paper.step import reproduce
from spacy_semtable.training.prepare import fetch

ROOT = Path(__file__).parents[2]
SMALLEST = {"seeds": 1, "epochs": 2, "sizes": "10"}
SECTIONS = [*(f"Table {n}" for n in range(1, 6)), "Figure 14", "Figure 1:", "Beyond the paper"]


def spacy_command(folder, *arguments):
    small = [x for name, value in SMALLEST.items() for x in (f"--vars.paper_{name}", str(value))]
    command = [sys.executable, "-m", "spacy", *arguments, *small]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def read_output(folder):
    output = folder / "metrics/paper"
    return (output / "report.md").read_text("utf-8"), srsly.read_json(output / "runs.json")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A project that has run the whole workflow, with a tiny encoder as its BERT."""
    folder = tmp_path_factory.mktemp("paper")
    shutil.copy(ROOT / "project.yml", folder)
    for name in ("configs", "assets/sample"):
        shutil.copytree(ROOT / name, folder / name)
    AutoTokenizer.from_pretrained(DEFAULT_ENCODER).save_pretrained(folder / "tiny")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    BertModel(BertConfig(num_hidden_layers=1, **sizes)).save_pretrained(folder / "tiny")
    printed = spacy_command(folder, "project", "run", "paper", ".", "--vars.paper_bert", "tiny")
    assert "model-labelled sample" in printed
    return folder


@pytest.fixture
def project(finished, tmp_path, monkeypatch):
    """A copy of it, as the working folder."""
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def no_labelling(monkeypatch):
    def label_words(*arguments):
        pytest.fail("A sentence was labelled again.")

    monkeypatch.setattr(Labeller, "label_words", label_words)


def test_the_report_has_every_experiment_and_its_pictures(finished):
    report, _ = read_output(finished)
    assert [title for title in SECTIONS if f"\n## {title}" not in report] == []
    pictures = re.findall(r"\]\((\w+\.png)\)", report)
    assert pictures == ["table1.png", "table4.png", "figure14.png", "ours.png"]
    assert all((finished / "metrics/paper" / name).read_bytes()[1:4] == b"PNG" for name in pictures)
    assert "BERT is `tiny`" in report and "CNN and its labeller" in report
    assert "| holds |" not in report and "| fails |" not in report, "15 questions settle nothing"


def test_every_run_is_recorded_with_its_config_and_seed(finished):
    _, runs = read_output(finished)
    by_row = {row: run for run in runs for row in run["rows"]}
    assert by_row["table2: Seed 0"] is by_row["ours: CNN"], "a run that rows share is done once"
    assert all(run["seed"] == 0 for run in runs)
    assert by_row["table1: s ≤ 7, v ≤ 3"]["config"]["model"]["s"] == 7
    assert by_row["figure14: A+G"]["config"]["model"]["features"] == ["global", "raw"]
    assert len(by_row["figure14: A+G"]["epochs"]) == 2
    assert by_row["ours: Without a_feature"]["parameters"] < by_row["ours: CNN"]["parameters"]
    for size in ("10", "all"):
        cnn, bert = by_row[f"table4: CNN, {size}"], by_row[f"table4: BERT, {size}"]
        assert cnn["train_questions"] == bert["train_questions"]
    assert by_row["table4: BERT, 10"]["train_questions"] == 10


def test_a_second_start_repeats_no_work(project, finished, no_labelling, monkeypatch, capsys):
    monkeypatch.delattr(CnnTrainer, "run")
    shutil.rmtree("tiny")
    reproduce(bert="tiny", **SMALLEST)
    assert "Run 1 of" not in capsys.readouterr().out
    assert read_output(project) == read_output(finished)


def test_one_experiment_resumes_after_an_interruption(project, no_labelling, monkeypatch):
    settings = SMALLEST | {"only": "table2", "seeds": 3}
    reproduce(**settings)
    whole = read_output(project)
    assert re.findall("## (.*)", whole[0]) == ["Table 2: seeds"]
    assert not list(project.glob("metrics/paper/*.png"))
    assert len({run["threshold"] for run in whole[1]}) == 3, "seeds differ"
    shutil.rmtree("training")
    started, train = [], CnnTrainer.run

    def interrupted(trainer, run, weights):
        started.append(run.seed)
        if started == [0, 1]:
            raise KeyboardInterrupt
        return train(trainer, run, weights)

    monkeypatch.setattr(CnnTrainer, "run", interrupted)
    with pytest.raises(KeyboardInterrupt):
        reproduce(**settings)
    reproduce(**settings)
    assert started == [0, 1, 1, 2]
    assert read_output(project) == whole


def test_the_docs_variant_runs_on_the_stored_frames(project):
    page = (ROOT / "docs/paper.md").read_text("utf-8").partition("## Try a variant")[2]
    blocks = dict(reversed(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)))
    Path("mine.py").write_text(blocks["python"])
    Path("mine.cfg").write_text(blocks["ini"])
    store = Path("corpus/frames.sqlite").read_bytes()
    printed = spacy_command(project, *shlex.split(blocks["sh"].replace("\\\n", ""))[1:])
    assert "2 runs, 1 of them finished before" in printed
    assert Path("corpus/frames.sqlite").read_bytes() == store
    report, runs = read_output(project)
    (variant,) = (run for run in runs if run["rows"] == ["variant: Variant"])
    assert variant["parameters"] == 10 * 25 + 1 and "| Variant |" in report
    assert variant["config"]["model"]["matcher"]["@misc"] == "my.PrefixMatcher.v1"
    assert variant["inputs"]["code"], "editing mine.py must repeat the run"


def test_entities_are_compared_when_a_pipeline_finds_them(project, no_labelling):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": [{"IS_TITLE": True}]}])
    nlp.to_disk("names")
    reproduce(only="ours", ner="names", **SMALLEST)
    by_row = {row: run for run in read_output(project)[1] for row in run["rows"]}
    assert by_row["ours: Entities"]["threshold"] != by_row["ours: CNN"]["threshold"]


def test_figure_1_is_explained_when_the_corpus_holds_it(project):
    record = {
        "question": 'Where is the director of the romantic comedy "Big Stone Gap" based?',
        "passages": [{"sentences": ["Ada Lind directed Big Stone Gap. ", "She lives in <b>Oslo."]}],
        "facts": [{"passage_index": 0, "sentence_index": 0}],
    }
    Path("assets/sample/dev.jsonl").write_text(json.dumps(record))
    fetch("assets/sample")
    reproduce(only="figure1", **SMALLEST)
    report, _ = read_output(project)
    assert re.search(r"\| Ada Lind directed Big Stone Gap\. \| yes \|.*`\w+_feature", report)
    assert "<b>" not in report and "Oslo" in Path("metrics/paper/figure1.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"only": "table9"}, "paper_only must be all, table1"),
        ({"only": "variant"}, "needs a config file"),
        ({"sizes": "many"}, "paper_sizes must be numbers"),
        ({"seeds": 0}, "paper_seeds must be at least 1"),
        ({"variant": "default"}, "need the architecture semtable.PaperCNN.v1"),
        ({"only": "table3", "bert": "./configs"}, "Cannot load the encoder './configs'"),
    ],
)
def test_a_bad_variable_is_named_and_keeps_the_last_report(project, finished, settings, message):
    with pytest.raises((ValueError, OSError), match=message):
        reproduce(**SMALLEST | settings)
    assert read_output(project) == read_output(finished)
