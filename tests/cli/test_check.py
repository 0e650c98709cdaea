import io
import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def files(semtable):
    Path("docs").mkdir()
    Path("docs/lease.md").write_text(
        "# Lease\n\nThe rent is 640 pounds.\nThe <b>landlord</b> insures the roof."
    )
    Path("docs/answer.txt").write_text(
        "Hello! The rent is 460 pounds. The landlord insures the roof.", "utf-16"
    )


def test_it_prints_citations_and_a_text_in_the_folder_is_not_its_own_source(semtable):
    status, out, _ = semtable("check docs/answer.txt docs --html page.html")
    assert not status and out.startswith(
        "Hello! The rent is 460 pounds. [contradicted: 1] The landlord insures the roof. [2]"
    )
    assert 'the source says "640 pounds"' in out and f"[2] {Path('docs/lease.md')}:4" in out
    page = Path("page.html").read_text("utf-8")
    assert "&lt;b&gt;landlord" in page and "1 supported, 1 contradicted." in page


@pytest.mark.parametrize("rent, status", [(640, 0), (460, 3)])
def test_strict_with_json_from_standard_input(semtable, monkeypatch, rent, status):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"The rent is %d pounds." % rent)))
    found, out, _ = semtable("check - docs/lease.md --strict --json")
    (claim,) = json.loads(out)["claims"]
    assert found == status and claim["facts"][0]["line"] == 3
    assert [each["source_span"] for each in claim["differences"]] == ["640 pounds"] * bool(status)
