from dataclasses import replace

import pytest

from grader.reports.output_folder import write_reports
from tests.browser import PHONE, chromium, fits_the_screen, watched_page
from tests.reports import samples


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, tmp_path):
    with watched_page(browser, tmp_path.as_uri()) as page:

        def visit(name="index.html", results=samples.CLASS):
            write_reports(results, tmp_path)
            page.goto((tmp_path / name).as_uri())
            return page

        yield visit


def listed(page):
    return page.locator("#marks tbody tr:visible td:first-child").all_inner_texts()


def words(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_the_index_sums_up_the_class(visit):
    page = visit()
    assert words(page, ".tiles b") == ["3 of 4", "10 / 100", "39.8 / 100", "1", "2"]
    bands = page.locator(".histogram button:enabled").evaluate_all("all => all.map(each => each.title)")
    assert bands == ["0 to under 10: 1 student", "10 to under 20: 1 student", "90 to 100: 1 student"]
    assert words(page, ".mistake") == [
        "words wrong-output 2 e.g. It counted 3 words of 4.",
        "lines crash 1 It crashed.",
    ]
    assert words(page, "#look li") == [
        "Sample Three s03 No score Repository not reached: It asks for a password.",
        "Sample One s01 The same program as s02.",
    ]
    assert words(page, "#former li") == ["Sample Former s99 100 / 100"]
    assert words(page, "#settings dl") == ["sandbox bubblewrap seed 42 limits cpu 5"]
    assert words(page, "[role=alert]") == []
    assert "no sandbox" in visit(results=replace(samples.CLASS, sandbox="none")).inner_text("[role=alert]")


def test_marks_sort_as_numbers_with_no_score_last(visit):
    page = visit()
    assert listed(page) == ["s01", "s02", "s03", "s10"]
    page.click("th.mark button")
    assert listed(page) == ["s10", "s01", "s02", "s03"]
    page.click("th.mark button")
    assert listed(page) == ["s02", "s01", "s10", "s03"]


def test_the_table_filters_by_text_group_mistake_and_band(visit):
    page = visit()
    page.fill("#search", "δειγμα ενα")
    assert listed(page) == ["s02"]
    page.click(".mistake >> nth=0")
    assert listed(page) == ["s01", "s10"]
    page.select_option("#group", "look")
    assert listed(page) == ["s01", "s03"]
    page.click(".histogram button >> nth=9")
    assert (listed(page), page.inner_text("#shown")) == (["s02"], "Showing 1 of 4")


def test_a_students_page_explains_each_failure_and_shows_no_one_else(visit):
    page = visit("feedback/s01.html")
    text = page.inner_text("body")
    assert words(page, ".score") == ["10 / 100"]
    check = samples.WORDS
    for part in (
        check.message,
        check.hint,
        check.command,
        check.detail,
        "Too little output.",
        "line 2 differs",
    ):
        assert text.count(part) == 1
    assert samples.FAILING.commit in text
    assert page.locator("img").evaluate_all("all => all.map(each => each.naturalWidth)") == [640]
    assert page.locator("a:not([href^='#'])").count() == 0
    assert "same program" not in page.content()


def test_a_students_page_shows_an_override_or_why_there_is_no_mark(visit):
    page = visit("feedback/s10.html")
    assert words(page, ".score") == ["9.5 / 100"]
    assert "The checks gave 20 / 100. Late penalty: 2 points." in page.inner_text("main")
    assert "Agreed at the oral." in page.inner_text("main")
    page = visit("feedback/s03.html")
    assert words(page, ".score") == ["No mark yet"]
    assert "It asks for a password." in page.inner_text("main")


def test_hostile_text_stays_text_on_both_pages(visit):
    page = visit(results=samples.HOSTILE_CLASS)
    assert samples.MARKUP in page.inner_text("#marks")
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    page.click("#marks a >> nth=0")
    page.wait_for_url("**/feedback/*")
    assert samples.MARKUP in page.inner_text("h1")
    assert page.locator("script, svg, [onerror]").count() == 0


@pytest.mark.parametrize("results", [samples.CLASS, samples.HOSTILE_CLASS], ids=["plain", "hostile"])
def test_the_pages_fit_a_phone(visit, results):
    page = visit(results=results)
    page.set_viewport_size(PHONE)
    assert fits_the_screen(page)
    page.click("#marks a >> nth=0")
    page.wait_for_url("**/feedback/*")
    assert fits_the_screen(page)


def test_a_dark_screen_gets_light_text_but_paper_does_not(visit):
    page = visit("feedback/s01.html")

    def ink(**media):
        page.emulate_media(**media)
        return page.evaluate("getComputedStyle(document.body).color")

    assert ink(color_scheme="light") != ink(color_scheme="dark")
    assert ink(media="print") == ink(media="screen", color_scheme="light")
