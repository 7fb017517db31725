import json
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec import structs

from grader.reports.github import annotations, commands_stopped, step_summary
from grader.reports.gradescope import gradescope_json
from grader.reports.junit import junit_xml
from tests.reports import samples
from tests.support import ROOT

NO_PROGRAM = replace(samples.UNREACHED, status="no-submission", score=0, message="There is no program.")


def parsed(result):
    return ElementTree.fromstring(junit_xml({"wordcount": result}).encode())


def rendered(result):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(step_summary(result))


def test_junit_has_a_case_for_each_check():
    root = parsed(samples.FAILING)
    assert root.attrib == {"tests": "6", "failures": "2", "errors": "0", "skipped": "2"}
    case = root.find(".//testcase[@name='words']")
    assert case.attrib == {"classname": "wordcount", "name": "words", "file": "src/count.py", "line": "7"}
    assert case[0].attrib == {"message": "It counted 3 words of 4.", "type": "wrong-output"}
    assert samples.COMMAND in case[0].text


@pytest.mark.parametrize(("result", "counter"), [(samples.UNREACHED, "errors"), (NO_PROGRAM, "failures")])
def test_a_run_that_judged_nothing_does_not_look_green(result, counter):
    assert parsed(result).get(counter) == "1"
    assert result.message in annotations(result)
    assert result.message in rendered(result)


@given(st.text(st.characters(exclude_categories=())) | st.just(samples.NASTY))
def test_no_text_breaks_the_xml_or_repeats_a_name(text):
    check = structs.replace(samples.WORDS, id=text, message=text, detail=text, file=text, cause=text)
    names = {
        case.get("name") for case in parsed(replace(samples.FAILING, checks=(check, check))).iter("testcase")
    }
    assert len(names) == 2


def test_annotations_point_at_the_line():
    assert annotations(samples.FAILING, "week 1/").splitlines() == [
        "::error file=week 1/src/count.py,line=7,title=words%3A It counts words::It counted 3 words of 4."
        f"%0ATo see it yourself: {samples.COMMAND}%0ATry: Split on any blank.",
        "::error title=lines::It crashed.",
    ]
    assert annotations(samples.PERFECT) == ""


def test_an_annotation_holds_no_second_command():
    check = structs.replace(samples.HOSTILE.checks[0], file="a,line=9::b")
    (line,) = annotations(replace(samples.HOSTILE, checks=(check,))).splitlines()
    assert line.startswith("::error file=a%2Cline=9%3A%3Ab,line=1,title=")
    assert "##[" not in line
    assert line.endswith("%250A")


def test_commands_are_stopped_on_both_streams_and_resume_after_an_error(capsys):
    def misbehave():
        with commands_stopped():
            print("::error::forged")
            print("##[error]forged", end="", file=sys.stderr)
            raise KeyError

    tokens = set()
    for _ in range(2):
        with pytest.raises(KeyError):
            misbehave()
        form = r"::stop-commands::(\w{32})\n::error::forged\n##\[error\]forged\n::\1::\n"
        tokens.add(re.fullmatch(form, capsys.readouterr().out)[1])
    assert len(tokens) == 2


def test_the_step_summary_has_the_table_and_each_failure():
    html = rendered(samples.FAILING)
    assert "<h2>Mark: 10 / 100</h2>" in html
    assert html.count("<tr>") == 7
    assert html.count("│a│b│") == html.count("Too little output.") == 1
    assert samples.COMMAND in html


def test_hostile_text_is_not_markdown():
    html = rendered(samples.HOSTILE)
    ours = {"h2", "h3", "p", "br", "strong", "pre", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(re.findall(r"<(\w+)", html)) <= ours
    assert (html.count("<tr>"), html.count("<pre>")) == (4, 3)


def test_the_step_summary_stays_under_githubs_limit():
    checks = tuple(
        structs.replace(samples.WORDS, id=f"c{each}", detail=f"{each}" + "Δ" * 30_000) for each in range(40)
    )
    summary = step_summary(replace(samples.FAILING, checks=checks))
    assert len(summary.encode()) < 2**20
    assert summary.endswith("The rest is in the log.\n")


def test_gradescope_gets_the_score_and_plain_text():
    report = json.loads(gradescope_json(samples.FAILING))
    assert (report["score"], report["output_format"]) == (10, "text")
    assert {test["output_format"] for test in report["tests"]} == {"text"}
    assert [(test["score"], test["max_score"], test["status"]) for test in report["tests"]] == [
        (10, 10, "passed"),
        (0, 60, "failed"),
        *[(0, 10, "failed")] * 3,
        (0, 0, "passed"),
    ]
    assert report["tests"][3]["output"] == "Skipped. Too little output."
    assert "s02" not in json.dumps(report)


def test_gradescope_is_told_that_no_score_is_not_a_zero():
    report = json.loads(gradescope_json(samples.UNREACHED))
    assert report["output"].startswith("NOT GRADED.")
    assert "It asks for a password." in report["output"]
    assert report["tests"][0]["name"] == "Not graded"
    assert report["extra_data"]["score"] is None


def test_the_students_reports_need_nothing_of_the_class():
    modules = "terminal, junit, github, gradescope"
    script = f"import sys; from grader.reports import {modules}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split())
    of_the_class = ("output_folder", "overview", "pages", "summary")
    assert not loaded & {"jinja2", "grader.assignments", *(f"grader.reports.{name}" for name in of_the_class)}
