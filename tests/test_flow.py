"""Each folder imports only those before it, in the order that the package's docstring gives."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import spacy_semtable

PACKAGE = Path(spacy_semtable.__file__).parent
ORDER = re.findall(r"^    (\w+)(?:/|\.py)", spacy_semtable.__doc__, re.MULTILINE)


def imported_folders(file):
    package = ".".join(file.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            name = resolve_name("." * node.level + (node.module or ""), package)
            yield from re.findall(r"^spacy_semtable\.([a-z]\w*)", name)


def test_every_folder_has_its_place():
    folders = [file.parent for file in PACKAGE.glob("*/__init__.py")]
    assert sorted(ORDER) == sorted(path.stem for path in [*folders, *PACKAGE.glob("[a-z]*.py")])


def test_no_import_runs_against_the_flow():
    uses = {
        (folder, other)
        for folder in ORDER
        for file in [*(PACKAGE / folder).rglob("*.py"), *PACKAGE.glob(f"{folder}.py")]
        for other in imported_folders(file)
    }
    assert ("tables", "srl") in uses
    assert [(a, b) for a, b in uses if ORDER.index(a) < ORDER.index(b)] == []
