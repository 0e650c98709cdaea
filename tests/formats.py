"""One handbook in each format, written by other libraries than those that read it."""

import io

import docx
from fpdf import FPDF
from markdown_it import MarkdownIt

MARKDOWN = """# Tern Handbook

## Leave

Staff get 25 days of paid leave a year. Unused days lapse on 31 March.

To book leave:

1. Open the portal.
2. Pick the dates.
3. Press Send.

## Plans

| Plan | Seats | Storage |
|---|---|---|
| Solo | 1 | 5 GB |
| Team | 10 | 200 GB |
| Firm | 100 | 2 TB |

## Parking

The café car park closes at midnight. Mara Lind issues the permits.
"""
RST = """Tern Handbook
=============

.. contents::

Leave
-----

Staff get **25 days** of paid leave a year. Unused days lapse on 31 March.

To book leave:

1. Open the :guilabel:`portal`.
2. Pick the dates.
3. Press Send.

Plans
-----

==== ===== =======
Plan Seats Storage
==== ===== =======
Solo 1     5 GB
Team 10    200 GB
Firm 100   2 TB
==== ===== =======

Parking
-------

The café car park closes at midnight. Mara Lind issues the permits.
"""
STEPS = ["Open the portal.", "Pick the dates.", "Press Send."]
LEAVE, PARKING = MARKDOWN.split("\n")[4], MARKDOWN.split("\n")[-2]
ROWS = [line.strip("| ").split(" | ") for line in MARKDOWN.split("\n") if line.startswith("| ")]
FURNITURE = "Tern confidential"


def html():
    body = MarkdownIt().enable("table").render(MARKDOWN)
    top = f"<header>{FURNITURE}</header><nav><a href=/>{FURNITURE}</a></nav>"
    script = f"<script>alert('{FURNITURE}')</script>"
    return f"<html><body>{top}\n<main>{body}</main><footer>{FURNITURE}</footer>{script}".encode()


def word():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = FURNITURE
    document.add_heading("Tern Handbook", 0)
    document.add_heading("Leave", 1)
    document.add_paragraph(LEAVE)
    document.add_paragraph("To book leave:")
    for step in STEPS:
        document.add_paragraph(step, "List Number")
    document.add_heading("Plans", 1)
    for cell, text in zip(document.add_table(4, 3)._cells, sum(ROWS, []), strict=True):
        cell.text = text
    document.add_heading("Parking", 1)
    document.add_paragraph(PARKING)
    document.save(file := io.BytesIO())
    return file.getvalue()


class _Pdf(FPDF):
    def footer(self):
        self.set_y(-15)
        self.put(f"{FURNITURE}, page {self.page_no()}", 8, gap=0)

    def put(self, text, size=11, gap=4):
        self.set_font("Helvetica", "B" * (size > 11), size)
        self.multi_cell(0, size / 2, text, align="L", new_x="LMARGIN", new_y="NEXT")
        self.ln(gap)


def pdf(password=None, blank=False):
    """Parking is on page 2."""
    document = _Pdf() if not blank else FPDF()
    document.add_page()
    if blank:
        document.rect(20, 20, 100, 100, "F")
        return bytes(document.output())
    for text, size in [("Tern Handbook", 22), ("Leave", 15), (LEAVE, 11), ("To book leave:", 11)]:
        document.put(text, size)
    document.put("\n".join(f"{n}. {step}" for n, step in enumerate(STEPS, 1)))
    document.put("Plans", 15)
    document.set_font("Helvetica", "", 11)
    with document.table(ROWS):
        pass
    document.add_page()
    document.put("Parking", 15)
    document.put(PARKING)
    if password:
        document.set_encryption(owner_password=password, user_password=password)
    return bytes(document.output())


HANDBOOKS = {"md": MARKDOWN.encode, "rst": RST.encode, "html": html, "docx": word, "pdf": pdf}
