"""`semtable serve`, as a real process on loopback, with real clients."""

import shutil
import subprocess
import sys

import cohere
import httpx
import pytest
from playwright.sync_api import sync_playwright

from spacy_semtable.cli.serve import _listen
from spacy_semtable.text.limits import REQUEST_BYTES

KEY, PERMITS = "a key", "Who issues the parking permits?"


@pytest.fixture(scope="module")
def address(tmp_path_factory, formats):
    folder = tmp_path_factory.mktemp("served")
    (folder / "handbook.pdf").write_bytes(formats.pdf())
    (folder / "logo.png").write_bytes(b"\x89PNG")
    (folder / "<i>.md").write_text("The **gate code** is 4711 <img src=x onerror=alert(1)>.")
    command = [
        sys.executable,
        "-m",
        "spacy_semtable.cli",
        "serve",
        ".",
        "--port",
        "0",
        "--api-key",
        KEY,
    ]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stderr if "Serving" in line).split()[-1]
        finally:
            server.terminate()


@pytest.fixture
def client(address):
    with httpx.Client(
        base_url=address, headers={"Authorization": f"Bearer {KEY}"}, timeout=120, trust_env=False
    ) as own:
        yield own


def test_it_asks_the_files_or_the_given_passages(client):
    assert client.base_url.host == "127.0.0.1"
    found = client.post("/v1/ask", json={"question": PERMITS}).json()
    assert found["answer"] == "Mara Lind"
    assert [(fact["file"], fact["page"]) for fact in found["facts"]] == [("handbook.pdf", 2)]
    for passages, answer in ((["Tom Eide issues the parking permits."], "Tom Eide"), ([], None)):
        assert (
            client.post("/v1/ask", json={"question": PERMITS, "passages": passages}).json()[
                "answer"
            ]
            == answer
        )


def test_it_checks(client):
    (claim,) = client.post("/v1/check", json={"text": "Staff get 35 days of paid leave."}).json()[
        "claims"
    ]
    assert claim["verdict"] == "contradicted" and claim["facts"][0]["page"] == 1
    assert claim["differences"][0]["source_span"] == "25 days"


@pytest.mark.parametrize("kind", [cohere.Client, cohere.ClientV2])
def test_coheres_client_reranks(address, kind):
    documents = ["Rye bread is dark.", "It rains. Mara Lind issues the parking permits.", ""]
    own = kind(KEY, base_url=address, httpx_client=httpx.Client(trust_env=False, timeout=120))
    first, second = own.rerank(model="any", query=PERMITS, documents=documents, top_n=2).results
    assert first.index == 1 and 1 > first.relevance_score > 0.5 > second.relevance_score
    assert [fact["start_char"] for fact in first.facts] == [10]


def test_coheres_client_sends_objects_with_rank_fields(address):
    documents = [
        {
            "subject": "Lunch",
            "body": "Rye bread is dark.",
            "note": "Tom issues the parking permits.",
        },
        {"subject": 7, "body": "Mara Lind issues the parking permits.", "id": "b"},
    ]
    own = cohere.Client(
        KEY, base_url=address, httpx_client=httpx.Client(trust_env=False, timeout=120)
    )
    first, second = own.rerank(
        query=PERMITS, documents=documents, rank_fields=["subject", "body"], return_documents=True
    ).results
    assert first.index == 1 and first.relevance_score > 0.5 > second.relevance_score
    assert first.document.id == "b" and first.document.text.startswith("7\n\nMara Lind")


def test_every_document_gets_a_score_of_its_own(client):
    things = "bread ropes sails paint lamps oars nets buoys pumps flags charts".split()
    documents = [f"The shop sells {thing}." for thing in things]
    documents += ["Parking is behind the shop.", "Mara Lind issues the parking permits."]
    body = {"query": PERMITS, "documents": documents}
    results = client.post("/rerank", json=body).json()["results"]
    scores = {each["relevance_score"] for each in results}
    assert [each["index"] for each in results[:2]] == [12, 11]
    assert min(scores) > 0 and len(scores) == len(documents)


