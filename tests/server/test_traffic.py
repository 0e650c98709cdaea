"""Who is let in and who waits. The server runs in a thread, so that tests can hold its work."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
import uvicorn

from spacy_semtable import Library
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.pretrained.judge import Judge
from spacy_semtable.server import app as routes

ASK, PATIENCE = {"question": "Who issues the permits?"}, 120
LONG = {"text": " ".join(f"Mara issues {n} permits." for n in range(2, 12))}
SHORT = {"text": "Mara issues the permits."}


@pytest.fixture(scope="module")
def engine():
    return Engine(Settings(model="fast"))


@pytest.fixture
def served(engine, tmp_path, monkeypatch):
    """A server without a key, which has room for two checks."""
    monkeypatch.setattr(routes, "_MOST_CHECKS", 2)
    lanes, make_lane = [], routes.Lane
    monkeypatch.setattr(routes, "Lane", lambda *x: lanes.append(make_lane(*x)) or lanes[-1])
    (folder := tmp_path / "payroll").mkdir()
    (folder / "a.md").write_text("Mara issues the permits.")
    library = Library(folder, _engine=engine)
    config = uvicorn.Config(
        routes.make_app(engine, library, {"127.0.0.1"}, None), log_level="error"
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server, address = uvicorn.Server(config), listener.getsockname()
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        url = f"http://127.0.0.1:{address[1]}"
        with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
            yield SimpleNamespace(
                client=client, address=address, folder=folder, library=library, checks=lanes[1]
            )
        server.should_exit = True
        thread.join()


@pytest.fixture
def held(served, monkeypatch):
    """Holds every check at its first claim until `go` is set, and lists the claims judged."""
    state = SimpleNamespace(reached=threading.Event(), go=threading.Event(), claims=set())
    judge = Judge._judge

    def wait(self, pair):
        state.claims.add(pair[1])
        state.reached.set()
        state.go.wait(PATIENCE)
        return judge(self, pair)

    monkeypatch.setattr(Judge, "_judge", wait)
    yield state
    state.go.set()


def wait_until(condition):
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.01)


@contextmanager
def leaving_after(served, body):
    """Posts a check, and hangs up at the end of the block."""
    data = json.dumps(body)
    head = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(data)}"
    with socket.create_connection(served.address) as connection:
        connection.sendall(f"POST /v1/check HTTP/1.1\r\n{head}\r\n\r\n{data}".encode())
        yield
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1) == b""  # the server has seen it go
    served.client.get("/health")


def test_a_question_passes_a_long_check(served, held):
    with ThreadPoolExecutor() as pool:
        check = pool.submit(served.client.post, "/v1/check", json=LONG)
        assert held.reached.wait(PATIENCE)
        assert served.client.post("/v1/ask", json=ASK).json()["facts"]
        for path in ("/health", "/", "/?q=Who issues the permits?"):
            assert served.client.get(path).status_code == 200
        assert not check.done()
        held.go.set()
        assert len(check.result().json()["claims"]) == 10


def test_an_abandoned_check_stops(served, held):
    with leaving_after(served, LONG):
        assert held.reached.wait(PATIENCE)
    held.go.set()
    (claim,) = served.client.post("/v1/check", json=SHORT).json()["claims"]
    assert claim["verdict"] == "supported"
    assert held.claims == {"Mara issues 2 permits.", SHORT["text"]}


def test_the_queue_is_bounded_and_one_who_leaves_frees_a_place(served, held):
    with ThreadPoolExecutor() as pool:
        first = pool.submit(served.client.post, "/v1/check", json=SHORT)
        assert held.reached.wait(PATIENCE)
        with leaving_after(served, LONG):
            wait_until(lambda: served.checks._taken == 2)
            for full in (
                served.client.post("/v1/check", json=SHORT),
                served.client.post("/", data=SHORT),
            ):
                assert full.status_code == 503 and int(full.headers["Retry-After"]) > 0
                assert "Try again" in full.text
        wait_until(lambda: served.checks._taken == 1)
        held.go.set()
        assert first.result().status_code == 200
    assert served.client.post("/v1/check", json=SHORT).status_code == 200
    assert held.claims == {SHORT["text"]}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "OWN"}, 200),
        ({"Origin": "https://docs.test", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://docs.test", "X-Forwarded-Host": "docs.test"}, 200),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": ""}, 403),
        ({"Host": "other.test"}, 400),
    ],
)
def test_only_its_own_page_may_post(served, headers, status):
    own = str(served.client.base_url).rstrip("/")
    headers = {name: value.replace("OWN", own) for name, value in headers.items()}
    assert served.client.post("/", data={"text": ""}, headers=headers).status_code == status
    assert served.client.post("/v1/ask", json=ASK, headers=headers).status_code == status


@pytest.mark.parametrize(("use", "status"), [("document", 200), ("image", 403), ("iframe", 403)])
def test_another_site_may_link_to_the_page_but_not_load_it(served, use, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
    assert served.client.get("/?q=Who?", headers=headers).status_code == status


def test_a_path_that_is_gone_is_reported_until_it_is_back(served):
    client, away = served.client, served.folder.rename(served.folder.with_name("away"))
    posts = client.post("/v1/ask", json=ASK), client.post("/v1/check", json=SHORT)
    for response in (*posts, client.get("/"), client.get("/?q=Who?"), client.post("/", data=SHORT)):
        assert response.status_code == 503 and "payroll" in response.text
    assert (health := client.get("/health")).status_code == 503 and "payroll" not in health.text
    assert client.post("/v1/ask", json=ASK | {"passages": ["Tom ran."]}).status_code == 200
    away.rename(served.folder)
    assert client.get("/health").status_code == 200
    assert client.post("/v1/ask", json=ASK).json()["facts"]


def test_health_does_not_wait_for_the_index(served):
    with served.library._collection._database.writing():
        assert served.client.get("/health").status_code == 200


@pytest.mark.parametrize(("name", "body"), [("ask", ASK), ("check", SHORT)])
def test_within_goes_to_the_library_only_when_given(served, monkeypatch, name, body):
    calls, real = [], getattr(served.library, name)
    monkeypatch.setattr(served.library, name, lambda *x, **named: calls.append(named) or real(*x))
    for more in ({}, {"within": None}, {"within": "hr"}, {"within": ["hr", "it"]}):
        assert served.client.post(f"/v1/{name}", json=body | more).status_code == 200
    assert calls == [{}, {}, {"within": "hr"}, {"within": ["hr", "it"]}]
    both = served.client.post(f"/v1/{name}", json=body | {"within": "hr", "passages": []})
    assert both.status_code == 422 and "either it or passages" in both.text
