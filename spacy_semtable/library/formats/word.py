"""Reads Word files."""

import re
from collections import Counter
from functools import cache, partial

from ...document.blocks import Document
from .archive import Archive, Element, attributes, local, opened, remove
from .converted import convert
from .marks import DEEPER, DOWN, HEADER, TITLE, UP
from .symbols import symbol

_OFF = ("0", "false", "off")
_UNSEEN = ("vanish", "strike", "dstrike", "del", "moveFrom")
_DEEPEST = 240  # anydoc refuses XML that is 256 elements deep
_WRAPPERS = "tbl tr tc sdt sdtContent smartTag customXml ins hyperlink".split()
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_LIST_STYLE = re.compile(r"List (?:Bullet|Number|(Continue)) ?(\d?)")
Properties = dict[str, str]


def _properties(parent: Element) -> Properties:
    """Their values by name. One that is switched on needs no value."""
    if parent is None:
        return {}
    return {local(each.tag): (each.values() or ["1"])[0] for each in parent}


def _is_unseen(properties: Properties) -> bool:
    return any(properties.get(name, "0") not in _OFF for name in _UNSEEN)


def _shown(font: str | None, character: re.Match[str]) -> str:
    return symbol(font, ord(character[0]))


class _Marker:
    def __init__(self, archive: Archive, main: str) -> None:
        self.w = w = archive.required(main).tag.removesuffix("document")
        styles = archive.xml(archive.part(main, "styles")).iter(f"{w}style")
        self.styles = {style.get(f"{w}styleId"): style for style in styles}
        self.style = cache(self._style)
        usual = archive.xml(archive.part(main, "styles")).find(f".//{w}rPrDefault/{w}rPr")
        size = (_properties(usual) | self.style("Normal")).get("sz", "")
        self.size = int(size) if size.isdecimal() else 20
        self.letters = Counter[int]()  # by size
        self.short: list[tuple[int, Element]] = []  # paragraphs, with the size of their letters
        self.has_headings = False

    def _style(self, name: str | None) -> Properties:
        """What it sets for its text, with what the styles set that it is based on."""
        found: Properties = {}
        seen = set()
        while name in self.styles and name not in seen:
            seen.add(name)
            style = self.styles[name]
            own = _properties(style)
            first_row = style.find(f"{self.w}tblStylePr[@{self.w}type='firstRow']")
            found = _properties(style.find(f"{self.w}rPr")) | {"name": own.get("name", "")} | found
            found = _properties(style.find(f"{self.w}pPr/{self.w}numPr")) | found
            found |= {} if first_row is None else {"firstRow": "1"}
            name = own.get("basedOn")
        return found

    def add(self, parent: Element, name: str, value: str | None = None) -> Element:
        parent.append(child := parent.makeelement(self.w + name))
        child.attrib.update({} if value is None else {f"{self.w}val": value})
        return child

    def add_text(self, parent: Element, text: str) -> Element:
        self.add(run := self.add(parent, "r"), "t").text = text
        return run

    def run(self, run: Element, inherited: Properties) -> int:
        """Gives the size of its letters."""
        own = _properties(run[0]) if len(run) and run[0].tag == f"{self.w}rPr" else {}
        own = inherited | self.style(own.get("rStyle")) | own
        if _is_unseen(own):
            for child in run[:]:  # a field that lost its start or end would swallow other text
                if local(child.tag) not in ("fldChar", "instrText"):
                    run.remove(child)
        shift = own.get("position", "")
        up = own.get("vertAlign") == "superscript" or (shift.isdecimal() and int(shift) > 3)
        for text in run.iterchildren(f"{self.w}t"):
            if text.text and _PRIVATE.search(text.text):
                font = attributes(run.find(f"{self.w}rPr/{self.w}rFonts")).get("ascii")
                text.text = _PRIVATE.sub(partial(_shown, font), text.text)
            if up:
                text.text = f"{UP}{text.text or ''}{DOWN}"
        return int(size) if (size := own.get("sz", "")).isdecimal() else self.size

    def paragraph(self, paragraph: Element) -> None:
        w, settings = self.w, paragraph.find(f"{self.w}pPr")
        style = self.style(_properties(settings).get("pStyle"))
        if style.get("name", "").lower().startswith("toc "):
            style = {"vanish": "1"}
        sizes = [(self.run(run, style), run.findtext(f"{w}t")) for run in paragraph.iter(f"{w}r")]
        text = "".join(paragraph.itertext(f"{w}t")).strip()
        if size := min((size for size, own in sizes if own and own.strip()), default=0):
            self.letters[size] += len(text)
            self.short += [(size, paragraph)] if len(text) < 100 and text[-1] not in ".:" else []
        self.has_headings |= style.get("name", "").lower().startswith("heading")
        if "ilvl" in style and "numId" in style and "numPr" not in _properties(settings):
            numbering = self.add(settings, "numPr")  # anydoc does not take a style's level
            self.add(numbering, "ilvl", style["ilvl"])
            self.add(numbering, "numId", style["numId"])
        if style.get("name") == "Title":
            self.add_text(paragraph, TITLE)
        elif listed := _LIST_STYLE.fullmatch(style.get("name", "")):  # each is a list of its own
            self.add_text(paragraph, DEEPER * (int(listed[2] or 1) - (not listed[1])))
        mark = style | _properties(paragraph.find(f"{w}pPr/{w}rPr")) | {"strike": "0"}
        if _is_unseen(mark) and not text and settings is not None:
            settings.clear()  # so it takes no number

    def table(self, table: Element) -> None:
        w = self.w
        style = self.style(_properties(table.find(f"{w}tblPr")).get("tblStyle"))
        look = table.find(f"{w}tblPr/{w}tblLook")
        styled = "firstRow" in style and look is not None and look.get(f"{w}firstRow") not in _OFF
        for i, row in enumerate(table.findall(f"{w}tr")):
            own, first = _properties(row.find(f"{w}trPr")), row.find(f".//{w}p")
            if "del" in own or own.get("hidden", "0") not in _OFF:
                remove(row)
            elif first is not None and (own.get("tblHeader", "0") not in _OFF or styled and not i):
                self.add_text(first, HEADER)

    def rank_large_lines(self) -> None:
        """In a file without heading styles, their size makes them headings."""
        usual = max(self.letters, key=self.letters.__getitem__, default=0)
        large = [
            (size, paragraph)
            for size, paragraph in self.short
            if size >= 1.25 * usual and local(paragraph.getparent().tag) == "body"
        ]
        sizes = sorted({size for size, _ in large}, reverse=True)
        for size, paragraph in [] if self.has_headings else large:
            if paragraph.find(f"{self.w}pPr") is None:
                paragraph.insert(0, self.add(paragraph, "pPr"))
            self.add(paragraph.find(f"{self.w}pPr"), "outlineLvl", str(min(sizes.index(size), 5)))

    def mark(self, root: Element) -> None:
        from lxml.etree import strip_tags

        w = self.w
        for change in list(root.iter(f"{w}del", f"{w}moveFrom")):
            if len(change):
                remove(change)
        for field in list(root.iter(f"{w}checkBox", f"{w}ddList")):  # forms, as before Word 2010
            state, run = _properties(field), next(field.iterancestors(f"{w}r"))
            entries = [each.get(f"{w}val") for each in field.iter(f"{w}listEntry")]
            chosen = state.get("checked") or state.get("result") or state.get("default", "0")
            text = "☐" if chosen in _OFF else "☒"
            if field.tag == f"{w}ddList":
                text = "".join(entries[int(chosen) :][:1])
            run.addprevious(self.add_text(run.getparent(), text))
            remove(field)
        for each in root.iter(f"{w}sym", f"{w}noBreakHyphen"):  # anydoc would make "34" of "3-4"
            code = each.get(f"{w}char")
            each.text = symbol(each.get(f"{w}font"), int(code, 16)) if code else "-"
            each.tag = f"{w}t"
            each.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        for paragraph in list(root.iter(f"{w}p")):
            self.paragraph(paragraph)
        for table in list(root.iter(f"{w}tbl")):
            self.table(table)
        if root.xpath("*/" * _DEEPEST + "*"):
            strip_tags(root, *(w + name for name in _WRAPPERS))


def read_docx(data: bytes) -> Document:
    """A Word file records no pages or lines, so each paragraph or table row counts as a line."""
    with opened(data) as archive:
        main = archive.main()
        marker = _Marker(archive, main)
        for name in (main, archive.part(main, "footnotes"), archive.part(main, "endnotes")):
            marker.mark(archive.xml(name))
        marker.rank_large_lines()
        inserted = archive.related(main, "aFChunk")
        del marker
        document = convert(archive.packed(), "docx")
    unread = "a file inserted in it was not read: save it again in Word" if inserted else None
    return document._replace(unread=unread)
