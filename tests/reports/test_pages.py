import io
from dataclasses import replace

import pytest
from msgspec import structs
from playwright.sync_api import expect
from pypdf import PdfReader

from grader.model.results import CheckResult, Override, RubricResult
from grader.reports.output_folder import write_reports
from grader.reports.pages import term_page
from grader.reports.term import Column, TermMarks, TermRow, show_term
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
        "Sample One s01 The same program as s02.",
        "Sample Three s03 No score Repository not reached: It asks for a password.",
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


def with_students(*students):
    return replace(samples.CLASS, students=students)


def test_a_student_number_is_not_broken_across_lines(visit):
    page = visit(results=with_students(replace(samples.FAILING, id="1115202600042", name="Sample " * 12)))
    assert page.locator("#marks a").bounding_box()["height"] < 30


def test_a_whole_check_has_a_total_and_a_filter_that_takes_the_focus(visit):
    crashed = replace(samples.FAILING, id="s04", checks=(structs.replace(samples.WORDS, cause="crash"),))
    page = visit(results=with_students(*samples.CLASS.students, crashed))
    assert words(page, "#totals li")[:3] == ["runs 0 of 3", "words 3 of 4", "lines 1 of 2"]
    page.press("#totals button >> nth=1", "Enter")
    assert listed(page) == ["s01", "s10", "s04"]
    focus = page.locator("#group:focus").bounding_box()
    assert 0 <= focus["y"] < page.viewport_size["height"]


def test_a_cause_can_be_searched_for(visit):
    broken = structs.replace(samples.LINES, cause="unreadable", detail="  print(\nSyntaxError: never closed")
    added = replace(samples.FAILING, id="s04", name="Przykład Żółty", checks=(broken,))
    page = visit(results=with_students(*samples.CLASS.students, added))
    for text, found in {
        "lines (crash)": ["s01"],
        "counted 3 words": ["s01", "s10"],
        "password": ["s03"],
        "SyntaxError": ["s04"],
        "przyklad zolty": ["s04"],
        "Przykład": ["s04"],
    }.items():
        page.fill("#search", text)
        assert listed(page) == found


def test_the_keyboard_keeps_its_place_and_the_heading_never_covers_it(visit):
    page = visit(results=with_students(*(replace(samples.PERFECT, id=f"s{n}") for n in range(60))))
    page.focus("#marks a:text-is('s50')")
    page.keyboard.press("Enter")
    page.wait_for_url("**/feedback/s50.html")
    page.go_back()
    expect(page.locator(":focus")).to_have_text("s50")
    is_on_top = """() => {
        const {x, y} = document.activeElement.getBoundingClientRect();
        return document.elementFromPoint(x + 2, y + 2) === document.activeElement;
    }"""
    for _ in range(22):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(is_on_top)


def test_one_students_own_settings_are_not_the_classs_and_fit_a_phone_and_paper(visit):
    own = {"cpu_limit": 77, "deadline": "2030-01-31T23:59:00+02:00", "python": "/opt/pythons/3.12/bin/python"}
    others = [{"students": ["s01"], "settings": {"seed": 42, "limits": {"cpu": 77}}}]
    results = with_students(replace(samples.FAILING, own_settings=own))
    page = visit(results=replace(results, settings=results.settings | {"earlier_settings": others}))
    assert words(page, "#settings dl") == ["sandbox bubblewrap seed 42 limits cpu 5"]
    assert words(page, "#other-settings") == ["Graded under other settings: s01. limits: cpu 77"]
    page.set_viewport_size(PHONE)
    assert fits_the_screen(page)
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins
    page.emulate_media(media="print")
    assert fits_the_screen(page)


def test_feedback_explains_a_cost_above_the_checks_own_and_has_both_commands(visit):
    twice = structs.replace(samples.WORDS, command="python count.py a\npython count.py b")
    results = with_students(replace(samples.FAILING, checks=(twice, *samples.SKIPPED)))
    page = visit("feedback/s01.html", replace(results, name="hw2"))
    assert "cost you most: 80 of 100. That is 60 for the check itself, and 20 for" in page.inner_text("main")
    assert words(page, "article .points") == ["0 / 60"]
    assert page.inner_text("pre.command") == twice.command
    assert page.title() == "Sample One: feedback on hw2"


