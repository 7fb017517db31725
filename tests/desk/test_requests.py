"""What the desk shows, saves and refuses, without a browser."""

import gc
import json
import re
import shutil
import signal
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

from grader.classroom.records import read_marks
from grader.classroom.run import RosterRun
from grader.cli import deal, mark, review
from grader.desk.forms import field_name
from grader.desk.tags import tag
from grader.errors import InputError
from tests.desk.course import RIGHT, TOKEN, OpenDesk, address, grade_course, hidden_values, run, words
from tests.git_support import commit, write_files

STYLE, SMALL = field_name("rubric", "style"), field_name("check", "small")


def test_the_queue_spans_the_course_with_the_most_urgent_first(desk):
    def listed(**query):
        return re.findall(r'class="entry" href="/in/(\w+)/students/([^?]+)', desk.get("/", **query).text)

    assert listed()[:5] == [("hw1", "gone"), ("hw2", "s1"), ("hw1", "s6"), ("hw1", "s7"), ("hw1", "s1")]
    text = words(desk.get("/"))
    assert "run grade --assignment hw1 --only gone" in text
    assert "could not judge rhymes and scans, worth 10" in text
    assert "was handed in by s6, s7" in text
    assert "Left to mark: Readable code." in text
    assert listed(only="hw2") == [("hw2", "s1")]
    assert listed(q="RED nine") == [("hw1", "t2")]
    desk.decide("t1", field=STYLE, value="5")
    assert sorted(listed(show="done")) == [("hw1", "t1"), ("hw1", "t2")]
    assert "2 of 11 done" in words(desk.get("/"))


def test_staff_see_a_hidden_case_and_the_preview_of_the_feedback_does_not(desk):
    desk.decide("s2", field="note", value="PRIVATE")
    screen = words(desk.get(address("s2")))
    assert all(each in screen for each in ("double.py 31415926", "Hidden case", "PRIVATE"))
    assert "6283185" in screen
    preview = words(desk.get(f"{address('s2')}/feedback"))
    assert "On a hidden case" in preview
    assert not any(each in preview for each in ("31415926", "6283185", "PRIVATE"))


def test_without_the_cache_marks_can_still_be_given(desk, folder):
    shutil.rmtree(folder / "grades/hw1/.cache")
    assert "Their files are not at hand" in words(desk.decide("s2", field=STYLE, value="1"))
    assert desk.student("s2").score == 1
    assert "No two programs" in words(desk.get("/in/hw1/similar"))


def test_pairs_are_found_in_the_files_that_another_version_kept(desk, folder):
    for path in folder.glob("grades/hw1/.cache/*.code"):
        path.unlink()
    assert "/in/hw1/similar/s7/s6?" in desk.get(f"{address('s7')}/closest").location
    listing = desk.get("/in/hw1/similar").text
    assert ("similar/s6/s7" in listing, "similar/t1/t2" in listing) == (True, False)


@pytest.mark.parametrize(
    ("token", "headers"),
    [
        ("", {}),
        (TOKEN[:-1], {}),
        ("ü", {}),
        (TOKEN, {"Host": "example.invalid"}),
        (TOKEN, {"Host": "localhost.example.invalid:80"}),
        (TOKEN, {"Origin": "http://example.invalid"}),
        (TOKEN, {"Origin": "http://localhost:1"}),
        (TOKEN, {"Origin": "null"}),
        (TOKEN, {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}),
    ],
)
def test_a_request_without_the_token_or_from_another_site_is_refused(desk, folder, token, headers):
    form = hidden_values(desk.get(address("s1")).text) | {"field": STYLE, "value": "5"}
    for method, path in [
        ("GET", "/"),
        ("GET", "/static/keys.js"),
        ("GET", "/nothing"),
        ("POST", address("s1")),
    ]:
        reply = desk.client.open(
            path, method=method, data=form, headers=headers, query_string={"token": token}
        )
        assert reply.status_code == 403
        assert "Sample" not in reply.text
        assert TOKEN not in reply.text
    assert not (folder / "grades/hw1/decisions.json").exists()


def test_a_link_from_elsewhere_opens_the_front_page_alone(desk):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    replies = [desk.client.get(f"{path}?token={TOKEN}", headers=headers) for path in ("/", address("s1"))]
    assert [each.status_code for each in replies] == [200, 403]
    assert "frame-ancestors 'none'" in replies[0].headers["Content-Security-Policy"]


