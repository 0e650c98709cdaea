"""A Library: its files, its index and its answers."""

import inspect
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from filelock import FileLock
from spacy.tokens import DocBin

from spacy_semtable import Library, make_question_doc
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.library import pool
from spacy_semtable.library.index import contents, database, search

pytestmark = pytest.mark.filterwarnings("error:.*not read")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs/sub").mkdir(parents=True)
    Path("docs/orla.md").write_text(
        "# Orla Bridge\n\nIt is green.\nInes Valk designed the Orla Bridge."
    )
    Path("docs/sub/valk.md").write_text("# Ines Valk\n\nShe grew up in Tartu.")
    Path("docs/rye.txt").write_text("Rye bread hides a zanzibarite crumb.")


@pytest.fixture
def reads(monkeypatch):
    """The files that were read."""
    names, read = [], pool.read_file
    monkeypatch.setattr(
        pool, "read_file", lambda f, name: names.append(Path(name).name) or read(f, name)
    )
    return names


def library(paths="docs", **settings):
    return Library(paths, **{"cache": "cache", "model": "fast"} | settings)


def files(found):
    return [Path(each["meta"]["file"]).name for each in found]


def index_file():
    (found,) = Path("cache").glob("*.semtable-index")
    return found


@pytest.mark.parametrize("suffix", ["md", "rst", "html", "docx", "pdf"])
def test_every_format_gives_the_same_answers(formats, suffix):
    Path(f"handbook.{suffix}").write_bytes(formats.HANDBOOKS[suffix]())
    own = Library([f"handbook.{suffix}", "docs"], cache=False, _engine=Engine.shared(Settings()))
    questions = "Who issues the parking permits?", "How much storage does the Team plan have?"
    assert [own.ask(each)._.answer.text for each in questions] == ["Mara Lind", "200 GB"]
    facts = own.ask("How do I book leave?")._.supporting_facts
    assert [fact.text.lstrip("123. ") for fact in facts] == ["To book leave:", *formats.STEPS]
    for unanswered in ("Who is the chief executive?", "What is the pension contribution?"):
        assert own.ask(unanswered)._.supporting_facts == []


def test_a_related_word_is_no_answer(formats):
    Path("handbook.md").write_bytes(formats.HANDBOOKS["md"]())
    own = Library(["handbook.md", "docs"], cache=False, _engine=Engine.shared(Settings()))
    assert own.ask("Who is the head of payroll?")._.supporting_facts == []


def test_a_fact_has_its_own_line_or_page_also_when_stored(formats):
    Path("docs/a.pdf").write_bytes(formats.pdf())
    doc = library().ask("Who designed the Orla Bridge?", threshold=0)
    (stored,) = (
        DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(doc.vocab)
    )
    for each in (doc, stored, pickle.loads(pickle.dumps(doc))):
        metas = {fact.text: fact.meta for fact in each._.supporting_facts}
        assert metas["Ines Valk designed the Orla Bridge."] == {
            "file": str(Path("docs/orla.md")),
            "line": 4,
        }
        assert metas["Mara Lind issues the permits."] == {
            "file": str(Path("docs/a.pdf")),
            "page": 2,
        }


def test_search_finds_words_meanings_and_broken_words(fast_nlp):
    Path("docs/pay.txt").write_text("Salaries are transferred monthly.")
    Path("docs/scan.txt").write_text("Orvik handles main- tenance and pro fi ts.")
    own = library()
    for query, name in [
        ("bridges", "orla.md"),
        ("wages", "pay.txt"),
        ("maintenance", "scan.txt"),
        ("profit", "scan.txt"),
    ]:
        assert files(own.search(query, k=1)) == [name]
    assert len(own.search('"AND" (NEAR* -', 99)) == 5 and own.search("the", 0) == []
    assert make_question_doc(fast_nlp, "Who?", own.search("bridge")).text.count("Orla") == 1


def test_a_second_hop_is_found_among_many_files():
    for n in range(150):
        Path(f"docs/{n}.md").write_text(
            f"# Span {n}\n\nThe designer of this bridge was raised there."
        )
    doc = library().ask("Where was the designer of the Orla Bridge raised?", threshold=0)
    assert "She grew up in Tartu." in doc.text and doc.text.count("this bridge") < 70


