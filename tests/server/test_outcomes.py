"""The three outcomes in the routes and on the page."""

import re

import pytest
from fastapi.testclient import TestClient

from spacy_semtable import Library
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.server.app import make_app

ASK = {"question": "What is the rent?"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder, engine = tmp_path_factory.mktemp("served"), Engine(Settings(model="fast"))
    (folder / "a.txt").write_text("Ask <i>Mara</i> first. It rains.")
    (folder / "b.md").write_text("| Office | Rent (EUR) |\n|--|--|\n| Oslo | 480 |")
    app = make_app(engine, Library(folder, _engine=engine), {"127.0.0.1"}, None)
    with TestClient(app, base_url="http://127.0.0.1") as own:
        yield own


def lines(client):
    page = client.get("/", params={"q": ASK["question"]}).text
    assert "<i>" not in page
    return re.findall(r'<p class="(?:answer|cell|outcome \w+)">(.*?)</p>', page), page


def test_sure(client, fix_scores):
    fix_scores({"Oslo": 0.9, "Mara": 0.3}, "480")
    found = client.post("/v1/ask", json=ASK).json()
    assert found["answer_cell"] == {"row": "Oslo", "column": "Rent (EUR)", "unit": "EUR"}
    assert [fact["text"] for fact in found["facts"]] == ["| Oslo | 480 |"]
    assert found["possible"][0]["text"] == "Ask <i>Mara</i> first."
    assert lines(client)[0] == [
        "Answer: <mark>480</mark>",
        "row: Oslo; column: Rent (EUR); unit: EUR",
        "Less sure. These may add to it:",
    ]


def test_unsure(client, fix_scores):
    fix_scores({"Mara": 0.3})
    found = client.post("/v1/ask", json=ASK).json()
    assert (found["facts"], [(f["line"], f["score"]) for f in found["possible"]]) == (
        [],
        [(1, 0.3)],
    )
    shown, page = lines(client)
    assert shown == ["No sure answer. These may help:"] and "Supporting facts" not in page
    assert "<b>Ask &lt;i&gt;Mara&lt;/i&gt; first.</b> It rains." in page


def test_nothing(client, fix_scores):
    fix_scores({})
    found = client.post("/v1/ask", json=ASK).json()
    assert found == {"answer": None, "answer_cell": None, "facts": [], "possible": []}
    shown, page = lines(client)
    assert shown == ["Nothing on this in 2 files."] and "<article" not in page


def test_rerank_gives_each_document_its_own(client, fix_scores):
    fix_scores({"Mara": 0.3, "480": 0.9})
    body = {"query": ASK["question"], "documents": ["It rains.", "Ask Mara.", "It is 480."]}
    results = client.post("/rerank", json=body).json()["results"]
    counts = {each["index"]: (len(each["facts"]), len(each["possible"])) for each in results}
    assert counts == {0: (0, 0), 1: (0, 1), 2: (1, 0)}