def test_a_refused_form_changes_nothing(desk, folder):
    for data, cause in [
        ({"field": STYLE, "value": "5.5"}, "from 0 to 5"),
        ({"field": STYLE, "value": "nan"}, "not a plain number"),
        ({"field": "adjust", "value": "--1"}, "not a plain number"),
        ({"field": "comment", "value": "x" * 20_001}, "at most 20,000"),
        ({"field": "comment", "value": "x", "file": tag("double.py"), "line": "0"}, "counted from 1"),
        ({"field": "comment", "value": "x", "file": tag("../secret"), "line": "1"}, "out of date"),
        ({"field": "comment", "value": "x", "rewords": "7"}, "out of date"),
        ({"field": "setting", "value": "1"}, "out of date"),
        ({"field": STYLE, "value": "1", "latest": ""}, "out of date"),
        ({"undo": "7"}, "no decision 7"),
    ]:
        reply = desk.decide("s1", **data)
        assert (reply.status_code, cause in words(reply)) == (400, True), data
    assert not (folder / "grades/hw1/decisions.json").exists()
    for path in (address("nobody"), address("s1", "hw9"), "/in/hw1/groups/0", "/in/hw1/similar/s1/gone"):
        assert desk.get(path).status_code == 404


def test_an_old_page_adds_to_what_others_decided_and_overwrites_none_of_it(desk):
    old = desk.get(address("t1")).text
    run(mark.command, "t2", "--assignment", "hw1", "--rubric", "style=2", "--comment", "Theirs")
    assert desk.decide("t1", old, field="adjust", value="+1").status_code == 200
    assert [desk.decide("t1", old, field=STYLE, value=each).status_code for each in ("4", "")] == [409, 409]
    for _ in range(2):  # sent twice
        desk.decide("t1", old, field="comment", value="Ours\r\ntoo", team="on")
    assert (desk.student("t1").score, desk.student("t2").comments) == (13, ("Theirs", "Ours\ntoo"))
    assert len(desk.desk.books["hw1"].sheet().decisions_on(desk.student("t1"))) == 3
    desk.decide("t1", field=STYLE, value="3")
    desk.decide("t1", field=STYLE, value="")
    assert (desk.student("t1").score, desk.student("t2").score) == (None, None)


def test_a_page_from_before_a_regrade_decides_about_the_work_that_it_showed(desk, folder, monkeypatch):
    old, group = desk.get(address("s1")).text, desk.group_of("s2")
    old_group = hidden_values(desk.get(group).text)
    commit(folder / "work/s1", {"double.py": "print(4)\n"})
    write_files(folder, {"work/wrong4/double.py": RIGHT})
    grade = RosterRun.grade

    def grade_while_staff_write(run, *args):
        with ThreadPoolExecutor(2) as staff:
            desks = [desk, OpenDesk(folder)]
            sent = staff.map(lambda n: desks[n % 2].decide("s3", field="comment", value=str(n)), range(6))
            grade(run, *args)
            assert {reply.status_code for reply in sent} == {200}
            desks[1].desk.report()

    monkeypatch.setattr(RosterRun, "grade", grade_while_staff_write)
    grade_course(monkeypatch, "--assignment", "hw1")
    assert sorted(desk.student("s3").comments) == list("012345")

    text = words(desk.decide("s1", old, field=STYLE, value="5"))
    assert "Other work has been graded since" in text
    assert "The work has changed since the mark of 5 for style" in text
    desk.decide("s1", old, seen="yes")
    assert (desk.student("s1").score, len(desk.student("s1").review)) == (9, 1)
    desk.decide("s1", field=STYLE, value="5")
    assert desk.student("s1").review == ()
    assert desk.post(group, old_group | {SMALL: "1", "member": tag("s2")}).status_code == 409
    desk.desk.report()
    assert desk.scores()["s1"] == "9"


def test_a_groups_decision_reaches_other_pages_passes_over_the_decided_and_is_undone(desk, monkeypatch):
    monkeypatch.setattr("grader.desk.views._ROWS", 1)
    group = desk.group_of("s2")
    desk.decide("s3", field=SMALL, value="3")
    page = desk.get(group)
    assert "Also the 1 undecided on other pages" in words(page)
    form = hidden_values(page.text) | {SMALL: "1", "comment": "Close.", "member": tag("s2"), "others": "on"}
    assert desk.post(group, form | {"adjust": "99"}).status_code == 400
    desk.post(group, form)
    assert [desk.student(id).earned for id in ("s2", "s3", "s4")] == [1, 3, 1]
    numbers = re.findall(r'name="undo" value="(\d+)"', desk.get("/groups").text)
    desk.post("/groups", {"book": "hw1", "undo": numbers})
    students = [desk.student(id) for id in ("s2", "s3", "s4")]
    assert [(each.earned, each.comments) for each in students] == [(0, ()), (3, ()), (0, ())]


def test_seen_for_a_group_answers_only_the_reason_that_it_shares(desk, folder):
    path = folder / "grades/hw1/findings.json"
    findings = json.loads(path.read_bytes())
    next(each for each in findings["students"] if each["id"] == "s6")["about_repository"].append("Theirs.")
    path.write_text(json.dumps(findings))
    group = desk.group_of("s6")
    desk.post(group, hidden_values(desk.get(group).text) | {"seen": "on", "member": [tag("s6"), tag("s7")]})
    assert (desk.student("s6").review, desk.student("s7").review) == (("Theirs.",), ())


