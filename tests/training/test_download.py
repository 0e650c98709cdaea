import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from weasel.util import load_project_config

from spacy_semtable.training.download import (
    Asset,
    check_content,
    content_digest,
    download,
    read_assets,
)

BODY = b"some data\n" * 20_000
SHA256 = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(404 if self.path == "/absent" else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY if self.path == "/whole" else BODY[: len(BODY) // 2])
        if self.path == "/stall":
            self.server.done.wait(30)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.done = 0, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


@pytest.mark.parametrize("sha256", [SHA256, None])
def test_downloads_once_with_progress(server, tmp_path, capsys, sha256):
    asset = Asset(f"{server.url}/whole", tmp_path / "new" / "data", sha256)
    assert download(asset).read_bytes() == BODY
    assert "100%" in capsys.readouterr().err
    assert download(asset) == asset.dest
    assert server.requests == 1


def test_replaces_a_damaged_file(server, tmp_path):
    (tmp_path / "data").write_bytes(BODY[:10])
    assert download(Asset(f"{server.url}/whole", tmp_path / "data", SHA256)).read_bytes() == BODY


@pytest.mark.parametrize(
    ("path", "sha256", "kind", "problem"),
    [
        ("stall", SHA256, OSError, "stalled"),
        ("cut", SHA256, OSError, "was cut"),
        ("cut", None, OSError, "was cut"),
        ("absent", SHA256, OSError, "answered 404"),
        ("whole", "0" * 64, ValueError, "SHA-256"),
    ],
)
def test_failure_is_short_and_leaves_nothing(server, tmp_path, path, sha256, kind, problem):
    with pytest.raises(kind, match=f"{problem}.*--vars.srl_corpus FOLDER") as caught:
        download(Asset(f"{server.url}/{path}", tmp_path / "data", sha256), "srl_corpus", timeout=1)
    assert len(str(caught.value)) < 200
    assert not list(tmp_path.iterdir())


def test_content_is_checked_whatever_its_layout(tmp_path, capsys):
    content = {"a.json": content_digest("a.json", b'{"a": 1, "b": 2}')}
    strict = Asset("", tmp_path, None, content, strict=True)
    check_content(strict, {"a.json": b'{"b":2,\n"a":1}'})
    for wrong in ({"a.json": b'{"a": 1}'}, {}):
        with pytest.raises(ValueError, match="not the data"):
            check_content(strict, wrong)
    check_content(Asset("", tmp_path, None, content), {"a.json": b"{}"})
    assert capsys.readouterr().out.count("Warning") == 1


def test_the_projects_assets_are_valid_and_pinned():
    project = Path(__file__).parents[2]
    declared = load_project_config(project, interpolate=False)["assets"]
    groups = {entry["group"] for entry in declared}
    reader = {"squad2", "covid", "tales", "selqa", "clapnq", "contracts", "reports"}
    assert groups == {"hotpotqa-train", "hotpotqa-dev", "2wiki", "xquad", "qed", "srl", *reader}
    assert all(entry["extra"] for entry in declared)
    for asset in (asset for group in groups for asset in read_assets(project, group)):
        assert asset.dest.parent == project / "assets" / "downloads"
        assert any(len(part) == 40 for part in asset.url.split("/"))
    with pytest.raises(ValueError, match="no asset with 'group: other'"):
        read_assets(project, "other")
