"""Accepting fixes in Chromium."""

import pytest

from tests.browser import PHONE, fits_the_screen
from tests.desk.conftest import browser, server, tab  # noqa: F401
from tests.desk.course import OpenDesk, words
from tests.search.sample_class import BOUND


@pytest.fixture
def desk(course):
    course.hand_in(dict.fromkeys(["same1", "same2", "same3"], BOUND))  # whose files have been searched
    course.grade()
    desk = OpenDesk(course.folder)
    yield desk
    desk.desk.report()


def test_ten_fixes_are_accepted_by_keyboard_and_one_undone_and_all_outlasts_a_regrade(tab, desk, course):  # noqa: F811
    waiting = {id for id, each in course.students.items() if each.found_fix}
    assert len(waiting) == 10
    tab.open()
    while waiting:
        tab.go("n", "")
        [id] = tab.texts("h1")
        waiting.remove(id)
        tab.shows(".fix h3", "10 of 10")
        if id == "also1":
            assert tab.texts(".diff ins") == ["+ for i in range(1, n + 1): # up to n"]
            tab.press("w")
            tab.type("3", "Enter")
        else:
            tab.press("x")
        tab.shows("#accepted", "Accepted")
        if id == "two":
            tab.press("u")
            tab.shows("#mark", "0 / 10")
    tab.page.set_viewport_size(PHONE)
    assert fits_the_screen(tab.page)
    desk.desk.report()
    marks = dict.fromkeys(["also1", "also2", "bound", "same1", "same2", "same3"], 7)  # the first one's cost
    marks |= {"import": 9, "word": 9, "prompt": 8, "two": 0}
    assert marks.items() <= course.scores.items()
    course.grade("--no-cache")
    assert marks.items() <= course.scores.items()


def test_a_group_with_the_same_fix_is_decided_at_once(tab, desk, course):  # noqa: F811
    course.mark("same1", "--with-fix", "5")
    tab.open("/in/class/students/bound")
    tab.go("g", "The same fix: add + 1")
    assert tab.page.locator(".diff").count() == 6
    tab.press("w")
    tab.type("2", "Control+Enter")
    tab.shows("#history", "fix at a cost of 2")
    desk.desk.report()
    assert [course.scores[id] for id in ("also1", "same3", "same1", "word")] == [8, 8, 5, 0]


def test_an_accepted_fix_explains_the_mark_at_the_desk_and_on_the_page_for_appeals(desk, course):
    course.mark("bound", "--with-fix", "3")
    assert "gave 0 / 10. With the fix: 10, less 3." in words(desk.get("/in/class/students/bound"))
    assert "checks give 10 / 10, less a cost of 3." in words(desk.get("/in/class/students/bound/term"))
