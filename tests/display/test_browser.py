"""The pages in Chromium."""

import shutil

import pytest

from spacy_semtable import explain, render
from spacy_semtable.display.errors import Mistake, render_errors
from spacy_semtable.support.scorer import outcome

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")
PANEL = "[data-panel]:visible"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser):
    """Opens HTML offline. A script error, a dialog or any request fails the test."""
    context, faults = browser.new_context(offline=True), []
    page = context.new_page()
    for event in ("pageerror", "dialog", "request"):
        page.on(event, lambda fault: faults.append(fault))

    def run(html, width=1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.set_content(html)
        return page

    yield run
    context.close()
    assert not faults


def lit(page, within):
    return page.locator(f"{within} mark").all_text_contents()


def focused(page):
    return page.locator(":focus").text_content().strip()


def test_pointing_at_a_reason_lights_up_its_words(show, bridge):
    page, reasons = show(render(bridge)), explain(bridge, 2, 0).reasons
    page.locator(f"{PANEL} summary").first.click()
    items = page.locator(f"{PANEL} .reasons li")
    assert items.all_text_contents() == [f"{r.weight:+.2f}{r}\n" for r in reasons]
    items.nth(next(i for i, reason in enumerate(reasons) if reason.linked)).hover()
    assert lit(page, ".current") == ["Ines Valk"]
    assert lit(page, '.sentence[data-key="0:0"]') == ["Ines Valk"]
    page.locator("h1").hover()
    assert lit(page, "body") == []


def test_cells_light_up_by_pointer_and_arrow_keys(show, worked_example):
    page = show(render(worked_example))
    page.locator('.sentence[data-key="0:0"]').click()
    cells = page.locator(f"{PANEL} table", has_text="q_feature_a").locator("[data-item]")
    cells.nth(1).hover()
    assert (lit(page, "h1"), lit(page, "article")) == (["bread"], ["bread"])
    cells.first.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    assert (lit(page, "h1"), lit(page, '.sentence[data-key="0:2"]')) == (["at night"], ["night"])


def test_keyboard_opens_a_dropped_sentence_in_few_stops(show, bridge):
    page = show(render(bridge))
    assert page.locator('[tabindex="0"]:visible, summary:visible').count() <= 8
    for key in ("Tab", "Tab", "End"):
        page.keyboard.press(key)
    assert focused(page) == "It is green."
    for key in ("Tab", "Enter", "Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".current").text_content() == "Bakers let it rest overnight."
    assert str(explain(bridge, 1, 1).reasons[0]) in page.locator(PANEL).text_content()


def test_a_possible_fact_opens_by_keyboard_and_stays_text(show, ask, fix_scores):
    fix_scores({"Mara": 0.4, "Tom": 0.3})
    odd = '<img src=x onerror="alert(1)">'
    passages = [f"Tom {odd} knows.", {"title": odd, "text": "It rains. Ask Mara."}]
    page = show(render(ask("Who knows?", passages, threshold=0.5)))
    assert page.inner_text(".outcome") == "No sure answer. These may help:"
    assert page.inner_text(".current") == "Ask Mara."
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text(".current") == passages[0] and page.locator("img").count() == 0
    assert "Possible fact" in page.locator(PANEL).text_content()


def test_users_text_stays_text(show, ask):
    odd = '😀 <img src=x onerror="alert(1)"> </script> {{ 7*7 }} &amp;'
    text = f"The {odd}\r\n\0 bridge was designed by Ines Valk."
    passage = {"title": odd, "sentences": [text], "meta": {"file": odd, "line": 3}}
    page = show(render(ask(f"Who {odd} designed it?", [passage], "default")))
    assert page.title() == page.locator("h1").text_content() == f"Who {odd} designed it?"
    assert page.locator("h3").text_content() == f"1{odd} {odd}:3"
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1
    page.locator(f"{PANEL} .paper summary").click()
    table = page.locator(f"{PANEL} table", has_text="sent_feature_q")
    table.locator("tr", has_text="designed").locator("[data-item]").first.hover()
    assert lit(page, ".current") == ["designed"]


def test_phone_opens_a_sheet_and_never_scrolls_sideways(show, bridge):
    page = show(render(bridge), width=340)
    assert not page.locator("aside").is_visible()
    page.locator(".sentence").first.click()
    page.locator(f"{PANEL} .paper summary").click()
    for name in ("html", "aside"):
        assert page.locator(name).evaluate("e => e.scrollWidth <= e.clientWidth")
    page.get_by_label("Close").click()
    assert not page.locator("aside").is_visible()
    assert focused(page) == "Ines Valk is an engineer who was born in Tartu."


def test_colours_follow_the_system(show, bridge):
    page, brightness = show(render(bridge)), {}
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours = page.locator("body").evaluate(
            "e => ['color', 'backgroundColor'].map(n => getComputedStyle(e)[n].match(/\\d+/)[0])"
        )
        brightness[scheme] = [int(red) > 128 for red in colours]
    assert brightness == {"light": [False, True], "dark": [True, False]}


def test_notebook_keeps_its_own_styles(show, bridge):
    page = show(f"<p class='card'>Notes</p>{render(bridge)._repr_html_()}")
    inner = page.frame_locator("iframe")
    inner.locator('.sentence[data-key="2:1"]').click()
    assert inner.locator(".current").text_content() == "It is green."
    assert page.locator(".card").evaluate("e => getComputedStyle(e).padding") == "0px"
    assert page.evaluate("typeof light") == "undefined"


def test_errors_show_scores_by_type_and_mark_mistakes(show, bridge):
    scores = {"f1": 0.5, "em": 0, "precision": 0.25, "recall": 1, "accuracy": 0.875}
    summary = {"all": scores | {"questions": 1200}, "<bridge>": scores | {"questions": 7}}
    mistakes = [
        Mistake("q1", "<bridge>", bridge, frozenset({(2, 0), (1, 0), (-1, 4)}), 2, 1),
        Mistake("q2", None, bridge, frozenset(), 1, 1),
    ]
    page = show(render_errors(summary, mistakes, 70))
    row = page.locator(".scores tr").nth(2).inner_text().split()
    assert row == ["<bridge>", "7", "50.0", "0.0", "25.0", "100.0", "87.5"]
    assert page.get_by_text("2 of 70 questions with a mistake").is_visible()
    assert page.locator(".sentence.missed:visible").inner_text() == "Rye bread is a dark bread."
    assert page.locator(".sentence.wrong:visible").get_attribute("data-key") == "0:0"
    page.locator(".sentence.missed").click()
    assert "A gold fact, but left out" in page.locator(PANEL).text_content()


def test_markdown_marks_are_hidden_and_words_still_light_up(show, ask):
    text = "The **Orla Bridge** was [designed](https://example.org/x) by `Ines Valk`."
    page = show(render(ask("Who designs bridges?", [text], "default")))
    assert page.inner_text(".current") == "The Orla Bridge was designed by Ines Valk."
    assert not {"*", "`"} & set(page.inner_text("main"))
    # The chain shows the sentence's own words, and not the question's.
    assert {"designs", "bridges"}.isdisjoint(page.locator(".link q").all_text_contents())
    page.locator(".link").hover()
    assert lit(page, ".current") == page.locator(".link q").all_text_contents() != []


def test_the_page_explains_itself_and_can_be_read_on_a_phone(show, bridge):
    page = show(render(bridge), 360)
    assert "The cut-off for a fact is a score of 0." in page.inner_text("main")
    page.click("text=How to read this page")
    assert "ARG0 is" in page.inner_text("main") and "The shortlist is" in page.inner_text("main")
    sizes = page.evaluate(
        "[...document.querySelectorAll('main *')]"
        ".map((e) => parseFloat(getComputedStyle(e).fontSize))"
    )
    assert min(sizes) >= 14


def test_the_errors_count_every_missed_fact_and_the_chain_marks_wrong_ones(show, bridge):
    gold = frozenset({(2, 0), (2, 902), (-1, 0)})
    found = outcome(bridge, gold, False)
    mistake = Mistake("a", None, bridge, gold, len(found.gold - found.predicted), 1)
    page = show(render_errors({}, [mistake], 1))
    assert "2 missed" in page.inner_text(".mistake > summary")
    assert page.locator(".chain .fact:has(.wrong) p").all_text_contents() == [
        "Ines Valk is an engineer who was born in Tartu."
    ]
