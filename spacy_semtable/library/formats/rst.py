"""Reads reStructuredText, with the directives and roles of Sphinx."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from typing import Any

from ...document.blocks import Block, Document, Kind
from ...text import limits
from ...text.raised import raised
from .budget import Budget
from .converted import list_marker
from .decoding import decode_lines
from .html import html_blocks
from .outline import with_notes
from .plain import text_blocks
from .tables import Cell, Row, table_blocks

Node = Any  # docutils'
_SETTINGS = {
    "report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "raw_enabled": False,
    "syntax_highlight": "none", "warning_stream": False, "line_length_limit": limits.TEXT_BYTES,
}  # fmt: skip
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(?: +(.*))?\n?((?: +\S.*\n?)*)((?s:.*))")
_OPTION = re.compile(r" +:([\w -]+):(?: +(.*))?")
_ROLE = re.compile(r"(?s):([\w:.+-]+):`[~!]?(.*?)(?:\s*<[^<>]*>)?`")
_STRUCK = {"strike", "del", "strikethrough"}
_CODE = {*"code code-block sourcecode code-tab doctest testcode testoutput ipython prompt".split()}
_UNSEEN = {
    *"toctree index include literalinclude highlight currentmodule meta contents".split(),
    *"testsetup testcleanup tabularcolumns todo default-domain default-role role".split(),
}
_WITHOUT_ARGUMENT = {*"only ifconfig container rst-class grid figure image raw".split()}
_TELLING = ("synopsis", "platform", "type", "value", "default")  # other options set the look
_LABELS = {
    "versionadded": "Added in version", "versionchanged": "Changed in version",
    "deprecated": "Deprecated since version", "versionremoved": "Removed in version",
    "seealso": "See also:",
}  # fmt: skip
_SILENT = {*"comment substitution_definition target pending image meta label decoration".split()}


@cache
def _settings() -> Any:
    from docutils.frontend import get_default_settings
    from docutils.parsers.rst import Parser

    settings = get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    return settings


class _Reader:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.budget, self.line, self.offset = Budget(), 1, 0
        self.substitutions: dict[str, Node] = {}
        self.notes: dict[str, list[Block]] = {}
        self.numbers: dict[str, str] = {}
        self.unnamed = {"footnote": 0, "footnote_reference": 0}

    def parse(self, text: str, offset: int, depth: int) -> list[Block]:
        """`offset` lines of the file come before the text."""
        from docutils.parsers.rst import Parser
        from docutils.utils import new_document

        Parser().parse(text, tree := new_document("", _settings()))
        self.substitutions |= tree.substitution_defs
        outer, self.offset = self.offset, offset
        blocks = list(self.children(tree, depth))
        self.offset = outer
        return blocks

    def mark(self, node: Node, name: str) -> str:
        if not node.get("auto"):
            return name
        if not name:
            self.unnamed[node.tagname] += 1
            name = f"#{self.unnamed[node.tagname]}"
        return self.numbers.setdefault(name, str(len(self.numbers) + 1))

    def text(self, node: Node, inside: tuple[str, ...] = ()) -> str:
        tag = node.tagname
        if tag == "#text":
            return node.astext()
        if tag in _SILENT or tag == "system_message" or _STRUCK & set(node["classes"]):
            return node.astext() if tag == "target" else ""
        if tag == "problematic" and (role := _ROLE.fullmatch(node.astext())):
            return "" if role[1] in _STRUCK else role[2]
        if tag in ("footnote_reference", "citation_reference"):
            return f"[{self.mark(node, node.get('refname', ''))}]"
        if tag == "substitution_reference" and (name := node["refname"]) not in inside:
            inside, node = (*inside, name), self.substitutions.get(name, node)
            self.budget.spend(1, characters=len(node.astext()))
        text = "".join(self.text(child, inside) for child in node.children)
        return raised(text) if tag == "superscript" else text

    def find(self, text: str, after: int) -> int:
        """Docutils gives no line, or a wrong one, for the content of some directives."""
        start = text.strip().partition("\n")[0][:20]
        near = enumerate(self.lines[after : after + 50], after + 1)
        return next((line for line, own in near if start in own and "::" not in own), after + 1)

    def block(self, kind: Kind, text: str, line: int, level: int) -> Iterator[Block]:
        if text.strip():
            self.budget.spend(1, characters=len(text))
            self.line = line + text.count("\n")
            yield Block(kind, text, range(line, line + text.count("\n") + 1), level)

    def rejected(self, source: str, line: int, depth: int) -> Iterator[Block]:
        """Docutils gives back what it cannot read, such as a directive or option of Sphinx."""
        if not (found := _DIRECTIVE.match(source)):
            yield from self.block("code", source, line, depth)
            return
        name, argument, head = found[1].lower(), found[2] or "", found[3].splitlines()
        count = next((i for i, each in enumerate(head) if _OPTION.fullmatch(each)), len(head))
        options = {own[1]: own[2] or "" for own in map(_OPTION.fullmatch, head) if own}
        rest = textwrap.dedent("\n".join(head[:count] + [""] * (len(head) - count) + [found[4]]))
        if name in _UNSEEN:
            return
        if name in _CODE or name in _WITHOUT_ARGUMENT:
            argument = options.get("caption", "")
        label = f"{_LABELS.get(name, '')} {argument}".strip()
        if re.search(r"[`*|]", label) and not re.search(r"\w\(", label):
            yield from self.parse(label, line - 1, depth)
        elif label and rest.strip() and name not in _CODE:  # it names what follows
            yield from self.item(list(self.block("paragraph", label, line, depth)), "-", depth)
            depth += 1
        else:
            yield from self.block("paragraph", label, line, depth)
        for option in filter(options.get, _TELLING):
            yield from self.block("paragraph", f"{option}: {options[option]}", line, depth)
        if name in _CODE:
            blank = len(rest) - len(rest.lstrip("\n"))
            yield from self.block("code", rest.strip("\n"), line + 1 + blank, depth)
        elif name == "raw":
            for block in html_blocks(rest) if found[2] == "html" else ():
                yield block._replace(places=[line + place for place in block.places])
        else:
            yield from self.parse(rest, line, depth)

    def item(self, blocks: list[Block], marker: str, depth: int) -> list[Block]:
        if blocks and blocks[0].kind == "paragraph":
            blocks[0] = blocks[0]._replace(kind="item", level=depth, marker=marker)
        return blocks

    def table(self, group: Node) -> Iterator[Block]:
        rows, last = [], self.offset + (group.parent.line or 0)
        for row in (row for part in group.children for row in part.children):
            header = row.parent.tagname == "thead"
            cells = [
                Cell(
                    list(self.children(e, 0)),
                    header,
                    e.get("morerows", 0) + 1,
                    e.get("morecols", 0) + 1,
                )
                for e in row.children
            ]
            blocks = [block for cell in cells for block in cell.blocks]
            line = min((block.places[0] for block in blocks), default=last + 1)
            if blocks and line <= last:
                line = self.find(blocks[0].text, last)
            rows.append(Row(last := line, cells))
        return table_blocks(rows, self.budget)

    def children(self, node: Node, depth: int) -> Iterator[Block]:
        for child in node.children:
            yield from self.blocks(child, depth)

    def blocks(self, node: Node, depth: int) -> Iterator[Block]:
        from docutils import nodes

        tag = node.tagname
        line = self.offset + node.line if node.line else self.line
        if tag in _SILENT or "contents" in node["classes"]:
            return
        if tag == "system_message":
            if node["level"] > 1 and node[-1].tagname == "literal_block":
                yield from self.rejected(
                    node[-1].astext(), self.offset + node.get("line", 1), depth
                )
        elif tag == "title" and node.parent.tagname == "section":
            level, parent = 0, node
            while parent := parent.parent:
                level += 1
            yield from self.block("heading", self.text(node), line - 1, level - 1)
        elif tag in ("literal_block", "doctest_block", "math_block"):
            text = node.astext()
            if text.strip().partition("\n")[0] not in "".join(self.lines[line - 1 : line]):
                line = self.find(text, self.line)
            yield from self.block("code", text, line, depth)
        elif tag in ("footnote", "citation"):
            mark = self.mark(node, next(iter(node["names"]), ""))
            self.notes[mark] = self.notes.get(mark, []) + list(self.children(node, 0))
        elif tag in ("bullet_list", "enumerated_list"):
            for number, item in enumerate(node.children, node.get("start", 1)):
                marker = list_marker(node.get("enumtype", "bullet"), number)
                marker = node.get("prefix", "") + marker.rstrip(".") + node.get("suffix", "")
                yield from self.item(list(self.children(item, depth + 1)), marker, depth)
        elif tag in ("field", "option_list_item"):
            name, own = node[0].astext(), list(self.children(node[1], depth))
            if own and own[0].kind == "paragraph":
                own[0] = own[0]._replace(text=f"{name}: {own[0].text}")
            else:
                yield from self.block("paragraph", name, line, depth)
            yield from own
        elif tag == "definition_list_item":
            yield from self.item(list(self.children(node, depth + 1)), "-", depth)
        elif tag == "tgroup":
            yield from self.table(node)
        elif isinstance(node, nodes.TextElement):
            kind: Kind = "caption" if node.parent.tagname == "table" else "paragraph"
            yield from self.block(kind, self.text(node), line, depth)
        else:
            yield from self.children(node, depth)


def read_rst(data: bytes) -> Document:
    limits.check("it", len(data), limits.TEXT_BYTES, "bytes")
    reader = _Reader(text := decode_lines(data))
    try:
        return Document(with_notes(reader.parse(text, 0, 0), reader.notes))
    except RecursionError:  # docutils takes several calls for each level of indentation
        return Document(text_blocks(text))
