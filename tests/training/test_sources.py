import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import srsly

from spacy_semtable.data.questions import read_questions
from spacy_semtable.training.sources import Sources, fetch_questions, fetch_srl, read_manifest

QED = {
    "example_id": 1,
    "title_text": "Orla",
    "question_text": "who built orla",
    "paragraph_text": "Ines built Orla .",
    "sentence_starts": [0],
    "original_nq_answers": [[{"string": "Ines"}]],
    "annotation": {"explanation_type": "single_sentence", "selected_sentence": {"start": 0}},
}
EWT = {
    "docs/evaluation/ewt.train.txt": "email/00/d.xml",
    "data/google/ewt/email/00/d.xml.gold_skel": "d 0 0 [WORD] VB (TOP(S*)) go go.02 (V*)",
    "not-to-release/sources/email/d.xml.conllu": "1\tGo" + "\t_" * 8,
}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def served(tmp_path):
    folder = fill(tmp_path / "served", {"a": "a", "b": "b", "qed": srsly.json_dumps(QED)})
    shutil.make_archive(folder / "ewt", "gztar", fill(tmp_path / "up" / "top", EWT).parent, "top")
    return folder


@pytest.fixture
def project(tmp_path, served, monkeypatch):
    """A project whose assets are on a local server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    names = ["sample/train.jsonl", "sample/dev.jsonl", "manuals.jsonl"]
    folder = fill(tmp_path / "project" / "assets", dict.fromkeys(names, "")).parent
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        groups = {"a": "hotpotqa-train", "b": "hotpotqa-dev", "qed": "qed", "ewt.tar.gz": "srl"}
        url = f"http://127.0.0.1:{server.server_port}"
        assets = [{"dest": f"got/{n}", "url": f"{url}/{n}", "group": g} for n, g in groups.items()]
        srsly.write_yaml(folder / "project.yml", {"assets": assets})
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder
        server.shutdown()


def test_manifest_changes_only_with_the_data(project, capsys):
    manifest, sample = project / "corpus" / "manifest.json", project / "assets" / "sample"
    versions = []
    for text in ("one", "one", "two"):
        fill(sample, {"train.jsonl": text})
        fetch_questions("sample", project, manifest, mix=False)
        versions.append(manifest.read_bytes())
    assert versions[0] == versions[1] != versions[2]
    expected = Sources("sample", [sample / "train.jsonl"], [sample / "dev.jsonl"], {})
    assert read_manifest(manifest) == expected
    assert "--vars.corpus hotpotqa" in capsys.readouterr().out


def test_hotpotqa_is_downloaded(project):
    fetch_questions("hotpotqa", project, project / "m.json", mix=False)
    sources = read_manifest(project / "m.json")
    assert [path.read_text() for path in sources.train + sources.dev] == ["a", "b"]


def test_mix_downloads_only_what_the_folder_lacks(project, tmp_path):
    names = ["hotpot-train.json", "hotpot-dev.json", "2wiki-train.json", "xquad.json"]
    folder = fill(tmp_path / "own", dict.fromkeys(names, "[]"))
    fetch_questions(str(folder), project, project / "m.json", mix=True)
    sources = read_manifest(project / "m.json")
    assert sources.train == [folder / "hotpot-train.json"]
    assert list(sources.extra) == ["2wiki", "xquad", "qed", "manuals"]
    assert sources.extra["xquad"] == folder / "xquad.json"
    assert [question.id for question in read_questions(sources.extra["qed"])] == ["qed1"]


def test_unknown_corpus_lists_the_choices(project):
    with pytest.raises(OSError, match="sample, hotpotqa, or a folder"):
        fetch_questions("hotpot", project, project / "m.json", mix=False)
    with pytest.raises(OSError, match="srl_corpus to public"):
        fetch_srl("ewt", project, project / "out")


@pytest.mark.parametrize(
    ("text", "message"), [("", "first step"), ("[]", "first step"), ('{"version": 2}', "Upgrade")]
)
def test_unreadable_manifest(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read_manifest(fill(tmp_path, {"m.json": text}) / "m.json")


def test_srl_is_the_same_by_download_archive_and_copy(project, served, tmp_path):
    outputs = [fill(tmp_path / name, {"masc.jsonl": "stale"}) for name in "xyz"]
    for corpus, output in zip(("public", served, outputs[0]), outputs, strict=True):
        fetch_srl(str(corpus), project, output)
        assert {path.name for path in output.iterdir()} == {"ewt-train.jsonl", "manifest.json"}
        assert [r["tokens"] for r in srsly.read_jsonl(output / "ewt-train.jsonl")] == [["Go"]]


def test_srl_with_other_content_writes_nothing(project):
    config = srsly.read_yaml(project / "project.yml")
    config["assets"][-1] |= {"strict": True, "content": {"ewt-train.jsonl": "a" * 64}}
    srsly.write_yaml(project / "project.yml", config)
    with pytest.raises(ValueError, match="--vars.srl_corpus FOLDER"):
        fetch_srl("public", project, project / "out")
    assert not (project / "out").exists()
