"""OpenDocument texts, sheets and slides give what they show."""

import pytest

from spacy_semtable.library.formats.opendocument import read_odp, read_ods, read_odt

PREFIXES = {name: name for name in ("office", "style", "text", "table", "presentation")}
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in (PREFIXES | {"draw": "drawing"}).items()
)
STYLES = "".join(
    f'<style:style style:name="{name}" style:family="{family}">'
    f"<style:{kind}-properties {setting}/></style:style>"
    for name, family, kind, setting in [
        ("hidden", "text", "text", 'text:display="none"'),
        ("struck", "text", "text", 'style:text-line-through-style="solid"'),
        ("up", "text", "text", 'style:text-position="super 58%"'),
        ("struck", "table-cell", "text", 'style:text-line-through-type="single"'),
        ("hidden", "table", "table", 'table:display="false"'),
        ("hidden", "drawing-page", "drawing-page", 'presentation:visibility="hidden"'),
    ]
)


@pytest.fixture
def odf(zipped):
    def make(kind, body):
        content = (
            f"<office:document-content {NAMESPACES}><office:automatic-styles>{STYLES}"
            f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
            "</office:body></office:document-content>"
        )
        kind = f"application/vnd.oasis.opendocument.{kind}"
        return zipped({"mimetype": kind, "content.xml": content})

    return make


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def cell(text, settings=""):
    return f"<table:table-cell {settings}><text:p>{text}</text:p></table:table-cell>"


def row(*cells, settings=""):
    return f"<table:table-row {settings}>{''.join(cells)}</table:table-row>"


def test_a_text_leaves_out_what_is_unseen(odf, lines):
    comment = "<office:annotation><text:p>Sure?</text:p></office:annotation>"
    note = (
        '<text:note text:id="n"><text:note-citation>1</text:note-citation>'
        "<text:note-body><text:p>Or so.</text:p></text:note-body></text:note>"
    )
    body = (
        '<text:h text:outline-level="1">Water</text:h>'
        f"<text:p>{span('hidden', '4')}{span('struck', '6')}10{span('up', '4')}{comment} in 500"
        f'{note}</text:p><text:section text:display="none"><text:p>Draft</text:p></text:section>'
    )
    assert lines(read_odt(odf("text", body))) == ["# Water", "10⁴ in 500[1]", "footnote1: Or so."]


def test_a_sheet_keeps_its_row_numbers_and_merged_cells(odf, lines):
    rows = [
        row("<table:table-cell/>", settings='table:number-rows-repeated="2"'),
        row(cell("Hotel"), cell("Cost"), cell("Low"), cell("High")),
        row(cell("Old"), cell("1"), cell("2"), settings='table:visibility="collapse"'),
        row(
            cell("Moor", 'table:number-rows-spanned="2"'),
            cell("£5", 'table:number-columns-repeated="3"'),
        ),
        row(
            "<table:covered-table-cell/>",
            cell("1"),
            cell("6"),
            cell("7", 'table:style-name="struck"'),
        ),
        row("<table:table-cell/>", settings='table:number-rows-repeated="1048570"'),
    ]
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    body = f'<table:table table:name="Rates">{columns}{"".join(rows)}</table:table>'
    body += f'<table:table table:style-name="hidden">{row(cell("Secret"))}</table:table>'
    found = read_ods(odf("spreadsheet", body))
    assert lines(found) == [
        "# Rates",
        "header: Hotel | Low | High",
        "row: Moor | £5 | £5",
        "row: Moor | 6 |",
    ]
    assert [(b.sheet, b.places[0]) for b in found.blocks[2:]] == [("Rates", 5), ("Rates", 6)]


@pytest.mark.parametrize(("read", "kind"), [(read_ods, "spreadsheet"), (read_odt, "text")])
def test_huge_repeats_are_refused(odf, read, kind):
    wide = cell("x", 'table:number-columns-repeated="16000"')
    body = row(wide, settings='table:number-rows-repeated="999999999"')
    with pytest.raises(ValueError, match="limit|too large"):
        read(odf(kind, f"<table:table>{body}</table:table>"))


def test_slides_keep_their_numbers(odf, lines):
    frame = '<draw:frame presentation:class="{}"><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>'.format  # noqa: E501
    body = f'<draw:page draw:style-name="hidden">{frame("title", "Draft")}</draw:page>'
    body += f"<draw:page>{frame('outline', 'Up.')}{frame('title', 'Sales')}</draw:page>"
    found = read_odp(odf("presentation", body))
    assert lines(found) == ["# Sales", "Up."]
    assert [block.places for block in found.blocks] == [[2], [2]]


def test_an_encrypted_file_says_so(zipped):
    data = zipped({"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"})
    with pytest.raises(ValueError, match="encrypted"):
        read_odt(data)
