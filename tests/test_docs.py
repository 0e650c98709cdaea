"""The Python examples in the README and the docs run, and the links between pages hold."""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# A block of Python, and the block of text after it, if any, which is what it prints.
EXAMPLE = re.compile(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)
# paper.md's example is a variant of the workflow, so test_paper_workflow.py runs it.
WITH_EXAMPLES = [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8")) and p.stem != "paper"]


def without_figures(text):
    return re.sub(r"\d+\.\d+", "N", text).split()


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "assets/sample", tmp_path / "assets/sample")
    monkeypatch.chdir(tmp_path)
    names = {}
    for code, shown in EXAMPLE.findall(page.read_text("utf-8")):
        exec(compile(code, page.name, "exec"), names)
        printed = capsys.readouterr().out
        assert bool(printed.strip()) == ("print(" in code)
        if shown:
            assert without_figures(printed) == without_figures(shown)
        if page.stem == "rag":
            assert "lime mortar" in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        assert (path := page.parent / target if target else page).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
