"""The desk in Chromium."""

from collections import Counter

from playwright.sync_api import expect

from grader.cli import deal, publish
from tests.browser import PHONE, fits_the_screen, watched_page
from tests.desk.course import MARKUP, ODD_ID, address, run
from tests.desk.tab import Tab
from tests.git_support import git


def test_the_keyboard_alone_empties_the_queue(tab, desk, folder):
    tab.open()
    tab.shows("h1", "11 submissions wait")
    tab.go("n", "Sample Ten")
    tab.press("t")
    tab.type("0", "Enter")

    tab.go("n", "Sample One")
    tab.shows("#why", "Does it rhyme?")
    tab.press("f")
    tab.shows("#mark", "10 / 10")
    tab.press("u")
    tab.shows("#mark", "10 wait")
    tab.press("d")
    tab.type("5", "Enter")
    tab.type("2,5", "Enter")

    tab.go("n", "Sample Six")
    tab.go("b", "Alike by 1.00")
    tab.shows(".sides > div:last-child .code > .shared >> nth=-1", "unused = [19, '19']")
    tab.go("p", "Sample Six")
    tab.press("m")
    tab.type("PRIVATE: ask both", "Escape", "c")
    tab.type("Too close to Sample Seven.", "Escape", "s", "d")
    tab.type("1")
    tab.go("n", "Sample Seven")  # straight from the field, which is saved first
    tab.press("s", "d")
    tab.type("1")

    tab.go("n", "Sample One")
    tab.press("j", "j", "j", "Enter")
    tab.type("A good name.", "Control+Enter", "a")
    tab.type("-0.5", "Enter", "d")
    tab.type("5", "Enter")

    tab.go("n", "Sample Two")
    tab.go("g", "small")
    tab.press("j", "j", "j", "Space", "d")  # leaves out the third
    tab.type("2", "Escape", "c")
    tab.type("Read the argument.", "Control+Enter")
    tab.shows("#history", "for 2 students")
    for name in ("Two", "Three", "Four"):
        tab.go("n", f"Sample {name}")
        tab.press("d")
        tab.type("3", "Enter")
    tab.press("c")
    tab.type("argu")
    expect(tab.page.get_by_role("option")).to_have_text(["Read the argument."])
    tab.press("ArrowDown", "Enter", "Escape")

    tab.go("n", MARKUP)
    tab.press("d")
    tab.type("0", "Enter")
    tab.go("n", "Sample Eight")
    tab.press("c")
    tab.type("Well done, both.", "Escape", "d")
    tab.type("4", "Enter")
    tab.go("n", "The queue is empty")
    tab.shows("#progress", "11 of 11 done")

    desk.desk.report()
    assert desk.scores() == {
        "s1": "14.5",
        "s2": "5",
        "s3": "5",
        "s4": "3",
        ODD_ID: "0",
        "s6": "11",
        "s7": "11",
        "t1": "14",
        "t2": "14",
        "gone": "0",
    }
    assert desk.scores("term.csv", "total")["s1"] == "85.83"
    assert "double.py, line 3: A good name." in desk.feedback("s1")
    assert all("Read the argument." in desk.feedback(id) for id in ("s2", "s3", "s4"))
    assert "Too close to (a classmate)." in desk.feedback("s6")

    run(publish.command, "--send", "--only", "s1", "--only", "t1")
    published = {name: git(folder / "work" / name, "show", "feedback:hw1.md") for name in ("s1", "team")}
    assert "A good name." in published["s1"]
    assert "Well done, both." in published["team"]
    handed_out = {path.name: path.read_text("utf-8") for path in folder.glob("grades/*/feedback/*")}
    assert not any(
        secret in text for text in (handed_out | published).values() for secret in ("PRIVATE", "31415926")
    )
    assert not any(name in handed_out["s6.html"] + handed_out["s6.txt"] for name in ("Seven", "s7"))


def test_with_a_mouse_a_comment_is_reworded_removed_and_restored(tab, desk):
    page = tab.page
    tab.open()
    page.click("text=Sample Two")
    page.click(".code li i")
    tab.type("First")
    page.get_by_label("Readable code").click()
    tab.type("4")
    page.get_by_label("Comment on line 1").fill("Second")
    page.click("h1")
    tab.shows("#history", "Second")
    assert desk.student("s2").comments == ("double.py, line 1: Second",)
    page.get_by_label("Comment on line 1").fill("")
    page.click("h1")
    page.click("[name=restore]")
    expect(page.get_by_label("Comment on line 1")).to_have_value("Second")

    page.click("text=kept-back and small: wrong-answer")
    page.get_by_label("Adjustment").fill("1")
    page.click("text=Apply to the group")
    tab.shows("#members", "5 / 15")
    page.click("text=Undo for all")
    tab.shows("#members", "4 / 15")
    assert [desk.student(id).adjustment for id in ("s2", "s3", "s4")] == [0, 0, 0]


