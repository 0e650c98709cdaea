"""Real installs, each in a new environment outside the checkout: `pytest -m install`.

They need the package index, and the git test installs what is committed.
"""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

pytestmark = pytest.mark.install
ROOT = Path(__file__).parents[1]
ASK = ["ask", "Where was the engineer who designed Skerrow Lighthouse born?", "assets/sample/docs"]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def call(*command, fails=False, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder of an sdist, and of a wheel that was built from that sdist."""
    folder = tmp_path_factory.mktemp("built")
    files = call("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).stdout.split("\0")
    for name in (name for name in files if (ROOT / name).is_file()):
        (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / "source" / name)
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, folder / "source")
    return folder


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs into a new environment, and gives the folder of its programs."""
    shutil.copytree(ROOT / "assets/sample", tmp_path / "assets/sample")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    folder = tmp_path / "env"

    def run(*sources):
        # The PyTorch that runs these tests, since the newest one is a download of several GB.
        wanted, python = [f"torch=={version('torch')}", *sources], folder / SCRIPTS / "python"
        if shutil.which("uv"):
            links = [f"--find-links={x}" for x in os.environ.get("PIP_FIND_LINKS", "").split()]
            call("uv", "venv", "--python", sys.executable, folder)
            call("uv", "pip", "install", "--python", python, *links, *wanted)
        else:
            call(sys.executable, "-m", "venv", folder)
            call(python, "-m", "pip", "install", *wanted)
        return folder / SCRIPTS

    yield run
    shutil.rmtree(folder, ignore_errors=True)


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_the_first_command_runs(built, install, source):
    patterns = {"wheel": "*.whl", "sdist": "*.tar.gz"}
    found = next(built.glob(patterns[source])) if source in patterns else f"git+{ROOT.as_uri()}"
    printed = " ".join(call(install(found) / "semtable", *ASK, "--html", "out.html").stdout.split())
    assert "skerrow-lighthouse.md" in printed and "hedda-marchbank.md" in printed
    assert "<style>" in Path("out.html").read_text("utf-8")


def test_an_install_without_network_or_encoder(built, install, offline_env, run_offline):
    programs = install(*built.glob("*.whl"))
    error = call(programs / "semtable", *ASK, env=offline_env, fails=True).stderr
    assert "give its folder" in error and "--encoder" in error and "Traceback" not in error
    fast = call(programs / "semtable", *ASK, "--model", "fast", env=offline_env)
    assert "hedda-marchbank.md" in fast.stdout
    script = """
        import importlib.metadata, json, spacy

        entries = importlib.metadata.distribution("spacy-semtable").entry_points
        wanted = [(e.group[6:], e.name) for e in entries if e.group.startswith("spacy_")]
        names = [name for group, name in wanted if group != "factories"]
        found = [spacy.registry.get(group, name) for group, name in wanted if name in names]
        nlp = spacy.blank("en")
        found += [nlp.add_pipe(name) for _, name in wanted if name not in names]
        print(json.dumps([len(found), len(wanted)]))
    """
    found, wanted = run_offline(script, python=programs / "python")
    assert found == wanted > 0


def test_the_packaged_pipeline_predicts_offline(built, sample_run, install, run_offline):
    programs = install(*built.glob("*.whl"), *sample_run[0].glob("packages/*.whl"))
    script = """
        import json, spacy

        doc = spacy.load("en_semtable")("Who designed the bridge? Rye is dark. Ines designed it.")
        print(json.dumps([doc._.sentence_scores, len(doc._.srl_frames)]))
    """
    ((rye, designed),), frames = run_offline(script, python=programs / "python")
    assert designed > rye > 0 and frames == 3
