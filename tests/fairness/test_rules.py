"""The rules of a fair mark, on the samples of an instructor's own assignment."""

import csv
import io
from functools import cache
from pathlib import Path

import pytest

from grader.model.results import Results
from grader.pipeline import grade_submission
from grader.reports import overview
from grader.reports.github import annotations, step_summary
from grader.reports.grades_csv import grades_csv
from grader.reports.gradescope import gradescope_json
from grader.reports.junit import junit_xml
from grader.reports.lines import feedback_text
from grader.reports.pages import index_page, student_page
from grader.repos.folder import read_folder
from grader.search.claims import verdict
from tests.formats.folder.folders import plan_for

FOLDER = Path(__file__).with_name("modes")
SAMPLES = {path.name: path for path in FOLDER.glob("samples/*/*")}


@cache
def plan():
    return plan_for(FOLDER, cpu_limit=0.3)


@cache
def result_of(name):
    return grade_submission(plan(), read_folder(SAMPLES[name]))


def told(name):
    return " ".join(feedback_text(result_of(name), "modes").split())


@pytest.mark.parametrize("name", sorted(SAMPLES))
def test_each_sample_gets_its_verdict(name):
    assert verdict(result_of(name)) == SAMPLES[name].parent.name


def test_one_fault_is_told_once_and_counted_once():
    assert told("syntax-error").count("Python cannot read") == 1
    assert "The same fault fails two, three, doubles and triples." in told("syntax-error")
    assert "no program needs" not in told("syntax-error")
    assert len(overview.mistakes([result_of("syntax-error")])) == 1
    assert annotations(result_of("syntax-error")).count("::error") == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("unused-import", "imports graphviz"),
        ("utf-16", "Save it as UTF-8"),
        ("press-enter", "The answer was right"),
    ],
)
def test_a_near_miss_is_named_and_listed(name, cause):
    assert told(name).count(cause) == 1
    assert len(result_of(name).review) == 1


@pytest.mark.parametrize(
    "name", ["plainly-wrong", "syntax-error", "crashes-in-one-mode", "in-another-folder", "last-week"]
)
def test_a_plain_failure_is_not_listed(name):
    assert not overview.needs_a_look(result_of(name))


def test_full_marks_under_another_name_are_told_and_not_listed():
    assert told("under-another-name").count("Your program is at hw2/paths.py") == 1
    assert "Mark: 10 / 10" in told("under-another-name")
    assert not overview.needs_a_look(result_of("under-another-name"))


def test_a_place_that_costs_nothing_is_not_called_a_failure():
    assert "Mark: 10 / 10" in told("in-another-folder")
    assert "FAIL" not in told("in-another-folder")


@pytest.mark.parametrize("name", ["hexadecimal", "vague"])
def test_what_a_check_cannot_tell_is_neither_earned_nor_lost(name):
    result = result_of(name)
    assert (result.score, result.earned, result.unjudged, result.failures) == (None, 6, 4, ())
    results = Results("modes", "none", students=(result,))
    for report in (
        told(name),
        student_page(result, "modes"),
        index_page(results),
        gradescope_json(result),
        junit_xml({"modes": result}),
        annotations(result),
        step_summary(result).replace("\\", ""),
    ):
        assert "6 earned, 0 lost, 4 wait for a person" in report
    [row] = csv.DictReader(io.StringIO(grades_csv(results).decode("utf-8-sig")))
    assert [row[column] for column in ("score", "earned", "unjudged", "doubles", "triples")] == [
        "",
        "6",
        "4",
        "3",
        "",
    ]


def test_the_evidence_stands_beside_what_waits():
    assert "not in decimal. To see it yourself: python count_paths.py b 10" in told("hexadecimal")