def test_only_new_and_changed_files_are_read(reads):
    library()
    assert sorted(reads) == ["orla.md", "rye.txt", "valk.md"]
    reads.clear()
    before = os.stat("docs/rye.txt")
    Path("docs/rye.txt").write_text("Rye bread hides a zanzibarite stone.")  # as long, and as old
    os.utime("docs/rye.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    Path("docs/new.md").write_text("Tom sails.")
    assert "stone" in library().search("rye")[0]["text"] and sorted(reads) == ["new.md", "rye.txt"]


def test_an_open_library_keeps_up_and_deleted_text_leaves_the_disk():
    own = library()
    assert b"zanzibarit" in index_file().read_bytes()
    Path("docs/rye.txt").unlink()
    assert "rye.txt" not in files(own.search("rye bread"))
    assert not any(b"anzibarit" in path.read_bytes() for path in Path("cache").iterdir())


def in_cache(word):
    return any(word in path.read_bytes() for path in Path("cache").iterdir())


@pytest.mark.parametrize("other", ["docs/sub", "docs/sub/pay.txt", ["docs/sub", "docs/rye.txt"]])
@pytest.mark.parametrize("how", ["delete", "edit", "delete the folder"])
@pytest.mark.parametrize("reopen", [True, False])
def test_deleted_text_leaves_every_index(other, how, reopen):
    (pay := Path("docs/sub/pay.txt")).write_text("Quillfeather earns 90,000.")
    own, _ = library(), library(other)
    {"delete": pay.unlink, "edit": lambda: pay.write_text("Nobody.")}.get(
        how, lambda: shutil.rmtree("docs/sub")
    )()
    assert in_cache(b"uillfeath") and (library() if reopen else own).search("rye")
    assert not in_cache(b"uillfeath")


def test_opening_any_library_clears_the_others_and_they_still_answer():
    Path("elsewhere.txt").write_text("Tom sails.")
    own = library()
    Path("docs/rye.txt").unlink()
    library("elsewhere.txt")
    assert not in_cache(b"anzibarit") and files(own.search("bridge", 1)) == ["orla.md"]


def test_a_path_that_is_gone_is_an_error_and_its_index_waits_thirty_days(reads, monkeypatch):
    Path("elsewhere.txt").write_text("Tom sails.")
    own = library()
    os.rename("docs", "away")
    for call in (own.search, own.ask, own.check, own.read, lambda _: own.files):
        with pytest.raises(FileNotFoundError, match="docs"):
            call("docs/rye.txt")
    library("elsewhere.txt")
    os.rename("away", "docs")
    reads.clear()
    assert files(own.search("bridge", 1)) == ["orla.md"] and reads == []
    os.rename("docs", "away")
    now = time.time()
    for days, kept in [(40, True), (69, True), (71, False)]:
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86400)
        library("elsewhere.txt")
        assert in_cache(b"anzibarit") == kept


@pytest.mark.parametrize("cache", ["cache", False])
def test_a_link_is_followed_to_where_it_leads_now(cache):
    Path("current").symlink_to("docs/sub")
    own = library("current", cache=cache)
    Path("current").unlink()
    Path("current").symlink_to("docs")
    os.chdir("docs")
    assert own.search("bridge", 1)[0]["meta"]["file"] == str(Path("current/orla.md"))


def test_a_file_without_a_suffix_is_read_only_by_its_name():
    secrets = ["credentials", "id_rsa", "history", "license_key", "token.1", "LICENSE-12345678"]
    documents = ["README", "LICENSE-2.0", "LICENSE-MIT", "COPYING.LESSER", "ChangeLog", "NEWS"]
    for name in secrets + documents:
        Path("docs/sub", name).write_text("The key is " + ("hunter2" if name in secrets else "red"))
    with pytest.warns(UserWarning, match="6 files were not read"):
        own = library("docs/sub")
    assert {Path(each).name for each in own.files} == {*documents, "valk.md"}
    assert {Path(each.file).name for each in own.skipped} == {*secrets} and not in_cache(b"hunter2")
    assert "hunter2" in library("docs/sub/id_rsa").search("key")[0]["text"]


def test_waiting_for_another_process_is_said(monkeypatch):
    library()
    monkeypatch.setattr(database, "_PATIENCE", 0.01)
    said, other = [], FileLock(f"{index_file()}.lock", thread_local=False)
    other.acquire()
    monkeypatch.setattr(
        database, "print", lambda line, file: (said.append(line), other.release()), raising=False
    )
    assert library().files and "Waiting for another process" in said[0]


