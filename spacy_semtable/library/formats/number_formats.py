"""Writes a workbook's numbers as its cells show them."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from html import escape

from .archive import Element
from .converted import parse

Number = tuple[int, str]  # a cell's style and value
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_KINDS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_BUILT_IN = {"15": "d-mmm-yy", "16": "d-mmm", "17": "mmm-yy"}
_DATE_PART = re.compile(r'(?i)"([^"]*)"|\\(.)|\[[^\]]*\]|;.*|(y+|m+|d+)')
_AT_ONCE = 20_000


def _links(**targets: str) -> str:
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_KINDS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _date(code: str, day: datetime) -> str:
    def part(found: re.Match[str]) -> str:
        if not found[3]:
            return found[1] or found[2] or ""
        names = {"y": "yyYY", "m": "mmbB", "d": "ddaA"}[found[3][0].lower()]
        text = day.strftime(f"%{names[min(len(found[3]), 4) - 1]}")
        return text.lstrip("0") if len(found[3]) == 1 else text

    return _DATE_PART.sub(part, code)


class NumberFormats:
    def __init__(self, styles: Element, from_1904: bool) -> None:
        self.from_1904 = from_1904
        self.ids = [int(xf.get("numFmtId", 0)) for xf in styles.iterfind("{*}cellXfs/{*}xf")]
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        # 255 characters is Excel's own limit.
        self.codes = {int(each.get("numFmtId")): each.get("formatCode", "")[:255] for each in own}

    def _formatted(self, numbers: Sequence[Number]) -> list[str]:
        """anydoc knows Excel's formats but has no call for them, so it is given a workbook."""
        codes = (
            f'<numFmt numFmtId="{i}" formatCode="{escape(c)}"/>' for i, c in self.codes.items()
        )
        styles = (f'<xf numFmtId="{each}"/>' for each in self.ids)
        row = '<row><c s="{}"><v>{}</v></c><c><v>0</v></c></row>'  # a blank row would be left out
        rows = (row.format(style, escape(value)) for style, value in numbers)
        parts = {
            "_rels/.rels": _links(officeDocument="xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": _links(worksheet="1.xml", styles="styles.xml"),
            "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_KINDS}">'
            f'<workbookPr date1904="{self.from_1904:d}"/>'
            '<sheets><sheet name="1" r:id="worksheet"/></sheets></workbook>',
            "xl/styles.xml": f"<styleSheet {_MAIN}><numFmts>{''.join(codes)}</numFmts>"
            f"<cellXfs>{''.join(styles)}</cellXfs></styleSheet>",
            "xl/1.xml": f"<worksheet {_MAIN}><sheetData>{''.join(rows)}</sheetData></worksheet>",
        }
        with zipfile.ZipFile(file := io.BytesIO(), "w") as workbook:
            for name, part in parts.items():
                workbook.writestr(name, part)
        table = parse(file.getvalue(), "xlsx").blocks[-1].table
        return [
            "".join(each.text or "" for block in slots[0].cell.blocks for each in block.content)
            for slots in table.grid
        ]

    def shown(self, numbers: Sequence[Number]) -> Iterator[str]:
        """A date is written as 2024-03-01, unless its format names the month or has no day."""
        for start in range(0, len(numbers), _AT_ONCE):
            some = numbers[start : start + _AT_ONCE]
            for (style, _), text in zip(some, self._formatted(some), strict=True):
                if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
                    code = self.codes.get(self.ids[style]) or _BUILT_IN.get(
                        str(self.ids[style]), ""
                    )
                    if re.search(r"(?i)mmm|^[^d]+$", code):
                        text = _date(code, datetime.fromisoformat(text))
                yield text.strip()