def test_a_decision_counts_before_its_reports_are_written(desk, folder, monkeypatch):
    monkeypatch.setattr(desk.desk, "report_soon", lambda: None)  # as if the desk were killed
    desk.decide("s1", field=STYLE, value="5")
    desk.decide("s1", field="comment", value="Saved.")
    assert (desk.scores()["s1"], read_marks(folder / "grades/hw1").students[0].score) == ("", 15)
    OpenDesk(folder).desk.report()
    assert (desk.scores()["s1"], desk.scores("term.csv", "hw1")["s1"]) == ("15", "15")
    assert "Saved." in desk.feedback("s1")


def test_reports_follow_by_themselves_and_a_failure_to_write_them_is_shown(desk, folder):
    def save_and_wait(points):
        desk.decide("s1", field=STYLE, value=points)
        desk.desk._timer.join()

    spreadsheet = folder / "grades/term.csv"
    spreadsheet.unlink()
    spreadsheet.mkdir()
    save_and_wait("5")
    assert "the reports are behind. Cannot write" in words(desk.get("/"))
    spreadsheet.rmdir()
    save_and_wait("4")
    assert desk.scores("term.csv", "hw1")["s1"] == "14"
    assert "behind" not in words(desk.get("/"))


def test_the_command_listens_on_loopback_and_leaves_the_reports_written(folder):
    assert "grade review --out grades/hw1" in (folder / "grades/hw1/index.html").read_text("utf-8")
    command = [sys.executable, "-m", "grader", "review", "--out", "grades/hw1", "--by", "Sample TA"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = urlsplit(server.stdout.readline().split()[-1])
            assert "10 submissions" in server.stdout.readline()
            assert [each.laddr for each in psutil.Process(server.pid).net_connections()] == [
                ("127.0.0.1", url.port)
            ]
            with closing(HTTPConnection(url.netloc)) as connection:
                form = urlencode({"latest": 0, "field": "score", "value": 7})
                kind = {"Content-Type": "application/x-www-form-urlencoded"}
                connection.request("POST", f"{address('gone')}?{url.query}", form, kind)
                assert connection.getresponse().status == 200
            server.send_signal(signal.SIGTERM)
            assert server.wait(60) == 130
        finally:
            server.kill()
    assert "gone,Sample Ten,7," in (folder / "grades/term.csv").read_text("utf-8")
    assert '"by": "Sample TA"' in (folder / "grades/hw1/decisions.json").read_text("utf-8")


def test_a_class_that_has_not_been_graded_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="Grade the class first"):
        run(review.command)


def test_a_request_that_is_sent_twice_acts_once_and_does_not_fail(desk):
    page, group = desk.get(address("s6")).text, desk.group_of("s2")
    form = hidden_values(desk.get(group).text) | {SMALL: "1", "comment": "Close.", "member": tag("s2")}
    for send in (
        lambda: desk.decide("s6", page, seen="yes"),
        lambda: desk.decide("s6", page, undo="1"),
        lambda: desk.post(group, form),
    ):
        assert [send().status_code, send().status_code] == [200, 200]
    assert [(each.kind, bool(each.undone)) for each in desk.log()] == [
        ("seen", True),
        ("check", False),
        ("comment", False),
    ]


def test_what_a_decision_replaces_is_said_unless_it_is_ones_own_number_in_that_field(desk):
    run(mark.command, "s2", "--assignment", "hw1", "--rubric", "style=2", "--by", "Sample Lecturer")
    told = [words(desk.decide("s2", field=STYLE, value=points)) for points in ("3", "4")]
    assert "This replaced s2’s mark of 2 for style by Sample Lecturer." in told[0]
    assert "This replaced" not in told[1]
    desk.decide("s2", undo="3")
    assert "This replaced s2’s mark of 3 for style" in words(desk.decide("s2", restore="3"))
    told = words(desk.decide("s2", field=STYLE, value=""))
    assert "Taken back: mark of 2 for style by Sample Lecturer." in told


def test_a_desk_follows_what_others_decide_without_working_out_the_class_again(desk, folder):
    book, other = desk.desk.books["hw1"], OpenDesk(folder)
    index = book.sheet().index
    for change in (
        lambda: other.decide("t1", field=STYLE, value="4"),
        lambda: run(deal.command, "Ada", "Alan"),
        lambda: run(mark.command, "t2", "--assignment", "hw1", "--undo", "1"),
    ):
        change()
        other.desk.report()
        assert book.markbook.marks().results == read_marks(folder / "grades/hw1")
        assert book.sheet().index is index


def test_a_class_that_was_graded_again_is_not_kept_in_memory(desk, folder, monkeypatch):
    for path in ("/", address("s2"), desk.group_of("s2")):
        desk.get(path, q="sample")
    earlier = weakref.ref(desk.desk.books["hw1"].sheet().marks.register)
    write_files(folder, {"work/wrong2/double.py": RIGHT})
    grade_course(monkeypatch)
    desk.get("/")
    gc.collect()
    assert earlier() is None