def test_a_name_sends_no_codes_to_the_terminal():
    Path("docs/\x1b]0;x\x07\n.png").write_bytes(b"")
    with pytest.warns(UserWarning, match="not read") as caught:
        library()
    assert str(caught[0].message).isprintable()


def test_a_sqlite_without_what_is_needed_is_named(monkeypatch):
    assert "RETURNING" not in inspect.getsource(contents)  # it came with SQLite 3.35
    monkeypatch.setattr(database, "_SCHEMA", database._SCHEMA.replace("fts5", "fts9"))
    database._check_sqlite.cache_clear()
    with pytest.raises(OSError, match=f"SQLite {sqlite3.sqlite_version} cannot .* FTS5"):
        library()


@pytest.mark.parametrize(
    "query", ["12,500", "12500", "Ørsted", "orsted", "Łódź", "lodz", "quokkas", "wombat", "1908"]
)
def test_the_index_has_the_words_of_a_question_and_the_context(query):
    text = "# Plan\n## Quokka\n### Costs\nØrsted paid 12,500 in Łódź in 1908¹."
    Path("docs/wombat.md").write_text(text, "utf-8")
    with library()._collection._database.open() as db:
        assert len(search._by_words(db, query, None)) == 1


def test_files_and_read(fast_nlp):
    own = library()
    assert own.files == [str(Path("docs", n)) for n in ("orla.md", "rye.txt", "sub/valk.md")]
    assert (
        own.read(own.files[2])
        == own.read(Path("docs/sub/valk.md").absolute())
        == [
            {
                "title": "Ines Valk",
                "text": "She grew up in Tartu.",
                "headings": ["Ines Valk"],
                "meta": {"file": own.files[2], "line": 3},
            }
        ]
        == own.search("Tartu", 1)
    )
    Path("outside.md").write_text("Private.")
    for name in ("outside.md", "docs/../outside.md", "docs", ""):
        with pytest.raises(ValueError, match="no document"):
            own.read(name)


def test_within_limits_every_search():
    for n in range(250):
        Path(f"docs/sub{n}.md").write_text("Ines Valk grew up in Tartu, Tartu, Tartu.")
    own = library()
    for within in (
        "docs/sub",
        "./docs/sub/",
        "sub",
        Path("docs/sub/valk.md").absolute(),
        ["docs/sub"],
    ):
        assert files(own.search("Tartu", 99, within=within)) == ["valk.md"]
    assert len(own.search("Tartu", 999, within="docs")) == 253
    doc = own.ask(
        "Who designed the Orla Bridge?", within=["docs/orla.md", "docs/rye.txt"], threshold=0
    )
    assert {Path(f.meta["file"]).name for f in doc._.supporting_facts} == {"orla.md", "rye.txt"}
    (claim,) = own.check("Ines Valk grew up in Tartu.", within="docs/rye.txt")._.claims
    assert claim.verdict == "not_found"
    for within in ("docs/su", "nowhere", "", []):
        with pytest.raises(ValueError, match="no file or folder"):
            own.search("Tartu", within=within)


UNGUARDED = """
from spacy_semtable import Library
print("started")
print(len(Library("docs", cache=False).files))
"""


def test_a_script_needs_no_main_guard(formats):
    for n in range(4):
        Path(f"docs/{n}.docx").write_bytes(formats.word())
    Path("script.py").write_text(UNGUARDED)
    assert subprocess.check_output([sys.executable, "script.py"]).split() == [b"started", b"7"]


@pytest.mark.parametrize("batch", [1, 10**9])
def test_a_reader_that_dies_loses_only_its_file(formats, monkeypatch, batch):
    monkeypatch.setattr(pool, "_BATCH", batch)
    for n in range(4):
        Path(f"docs/{n}.docx").write_bytes(formats.word())
    ask = pool._Process.ask

    def dying(process, *request):
        if "1.docx" in str(request):
            process.kill()
            process.wait()
        return ask(process, *request)

    monkeypatch.setattr(pool._Process, "ask", dying)
    with pytest.warns(UserWarning, match=r"1 file was not read: .*1.docx \(its reader stopped"):
        assert len(library().files) == 6
    assert [
        each for each in psutil.Process().children() if "worker.py" in str(each.cmdline())
    ] == []


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_its_owner_can_read_the_index():
    library()
    assert {path.stat().st_mode & 0o77 for path in (Path("cache"), *Path("cache").iterdir())} == {0}


