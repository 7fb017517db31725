import html
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.model.results import Override, Results, StudentResult
from grader.reports.markdown import feedback_files
from grader.reports.privacy import Classmates, for_team
from tests.reports import samples

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered(result, assignment="essay"):
    return MARKDOWN.render(feedback_files(result, assignment, "a.md", "my pictures")["a.md"].decode())


def test_hostile_text_adds_no_element_and_no_picture():
    page = rendered(replace(samples.HOSTILE, comments=(samples.NASTY,)), samples.NASTY)
    ours = "h1 h2 h3 p br hr strong pre code table thead tbody tr th td ul li img"
    assert set(re.findall(r"<(\w+)", page)) == set(ours.split())
    assert re.findall(r'<img src="(.*?)"', page) == ["my%20pictures/1.svg", "my%20pictures/2.svg"]
    assert not samples.has_control_characters(page)


@given(
    st.lists(st.sampled_from([*"\\`*_[]()<>&|~#!-+=.:1 a", "    ", "&amp;", "---"]), min_size=1).map("".join)
)
def test_a_note_reads_as_it_was_written(text):
    last = rendered(StudentResult(score=0, notes=(f"{text} end",))).splitlines()[-1]
    assert html.unescape(re.fullmatch(r"<p>([^<]*)</p>", last)[1]) == f"{text} end".strip()


def test_classmates_are_not_named_but_the_student_and_plain_numbers_are():
    said = "Sample One (s01) copied 7 lines from S02, sample former and Three Sample, not s020."
    student = replace(samples.FAILING, override=Override(0, said), comments=(said,))
    results = replace(samples.CLASS, students=(*samples.CLASS.students, StudentResult(id="7")))
    shown = Classmates(results).hidden_from(student)
    expected = (
        "Sample One (s01) copied 7 lines from (a classmate), (a classmate) and (a classmate), not s020."
    )
    assert (shown.override.reason, shown.comments) == (expected, (expected,))
    assert Classmates(Results("essay", "none")).hidden_from(student) == student


@pytest.mark.parametrize("written", ["Sámple, Zoë", "zoe  SAMPLE", "Zoe\u0308\nSample", "ΔΕΙΓΜΑ ΝΙΚΟΣ"])
def test_a_classmate_is_known_however_the_name_is_written(written):
    others = StudentResult(id="a", name="Zoë Sámple"), StudentResult(id="b", name="Νίκος Δείγμα")
    classmates = Classmates(Results("essay", "none", students=others))
    assert classmates.hidden(f"Ask {written}, ß.", samples.FAILING) == "Ask (a classmate), ß."


def test_a_team_has_no_mark_while_its_work_is_open_or_differs():
    settled_for_one = replace(samples.FAILING, unjudged=5, override=Override(10, ""))
    assert for_team([settled_for_one], "Owls").score is None
    assert for_team([samples.FAILING, replace(samples.FAILING, commit="other")], "Owls") is None
