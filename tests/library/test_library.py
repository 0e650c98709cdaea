"""A Library: its files, its index and its answers."""

import os
import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from spacy.tokens import DocBin

from spacy_semtable import Library, make_question_doc
from spacy_semtable.engine import Engine, Settings
from spacy_semtable.library import collection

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
    names, read = [], collection.read_file
    monkeypatch.setattr(
        collection, "read_file", lambda f: names.append(Path(f.path).name) or read(f)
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


@pytest.mark.xfail(strict=True, reason='"paid leave" passes for a paraphrase of "payroll".')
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


def test_the_index_of_a_deleted_path_is_removed():
    library("docs/rye.txt")
    Path("docs/rye.txt").unlink()
    library()
    assert b"zanzibarit" not in index_file().read_bytes()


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
from spacy_semtable.library import collection
collection._SECONDS_AT_RISK, read = 0, collection.read_file
def counted(file):
    print(file.path, flush=True)
    return os._exit(9) if sys.argv[1] in file.path else read(file)
collection.read_file = counted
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
        assert {Path(each.file).name: each["reason"] for each in own.skipped} == {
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