def test_no_cache_writes_nothing(monkeypatch):
    monkeypatch.setenv("SEMTABLE_CACHE", "cache")
    assert files(library(cache=False).search("bridge", 1)) == ["orla.md"]
    assert os.listdir() == ["docs"]


def test_libraries_in_one_cache_do_not_mix():
    library()
    assert files(library("docs/sub").search("rye bread")) == ["valk.md"]


@pytest.mark.parametrize("harm", ["cut", "noise", "middle", "version", "gone"])
@pytest.mark.parametrize("while_open", [False, True])
def test_a_damaged_index_is_rebuilt(harm, while_open):
    own, path = library(), index_file()
    data = path.read_bytes()
    path.write_bytes(
        {
            "cut": data[:5000],
            "noise": b"x" * 9000,
            "middle": data[:4096] + b"\7" * (len(data) - 4096),
        }.get(harm, data)
    )
    if harm == "version":
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 99")
    if harm == "gone":
        path.unlink()
    assert files((own if while_open else library()).search("bridge", 1)) == ["orla.md"]


BUILD = """
import os, sys
from spacy_semtable import Library
from spacy_semtable.library import collection, pool
collection._SECONDS_AT_RISK, read = 0, pool.read_file
def counted(real, name):
    print(name, flush=True)
    return os._exit(9) if sys.argv[1] in name else read(real, name)
pool.read_file = counted
assert len(Library("docs", cache="cache").search("bridge", 999)) == 203
"""


def test_a_killed_build_resumes_and_two_processes_share_the_rest():
    for n in range(200):
        Path(f"docs/{n:03}.md").write_text(f"Bridge {n} is long.")

    def start(fatal):
        return subprocess.Popen([sys.executable, "-c", BUILD, fatal], stdout=subprocess.PIPE)

    assert len(start("050.md").communicate()[0].split()) == 51
    both = [start("nothing"), start("nothing")]
    assert sum(len(each.communicate()[0].split()) for each in both) == 153
    assert [each.returncode for each in both] == [0, 0]


def test_files_that_cannot_be_read_are_counted_once_and_named(formats, monkeypatch):
    Path("outside").mkdir()
    Path("outside/secret.md").write_text("The vault code is 1234.")
    Path("docs/linked").symlink_to(Path("outside").resolve())
    Path("docs/loop").symlink_to(Path("docs").resolve())
    Path("docs/gone.md").symlink_to("nowhere")
    Path("docs/.hidden.md").write_text("The vault code is 1234.")
    Path("docs/a.png").write_bytes(b"\x89PNG")
    Path("docs/locked.pdf").write_bytes(formats.pdf(password="key"))
    Path("docs/shut").mkdir()
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("shut"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    for _ in range(2):  # the second time, the index knows them
        with pytest.warns(
            UserWarning, match=r"5 files were not read: .*locked.pdf \(it is encrypted\)"
        ) as caught:
            own = library()
        assert len(caught) == 1
        assert {Path(each.file).name: each.reason for each in own.skipped} == {
            "a.png": "it is of an unknown type",
            "gone.md": "no such file or directory",
            "linked": "it is a link out of the given paths",
            "locked.pdf": "it is encrypted",
            "shut": "permission denied",
        }
    assert sorted(files(own.search("vault code"))) == ["orla.md", "rye.txt", "valk.md"]


def test_bad_input_is_named():
    with pytest.raises(OSError, match="nowhere"):
        library(["docs", "nowhere"])
    with pytest.raises(ValueError, match="question is empty"):
        library().ask(" ")
    with pytest.raises(TypeError, match="not k"):
        library().ask("Who?", k=2)


def test_check_cites_file_and_line():
    claims = library().check("Ines Valk designed the Orla Bridge. She grew up in Riga.")._.claims
    assert [claim.verdict for claim in claims] == ["supported", "contradicted"]
    assert claims[0].facts[0].meta == {"file": str(Path("docs/orla.md")), "line": 4}
    assert claims[1].differences[0].source_span.text == "Tartu"
