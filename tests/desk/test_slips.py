"""In Chromium: what is saved is what the page shows, an action happens once, and nothing typed is lost."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from grader.desk.forms import field_name
from grader.desk.tags import tag
from tests.desk.course import COPIED, FILES, RIGHT, address, grade_course
from tests.git_support import commit, write_files

STYLE = field_name("rubric", "style")


def test_a_comment_goes_to_those_whom_the_tick_names_when_it_is_left(tab, desk):
    page = tab.page
    tab.open(address("t1"))
    page.get_by_label("Add a comment").fill("By mouse")
    page.locator("#new-comment label").click(position={"x": 90, "y": 8}, delay=50)  # on the words
    page.click("h1")
    tab.shows("#history", "By mouse")
    tab.press("c")
    tab.type("By keyboard", "Shift+Tab", "Space", "Escape")
    tab.shows("#history", "By keyboard")
    assert [each.student for each in desk.log()] == ["t1", "t1"]

    tab.press("c")
    tab.type("Too late", "Escape")
    tab.shows("#history", "comment for the team Too late")
    assert desk.student("t2").comments == ("Too late",)
    page.locator("form:has(textarea:text-is('Too late')) [name=team]").uncheck()
    tab.shows("#history .undone", "Too late")
    assert desk.student("t1").comments == ("By mouse", "By keyboard", "Too late")
    assert desk.student("t2").comments == ()


def test_a_group_spares_an_adjustment_keeps_its_ticks_and_acts_once(tab, desk, monkeypatch):
    page, times = tab.page, (datetime(2030, 1, 1, 9, minute, tzinfo=UTC) for minute in range(60))
    monkeypatch.setattr("grader.model.decisions.now", times.__next__)  # a batch is known by its time
    desk.decide("s2", field="adjust", value="9")
    tab.open(desk.group_of("s2"))

    def ticks():
        return page.locator("[name=member]").evaluate_all("all => all.map(each => each.checked)")

    assert ticks() == [False, True, True]
    tab.shows(".member >> nth=0", "Their own adjustment of +9 would be replaced by the group’s.")
    page.get_by_label("Include Sample Four").uncheck()
    page.get_by_label("Adjustment").fill("2")
    page.get_by_label("A comment for each").fill("Once")
    page.dblclick("text=Apply to the group")
    tab.shows("#history", "for 1 student")
    assert (ticks(), tab.texts("#status, .problem")) == ([False, True, False], ["Saved"])
    assert [(each.student, each.kind) for each in desk.log()[1:]] == [("s3", "adjust"), ("s3", "comment")]

    page.get_by_label("Include Sample Two").check()
    page.get_by_label("Adjustment").fill("1")
    tab.press("Control+Enter")
    tab.shows("#notices", "This replaced s2’s adjustment of +9 by Sample TA and s3’s")
    page.dblclick("#history button >> nth=0", delay=150)  # the next button moves under the pointer
    expect(page.locator("#history button")).to_have_count(1)
    assert [desk.student(id).adjustment for id in ("s2", "s3", "s4")] == [9, 2, 0]


def test_a_double_click_and_a_stray_letter_change_nothing_else(tab, desk):
    page, style = tab.page, tab.page.get_by_label("Readable code")
    desk.decide("s6", field=STYLE, value="4")
    tab.open(address("s6"))
    page.dblclick("[name=seen]")
    tab.shows("#why", "Nothing waits")
    page.dblclick("text=Undo the last")
    tab.shows("#why", "Needs a look")
    tab.shows("#notices", "Taken back: seen by Sample TA.")
    for slip in ("null", "1e1", "3u"):
        tab.press("d")
        expect(style).to_be_focused()  # and not a check, though nothing waits
        tab.type(slip, "Enter")
        tab.shows(".problem", f'"{slip}" is not a plain number')
        style.press("Escape")
        expect(style).to_have_value("4")
    assert [(each.kind, bool(each.undone)) for each in desk.log()] == [("rubric", False), ("seen", True)]
    tab.shows("h1", "Sample Six")


def test_words_outlast_a_failed_save_until_they_are_saved_or_discarded(tab, desk):
    page, box = tab.page, tab.page.get_by_label("Add a comment")
    tab.open(address("s2"))
    page.route("**/students/s2?*", lambda route: route.abort())
    box.fill("Hard-won words")
    tab.press("Escape")
    tab.shows(".problem", "does not answer")
    box.press("Escape")
    tab.press("n")
    expect(box).to_be_focused()
    expect(box).to_have_value("Hard-won words")
    page.unroute("**/students/s2?*")
    page.click("text=Try again")
    tab.shows("#history", "Hard-won words")

    saved = page.get_by_label("Comment", exact=True)
    desk.decide("s2", field="comment", rewords="1", value="Theirs")
    saved.fill("Mine")
    tab.press("Escape")
    tab.shows(".problem", "Theirs")
    saved.press("Escape")
    expect(saved).to_have_value("Mine")
    page.click("text=Discard mine")
    expect(saved).to_have_value("Theirs")
    assert desk.student("s2").comments == ("Theirs",)


def test_a_total_is_final_while_the_rubric_is_open(tab, desk):
    tab.open(address("s2"))
    tab.press("t")
    tab.type("7", "Enter")
    tab.shows("#mark", "7 / 15")
    tab.open(f"{address('s2')}/feedback")
    assert not any(words in tab.page.inner_text("body") for words in ("yet to mark", "Needs review"))
    desk.desk.report()
    assert desk.scores(column="status")["s2"] == "graded"


def test_the_class_report_has_the_courses_name_and_the_classs_limit(tab, folder, monkeypatch):
    grade_course(monkeypatch, "--assignment", "hw1", "--only", "s1", "--cpu-limit", "77")
    tab.page.set_content((folder / "grades/hw1/index.html").read_text("utf-8"))
    assert tab.texts("h1") == ["hw1"]  # its assignment is called "double"
    tab.shows("#settings", "cpu_seconds 10,")
    tab.shows("#other-settings", "Graded under other settings: s1. limits: cpu_seconds 77")


def test_after_a_regrade_comments_copies_and_causes_are_of_the_right_work(tab, desk, folder, monkeypatch):
    page = tab.page
    desk.decide("s1", field="comment", file=tag("double.py"), line="3", value="A good name.")
    earlier = desk.student("s1").commit[:7]
    commit(folder / "work/s1", {"double.py": f"# Moved down\n{RIGHT}"})
    sample = RIGHT + "".join(f"spare = {{{n}: ({n + 50}, {n + 90})}}\n" for n in range(20))
    write_files(
        folder,
        {
            "class.csv": FILES["class.csv"].replace("Sample Four", "Przykład Żółty"),
            "work/wrong2/double.py": f"import os\n{COPIED}",  # scores as high against s6 as s7 does
            "work/wrong3/double.py": sample,
            "work/wrong4/double.py": "print(\n",
            "double/samples/right/long/double.py": f"# The sample\n{sample}",
        },
    )
    grade_course(monkeypatch, "--assignment", "hw1")

    tab.open(address("s1"))
    tab.shows("#comments", f"line 3 of earlier work ({earlier})")
    page.get_by_label("Comment", exact=True).fill("A fine name.")
    tab.press("Escape")
    tab.shows("#history", "A fine name.")
    assert page.locator(".code textarea").count() == 0
    assert desk.student("s1").comments == (
        f"About your earlier work ({earlier}), double.py, line 3: A fine name.",
    )

    tab.open()
    for text in ("SyntaxError", "przyklad zolty"):
        tab.press("/")
        page.fill("[name=q]", text)
        tab.go("Enter", "wait")
        assert tab.texts(".entry .name > bdi") == ["Przykład Żółty"]
    tab.press("Escape", "j")
    tab.go("Enter", "Przykład")
    tab.go("p", "wait")
    tab.shows(":focus", "Przykład")

    tab.open(address("s6"))
    tab.shows("#why", "handed in by s6, s7")
    tab.go("b", "Alike by")
    assert tab.texts(".sides > div > h2") == ["Sample Six s6", "Sample Seven s7"]
    tab.open(address("s3"))
    tab.go("b", "The same as")
    tab.shows("#why", "the sample right/long")
    tab.shows("#right-side", "# The sample")
    tab.press("s")
    tab.shows("#why", "Seen: ")
    assert desk.student("s3").review == ()
    tab.go("n", "Alike by")


def test_copies_are_settled_side_by_side(tab, desk):
    page = tab.page
    tab.open("/in/hw1/similar/s6/s7")
    tab.press("a")
    tab.type("-5", "Enter")
    page.locator("#right-side").get_by_label("Total").fill("0")
    page.locator("#right-side").get_by_label("Add a comment").fill("See me.")
    tab.press("Escape")
    tab.shows("#right-history", "See me.")
    expect(page.locator("#right-side").get_by_label("Add a comment")).to_have_value("")
    tab.press("s")
    tab.shows("#why", "Seen: The same program")
    six, seven = desk.student("s6"), desk.student("s7")
    assert (six.adjustment, six.override, six.comments, six.review) == (-5, None, (), ())
    assert (seven.adjustment, seven.score, seven.comments, seven.review) == (0, 0, ("See me.",), ())
    tab.go("n", "Sample One")  # no copy is left


def test_seen_for_both_is_undone_for_both(tab, desk):
    before = [desk.student(id).review for id in ("s6", "s7")]
    tab.open("/in/hw1/similar/s6/s7")
    tab.press("s")
    tab.shows("#why", "Seen: The same program")
    tab.press("u")
    tab.shows("#why", "Seen, for both")
    assert [desk.student(id).review for id in ("s6", "s7")] == before


def test_the_term_has_each_mark_with_all_that_was_ever_decided(tab, desk):
    for points in ("2", "5"):
        desk.decide("s1", field=STYLE, value=points)
    desk.decide("s1", field="adjust", value="-1")
    desk.decide("s1", undo="3")
    tab.open(address("s1"))
    tab.go("h", "Sample One")
    tab.shows("#total tfoot", "No mark yet for hw2")
    desk.decide("s1", book="hw2", field="score", value="6")
    page = tab.page
    page.reload()
    assert tab.texts("#total tr")[1:] == ["hw1 15 / 15 – 50 / 50", "hw2 6 / 10 – 30 / 50", "Total 80 / 100"]
    first, second, third = tab.texts("#part-1 .decisions li")
    assert ("replaced" in first, "Sample TA" in second, "undone by Sample TA" in third) == (True, True, True)
    assert tab.texts("#part-1 s") == ["mark of 2 for style", "adjustment of -1"]
    assert tab.texts("#part-1 .changes li")[1].startswith("12 → 15")
    desk.desk.report()
    assert desk.scores("term.csv", "total")["s1"] == "80"