def test_what_is_typed_outlasts_a_refusal_another_marker_and_a_closed_desk(tab, desk, server):
    page, style = tab.page, tab.page.get_by_label("Readable code")
    tab.open(address("s1"))
    desk.decide("s1", field=style.evaluate("field => field.form.id"), value="2")
    tab.press("d")
    tab.type("4", "Enter", "n")
    tab.shows(".problem", "the mark of 2 for style was decided by Sample TA")
    expect(style).to_be_focused()
    expect(style).to_have_value("4")
    assert desk.student("s1").score == 12
    tab.press("Enter")
    tab.shows("#mark", "14 / 15")

    style.fill("6")
    tab.press("Enter", "c")
    tab.type("Typed meanwhile")
    tab.shows(".problem", "from 0 to 5")
    expect(page.get_by_label("Add a comment")).to_have_value("Typed meanwhile")
    style.press("Escape")
    expect(style).to_have_value("4")
    tab.shows("#history", "Typed meanwhile")

    server.shutdown()
    server.server_close()
    page.get_by_label("Add a private note").fill("Kept in the box")
    tab.press("Escape")
    tab.shows(".problem", "does not answer")
    expect(page.get_by_label("Add a private note")).to_have_value("Kept in the box")


def test_students_text_stays_text_and_every_page_fits_a_phone(tab, desk):
    desk.decide(ODD_ID, field="comment", value=MARKUP)
    page = tab.page
    page.set_viewport_size(PHONE)
    tab.open(address(ODD_ID))
    tab.shows(".code >> nth=0", f"import sys  # {MARKUP}\\u202e")
    tab.shows(".beside >> nth=0", MARKUP)
    page.click("#others summary")
    page.click("text=data.txt")
    tab.shows(".file:has(h3:has-text('data.txt'))", MARKUP)
    page.get_by_label("Add a comment").click()
    tab.shows("[role=option]", MARKUP)
    group = f"/in/hw1/groups/{desk.desk.queue().groups[0][1].key}"
    for path in (
        "/",
        address(ODD_ID),
        "/groups",
        group,
        "/in/hw1/similar",
        "/in/hw1/similar/s6/s7",
        "/markers",
        f"{address(ODD_ID)}/term",
    ):
        tab.open(path)
        assert fits_the_screen(page), path
        assert page.locator("body img, body script").count() == 0


def test_two_markers_work_through_one_class_at_once(tab, browser, desk):
    run(deal.command, "Ada", "Alan")
    shares = {(each.sheet.name, each.student.id): each.student.marker for each in desk.desk.queue().waiting}
    with watched_page(browser, tab.home) as page:
        tabs = {"Ada": tab, "Alan": Tab(page, tab.home)}
        for name, each in tabs.items():
            each.open(**{"as": name})
            each.shows("#shares", f"{name} (you)")
            each.shows("h1", f"{Counter(shares.values())[name]} submissions wait for you")
            each.go("n", "")
        while busy := [each for each in tabs.values() if "/students/" in each.page.url]:
            for each in busy:
                each.press("t")
                each.type("3")
            for each in busy:
                each.go("n", "")
        tab.open()
        tab.shows("#shares", "The whole class 11 of 11 done")
    made = [(book, each.student, each.made.by) for book in ("hw1", "hw2") for each in desk.log(book)]
    assert sorted(made) == sorted((*student, marker) for student, marker in shares.items())
    assert shares["hw1", "t1"] == shares["hw1", "t2"]


def test_with_names_hidden_a_comment_shows_aliases_and_is_stored_with_names(tab, desk):
    desk.decide("s6", field="comment", value="Too close to Seven, Sample.")
    alias = desk.desk.aliases()
    tab.open()
    tab.page.click("text=Hide students’ names")
    tab.page.locator(".name", has_text=alias.label("s6")).click()
    tab.shows("h1", alias.label("s6"))
    tab.page.wait_for_load_state()
    box = tab.page.get_by_label("Comment", exact=True)
    assert box.input_value() == f"Too close to {alias.label('s7')}."
    box.press("End")
    tab.type(" See me.", "Escape", "d")
    tab.type("9", "Enter")
    tab.shows(".problem", f"{alias.label('s6')}: the mark of 9")
    assert desk.student("s6").comments == ("Too close to Sample Seven. See me.",)
    tab.page.click("text=Discard mine")