def test_the_view_outlasts_a_regrade_a_reload_and_a_visit_to_a_student(visit, tmp_path):
    page = visit()
    page.click(".mistake >> nth=0")
    page.fill("#search", "sample")
    page.click("th.mark button")
    others = [replace(samples.FAILING, id=f"x{n}", checks=(samples.LINES,)) for n in range(3)]
    write_reports(with_students(*others, *samples.CLASS.students), tmp_path)  # now the commonest mistake
    page.reload()
    assert (listed(page), page.input_value("#search")) == (["s10", "s01"], "sample")
    page.click("#marks a:visible >> nth=0")
    page.wait_for_url("**/feedback/*")
    page.go_back()
    assert listed(page) == ["s10", "s01"]


def test_paper_has_the_commonest_mistakes_and_the_headings_on_each_sheet(visit):
    faults = [structs.replace(samples.LINES, cause=f"cause{n}", message=f"Mistake {n}.") for n in range(8)]
    students = [replace(samples.FAILING, id=f"id{n}x", review=(), checks=(faults[n % 8],)) for n in range(60)]
    pdf = visit(results=with_students(*students)).pdf()
    sheets = [" ".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(pdf)).pages]
    assert [fault.message in "".join(sheets) for fault in faults] == [True] * 5 + [False] * 3
    assert "3 more" in "".join(sheets)
    with_rows = [sheet for sheet in sheets if "Sample One" in sheet]
    assert len(with_rows) > 1
    assert all("Failed checks and remarks" in sheet for sheet in with_rows)


def test_the_index_shows_what_was_decided_and_who_sees_a_reason(visit):
    style = (RubricResult("style", "", 8, 10), RubricResult("tests", "", None, 5))
    marked = replace(samples.PERFECT, rubric=style, adjustment=-1, comments=("Neat.",))
    private = replace(samples.OVERRIDDEN, id="s11", override=Override(0, ""), private_reason="Copied.")
    page = visit(results=with_students(samples.FAILING, marked, samples.OVERRIDDEN, private))
    page.click("#desk button")
    assert listed(page) == ["s02", "s10", "s11"]
    assert words(page, ".decided") == [
        "Decided style 8 / 10; adjusted by -1; 1 comment",
        "Decided mark set to 9.5, where the checks gave 20; reason shown to them: Agreed at the oral.",
        "Decided mark set to 0, where the checks gave 20; private reason: Copied.",
    ]


def test_a_class_that_waits_for_its_rubric_is_listed_once_and_its_mistakes_are_shown(visit):
    waiting = replace(samples.FAILING, status="needs-review", cause="rubric", message="Not yet.", review=())
    students = [replace(waiting, id=f"s{n}", score=None, earned=n, unjudged=5) for n in range(3)]
    page = visit(results=with_students(*students))
    assert words(page, "#look .prose") == ["No score 3 students Not yet."]
    assert page.locator(".mistake").count() == 2
    assert "words (wrong-output), lines (crash)" in page.inner_text("td.remarks")


def test_a_wrong_place_is_listed_as_failed_only_if_it_costs_points(visit):
    free = replace(samples.PERFECT, checks=(CheckResult("location", "fail", 0, 0), samples.RUNS))
    page = visit(results=with_students(free, replace(free, id="s04", cause="misplaced", score=0)))
    assert words(page, "td.remarks") == ["", "location"]
    assert words(page, "#totals li")[0] == "location 1 of 2"


def test_a_total_that_holds_a_flagged_zero_says_so(visit, tmp_path, capsys):
    students = {each.id: each for each in (replace(samples.FAILING, score=0), samples.PERFECT)}
    rows = [TermRow(id, each.name, {"hw1": each}, each.score, False) for id, each in students.items()]
    term = TermMarks((Column("hw1", 100, None, students),), tuple(rows))
    show_term(term, {}, tmp_path)
    assert "Of those, 1 holds a mark that needs a look." in " ".join(capsys.readouterr().out.split())
    (tmp_path / "term.html").write_text(term_page(term), "utf-8")
    page = visit("term.html")
    assert words(page, "td.total") == ["look 0", "100"]
    page.set_viewport_size(PHONE)
    assert fits_the_screen(page)


def test_on_a_phone_the_cause_comes_first_and_no_line_is_clipped(visit):
    passed = [structs.replace(samples.RUNS, id=f"check{n}") for n in range(12)]
    checks = (*passed, structs.replace(samples.WORDS, detail="items 5, from: " + "Total: 5 / " * 20))
    page = visit("feedback/s01.html", with_students(replace(samples.FAILING, checks=checks)))
    page.set_viewport_size(PHONE)
    assert page.locator(".message").bounding_box()["y"] < PHONE["height"] * 0.7
    assert page.locator("pre").evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0]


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
