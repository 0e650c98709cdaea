"""Word files give what the page shows."""

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Pt

from spacy_semtable.library.formats.word import read_docx
from spacy_semtable.text import limits

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def r(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*runs, style=None, settings=""):
    settings = (f'<w:pStyle w:val="{style}"/>' if style else "") + settings
    content = "".join(run if run.startswith("<") else r(run) for run in runs)
    return f"<w:p><w:pPr>{settings}</w:pPr>{content}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{c if c[0] == '<' else p(c)}</w:tc>" for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def field(code, result="", data=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    code = f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return mark("begin", data) + code + mark("separate", "") + r(result) + mark("end", "")


@pytest.fixture
def word(zipped):
    def make(*body, **parts):
        def links(**targets):
            link = '<Relationship Id="{0}" Type="' + LINKS + '/{0}" Target="{1}.xml"/>'
            own = "".join(link.format(*pair) for pair in targets.items())
            namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
            return f'<Relationships xmlns="{namespace}">{own}</Relationships>'

        document = f"<w:document {W}><w:body>{''.join(body)}</w:body></w:document>"
        files = {f"word/{k}.xml": f"<w:{k} {W}>{part}</w:{k}>" for k, part in parts.items()}
        files["_rels/.rels"] = links(officeDocument="word/document")
        files["word/_rels/document.xml.rels"] = links(**{name: name for name in parts})
        return read_docx(zipped(files | {"word/document.xml": document}))

    return make


def contract_parts():
    levels = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    numbering = "".join(
        f'<w:lvl w:ilvl="{i}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for i, (kind, text) in enumerate(levels)
    )
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="H{i + 1}"><w:name w:val="heading {i + 1}"/>'
        f'<w:pPr><w:numPr><w:ilvl w:val="{i}"/><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        for i in range(3)
    )
    return {
        "styles": styles,
        "numbering": f'<w:abstractNum w:abstractNumId="0">{numbering}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    }


@pytest.mark.parametrize(
    "old",
    [
        r("460", "<w:strike/>"),
        r("460", "<w:dstrike/>"),
        r("460", '<w:strike w:val="0"/><w:vanish/>'),
        "<w:del><w:r><w:delText>460</w:delText></w:r></w:del>",
        f"<w:moveFrom>{r('460')}</w:moveFrom>",
    ],
)
def test_unseen_text_is_left_out(word, lines, old):
    document = word(p("The rent is ", old, f"<w:ins>{r('640')}</w:ins>", " pounds."))
    assert lines(document) == ["The rent is 640 pounds."]


def test_a_style_hides_text_unless_the_run_shows_it(saved, lines):
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Draft", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles[
        "Secret"
    ]
    document.styles.add_style("Old", WD_STYLE_TYPE.CHARACTER).font.strike = True
    document.add_paragraph("Ask for more. ", "Draft").add_run("Cats are fine.").font.hidden = False
    run = document.add_paragraph("Dogs are ").add_run("not ", "Old")
    document.paragraphs[-1].add_run("fine.")
    document.add_comment(run, "Is this so?")
    assert lines(read_docx(saved(document))) == ["Cats are fine.", "Dogs are fine."]


def test_footnotes_follow_their_paragraph_and_exponents_stay_raised(word, lines):
    up = '<w:vertAlign w:val="superscript"/>'
    cite = f'<w:r><w:rPr>{up}</w:rPr><w:footnoteReference w:id="7"/></w:r>'
    note = f'<w:footnote w:id="7">{p("Before tax.", r(" Ask.", "<w:vanish/>"))}</w:footnote>'
    document = word(p("It is £500", cite), p("Or 10", r("-", up), r("4", up)), footnotes=note)
    assert lines(document) == ["It is £500[1]", "footnote1: Before tax.", "Or 10⁻⁴"]
    assert [block.places[0] for block in document.blocks] == [1, 1, 2]


def test_clauses_in_heading_styles_are_items_with_their_numbers(word, lines):
    deleted = p(f"<w:del>{r('Gone.')}</w:del>", style="H2", settings="<w:rPr><w:del/></w:rPr>")
    document = word(
        p("Use", style="H1"),
        p("The customer may use the Service for its own business.", style="H2"),
        deleted,
        p("The customer will not:", style="H2"),
        p("sell the Service; or", style="H3"),
        p("rent it", style="H3"),
        p("Fees", style="H1"),
        p("Fees are due.", style="H2"),
        **contract_parts(),
    )
    assert lines(document) == [
        "# 1. Use",
        "1.1 The customer may use the Service for its own business.",
        "1.2 The customer will not:",
        "  (a) sell the Service; or",
        "  (b) rent it",
        "# 2. Fees",
        "2.1 Fees are due.",
    ]


def test_typed_numbers_nest_by_their_shape(word, lines):
    texts = [
        "1.2 You will not:",
        "(h) sell:",
        "(i) rent:",
        "(i) by day",
        "(ii) by night",
        "1.3 Pay.",
    ]
    levels = [block.level for block in word(*map(p, [*texts, "1.5 litres is enough."])).blocks]
    assert levels == [0, 1, 1, 2, 2, 0, 0]


