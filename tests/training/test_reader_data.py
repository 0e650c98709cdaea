"""`fetch-reader`, on tiny files in each set's own format, from a local server."""

import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pyarrow.parquet
import pytest
import srsly

from spacy_semtable.data.questions import read_questions
from spacy_semtable.training.download import read_assets
from spacy_semtable.training.upstream import reader_data
from spacy_semtable.training.upstream.conversion import short_hash
from spacy_semtable.training.upstream.sets import SETS
from spacy_semtable.training.upstream.step import fetch_reader

ROOT = Path(__file__).parents[2]
ASKED, ANSWER = "Who built it?", "Ines Valk"
SENTENCES = ["Orla is a bridge.", "Ines Valk built it."]
TEXT = "Orla  is a\nbridge. Ines Valk built it."
LONG = f"{TEXT} It stands{' far' * 40} away."
PAPER = f"Bridges\r\n\n{LONG.replace('Orla', 'Elm')}\n\n{LONG}"
CONTRACT = "Terms \r\nKeep it secret. Return it at the end.\n"
REPORT = (
    "Sales\n\nThey\xa0rose.  Ines Valk audited\nthem.\n\n"
    "|  | 2019 |\n| --- | --- |\n| Bolts | $ 14 |\n| Nuts \\| pins | 9 |\n\nOf the 9, few sold."
)
# What results are reported on, and so must never be trained on.
REPORTED = {
    "squad2": "Held out",
    "covid": "Held out",
    "selqa": "Held out",
    "tales": "held-out",
    "clapnq": "clapnq-2",
    "contracts": "nda-2.txt",
    "reports": "report-bbbbbbbb.md",
    "qed": "qed1",
}


def squad(title):
    answers = [{"text": ANSWER, "answer_start": TEXT.index(ANSWER)}]
    qas = [
        {"id": title, "question": ASKED, "answers": answers},
        {"id": "none", "question": "Who sold it?", "answers": []},
    ]
    others = [TEXT, *(f"Filler {n} is here." for n in range(5)), "Nobody built a mill."]
    rest = [{"context": text, "qas": []} for text in others]
    return {"title": title, "paragraphs": [{"context": TEXT, "qas": qas}, *rest]}


def covid(id_, text):
    # The offset is a little off, and the same words come earlier too.
    near = {"text": f" {ANSWER}", "answer_start": text.rindex(ANSWER) + 3}
    answers = [near, {"text": "Bridges", "answer_start": 0}, {"text": "absent", "answer_start": 0}]
    qas = [{"id": id_ + n, "question": ASKED, "answers": [a]} for n, a in enumerate(answers)]
    return {"paragraphs": [{"context": text, "qas": qas}]}


def selqa(article):
    asked = {"question": ASKED, "answers": [1], "candidates": SENTENCES}
    return [{"article": article, "section": "History", **asked}]


def clapnq(id_, answer, selected):
    passages = [{"title": "Orla", "sentences": SENTENCES}]
    output = [{"answer": answer, "selected_sentences": selected}]
    return json.dumps({"id": id_, "input": ASKED, "passages": passages, "output": output}) + "\n"


def contract(id_):
    labels = {"nda-1": {"spans": []}, "nda-3": {"spans": [1]}, "nda-16": {"spans": [2]}}
    spans = [[0, 6], [8, 24], [24, 45]]
    sets = [{"annotations": labels}]
    return {"id": id_, "text": CONTRACT, "spans": spans, "annotation_sets": sets}


def report(uid):
    prose = ["Sales", "They\xa0rose.  Ines Valk audited\nthem.", "Of the 9, few sold."]
    answers = [
        (["$  14"], "span", False),
        ([ANSWER], "span", False),
        (["9"], "span", False),
        (["2019"], "span", True),
        (5, "arithmetic", False),
    ]
    keys = ("answer", "answer_type", "req_comparison")
    return {
        "table": {"uid": uid, "table": [["", "2019"], ["Bolts", "$  14"], ["Nuts | pins", "9"]]},
        "paragraphs": [{"text": text} for text in prose],
        "questions": [
            {"uid": f"q{n}", "question": "What?", **dict(zip(keys, each, strict=True))}
            for n, each in enumerate(answers)
        ],
    }


def qed(id_):
    row = {
        "example_id": id_,
        "title_text": "Orla",
        "question_text": ASKED,
        "paragraph_text": " ".join(SENTENCES),
        "sentence_starts": [0, 18],
        "original_nq_answers": [[{"string": ANSWER}]],
        "annotation": {"explanation_type": "single_sentence", "selected_sentence": {"start": 18}},
    }
    return json.dumps(row) + "\n"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())


