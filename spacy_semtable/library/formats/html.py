"""Reads web pages."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from ...document.blocks import Block, Document, Kind
from ...text import limits
from .budget import Budget
from .converted import list_marker
from .decoding import decode
from .marks import BREAK, DOWN, LINE_END, UP, unmarked
from .outline import BOLD, outline, with_notes
from .styles import Names, Style, Styles, is_invisible
from .tables import Cell, Row, table_blocks

# What `--html` wrote would answer its own question, if it were read as a document.
OWN_PAGE = '<meta name="generator" content="spacy-semtable">'
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *"address article aside blockquote body button caption center dd details div dl dt".split(),
    *"fieldset figcaption figure footer form header hr legend li main menu ol p pre".split(),
    *"section summary table td th thead tr ul".split(),
    *_HEADINGS,
}
_NEVER = {
    *"title script style template svg select datalist iframe annotation rp rt".split(),
    *"del s strike nav .headerlink .skip-link .cookie-banner #cookie-banner".split(),
    *".navbar .breadcrumb .breadcrumbs .sphinxsidebar .mw-editsection .linenos .toc #toc".split(),
    *".footnote-backref .footnote-back .mw-cite-backlink".split(),
    *(f"[{role}]" for role in ("navigation", "banner", "search", "doc-backlink", "doc-pagebreak")),
}
_MASTHEAD = {"header", "#header", "#masthead"}
_OF_THE_SITE = {
    *"footer .footer #footer .sidebar #sidebar [contentinfo]".split(),
    *".nav #nav .navigation #navigation".split(),
}
_CONTENT = {
    *"article main section blockquote figure details [main] [article]".split(),
    *".post .entry .card .content #content #main".split(),
}
_TELLING = {"b", "strong", "sup", *_NEVER, *_MASTHEAD, *_OF_THE_SITE, *_CONTENT}
_UPWARDS = re.compile(r"-0?\.[3-9]\d*em")  # as e-books raise a mark
_FOLDED = re.compile(
    r"(?i)accordion|collaps|faq|answer|toggle|expand|tabpanel|(?<![a-z])tabs?(?![a-z])"
)
_ITEMS = ("li", "dt", "details")
_CITES = {"[doc-noteref]", ".footnote-reference", ".footnote-ref"}
_LIST_STYLES = {"a": "alpha", "A": "upper_alpha", "i": "roman", "I": "upper_roman"}
_STYLE = re.compile(r"(?is)<style\b([^<>]*)>(.*?)(?:</style|\Z)")
_CONTROLS = re.compile(r"""(?:aria-controls=["']?|data-(?:bs-)?target=["']?#)([\w-]+)""")


@dataclass
class _List:
    style: str
    number: int


@dataclass
class _Table:
    layout: bool
    in_head: bool = False
    rows: list[Row] = field(default_factory=list)


class _Context(NamedTuple):
    """What an element hands down to those inside it. Its blocks go to `sink`."""

    sink: list[Block]
    kind: Kind = "paragraph"
    level: int = 0
    bold: bool = False
    raised: bool = False
    folds: int = 0  # for how many levels further down a hidden block is only folded away
    content: bool = False  # inside an article or the like
    masthead: bool = False
    items: _List | None = None
    table: _Table | None = None


class _Element(NamedTuple):
    """`counted` are its names that rules for inner elements ask for. A `usual` one has no rule."""

    names: Names
    counted: Names
    folds: bool
    usual: bool


def _styled(context: _Context, tag: str, style: Style) -> _Context:
    weight = style.get("font-weight", "bold" if tag in ("b", "strong") else "")
    bold = weight in ("bold", "bolder", "600", "700", "800", "900") if weight else context.bold
    shifted = style.get("position") == "relative" and _UPWARDS.fullmatch(style.get("top", ""))
    up = style.get("vertical-align") == "super" or (shifted and tag not in _BLOCKS)
    raised = context.raised or tag == "sup" or bool(up)
    return context._replace(bold=bold, raised=raised)


def _number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


class _Page:
    """Takes the parser's events, so that no depth of nesting is too much."""

    def __init__(self, page: str, sheets: Sequence[str], budget: Budget) -> None:
        own = [css for settings, css in _STYLE.findall(page) if "print" not in settings]
        self.styles, self.budget = Styles([*sheets, *own]), budget
        self.opened_by_a_button = {f"#{name}" for name in _CONTROLS.findall(page)}
        self.has_one_title = len(re.findall(r"(?i)<h1\b", page)) == 1
        self.described = cache(self.describe)
        self.context = _Context([])
        self.stack: list[tuple[_Context, Names, bool]] = []
        self.above = Counter[str]()
        self.fed = self.line = 1  # the line that the parser was given last, and that of the text
        self.skipped = 0  # open elements, from one that is not read
        self.pieces: list[str] = []
        self.places: list[int] = []
        self.plain, self.marker = False, ""
        self.link: tuple[str, int] | None = None  # a footnote's id, and where its mark starts
        self.cited: dict[str, str] = {}
        self.notes: dict[str, list[Block]] = defaultdict(list)

    def is_unread(self, names: Names, own: Mapping[str, str], style: Style, folds: bool) -> bool:
        if names & _NEVER or "line-through" in style.get("text-decoration", ""):
            return not names & {"html", "body"}
        if names & {"span", "font", "p"} and is_invisible(style) and not folds:
            return True
        if names & _OF_THE_SITE and not (self.context.content or names & _CONTENT):
            return not names & {"html", "body"}
        hidden = own.get("hidden", "until-found") != "until-found" or style.get("display") == "none"
        if not (hidden or style.get("visibility") == "hidden") or names & {"html", "body"}:
            return False
        return not (folds and names & _BLOCKS or names & self.opened_by_a_button)

    def describe(self, tag: str, classes: str, id: str | None, role: str | None) -> _Element:
        found = [tag, *(f".{name}" for name in classes.split())]
        found += [f"#{id}"] * bool(id) + [f"[{role}]"] * bool(role)
        names = frozenset(found)
        folds = tag in _BLOCKS and tag != "body" and bool(_FOLDED.search(" ".join(found)))
        usual = names.isdisjoint(_TELLING) and names.isdisjoint(self.styles.known)
        return _Element(names, names & self.styles.around, folds, usual)

    def start(self, tag: str, own: Mapping[str, str]) -> None:
        self.line = self.fed
        if self.skipped:
            self.skipped += 1
            return
        own, outer, style = own or {}, self.context, Style()
        element = self.described(tag, own.get("class", ""), own.get("id"), own.get("role"))
        if not element.usual or "style" in own or "hidden" in own:
            style = self.styles.of(element.names, self.above, own.get("style", ""))
            if self.is_unread(element.names, own, style, element.folds or outer.folds > 0):
                self.skipped = 1
                return
            for name in element.counted:
                self.above[name] += 1
        is_block = tag in _BLOCKS and not (tag == "button" and outer.kind == "heading")
        self.stack.append((outer, element.counted, is_block))
        if is_block and (outer.kind == "paragraph" or tag in _HEADINGS or tag == "table"):
            self.flush()
        elif is_block or tag == "br":
            self.pieces.append("\n" if outer.kind == "code" else BREAK)
        if is_block:
            self.context = self.inside(tag, own, self.region(tag, element))
        if style or not element.usual:
            self.context = _styled(self.context, tag, style)
        if tag == "a" and (self.context.raised or element.names & _CITES):
            self.link = own.get("href", "").partition("#")[2], len(self.pieces)
        elif tag == "input" and own.get("type") in ("checkbox", "radio"):
            self.data("☒ " if "checked" in own else "☐ ")

    def region(self, tag: str, element: _Element) -> _Context:
        outer = self.context
        if element.usual and not (element.folds or outer.folds or outer.masthead):
            return outer
        content = outer.content or bool(element.names & _CONTENT)
        title = tag == "h1" and self.has_one_title  # which may stand in the page's header
        masthead = (outer.masthead or bool(element.names & _MASTHEAD)) and not (content or title)
        folds = 2 if element.folds else max(0, outer.folds - 1)
        return outer._replace(folds=folds, content=content, masthead=masthead)

    def inside(self, tag: str, own: Mapping[str, str], context: _Context) -> _Context:
        if tag in ("li", "p", "div", "aside") and own.get("id") in self.cited:
            return _Context(self.notes[self.cited.pop(own["id"])], content=True)
        if tag in _HEADINGS:
            return context._replace(kind="heading", level=_HEADINGS[tag])
        if tag in ("pre", "caption"):
            return context._replace(kind="code" if tag == "pre" else "caption")
        if tag in ("ul", "ol"):
            style = "bullet" if tag == "ul" else _LIST_STYLES.get(own.get("type", ""), "decimal")
            return context._replace(items=_List(style, _number(own.get("start"), 1) - 1))
        if tag in (*_ITEMS, "dd") and context.kind == "paragraph":
            items = tag == "li" and context.items or _List("bullet", 0)
            items.number = _number(own.get("value"), items.number + 1)
            self.marker = "" if tag == "dd" else list_marker(items.style, items.number)
            return context._replace(level=min(context.level + 1, BOLD // 2))
        if tag == "table":
            return context._replace(table=_Table(own.get("role") in ("presentation", "none")))
        if context.table and tag == "thead":
            context.table.in_head = True
        if context.table and (tag == "tr" or tag in ("td", "th") and not context.table.rows):
            self.budget.spend(1)
            context.table.rows.append(Row(self.line, []))
        if context.table and tag in ("td", "th"):
            sink, header = list[Block](), tag == "th" or context.table.in_head
            rows = _number(own.get("rowspan"), 1) or limits.BLOCKS  # 0 spans all that follow
            columns = min(_number(own.get("colspan"), 1) or 1, 1000)  # as browsers do
            context.table.rows[-1].cells.append(Cell(sink, header, rows, columns))
            return context._replace(sink=sink, kind="paragraph", level=0)
        return context

    def end(self, tag: str) -> None:
        self.line = self.fed
        if self.skipped or not self.stack:
            self.skipped -= bool(self.skipped)
            return
        (outer, names, is_block), inner = self.stack.pop(), self.context
        for name in names:
            self.above[name] -= 1
        if tag == "a" and self.link:
            (target, start), self.link = self.link, None
            mark = re.sub(rf"[{UP}{DOWN}\[\]\s]", "", "".join(self.pieces[start:]))
            if target and 0 < len(mark) < 9:
                self.pieces[start:], self.cited[target] = [f"[{mark}]"], mark
        if is_block and (inner.kind == "paragraph" or inner.kind != outer.kind):
            self.flush()
        if tag in _ITEMS:
            self.marker = ""
        elif tag == "thead" and inner.table:
            inner.table.in_head = False
        if inner.table and inner.table is not outer.table:
            outer.sink.extend(table_blocks(inner.table.rows, self.budget, inner.table.layout))
        self.context = outer

    def data(self, text: str) -> None:
        context, line = self.context, self.line
        self.line += (breaks := text.count("\n"))
        if self.skipped or context.masthead or not (self.places or text.strip()):
            return
        if not self.places:
            self.pieces.clear()
            self.link = self.link and (self.link[0], 0)
            self.places.append(line)
        if breaks:
            self.places += range(line + 1, line + breaks + 1)
        self.pieces.append(UP + text + DOWN if context.raised else text)
        self.plain = self.plain or not (context.bold or text.isspace())

    def flush(self) -> None:
        if not (places := self.places):
            return
        (sink, kind, level), text, plain = self.context[:3], "".join(self.pieces), self.plain
        self.pieces, self.places, self.plain, self.link, at = [], [], False, None, 0
        for part in LINE_END.split(text) if kind == "paragraph" and BREAK in text else [text]:
            lines = unmarked(part).split("\n")
            lines = [line.rstrip() if kind == "code" else " ".join(line.split()) for line in lines]
            first, at = at, at + len(lines) - 1
            if not (kept := [i for i, line in enumerate(lines) if line]):
                continue
            kept = list(range(kept[0], kept[-1] + 1)) if kind == "code" else kept
            own = [places[min(first + i, len(places) - 1)] for i in kept]
            gap = "\n" if kind in ("paragraph", "code") else " "
            block = Block(kind, gap.join([lines[i] for i in kept]), own, level)
            if kind == "paragraph" and self.marker and level:
                block = block._replace(kind="item", level=level - 1, marker=self.marker)
            if kind == "paragraph" and not plain:
                block = block._replace(kind="heading", level=BOLD + block.level)
            self.marker = ""
            self.budget.spend(1, characters=len(block.text))
            sink.append(block)

    def close(self) -> None:
        self.skipped = 0
        while self.stack:
            self.end("")
        self.flush()


def html_blocks(page: str, sheets: Sequence[str] = (), budget: Budget | None = None) -> list[Block]:
    """`sheets` are the stylesheets that it links to."""
    from lxml import etree

    reader = _Page(page, sheets, budget or Budget())
    parser = etree.HTMLParser(target=reader, huge_tree=True, encoding="utf-8")
    for reader.fed, line in enumerate(io.StringIO(page or " ", None), 1):
        parser.feed(line.encode(errors="replace"))
    parser.close()
    return with_notes(outline(reader.context.sink), reader.notes)


def read_html(data: bytes) -> Document:
    limits.check("it", len(data), limits.TEXT_BYTES, "bytes")
    page = decode(data)
    return Document([] if OWN_PAGE in page[:500] else html_blocks(page))
