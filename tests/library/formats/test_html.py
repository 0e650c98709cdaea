"""Web pages give what a browser shows of their content."""

import pytest

from spacy_semtable.library.formats.html import OWN_PAGE, read_html


def read(page):
    return read_html(page.encode())


@pytest.mark.parametrize(
    "old",
    [
        "<s>460</s>",
        "<del>460</del>",
        "<span hidden>4<b>60</b></span>",
        '<span style="color: red; DISPLAY : none !important">460</span>',
        '<span style="text-decoration: underline line-through">460</span>',
        '<span class="row gone">460</span>',
        '<span class="was">460</span>',
        "<!-- 460 --><script>'<p>460'</script><template>460</template>",
    ],
)
def test_unseen_text_is_left_out(lines, old):
    css = """.row { display: flex } /* .now, */ .x, .gone { display: none }
    p.price > .was { text-decoration-line: line-through } li .now { display: none }
    @media print { .now { display: none } } @media (width < 9em) { .now { display: none } }"""
    page = f"<style>{css}</style><p class=price>It is {old}<span class=now>640</span>."
    assert lines(read(page)) == ["It is 640."]


@pytest.mark.parametrize(
    "page",
    [
        "<details><summary>Pets?</summary>Yes.</details>",
        '<button aria-controls="a">Pets?</button><div id="a" hidden>Yes.</div>',
        '<div class="accordion"><div><p>Pets?<div style="display:none">Yes.</div></div></div>',
        '<p>Pets?<div role="tabpanel" hidden>Yes.</div>',
        "<style>.a{display:none} .open .a{display:block}</style><p>Pets?<p class=a>Yes.",
    ],
)
def test_a_folded_answer_is_read(page):
    assert [block.text for block in read(page).blocks] == ["Pets?", "Yes."]


def test_an_articles_header_and_footer_are_read_but_not_the_sites(lines):
    page = """<header><h1>Site</h1>Log in</header><nav>Home</nav><article><header><h1>Leave</h1>
    By Ann</header><footer>Revised in May.</footer></article><footer>Imprint</footer>"""
    assert lines(read(page)) == ["# Leave", "By Ann", "Revised in May."]
    assert lines(read("<header><h1>Leave</h1>Log in</header>Ask.")) == ["# Leave", "Ask."]


def test_footnotes_follow_their_paragraph_and_exponents_stay_raised(lines):
    page = """<p>It is £500<sup><a href="#n">1</a></sup>.
    <p>Or 10<sup>-4</sup> on the 1<sup>st</sup>.
    <ol><li id="n"><p>Before tax.<a href="#r" role="doc-backlink">↩</a></ol>"""
    assert lines(read(page)) == ["It is £500[1].", "footnote1: Before tax.", "Or 10⁻⁴ on the 1st."]


@pytest.mark.parametrize("style", ["vertical-align: super", "position: relative; top: -0.33em"])
def test_a_mark_that_a_style_raises_does_not_join_its_number(lines, style):
    page = f"<style>.up {{{style}}}</style><p>It is £500<span class=up>1</span> a week."
    assert lines(read(page)) == ["It is £500¹ a week."]


@pytest.mark.parametrize("style", ["opacity:0", "font-size:0px", "color:#fff;background:#fff"])
def test_words_that_cannot_be_seen_are_left_out(lines, style):
    page = f'<div style="font-size:0"><p>It is <span style="{style}">46</span>64 pounds.</div>'
    assert lines(read(page)) == ["It is 64 pounds."]


def test_lists_nest_and_keep_their_numbers(lines):
    page = """<ol start=3><li>Do not:<ol type=a><li><p>sell<p>at all
    <li><input type=checkbox checked>rent
    </ol><li><b>Pay</b><li>Go</ol><dl><dt>Let<dd>To rent out.</dl><pre>a\n\n  b</pre>"""
    assert lines(read(page)) == [
        "3. Do not:",
        "  a. sell",
        "    at all",
        "  b. ☒ rent",
        "4. Pay",
        "5. Go",
        "- Let",
        "  To rent out.",
        "code: a\n\n  b",
    ]


def test_each_line_of_text_has_its_place():
    page = "\n" * 70_000 + "<p\nclass=a>\nOne <!--\n--><a\nhref=x>two</a>\nthree<br>\nFour</p>"
    found = [(b.text, [place - 70_000 for place in b.places]) for b in read(page).blocks]
    assert found == [("One two\nthree", [3, 6]), ("Four", [7])]


def test_spans_fill_in_the_header_and_the_rows():
    page = """<table><caption>Rates</caption>
    <tr><th rowspan=2>Hotel<th colspan=2>Rate<tr><th>Low<th>High
    <tr><td rowspan=0>Moor<td>55<td>80
    <tr hidden><td>1<td>2
    <tr><td colspan=2>closed</table>"""
    assert [(*b.places, b.text, *b.cells) for b in read(page).blocks] == [
        (1, "Rates"),
        (2, "", "Hotel", "Rate Low", "Rate High"),
        (3, "", "Moor", "55", "80"),
        (5, "", "Moor", "closed", "closed"),
    ]


def test_a_layout_table_is_read_as_its_content(lines):
    page = "<table><tr><td>Logo<td>Shop<tr><td>Menu<td><h2>Pets</h2><p>Cats are fine.</table>"
    assert lines(read(page)) == ["Logo Shop", "Menu", "# Pets", "Cats are fine."]


@pytest.mark.parametrize("tag", ["<div>", "<font>", "<ul><li>", "<table><tr><td>"])
def test_deep_nesting_loses_nothing(tag):
    assert [b.text for b in read(f"{tag * 3000}Inside.<p>After.").blocks] == ["Inside.", "After."]


def test_text_after_the_end_and_on_a_long_line_is_read():
    page = f"<html><body><p>{'word ' * 2_200_000}</p></body></html><p>After."
    assert [len(block.text) for block in read(page).blocks] == [10_999_999, 6]


def test_huge_spans_are_refused():
    with pytest.raises(ValueError, match="limit"):
        read("<table>" + "<tr><th>a<td colspan=999999 rowspan=999999>b" * 9000)


@pytest.mark.parametrize("page", ["", f"<html>{OWN_PAGE}<p>An answer."])
def test_our_own_page_and_an_empty_one_give_nothing(page):
    assert read(page).blocks == []