def write_tales(archive, folder):
    rows = [
        "question_id,cor_section,question,ex-or-im1,answer1",
        f"1,2,{ASKED},explicit,ines valk.",
        f"2,2,{ASKED},implicit,{ANSWER}",
        f'3,"1,2",{ASKED},explicit,{ANSWER}',
        f"4,1,{ASKED},explicit,{ANSWER}",
    ]
    top, story = folder / "top/data-by-train-split", f'section,text\n1,Once.\n2,"{TEXT}"\n'
    for part in ("all", "train"):
        for name in ("the-bridge", "held-out"):
            write(top / f"questions/{part}/{name}-questions.csv", "\n".join(rows))
            write(top / f"section-stories/{part}/{name}-story.csv", story)
    Path(shutil.make_archive(folder / "tales", "gztar", folder, "top")).rename(archive)


@pytest.fixture
def served(tmp_path):
    """Under the names that project.yml gives the downloads."""
    folder = tmp_path / "served"
    files = {
        "squad2-dev.json": {"data": [squad("Orla_Bridge"), squad("Held_out")]},
        "covid-qa.json": {"data": [covid(10, f"Held out\n{PAPER}"), covid(20, PAPER)]},
        "selqa-dev.json": selqa("Held out"),
        "selqa-test.json": selqa("Orla"),
        "clapnq-dev-answerable.jsonl": clapnq("1", ANSWER, SENTENCES[1:])
        + clapnq("-2", ANSWER, SENTENCES[1:])
        + clapnq("3", ANSWER, ["Not in the passage."]),
        "clapnq-dev-unanswerable.jsonl": clapnq("4", "", []),
        "contract-nli-test.json": {"documents": [contract(1), contract(2)]},
        "tat-qa-dev.json": [report("aaaaaaaa-1"), report("bbbbbbbb-1")],
        "qed-dev.jsonlines": qed(1) + qed(2),
    }
    for name, content in files.items():
        write(folder / name, content)
    write_tales(folder / "fairytale-qa.tar.gz", tmp_path / "tales")
    hotpot = {
        "id": "h",
        "context": {"title": ["Orla"], "sentences": [SENTENCES]},
        "supporting_facts": {"title": ["Orla"], "sent_id": [1]},
    }
    wiki = {
        "_id": "w",
        "context": json.dumps([["Orla", SENTENCES]]),
        "supporting_facts": json.dumps([["Orla", 1]]),
    }
    for name, row in {"hotpotqa-train-0": hotpot, "2wiki-train": wiki}.items():
        rows = [row | {"question": ASKED, "answer": ANSWER, "type": "bridge"}]
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / f"{name}.parquet")
    return folder


@pytest.fixture
def project(tmp_path, served, monkeypatch):
    """The working folder, with the real list of assets, whose addresses are made local."""
    folder = tmp_path / "project"
    lists = {
        "reported": {name: [short_hash(key)] for name, key in REPORTED.items()},
        "wordings": {"contracts": {"nda-1": "Is it marked?", "nda-16": "Must we return it?"}},
        "documents": {
            "contracts": {"nda-1.txt": short_hash(CONTRACT)},
            "reports": {"report-aaaaaaaa.md": short_hash(REPORT)},
        },
    }
    for name, content in lists.items():
        write(folder / f"assets/reader/{name}.json", content)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        assets = [
            {"dest": a["dest"], "group": a["group"], "url": f"{url}/{Path(a['dest']).name}"}
            for a in srsly.read_yaml(ROOT / "project.yml")["assets"]
        ]
        srsly.write_yaml("project.yml", {"assets": assets})
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder
        server.shutdown()


@pytest.fixture
def data(project, capsys):
    fetch_reader("public")
    assert "Warning" not in capsys.readouterr().out
    return reader_data()


def facts_by_id(path):
    found = {}
    for question in read_questions(path):
        places = [(question.passages[p], i) for p, i in sorted(question.facts)]
        found[question.id] = [each.text[slice(*each.sentences[i])].strip() for each, i in places]
    return found


def shelf(data, name):
    folder = data / "shelves" / name / "train"
    documents = {path.name: path.read_bytes().decode() for path in (folder / "docs").iterdir()}
    questions = list(srsly.read_jsonl(folder / "questions.jsonl"))
    assert all(each["file"] == q["path"] in documents for q in questions for each in q["evidence"])
    return documents, {q["id"]: [each["quote"] for each in q["evidence"]] for q in questions}


def test_facts_are_found_and_reported_questions_are_left_out(data):
    fact = SENTENCES[1:]
    expected = {
        "qa/hotpot-train.json": {"h": fact},
        "qa/2wiki-train.json": {"w": fact},
        "everyday/squad2-train.jsonl": {"Orla_Bridge": fact, "none": []},
        "everyday/covid-train.jsonl": {"covid20": fact},
        "everyday/tales-train.jsonl": {"the-bridge-1": fact},
        "everyday/selqa-train.jsonl": {"selqa1": fact},
        "everyday/clapnq-train.jsonl": {"clapnq1": fact, "clapnq4": []},
    }
    assert {path: facts_by_id(data / path) for path in expected} == expected
    # Training cuts off the end of this file.
    assert list(facts_by_id(data / "qa/qed.json")) == ["qed2", "qed1"]


