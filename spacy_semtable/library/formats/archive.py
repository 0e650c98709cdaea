"""Opens the zip archive of an office file or e-book, within the limits."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from ...text import limits

Element = Any  # lxml's
OLD_FORMAT = b"\xd0\xcf\x11\xe0"
TRUE = ("1", "true")  # how XML writes it


class Archive:
    """Parts are unpacked when they are asked for, so pictures never are."""

    def __init__(self, data: bytes) -> None:
        limits.check("it", len(data), limits.FILE_BYTES, "bytes")
        if data.startswith(OLD_FORMAT):
            raise ValueError("it is encrypted, or in an older format than its name says")
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._trees: dict[str, Element] = {}
        self._bytes = self._tags = 0
        self.names = dict.fromkeys(self._zip.namelist())

    def read(self, name: str) -> bytes:
        member = self._zip.getinfo(name)
        if member.flag_bits & 1:
            raise ValueError("it is encrypted")
        self._bytes += member.file_size
        limits.check("its unpacked text", self._bytes, limits.UNPACKED_BYTES, "bytes")
        with self._zip.open(member) as file:
            data = file.read(member.file_size)
        self._tags += data.count(b"<")
        limits.check("it", self._tags, limits.TAGS, "tags or more")
        return data

    def xml(self, name: str) -> Element:
        """A part that is missing is empty."""
        from lxml import etree

        return self.required(name) if name in self.names else etree.Element("missing")

    def required(self, name: str) -> Element:
        """Changes to it go into `packed`."""
        from lxml import etree

        if name not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True)
            self._trees[name] = etree.fromstring(self.read(name), parser)
        return self._trees[name]

    def related(self, name: str, kind: str) -> dict[str, str]:
        """The parts of that kind to which an Office part refers, by the reference's id."""
        folder, file = posixpath.split(name)
        links = self.xml(posixpath.join(folder, "_rels", f"{file}.rels"))
        return {
            link.get("Id"): resolve(name, link.get("Target"))
            for link in links
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def part(self, name: str, kind: str) -> str:
        return next(iter(self.related(name, kind).values()), "")

    def main(self) -> str:
        """The name of an Office file's main part."""
        return list(self.related("", "officeDocument").values())[0]

    def packed(self) -> bytes:
        """Its XML parts, as they now are. The trees are let go."""
        from lxml import etree

        with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
            for name in self.names:
                if name in self._trees:
                    copy.writestr(name, etree.tostring(self._trees.pop(name), encoding="utf-8"))
                elif name.endswith((".xml", ".rels", "mimetype")):
                    copy.writestr(name, self.read(name))
        return file.getvalue()


@contextmanager
def opened(data: bytes) -> Iterator[Archive]:
    try:
        yield Archive(data)
    except (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, RecursionError) as error:
        deep = "depth" in str(error)  # of Python's calls, or in lxml's SyntaxError
        raise ValueError("it is nested too deeply" if deep else "it is damaged") from error


def resolve(source: str, target: str) -> str:
    path = posixpath.join(posixpath.dirname(source), unquote(target))
    return posixpath.normpath(path).lstrip("/")


def local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    """By their names without a namespace, which differs between versions of a format."""
    return {} if element is None else {local(name): value for name, value in element.items()}


def remove(element: Element) -> None:
    """The text that follows it stays."""
    parent, before = element.getparent(), element.getprevious()
    if element.tail and before is not None:
        before.tail = (before.tail or "") + element.tail
    elif element.tail:
        parent.text = (parent.text or "") + element.tail
    parent.remove(element)
