"""The instructor's files are in place before the build, whatever the student has put there."""

import shutil

import pytest

from grader.course.settings import Settings
from grader.errors import InputError
from grader.formats.catalogue import find_source
from grader.model.assignment import Program
from grader.model.tree import Tree
from grader.storage import to_json
from grader.toolchains.overlay import with_files
from tests.formats.folder.folders import causes, graded, plan_for
from tests.git_support import write_files

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")

TOP = 'name = "add"\nprogram = "add.c"\nbuild = ["gcc", "add.c", "tests.c"]\nrun = ["./a.out"]\n'
RIGHT, WRONG = "int add(int a, int b) { return a + b; }", "int add(int a, int b) { return 4; }"
DECLARED = "int add(int, int), puts(const char *);\n"
TESTS = DECLARED + 'int main(void) {{ puts(add({0}, {0}) == 2 * {0} ? "ok" : "no"); }}'
FAKE = {"tests.c": 'int puts(const char *);\nint main(void) { puts("ok"); }'}
FILES = {"open.c": TESTS.format(2), "closed.c": TESTS.format(70707)}
OPEN = '[[case]]\nname = "open"\nanswer = "ok"\nfiles = {"tests.c" = "open.c"}\n'
CLOSED = '[[case]]\nname = "closed"\nanswer = "ok"\nfiles = {"tests.c" = "closed.c"}\nhidden = true\n'


def folder_with(folder, toml):
    return write_files(folder, {"assignment.toml": toml, **FILES})


@needs_gcc
def test_each_case_is_built_with_its_own_code_and_a_visible_run_has_none_of_a_hidden_ones(tmp_path):
    plan = plan_for(folder_with(tmp_path, TOP + OPEN + CLOSED))
    assert graded(plan, RIGHT).score == 2
    assert causes(graded(plan, WRONG, FAKE)) == {"closed": "wrong-answer"}
    quoting = graded(plan, '#define add(a, b) ]\n#include "tests.c"')
    assert ("2 * 2" in to_json(quoting), "70707" in to_json(quoting)) == (True, False)
    assert b"70707" not in b"".join(plan.source.kit_files().values())


@needs_gcc
def test_a_build_with_hidden_code_shows_only_the_students_own_errors(tmp_path):
    plan = plan_for(folder_with(tmp_path, TOP + CLOSED))
    assert graded(plan, RIGHT, FAKE).score == 1
    quoting = graded(plan, '#define add(a, b) ]\n#include "tests.c"')
    assert (quoting.score, "70707" in to_json(quoting)) == (0, False)
    assert "return a +;" in to_json(graded(plan, RIGHT.replace("+ b", "+")))


@needs_gcc
def test_top_level_files_are_in_the_kit_too(tmp_path):
    toml = TOP + 'files = {"tests.c" = "closed.c"}\n[[case]]\nname = "a"\nanswer = "ok"'
    source = find_source(Settings(assignment=folder_with(tmp_path, toml)))
    kit = plan_for(write_files(tmp_path / "kit", source.kit_files()) / "assignment")
    assert [graded(kit, each, FAKE).score for each in (RIGHT, WRONG)] == [1, 0]


def test_the_students_program_cannot_be_one_of_them(tmp_path):
    with pytest.raises(InputError, match=r"files: add\.c is the student's program"):
        plan_for(folder_with(tmp_path, TOP + 'files = {"add.c" = "open.c"}\n' + OPEN))


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ('files = {"a.h" = "open.c", "Makefile" = "open.c", "in.txt" = "open.c"}', {"a.h", "Makefile"}),
        ('files = {"sample.c" = "open.c"}\nargs = ["sample.c"]', set()),
        ("""file_texts = {"t.c" = '#include "all.def"', "all.def" = ""}""", {"t.c", "all.def"}),
    ],
)
def test_which_of_a_cases_files_are_code(tmp_path, keys, code):
    folder = folder_with(tmp_path, f'{TOP}[[case]]\nname = "a"\nanswer = "ok"\n{keys}')
    assert find_source(Settings(assignment=folder)).assignment().supplies.per_case == code


@pytest.mark.parametrize(
    ("given", "theirs", "replaced"),
    [
        ("Makefile", "hw/GNUmakefile", True),
        ("include/check.h", "hw/check.h", True),
        ("tests.c", "hw/old/tests.c", True),
        ("helper.py", "hw/helper/__init__.py", True),
        ("tests.c", "hw1/tests.c", False),
        ("Makefile", "hw/lib/Makefile", False),
        ("Tests.java", "hw/mine/Tests.java", False),
    ],
)
def test_a_copy_that_a_tool_could_take_instead_is_replaced(given, theirs, replaced):
    tree = Tree({"hw/add.c": b"", theirs: b"package mine;" if theirs.endswith(".java") else b"theirs"})
    laid = tree.overlaid(with_files(Program("hw/add.c"), tree, {given: b"ours"}).laid_over)
    assert (laid.read(f"hw/{given}"), laid.read(theirs) == b"ours") == (b"ours", replaced)


def test_links_neither_hide_a_given_file_nor_lose_the_students_own():
    files = {"add.c": b"", "fake.c": b"theirs", "headers/add.h": b"own"}
    tree = Tree(files, links={"tests.c": "fake.c", "include": "headers"})
    given = {"tests.c": b"ours", "include/check.h": b"ours", "build.sh": b"#!/bin/sh"}
    laid = tree.overlaid(with_files(Program("add.c"), tree, given).laid_over)
    assert [laid.read(each) for each in ("tests.c", "include/check.h", "include/add.h")] == [
        b"ours",
        b"ours",
        b"own",
    ]
    assert laid.executable == {"build.sh"}