def test_a_paragraph_comes_with_its_four_nearest_rivals_and_no_copy(data):
    first = next(srsly.read_jsonl(data / "everyday/squad2-train.jsonl"))
    texts = ["".join(passage["sentences"]) for passage in first["passages"]]
    assert len(set(texts)) == len(texts) == 5 and "Nobody built a mill." in texts
    assert first["answer"] == ANSWER


def test_shelves_keep_their_documents_byte_for_byte(data):
    quotes = {"nda1-1": [], "nda1-16": ["Return it at the end."]}
    assert shelf(data, "contracts") == ({"nda-1.txt": CONTRACT}, quotes)
    assert shelf(data, "papers") == ({"paper-1.txt": PAPER}, {"covid20": SENTENCES[1:]})
    quotes = {"q0": ["| Bolts | $ 14 |"], "q1": ["Ines Valk audited\nthem."]}
    assert shelf(data, "reports") == ({"report-aaaaaaaa.md": REPORT}, quotes)


def test_a_second_run_needs_no_downloads(data, served):
    manifest = Path("corpus/reader/manifest.json").read_bytes()
    shutil.rmtree(served)
    shutil.rmtree("assets/downloads")
    fetch_reader("public")
    assert Path("corpus/reader/manifest.json").read_bytes() == manifest


def test_only_what_changed_is_converted_again(data, capsys):
    write(data / "everyday/selqa-train.jsonl", "cut short")
    write(data / "shelves/reports/train/docs/stray.md", "Stray.")
    write(Path("assets/reader/wordings.json"), {"contracts": {"nda-3": "Is it secret?"}})
    fetch_reader("public")
    lines = capsys.readouterr().out.splitlines()
    again = [line.split(":")[0] for line in lines if line.endswith("questions.")]
    assert again == ["selqa", "contracts", "reports"]
    assert list(shelf(data, "reports")[0]) == ["report-aaaaaaaa.md"]
    assert shelf(data, "contracts")[1] == {"nda1-3": ["Keep it secret."]}


def test_a_failed_run_gives_no_data_and_is_resumed(project, served, capsys):
    away = (served / "tat-qa-dev.json").rename(served / "away")
    with pytest.raises(OSError, match="tat-qa-dev.json.*404.*--vars.reader_data FOLDER"):
        fetch_reader("public")
    with pytest.raises(ValueError, match="first step, fetch-reader"):
        reader_data()
    away.rename(served / "tat-qa-dev.json")
    fetch_reader("public")
    assert capsys.readouterr().out.count("already converted") == len(SETS) - 1


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("hotpotqa-train-0.parquet", "<html>"),
        ("squad2-dev.json", '{"data": []}'),
        ("fairytale-qa.tar.gz", "<html>"),
        ("contract-nli-test.json", "[]"),
    ],
)
def test_a_download_in_another_format_is_named(project, served, file, text):
    write(served / file, text)
    with pytest.raises(ValueError, match=f"{file} is not a file of .*--vars.reader_data"):
        fetch_reader("public")


def test_a_local_folder_is_used_in_place(data, tmp_path, capsys):
    own = data.rename(tmp_path / "own")
    with pytest.raises(OSError, match="which is gone"):
        reader_data()
    fetch_reader(str(own))
    assert reader_data() == own and not data.exists()
    write(own / "shelves/contracts/train/docs/nda-1.txt", CONTRACT.replace("\r", ""))
    fetch_reader(str(own))
    assert capsys.readouterr().out.count("of contracts, such as nda-1.txt") == 1
    shutil.rmtree(own / "shelves/papers/train/docs")
    (own / "qa/qed.json").unlink()
    with pytest.raises(OSError, match="lacks qa/qed.json, shelves/papers/train/docs. Set --vars"):
        fetch_reader(str(own))
    with pytest.raises(OSError, match="No folder at 'elsewhere'"):
        fetch_reader("elsewhere")
    with pytest.raises(ValueError, match="first step"):
        reader_data()


def test_the_projects_own_lists_cover_its_sets():
    reported = srsly.read_json(ROOT / "assets/reader/reported.json")
    # HotpotQA is reported on its dev set, which is another download.
    assert set(reported) == {each.group for each in SETS} - {"hotpotqa-train"}
    for each in SETS:
        hashed = all(asset.sha256 or asset.content for asset in read_assets(ROOT, each.group))
        assert hashed or each.name == "tales"