def test_bold_and_large_lines_are_headings_without_styles(saved, lines):
    document = docx.Document()
    document.add_paragraph().add_run("Lease").font.size = Pt(22)
    for text in [
        "Pets",
        "Cats are fine.",
        "Dogs are not allowed.",
        "Total: 40",
        "It is so.",
        "Ann",
    ]:
        document.add_paragraph().add_run(text).bold = text[0] not in "CI"
    found = read_docx(saved(document))
    assert [line for line in lines(found) if line[0] == "#"] == ["# Lease", "# Pets"]
    assert found.blocks[0].level < found.blocks[1].level and len(found.blocks) == 7


def test_fields_boxes_and_controls_are_kept(word, lines):
    box = "<w:ffData><w:checkBox><w:default w:val='0'/>{}</w:checkBox></w:ffData>".format
    frame = f"<w:r><w:pict><w:txbxContent>{p('In a box.')}</w:txbxContent></w:pict></w:r>"
    document = word(
        p("See clause ", field("REF _Ref1 \\r \\h", "4.2"), "."),
        p(
            field("FORMCHECKBOX", data=box("<w:checked/>")),
            " Tea ",
            field("FORMCHECKBOX", data=box("")),
            " Milk",
        ),
        p('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>', " Bread"),
        p('<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>', " Jam"),
        f"<w:sdt><w:sdtContent>{p('In a control.', frame)}</w:sdtContent></w:sdt>",
    )
    assert lines(document) == [
        "See clause 4.2.",
        "- ☒ Tea ☐ Milk",
        "- ☒ Bread",
        "- ☐ Jam",
        "In a control.",
        "In a box.",
    ]


def test_symbols_and_hyphens_keep_numbers_apart(word, lines):
    micro = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    least = r("\uf0b3", '<w:rFonts w:ascii="Symbol"/>')
    document = word(p(least, "3", "<w:r><w:noBreakHyphen/></w:r>", "4 ", micro, "g"))
    assert lines(document) == ["≥3-4 μg"]


def test_list_styles_nest_and_a_caption_is_no_heading(saved, lines):
    document = docx.Document()
    for text, style in [
        ("Pets", "List Bullet"),
        ("Cats", "List Bullet 2"),
        ("Ask first.", "List Continue"),
        ("Table 1 Fees", "Caption"),
    ]:
        document.add_paragraph(text, style)
    for cell, text in zip(document.add_table(2, 2)._cells, ["Pet", "Fee", "Cat", "5"], strict=True):
        cell.text = text
    assert lines(read_docx(saved(document)))[:4] == [
        "- Pets",
        "  - Cats",
        "  Ask first.",
        "caption: Table 1 Fees",
    ]


def test_merged_cells_are_filled_in_and_each_row_is_a_line(saved, lines):
    document = docx.Document()
    grid = document.add_table(4, 3)
    texts = "Rates,,,Hotel,Room,Rate,Moor,Single,55,,Suite,135".split(",")
    for cell, text in zip(grid._cells, texts, strict=True):
        cell.text = text
    grid.cell(0, 0).merge(grid.cell(0, 2))
    grid.cell(2, 0).merge(grid.cell(3, 0))
    found = read_docx(saved(document))
    assert lines(found) == [
        "caption: Rates",
        "header: Hotel | Room | Rate",
        "row: Moor | Single | 55",
        "row: Moor | Suite | 135",
    ]
    assert [block.places[0] for block in found.blocks] == [1, 2, 3, 4]


def test_only_a_marked_row_of_words_is_a_header(word, lines):
    plain = table(["Word", "Sense"], ["Rent", "What is paid"])
    marked = plain.replace("<w:tr>", "<w:tr><w:trPr><w:tblHeader/></w:trPr>", 1)
    assert lines(word(plain))[:2] == ["header:", "row: Word | Sense"]
    assert lines(word(marked)) == ["header: Word | Sense", "row: Rent | What is paid"]


def test_a_nested_table_follows_under_its_rows_name(word, lines):
    inner = table(["Day", "Hours"], ["Monday", "8"]) + p("As below")
    assert lines(word(table(["Owner", "Ann"], ["Open", inner])))[2:] == [
        "row: Open | As below",
        "caption: Open",
        "header: Day | Hours",
        "row: Monday | 8",
    ]


@pytest.mark.parametrize("depth", [40, 300])
def test_deep_nesting_loses_nothing(word, lines, depth):
    body = p("Inside.")
    for _ in range(depth):
        body = table([body])
    assert lines(word(body, p("After."))) == ["Inside.", "After."]


def test_files_that_cannot_be_read_say_why(zipped, saved):
    whole = saved(docx.Document())
    bomb = zipped({"word/document.xml": b" " * (limits.UNPACKED_BYTES + 1)}, whole)
    tags = zipped({"word/document.xml": b"<a/>" * (limits.TAGS + 1)}, whole)
    for data, reason in [
        (whole[:900], "damaged"),
        (zipped({"a.txt": "a"}), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
        (bomb, "unpacked.*limit"),
        (tags, "tags.*limit"),
    ]:
        with pytest.raises(ValueError, match=reason):
            read_docx(data)
