"""[[tests]] with a command of the instructor's that writes TAP or JUnit XML."""

import re

import pytest

from grader.errors import InputError
from grader.formats.folder.reader import read_definition
from grader.formats.suites.own_harness.junit_xml import read_junit_xml
from grader.formats.suites.own_harness.tap import read_tap
from tests.formats.folder.folders import DOUBLE, causes, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import ROOT

PAGE = (ROOT / "docs/set-work/harnesses.md").read_text("utf-8")
EXAMPLE = dict(re.findall(r"^`double/(\S+)`:\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
HEAD = 'name = "double"\nprogram = "double.py"\nreference = "solution.py"\n[[tests]]\n'

TAP = """\
TAP version 14
ok
\x1b[32mok 1 - adds\x1b[0m
not ok 2 adds
  ---
  expected: 3
  ...
# Subtest: issue 7
    not ok 1 - inner
    1..1
not ok 3 - issue \\# 7 # time=3ms
#   got 4
ok 4 # SKIP no network
not ok 5 - later # todo
okay then
1..5
"""


@pytest.mark.parametrize("text", [TAP, "\ufeff" + TAP.replace("\n", "\r\n")])
def test_tap(text):
    outcomes = read_tap(text)
    assert [(each.name, each.state, each.account or each.message) for each in outcomes.events] == [
        ("adds", "passed", ""),
        ("adds #2", "failed", "expected: 3"),
        ("issue # 7", "failed", "got 4"),
        ("test 4", "skipped", "no network"),
        ("later", "skipped", ""),
    ]
    assert (outcomes.flaw, outcomes.has_two_authors) == ("", False)


@pytest.mark.parametrize(
    ("text", "flaw", "is_forged"),
    [
        ("All passed.", "no `ok`", False),
        ("ok 1", "no plan", False),
        ("1..2\nok 1", "its plan is 1..2, but it has 1", False),
        ("1..2\nok 1\nBail out! No disk\nok 2", "Bail out! No disk", False),
        ("1..1\nok 1 - a\nnot ok 1 - a", "two tests with one number", True),
        ("1..1\nok - a\nnot ok - a", "it has 2", True),
    ],
)
def test_tap_that_is_not_whole(text, flaw, is_forged):
    outcomes = read_tap(text)
    assert flaw in outcomes.flaw
    assert outcomes.has_two_authors == is_forged


XML = """<?xml version="1.0" encoding="{}"?>
<testsuite><testcase classname="Sum" name="αdds"/><testsuite>
<testcase name="b"><failure message="3 != 4">at line 2</failure></testcase>
<testcase name="b"><skipped/><error/></testcase><testcase name="c"><skipped message="later"/></testcase>
</testsuite></testsuite>
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-7"])
def test_junit_xml(encoding):
    events = read_junit_xml(XML.format(encoding).encode(encoding)).events
    assert [(each.name, each.state, each.message, each.account.strip()) for each in events] == [
        ("Sum.αdds", "passed", "", ""),
        ("b", "failed", "3 != 4", "at line 2"),
        ("b #2", "failed", "", ""),
        ("c", "skipped", "later", ""),
    ]


@pytest.mark.parametrize(
    ("content", "flaw"),
    [
        (None, "did not write it"),
        (b"<testsuite><testcase", "not XML"),
        (XML.format("nonsense").encode(), "not XML"),
        (b"<html/>", "does not begin with"),
        (b"<testsuites/>", "no <testcase>"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "entities"),
    ],
)
def test_xml_that_is_no_report(content, flaw):
    assert flaw in read_junit_xml(content).flaw


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('command = ["sh", "x"]', "tests 1: report: goes with `command`"),
        ('file = "solution.py"\nreport = "tap"', "report: goes with `command`"),
        ('command = ["sh", "x"]\nreport = "junit"', 'must be "tap", or the relative path'),
        ('command = ["sh", "x"]\nreport = "out/*.xml"', "of one .xml file"),
        ('command = ["sh x"]\nreport = "tap"', "give each word by itself"),
    ],
)
def test_a_mistake_in_the_table_is_named(tmp_path, keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_definition(write_assignment(tmp_path, HEAD + keys))


def test_the_manuals_example_gives_each_test_its_points_in_the_kit_too(tmp_path):
    plan = plan_for(write_files(tmp_path, EXAMPLE))
    kit = plan_for(write_files(tmp_path / "kit", plan.source.kit_files()) / "assignment")
    assert graded(plan, DOUBLE).score == 4
    result = graded(kit, "print(0)", {"check.sh": "echo 1..2; echo ok 1 doubles 0; echo ok 2 doubles 4"})
    [failure] = result.failures
    assert (result.score, failure.title, failure.command) == (1, "doubles 4", "sh check.sh")
    assert "expected 8" in failure.detail


def test_a_crash_costs_only_the_tests_that_were_not_reported(tmp_path):
    script = "print('1..2\\nok 1 - starts', flush=True)\nimport double\nprint('ok 2 - loads')"
    toml = HEAD + 'command = ["python", "run.py"]\nfiles = ["run.py"]\nreport = "tap"'
    plan = plan_for(write_assignment(tmp_path, toml, {"run.py": script, "solution.py": "pass"}))
    assert causes(graded(plan, "import os\nos.abort()")) == {"loads": "crash"}
    assert set(causes(graded(plan, "print('ok 2 - loads')")).values()) == {"faked-pass"}


WRITES_XML = """\
import double
inside = "" if double.twice(4) == 8 else '<failure message="not 8"/>'
open("report.xml", "w").write(f'<testsuite><testcase name="four">{inside}</testcase></testsuite>')
"""


def test_a_committed_report_earns_nothing(tmp_path):
    toml = HEAD + 'command = ["python", "run.py"]\nfiles = ["run.py"]\nreport = "report.xml"'
    plan = plan_for(
        write_assignment(tmp_path, toml, {"run.py": WRITES_XML, "solution.py": "twice = (2).__mul__"})
    )
    committed = {"report.xml": '<testsuite><testcase name="four"/></testsuite>'}
    assert graded(plan, "twice = lambda n: n + n", committed).score == 1
    assert graded(plan, "twice = abs").failures[0].message == "The test failed: not 8"
    [failure] = graded(plan, "", committed).failures
    assert failure.message == "The tests ended before this one had a result."
    assert "no attribute 'twice'" in failure.detail


def test_a_broken_report_stops_everything(tmp_path):
    toml = HEAD + 'command = ["sh", "-c", "echo 1..2; echo ok 1; cat data.txt"]\nreport = "tap"'
    with pytest.raises(InputError, match=r"(?s)not whole TAP: its plan is 1\.\.2, but it has 1.*data\.txt"):
        plan_for(write_assignment(tmp_path, toml))


def test_a_failure_reads_the_same_in_every_run(tmp_path):
    script = "echo 1..1; grep -q 2 double.py && echo ok && exit\n"
    script += 'printf "not ok\\n  duration_ms: $$\\n  at: $PWD/a.js\\n"'
    toml = HEAD + 'command = ["sh", "t.sh"]\nfiles = ["t.sh"]\nreport = "tap"'
    [failure] = graded(plan_for(write_assignment(tmp_path, toml, {"t.sh": script})), "pass").failures
    assert failure.detail == "at: a.js"
