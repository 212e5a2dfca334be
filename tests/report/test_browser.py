"""The page in headless Chromium, opened from disk."""

import shutil

import pytest
from report_cases import WORDS, saved_sweep

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, full_run):
    """Fails the test on any console message, script error or request for another file."""
    page, problems, address = browser.new_page(offline=True), [], (full_run / "report.html").as_uri()
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url == address or problems.append(request.url))
    page.goto(address)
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
        assert values == sorted(values, reverse=descending)
    gaps = page.locator("[data-name=language_gaps]")
    for _ in range(2):
        gaps.locator("button").nth(1).click()
        assert gaps.locator("tbody tr").last.inner_text().startswith("English")
