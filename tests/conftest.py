"""Pipelines that the tests share. Shipped weights test behaviour, and toy ones test mechanics."""

import json
import os
import runpy
import shutil
import string
import subprocess
import sys
import textwrap
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import spacy
import torch
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from spacy.strings import hash_string

from spacy_semtable.pretrained.pairs import Answer
from spacy_semtable.support.component import SupportFinder
from spacy_semtable.text.words import term

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
_AWKWARD = [
    *" \n\t\r\f\0\x1c\x85\xa0\xad\u0301\u200b\u2028\u2029\ufeff.?!…。|#-*[]()\"'İßﬁ🚤中",
    *["\r\n", "\n\n", ". ", "? ", "\n- ", "\n1. ", "## ", "[4]", "[SEP]", "Dr. ", "e.g. ", "n't"],
    *["Ines Valk ", "designed ", "was born in ", "Tartu", "the bridge", " It is ", "1990", "who "],
]


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """No test touches the user's cache folder."""
    os.environ["SEMTABLE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def any_text():
    """A strategy for any Unicode text, with plenty of what splitters and tokenisers trip on."""
    pieces = st.sampled_from(_AWKWARD) | st.characters(codec="utf-8")
    return st.lists(pieces, max_size=25).map("".join)


@pytest.fixture(scope="session")
def any_passages(any_text):
    titled = st.fixed_dictionaries({"title": st.none() | any_text, "text": any_text})
    split = st.tuples(any_text, st.lists(any_text, max_size=3))
    return st.lists(any_text | titled | split, max_size=4)


@pytest.fixture(scope="session")
def build():
    def pipeline(factory, **config):
        nlp = spacy.blank("en")
        nlp.add_pipe(factory, config=config)
        return nlp

    return pipeline


@pytest.fixture(scope="session")
def default_nlp(build):
    return build("semtable_support")


@pytest.fixture(scope="session")
def lexical_nlp(build):
    return build("semtable_support", pretrained="lexical")


@pytest.fixture(scope="session")
def fast_nlp(build):
    return build("semtable_support", pretrained="fast")


@pytest.fixture(scope="session")
def check_nlp(build):
    return build("semtable_check")


@pytest.fixture
def fix_scores(monkeypatch):
    """Makes every model read all passages, and score a sentence by the phrase that it holds.

    Any other sentence scores 0, and the threshold is 0.5 unless one is set.
    """
    prepare, annotate = SupportFinder._prepare, SupportFinder._annotate

    def prepare_all(self, questions):
        monkeypatch.setattr(self, "_shortlist", None)
        return prepare(self, questions)

    def fix(scores, answer=None):
        def annotate_fixed(self, doc, prepared, scored, wanted):
            own, marked = [], {}
            for each in prepared.article.sentences:
                text = prepared.article.text[slice(*each.offsets)]
                own.append(next((s for phrase, s in scores.items() if phrase in text), 0.0))
                if answer and own[-1] and answer in text:
                    at = each.offsets[0] + text.index(answer)
                    marked[each.passage, each.index] = Answer(at, at + len(answer), 1.0)
            monkeypatch.setattr(type(self._weights.loaded()), "marked", lambda *_: marked)
            wanted = replace(wanted, threshold=0.5) if wanted.threshold is None else wanted
            annotate(self, doc, prepared, scored and replace(scored, scores=own), wanted)

        monkeypatch.setattr(SupportFinder, "_prepare", prepare_all)
        monkeypatch.setattr(SupportFinder, "_annotate", annotate_fixed)

    return fix


@pytest.fixture(scope="session")
def formats():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "tests/formats.py")))


@pytest.fixture(scope="session")
def srl_nlp(build):
    return build("semtable_srl")


@pytest.fixture(scope="session")
def english():
    if not spacy.util.is_package("en_core_web_sm"):
        pytest.skip("en_core_web_sm is not installed")
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def toy_encoder(tmp_path_factory):
    """The folder of an untrained BERT that spells words out letter by letter."""
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [*string.ascii_lowercase, *string.digits]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,?", *letters]
    pieces += [f"##{letter}" for letter in letters] + "bridge born designed sold boat".split()
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=272,
    )
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def offline_env(tmp_path_factory):
    """The environment of a machine with no network and no cached encoder."""
    empty = str(tmp_path_factory.mktemp("no-models"))
    return os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": empty, "HF_HUB_CACHE": empty}


@pytest.fixture
def run_offline(offline_env, tmp_path):
    """Runs a script in a new process on such a machine, and gives the JSON that it prints."""

    def run(script, *arguments, python=sys.executable):
        (tmp_path / "script.py").write_text(textwrap.dedent(script), "utf-8")
        command = [python, "script.py", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with psutil.Popen(command, cwd=tmp_path, env=offline_env, **pipes) as process:
            try:
                output, errors = process.communicate(timeout=300)
            except subprocess.TimeoutExpired:
                for hung in (*process.children(recursive=True), process):
                    hung.kill()
                raise
        assert process.returncode == 0, errors
        return json.loads(output)

    return run


@pytest.fixture(scope="session")
def find_words():
    """Gives the files, in folders or wheels, that hold one of some words or its stem's hash."""

    def contents(path):
        if path.suffix == ".whl":
            with zipfile.ZipFile(path) as wheel:
                yield from ((name, wheel.read(name)) for name in wheel.namelist())
        else:
            files = [file for file in [path, *path.rglob("*")] if file.is_file()]
            assert files
            yield from ((file.name, file.read_bytes()) for file in files)

    def find(words, *paths):
        marks = [form.encode() for word in words for form in (word, word.lower())]
        keys = [key for word in words for key in (term(word).key, hash_string(word))]
        marks += [key.to_bytes(8, order) for key in keys for order in ("little", "big")]
        found = (each for path in paths for each in contents(Path(path)))
        return [name for name, data in found if any(mark in data for mark in marks)]

    return find


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    """Makes a copy of the project. Gives its folder, and a call that runs a workflow there."""

    def make():
        folder = tmp_path_factory.mktemp("a project")
        shutil.copy(ROOT / "project.yml", folder)
        for name in ("configs", "assets/sample"):
            shutil.copytree(ROOT / name, folder / name)

        def run(workflow, fails=False, **variables):
            flags = [x for name, value in variables.items() for x in (f"--vars.{name}", str(value))]
            command = [sys.executable, "-m", "spacy", "project", "run", workflow, ".", *flags]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            assert bool(done.returncode) == fails, done.stdout + done.stderr
            return done.stdout + done.stderr

        return folder, run

    return make


@pytest.fixture(scope="session")
def sample_run(new_project):
    """A project after `spacy project run all`: its folder, its call, and what that printed."""
    folder, run = new_project()
    return folder, run, run("all")
