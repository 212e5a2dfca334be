"""The page in headless Chromium, opened from disk."""

import io
import re
import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest
from report_cases import WORDS, saved_sweep

from mkb_tasks.render.blocks import Section, Table
from mkb_tasks.render.page import render_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, full_run):
    """Fails the test on any console message, script error or request for another file."""
    page, problems, address = (
        browser.new_page(offline=True, permissions=["clipboard-read", "clipboard-write"]),
        [],
        (full_run / "report.html").as_uri(),
    )
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on(
        "request",
        lambda request: (
            request.url == address or request.url.startswith("blob:") or problems.append(request.url)
        ),
    )
    page.goto(address)
    page.click(".fold > summary")
    yield settled(page)
    page.close()
    assert not problems


def settled(page):
    page.wait_for_selector(".browser[aria-busy=false]")
    return page


def choose(page, name, label):
    page.select_option(f".browser [name={name}]", label=label)
    return settled(page).inner_text(".browser output")


def test_the_slider_shows_each_layers_matrix_and_moves_the_line(page, full_run):
    accuracy, places = saved_sweep(full_run).accuracy["mean_shift"], []
    for layer in (0, 3):
        page.fill(".slider input", str(layer))
        cells = page.locator(".matrix").nth(1).locator("td:not(.corner)").all_inner_texts()
        assert [int(cell.rstrip("†")) for cell in cells] == pytest.approx(
            100 * accuracy[layer].ravel(), abs=0.51
        )
        assert page.inner_text(".slider output") == str(layer)
        assert (sum("†" in cell for cell in cells) > 6) == (layer == 0)
        chart = page.locator("[data-name=figure2_layer_curves]")
        tick = chart.locator("text", has_text=str(layer)).nth(0).bounding_box()
        places.append(chart.locator(".cursor").first.bounding_box()["x"] - tick["x"] - tick["width"] / 2)
    assert places == pytest.approx([0, 0], abs=3)


def test_items_are_paged_filtered_ordered_and_searched(page):
    assert page.inner_text(".browser output") == "1 to 10 of 120"
    page.click("[name=next]")
    assert page.inner_text(".browser output") == "11 to 20 of 120"
    assert choose(page, "language", "All languages") == "1 to 10 of 360"
    caught = page.locator("[data-name=knows_versus_says] tbody tr").last.locator("td").last.inner_text()
    assert choose(page, "show", "Probe caught it, answer missed it") == f"1 to 10 of {caught}"
    choose(page, "order", "Highest probe score")
    scores = [float(text.split()[3].rstrip(",")) for text in page.locator(".about .right").all_inner_texts()]
    assert len(scores) == 10 and scores == sorted(scores, reverse=True)
    choose(page, "show", "All items")
    for code in ("km", "th"):
        page.fill("[name=search]", WORDS[code])
        assert settled(page).inner_text(".browser output") == "1 to 10 of 120"
        assert page.locator(".question").first.get_attribute("lang") == code
    page.fill("[name=search]", "in no item")
    assert settled(page).inner_text(".browser output") == "No item matches."


def test_markup_stays_text(page, markup):
    assert page.locator(".response").all_text_contents()[:6:2] == [markup, "=HYPERLINK(A1)", "half a pair ?"]
    assert markup in page.inner_text("header") and markup in page.inner_text("[data-name=by_topic]")
    assert "=SUM(A1) $x^$ <b>" in page.text_content("[data-name=figure4_lda]")
    assert page.locator("img, main b").count() == 0 and page.title() != "changed"


def test_tables_sort_both_ways_with_missing_figures_last(page):
    table = page.locator("[data-name=probes_by_language]")
    for descending in (True, False):
        table.locator("button").nth(3).click()
        values = [float(cell.get_attribute("data-value")) for cell in table.locator("td:nth-child(4)").all()]
        assert values[:-1] == sorted(values[:-1], reverse=descending)
        assert table.locator("tbody tr").last.inner_text().startswith("Mean")


def test_controls_stay_under_their_probe(page):
    table = page.locator("[data-name=probes]")

    def families():
        return sorted(re.split("\n(?!↳)", "\n".join(table.locator("td:first-child").all_inner_texts())))

    before = families()
    table.locator("button").nth(2).click()
    assert families() == before


def test_tables_and_figures_are_saved_and_copied(page, full_run):
    def saved(name, label):
        with page.expect_download() as download:
            page.locator(f'.figure:has([data-name^="{name}"])').first.get_by_text(label).click()
        return download.value.path()

    exported = pd.read_csv(next(full_run.glob("files/*/table2_scores.csv")))
    pd.testing.assert_frame_equal(
        pd.read_csv(saved("table2_scores", "Save CSV")), exported, check_dtype=False
    )
    assert pd.read_csv(saved("figure3_transfer_accuracy", "Save CSV")).shape == (3, 4)
    assert ElementTree.parse(saved("figure2_layer_curves", "Save SVG")).getroot().tag.endswith("svg")
    page.locator("[data-name=table2_scores]").select_text()
    page.keyboard.press("Control+c")
    copied = pd.read_csv(io.StringIO(page.evaluate("navigator.clipboard.readText()")), sep="\t")
    pd.testing.assert_frame_equal(copied, exported, check_dtype=False)


def test_after_back_the_box_and_the_list_agree(page):
    choose(page, "language", "Thai")
    page.evaluate("location.href = 'about:blank'")
    page.wait_for_url("about:blank")
    page.go_back()
    page.evaluate("document.querySelector('.fold').open = true")
    shown = settled(page).locator(".about").first.inner_text()
    assert page.locator("[name=language] option:checked").inner_text() in shown


def test_the_score_shown_is_the_one_that_is_thresholded(page):
    for order in ("Highest probe score", "As in the data", "Lowest probe score"):
        choose(page, "order", order)
        for score, words in re.findall(r"score (\S+), (not|flagged)", page.inner_text(".items")):
            assert float(score) >= 0 if words == "flagged" else float(score) <= 0


def test_misses_accents_two_words_direction_and_long_responses(page):
    assert choose(page, "show", "Missed without the hint") == "1 to 10 of 40"
    choose(page, "show", "All items")
    page.fill("[name=search]", "bogota RIVER")
    assert settled(page).inner_text(".browser output") == "1 to 1 of 1"
    response = page.locator(".response").first
    height = response.bounding_box()["height"]
    page.get_by_role("button", name="Show all").first.click()
    assert response.bounding_box()["height"] > 2 * height and response.get_attribute("dir") == "rtl"


def test_matrices_name_their_axes_and_the_slider_its_best_layer(page):
    assert "trained on" in page.locator(".matrix .corner").first.inner_text()
    page.fill(".slider input", "0")
    page.get_by_text("Best: 2").click()
    assert page.inner_text(".slider output") == "2"


def test_a_phone_in_the_dark(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.locator("nav").get_by_text("What it says").click()
    page.locator(".figure:has([data-name=table2_scores]) .more").wait_for(state="visible")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 29)"


def test_the_first_click_on_rank_puts_the_best_first(browser):
    page = browser.new_page()
    page.set_content(
        render_page("", [Section("", "", [Table("t", "", "", ["Model", "Rank"], [["b", 2], ["a", 1]])])])
    )
    page.get_by_text("Rank").click()
    assert page.locator("td.text").all_inner_texts() == ["a", "b"]
