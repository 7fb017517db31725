"""Code and output, as the desk lays them out."""

import html
import re
import shutil
from dataclasses import replace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignments.maze.api import faults
from grader.assignments.maze.arguments import Arguments
from grader.classroom.kept_work import LONGEST_FILE, readable_files
from grader.course.settings import Settings
from grader.desk.evidence import beside, skipped
from grader.desk.files import shown_files
from grader.desk.source_lines import highlighted
from grader.formats.catalogue import find_source
from grader.model.findings import Excerpt
from grader.model.results import CheckResult, StudentResult
from grader.reports.output_folder import write_reports
from grader.text import printable
from grader.text.syntax import TooSlowError
from tests.desk.course import OpenDesk
from tests.reports.samples import HOSTILE_CLASS, has_control_characters
from tests.support import ROOT, tree

SOURCE = "# Καλημέρα, κόσμε. Αυτό είναι ένα σχόλιο.\n\nprint('<b>')\n"
PIECES = [
    "\n",
    "\r\n",
    "\r",
    "\f",
    "\t",
    " ",
    '"',
    "'''",
    "/*",
    "*/",
    "#",
    "<b>",
    "&",
    "x",
    "\\",
    "\ufeff",
    "\u2028",
]


def plain(line):
    return html.unescape(re.sub("</?span[^>]*>", "", line))


def shown(files):
    kept = readable_files(tree(files), "hw1/p.py")
    return {file.path: file for file in shown_files(StudentResult(program="hw1/p.py"), kept, (), ())}


@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(["p.py", "p.c", "P.java", "Makefile", "x"]),
)
def test_highlighting_keeps_each_line_as_it_is(text, path):
    lines = highlighted(path, text)
    assert list(map(plain, lines)) == [printable(line.decode()) for line in text.encode().splitlines()]
    assert not any("<b>" in line for line in lines)


def test_code_is_highlighted_and_is_whole_if_the_lexer_takes_too_long(monkeypatch):
    assert highlighted("a.py", "if x: pass")[0].startswith('<span class="keyword">if</span>')
    monkeypatch.setattr("grader.desk.source_lines.pieces", Mock(side_effect=TooSlowError))
    assert highlighted("b.py", "if x:\n    pass") == ("if x:", "    pass")


@pytest.mark.parametrize(
    "content",
    [
        *(SOURCE.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1253")),
        *(SOURCE.replace("\n", ending).encode() for ending in ("\r\n", "\r")),
        SOURCE.rstrip().encode(),
    ],
)
def test_a_source_reads_the_same_however_it_was_saved(content):
    assert list(map(plain, shown({"hw1/p.py": content})["hw1/p.py"].lines)) == SOURCE.splitlines()


def test_only_this_assignments_sources_and_readme_are_open():
    names = ("hw1/p.py", "hw1/lib/q.py", "hw1/README.md", "hw1/data.txt", "hw2/p.py", "hw1/.venv/r.py")
    files = shown(dict.fromkeys(names, "x") | {"hw1/a.out": b"\0"})
    assert [path for path, file in files.items() if file.lines] == list(names[:3])
    assert files["hw1/a.out"].absent == "not text"


def test_code_comes_before_a_makefile():
    assert list(shown({"Makefile": "x", "src/main.c": "x"})) == ["src/main.c", "Makefile"]


def test_only_skipped_checks_that_carry_points_are_mentioned():
    checks = tuple(
        CheckResult(id=id, title="", status="skip", points=0, max_points=most, message=f"Why {id}")
        for id, most in (("label", 0), ("law", 5))
    )
    assert skipped(StudentResult(checks=checks), []) == {"Why law": ["law"]}


@pytest.mark.parametrize(
    ("expected", "told"), [(None, "Their output, without its colour codes red"), ("red", "\\x1b[31m")]
)
def test_colour_codes_are_shown_only_as_a_difference(desk, expected, told):
    template = desk.app.jinja_env.get_template("evidence.html")
    page = template.module.output(Excerpt("-", "\x1b[31mred", expected))
    assert told in " ".join(plain(re.sub("</?(h4|pre)[^>]*>", " ", page)).split())


def test_a_zero_byte_does_not_hide_a_source_from_the_marker():
    assert list(map(plain, shown({"hw1/q.c": "int x; // \0\n"})["hw1/q.c"].lines)) == ["int x; // \\x00"]


def test_a_long_file_is_cut_at_a_line_and_says_so():
    line = "# " + "λ" * 500
    file = shown({"hw1/p.py": f"{line}\n" * (LONGEST_FILE // 1000 + 5)})["hw1/p.py"]
    assert (file.is_cut, set(map(plain, file.lines))) == (True, {line})


def test_an_added_line_and_an_invisible_character_are_all_that_is_marked():
    rows = beside(Excerpt("-", "debug\na\nb\u200bc\nd\n", "a\nbc\nd\n", first_line=10))
    assert [
        (row.expected and row.expected.number, row.actual.number, row.actual.differing) for row in rows
    ] == [(None, 10, "debug"), (10, 11, ""), (11, 12, "\\u200b"), (12, 13, "")]


@pytest.mark.parametrize("source", ["hostile", "release"])
def test_results_that_this_grader_did_not_make_can_be_marked(tmp_path, monkeypatch, source):
    if source == "release":
        shutil.copytree(ROOT / "tests/release_files/ab26420", tmp_path, dirs_exist_ok=True)
    else:
        students = tuple(replace(each, commit=None) for each in HOSTILE_CLASS.students)
        write_reports(replace(HOSTILE_CLASS, students=students), tmp_path / "grades")
    monkeypatch.chdir(tmp_path)
    desk = OpenDesk(tmp_path)
    ids = [each.student.id for each in desk.desk.queue().everyone]
    replies = [desk.decide(id, book="class", field="score", value="1") for id in ids]
    for reply in (*replies, desk.get("/", show="everyone"), desk.get("/groups")):
        assert reply.status_code == 200
        assert "<script>" not in reply.text
        assert not has_control_characters(reply.text)
    desk.desk.report()
    assert set(desk.scores("grades.csv").values()) == {"1"}


def test_a_wrong_maze_is_shown_beside_a_right_one():
    checks = {check.id: check for check in find_source(Settings()).assignment().checks}
    (shown,) = checks["connected"].right_outputs(Arguments(3, 1, 1, "7").case())
    assert (shown.name, faults(shown.content, 3, (1, 1))) == ("maze.txt", {})
