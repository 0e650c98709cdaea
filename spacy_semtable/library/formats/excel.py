"""Reads Excel workbooks."""

import re
from collections.abc import Iterator
from functools import cache

from ...document.blocks import Block, Document
from .archive import TRUE, Archive, Element, attributes, opened
from .budget import Budget
from .marks import DOWN, UP, unmarked
from .number_formats import Number, NumberFormats
from .sheets import Sheet, sheet_blocks

_LAST_COLUMN = 16_384
_CONTROL_CHARACTER = re.compile(r"_x00[01][0-9A-F]_")


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**i for i, letter in enumerate(reversed(letters[:3])))


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]), _column(letters)


def _has(font: Element, name: str) -> bool:
    return (found := font.find(f"{{*}}{name}")) is not None and found.get("val", "1") in TRUE


def _string(item: Element, struck: bool) -> str:
    """A run with a font of its own does not take the cell's."""
    text = "" if struck else item.findtext("{*}t", "")
    for run in item.iterchildren("{*}r"):
        font, own = run.find("{*}rPr"), run.findtext("{*}t", "")
        if not (struck if font is None else _has(font, "strike")):
            up = run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
            text += UP + own + DOWN if up else own
    return unmarked(_CONTROL_CHARACTER.sub(" ", text)).strip()


class _Workbook:
    def __init__(self, archive: Archive, main: str) -> None:
        self.budget, self.uncalculated = Budget(), False
        strings = list(archive.xml(archive.part(main, "sharedStrings")))
        self.shared = cache(lambda index, struck: _string(strings[int(index)], struck))
        styles = archive.xml(archive.part(main, "styles"))
        settings = attributes(archive.xml(main).find("{*}workbookPr"))
        self.formats = NumberFormats(styles, settings.get("date1904") in TRUE)
        fonts = styles.findall("{*}fonts/{*}font")
        cells = styles.findall("{*}cellXfs/{*}xf") if fonts else []
        used = [fonts[int(each.get("fontId", 0))] for each in cells]
        self.struck = {style for style, font in enumerate(used) if _has(font, "strike")}
        self.bold = {style for style, font in enumerate(used) if _has(font, "b")}

    def value(self, cell: Element, style: int) -> str | Number:
        kind, value = cell.get("t", "n"), cell.findtext("{*}v")
        if kind == "inlineStr":
            return _string(cell[-1], style in self.struck)
        if kind == "s" and value:
            return self.shared(value, style in self.struck)
        if not value or style in self.struck:
            self.uncalculated |= not value and kind == "n" and cell.find("{*}f") is not None
            return ""
        if kind == "b":
            return "TRUE" if value in TRUE else "FALSE"
        return (style, value) if kind == "n" else value.strip()

    def cells(self, root: Element, sheet: Sheet) -> Iterator[tuple[int, int, str | Number]]:
        y = 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            y, x, styles = int(row.get("r", y + 1)), 0, set()
            for cell in row:
                x = _column(own.rstrip("0123456789")) if (own := cell.get("r")) else x + 1
                if len(cell) and (value := self.value(cell, style := int(cell.get("s", 0)))):
                    styles.add(style)
                    yield y, x, value
            if styles <= self.bold:
                sheet.bold.add(y)
            if row.get("hidden") in TRUE:
                sheet.hidden_rows.add(y)

    def sheet(self, root: Element) -> Sheet:
        cells = list(self.cells(root, sheet := Sheet()))
        numbers = list({value for _, _, value in cells if isinstance(value, tuple)})
        shown = dict(zip(numbers, self.formats.shown(numbers), strict=True))
        for y, x, value in cells:
            if text := value if isinstance(value, str) else shown[value]:
                sheet.rows[y][x] = text
        for each in root.findall("{*}cols/{*}col")[:_LAST_COLUMN]:
            if each.get("hidden") in TRUE:
                span = range(int(each.get("min")), int(each.get("max")) + 1)
                sheet.hidden_columns.update(span[:_LAST_COLUMN])
        last_row = max(sheet.rows, default=0)
        last_column = max(map(max, sheet.rows.values()), default=0)
        for merged in root.iterfind("{*}mergeCells/{*}mergeCell"):
            corners = merged.get("ref").split(":")
            (top, left), (bottom, right) = _position(corners[0]), _position(corners[-1])
            down = range(top, min(bottom, last_row) + 1)
            sheet.merge(down, range(left, min(right, last_column) + 1), self.budget)
        return sheet


def read_xlsx(data: bytes) -> Document:
    with opened(data) as archive:
        if (main := archive.main()).endswith(".bin"):
            raise ValueError("it is a binary workbook: save it as .xlsx")
        workbook, blocks = _Workbook(archive, main), list[Block]()
        parts = archive.related(main, "worksheet")
        for entry in map(attributes, archive.xml(main).findall("{*}sheets/{*}sheet")):
            if entry.get("state", "visible") == "visible" and entry["id"] in parts:
                sheet = workbook.sheet(archive.required(parts.pop(entry["id"])))
                blocks += sheet_blocks(entry["name"], sheet, workbook.budget)
    unread = "some formulas have no stored result: open it in a spreadsheet program and save it"
    return Document(blocks, "row", unread if workbook.uncalculated else None)
