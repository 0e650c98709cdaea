"""Short forms of blocks and files, for the readers' tests."""

import io
import zipfile

import pytest


def _line(block):
    if block.kind in ("header", "row"):
        return f"{block.kind}: {' | '.join(block.cells)}".strip()
    if block.kind == "heading":
        return f"# {block.text}"
    label = {"paragraph": "", "item": block.marker}.get(block.kind, f"{block.kind}{block.marker}:")
    return "  " * block.level + f"{label} {block.text}".lstrip()


@pytest.fixture
def lines():
    """A line for each block of a document, indented by its level."""
    return lambda document: [_line(block) for block in document.blocks]


@pytest.fixture
def zipped():
    """An archive of these parts, with the other parts of `base`."""

    def pack(parts, base=None):
        if base:
            source = zipfile.ZipFile(io.BytesIO(base))
            parts = {name: source.read(name) for name in source.namelist()} | parts
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, part in parts.items():
                archive.writestr(name, part)
        return file.getvalue()

    return pack


@pytest.fixture
def saved():
    def save(document):
        document.save(file := io.BytesIO())
        return file.getvalue()

    return save
