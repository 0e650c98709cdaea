"""Why a model did not load. The hub's real client talks to a stand-in hub on loopback."""

import errno
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from spacy_semtable.engine import Engine, Settings
from spacy_semtable.pretrained import loading
from spacy_semtable.pretrained.judge import Judge
from spacy_semtable.pretrained.pairs import Ranker, Reader

LOADS = {
    "encoder": lambda: loading.load_base(loading.DEFAULT_ENCODER),
    "ranker": lambda: Ranker(loading.DEFAULT_RANKER).load(),
    "reader": lambda: Reader(loading.DEFAULT_READER).load(),
    "judge": lambda: Judge(loading.DEFAULT_JUDGE).load(),
}


class Hub(BaseHTTPRequestHandler):
    def handle(self):
        self.server.asked.append(self.request.recv(65536))
        self.wfile.write(b"HTTP/1.1 %d No\r\nContent-Length: 0\r\n\r\n" % self.server.status)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty cache, and a hub that answers everything with its `status`."""
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.status, server.asked = 403, []

        def point_at(scheme="http", port=server.server_port):
            template = f"{scheme}://127.0.0.1:{port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
            monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

        server.point_at = point_at
        point_at()
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        huggingface_hub.close_session()  # a client reads the proxy settings once
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
        huggingface_hub.close_session()


@pytest.fixture(params=LOADS)
def failure(request, hub):
    """Gives the error's message, which always has a way out."""

    def load():
        with pytest.raises(OSError, match=f"Cannot load the {request.param} '") as caught:
            LOADS[request.param]()
        assert f"(--{request.param})" in str(caught.value) and "\n" not in str(caught.value)
        return str(caught.value)

    return load


def test_a_refusal(failure, hub):
    assert "refused it (403)" in failure()
    assert any(revision.encode() in hub.asked[0] for revision in loading._REVISIONS.values())


def test_tls(failure, hub):
    hub.point_at("https")
    assert "TLS to the model hub failed" in failure()


def test_no_network(failure, hub):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub.point_at(port=deaf.getsockname()[1])
        assert "cannot be reached" in failure()


def test_offline_mode(failure, hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "Unset HF_HUB_OFFLINE" in failure() and not hub.asked


@pytest.mark.parametrize("kind", [OSError, RuntimeError])
def test_a_full_disk(failure, hub, monkeypatch, tmp_path, kind):
    def download(*_, **__):
        raise kind(errno.ENOSPC, os.strerror(errno.ENOSPC))

    hub.status = 404
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert f"The disk that holds {tmp_path}" in failure()


@pytest.mark.parametrize("config", ["{}", "{"])
def test_a_damaged_file(failure, tmp_path, config):
    for name, revision in loading._REVISIONS.items():
        folder = tmp_path / f"models--{name.replace('/', '--')}" / "snapshots" / revision
        folder.mkdir(parents=True)
        for file in loading._FILES:
            (folder / file).write_text(config)
    assert "is damaged" in (message := failure()) and f"Delete {tmp_path / 'models--'}" in message


@pytest.mark.parametrize("setting", ["encoder", "ranker", "reader"])
def test_warming_up_finds_a_missing_model(setting):
    """So a server fails at its start."""
    with pytest.raises(OSError, match=f"the {setting} './missing'. There is no such folder"):
        Engine(Settings(**{setting: "./missing"})).warm_up()