def test_rerank_without_a_version_and_with_nulls(client):
    """As LiteLLM posts it."""
    body = {"model": "any", "query": PERMITS, "documents": ["Rye.", "Mara issues the permits."]}
    body |= dict.fromkeys(("top_n", "rank_fields", "return_documents"))
    assert [each["index"] for each in client.post("/rerank", json=body).json()["results"]] == [1, 0]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ('"documents": [{"body": "Tom ran."}]', "or give rank_fields"),
        ('"documents": [{"text": "Tom ran."}], "rank_fields": ["body"]', "none of the rank_fields"),
        ('"documents": [{"text": "Tom ran.", "title": 1}]', "title"),
        ('"documents": [{"text": "Tom ran.", "id": "\\ud800"}]', "surrogate"),
    ],
)
def test_a_bad_document_is_named(client, rest, message):
    body = f'{{"query": "Who ran?", "return_documents": true, {rest}}}'
    response = client.post("/rerank", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422 and message in response.text


def test_documents_may_be_objects_and_come_back(client):
    body = {"query": PERMITS, "documents": [{"text": "Tom ran."}], "return_documents": True}
    assert client.post("/v1/rerank", json=body).json()["results"][0]["document"] == {
        "text": "Tom ran."
    }
    assert {"/v1/ask", "/v1/check", "/v1/rerank", "/health"} <= client.get("/openapi.json").json()[
        "paths"
    ].keys()


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b'{"question": " "}',
        b'{"question": "\\ud800"}',
        b'{"question": "Who?", "passages": [1]}',
        b'{"question": "Who?", "top_k": -1}',
        b'{"\\ud800": 1}',
    ],
)
def test_bad_input_is_the_clients_error(client, body):
    response = client.post("/v1/ask", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422 and response.json()["detail"]


def test_its_guards(client):
    assert client.get("/health", headers={"Authorization": ""}).status_code == 200
    assert client.get("/?q=code", headers={"Authorization": "Bearer other"}).status_code == 401
    container = {"Host": "host.docker.internal:8000"}
    assert client.get("/", headers=container).status_code == 200
    assert client.get("/", headers=container | {"Authorization": ""}).status_code == 401
    assert client.get("/handbook.pdf").status_code == 404
    for large in (b" " * (REQUEST_BYTES + 1), iter([b" " * REQUEST_BYTES, b" "])):
        assert client.post("/v1/ask", content=large).status_code == 413


def test_an_open_address_needs_a_key_and_a_used_port_is_named(client):
    with pytest.raises(ValueError, match="needs --api-key"):
        _listen("0.0.0.0", 0, None)
    with pytest.raises(OSError, match=f"port {client.base_url.port}"):
        _listen("127.0.0.1", client.base_url.port, None)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_by_keyboard_on_a_phone(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        credentials = {"username": "", "password": KEY}
        page = browser.new_page(
            viewport={"width": 360, "height": 700}, http_credentials=credentials
        )
        page.goto(address)
        page.wait_for_selector("input:focus")
        page.keyboard.type(PERMITS + "\n")
        assert page.inner_text(".answer mark") == "Mara Lind"
        assert (
            "handbook.pdf, page 2" in (shown := page.inner_text(".excerpt")) and "midnight" in shown
        )
        assert not page.is_visible(".reasons")
        page.wait_for_selector("input:focus")
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
        assert page.is_visible(".reasons") and page.evaluate("document.body.scrollWidth") <= 360

        page.fill("input", "What is the gate code?")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert "The gate code is 4711 <img src=x" in (shown := page.inner_text(".excerpt"))
        assert "<i>.md:1" in shown and page.locator("img, main i").count() == 0

        page.fill("textarea", "Staff get 35 days of paid leave.\n</textarea>")
        page.click("text='Check'")
        assert "contradicted" in page.inner_text(".checked")
        assert page.input_value("textarea").endswith("\n</textarea>")
