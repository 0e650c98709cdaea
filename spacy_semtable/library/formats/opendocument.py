"""Reads OpenDocument texts, slides and spreadsheets."""

from collections.abc import Iterator
from functools import cache

from ...document.blocks import Document
from .archive import Archive, Element, attributes, local, opened, remove
from .budget import Budget
from .converted import convert
from .marks import DOWN, HEADER, SLIDE, TITLE, UP, unmarked
from .sheets import Sheet, sheet_blocks

_NAMESPACE = "{{urn:oasis:names:tc:opendocument:xmlns:{}:1.0}}".format
_TEXT, _DRAW, _SHOW = map(_NAMESPACE, ("text", "drawing", "presentation"))
_UNREAD = "annotation tracked-changes table-of-content hidden-text hidden-paragraph".split()
_FURNITURE = ("page-number", "footer", "header", "date-time")
_FAMILIES = {
    "span": "text",
    "a": "text",
    "p": "paragraph",
    "h": "paragraph",
    "page": "drawing-page",
}
_LAST = {"rows": 1_048_576, "columns": 16_384}  # of a sheet in Calc
Properties = dict[str, str]


class _Content:
    """A file's content, without what is unseen, and with marks."""

    def __init__(self, archive: Archive) -> None:
        if archive.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise ValueError("it is encrypted")
        root, self.styles = archive.required("content.xml"), {}
        for style in (*archive.xml("styles.xml").iter("{*}style"), *root.iter("{*}style")):
            own = attributes(style)
            self.styles[own.get("family"), own.get("name")] = style
        self.style = cache(self._style)
        self.body = root.findall("{*}body")[0]
        for element in list(self.body.iter(*(f"{{*}}{name}" for name in _UNREAD))):
            remove(element)
        for element in list(self.body.iter("{*}section", "{*}frame")):
            own = attributes(element)
            if own.get("display") == "none" or own.get("class") in _FURNITURE:
                remove(element)

    def _style(self, family: str, name: str | None) -> Properties:
        found, seen = Properties(), set()
        while (family, name) in self.styles and name not in seen:
            seen.add(name)
            style = self.styles[family, name]
            for properties in style:
                found = attributes(properties) | found
            found |= {"title": ""} if name == "Title" else {}
            name = attributes(style).get("parent-style-name")
        return found

    def style_of(self, element: Element) -> Properties:
        name = local(element.tag)
        return self.style(_FAMILIES.get(name, name), attributes(element).get("style-name"))

    def mark(self, element: Element, inherited: Properties) -> None:
        styled = element.tag.startswith(_TEXT) and local(element.tag) in _FAMILIES
        style = inherited | self.style_of(element) if styled else inherited
        struck = {style.get(f"text-line-through-{each}", "none") for each in ("style", "type")}
        unseen = style.get("display") == "none" or struck != {"none"}
        position = style.get("text-position", "0")
        up = position.startswith("super") or position[0] in "123456789"

        def seen(text: str | None) -> str | None:
            return None if unseen or not text else UP + text + DOWN if up else text

        element.text = seen(element.text)
        if styled and "title" in style:
            element.text = TITLE + (element.text or "")
        for child in element[:]:
            child.tail = seen(child.tail)
            if local(child.tag) == "note" and unseen:
                remove(child)
            else:
                self.mark(child, {} if local(child.tag) in ("note", "frame") else style)


def _mark_headers(body: Element) -> None:
    rows = body.findall(".//{*}table-header-rows/{*}table-row")
    for table in body.iter("{*}table"):
        if attributes(table).get("use-first-row-styles") == "true":
            rows += table.findall("{*}table-row")[:1]
    for row in rows:
        if (paragraph := row.find(".//{*}p")) is not None:
            paragraph.text = HEADER + (paragraph.text or "")


def read_odt(data: bytes) -> Document:
    with opened(data) as archive:
        content = _Content(archive)
        content.mark(content.body, {})
        _mark_headers(content.body)
        return convert(archive.packed(), "odt")


def read_odp(data: bytes) -> Document:
    from lxml.etree import SubElement

    with opened(data) as archive:
        content = _Content(archive)
        content.mark(content.body, {})
        _mark_headers(content.body)
        for number, page in enumerate(list(content.body.iter(f"{_DRAW}page")), 1):
            if content.style_of(page).get("visibility") == "hidden":
                remove(page)
            page.insert(0, frame := page.makeelement(f"{_DRAW}frame", {f"{_SHOW}class": "title"}))
            SubElement(SubElement(frame, f"{_DRAW}text-box"), f"{_TEXT}p").text = f"{SLIDE}{number}"
        return convert(archive.packed(), "odp")


def _repeats(parent: Element, unit: str, *tags: str) -> Iterator[tuple[range, Element, Properties]]:
    """Each row, column or cell with the numbers that it stands for, counted from 1."""
    start = 1
    for element in parent.iter(*(f"{{*}}{tag}" for tag in tags)):
        own = attributes(element)
        numbers = range(start, start := start + int(own.get(f"number-{unit}-repeated", 1)))
        yield range(numbers.start, min(start, _LAST[unit] + 1)), element, own


def _cell_text(content: _Content, cell: Element, style: Properties) -> str:
    paragraphs = cell.findall("{*}p")
    for paragraph in paragraphs:
        for space in paragraph.iter("{*}s", "{*}tab", "{*}line-break"):
            space.text = " "
        content.mark(paragraph, style)
    return unmarked(" ".join("".join(each.itertext()) for each in paragraphs)).strip()


def _sheet(content: _Content, table: Element, budget: Budget) -> Sheet:
    sheet, defaults, merged, plain = Sheet(), dict[int, str | None](), [], set[int]()
    for across, _, own in _repeats(table, "columns", "table-column"):
        defaults.update(dict.fromkeys(across, own.get("default-cell-style-name")))
        sheet.hidden_columns.update(across if own.get("visibility", "visible") != "visible" else ())
    for down, row, own in _repeats(table, "rows", "table-row"):
        sheet.hidden_rows.update(down if own.get("visibility", "visible") != "visible" else ())
        for across, cell, own in _repeats(row, "columns", "table-cell", "covered-table-cell"):
            style = content.style("table-cell", own.get("style-name", defaults.get(across.start)))
            if (
                len(cell)
                and "covered" not in cell.tag
                and (text := _cell_text(content, cell, style))
            ):
                budget.spend(len(down[1:]), len(down) * len(across[1:]))
                for y in down:
                    sheet.rows[y].update(dict.fromkeys(across, text))
                plain.update(down if style.get("font-weight") != "bold" else ())
                if own.get("number-rows-spanned") or own.get("number-columns-spanned"):
                    merged.append((down.start, across.start, own))
    for y, x, own in merged:
        height, width = (int(own.get(f"number-{each}-spanned", 1)) for each in _LAST)
        sheet.merge(range(y, y + height), range(x, x + width), budget)
    sheet.bold = sheet.rows.keys() - plain
    return sheet


def read_ods(data: bytes) -> Document:
    with opened(data) as archive:
        content, budget, blocks = _Content(archive), Budget(), []
        for table in content.body.iterfind("{*}spreadsheet/{*}table"):
            if content.style_of(table).get("display") != "false":
                name = attributes(table).get("name", "Sheet")
                blocks += sheet_blocks(name, _sheet(content, table, budget), budget)
    return Document(blocks, "row")
