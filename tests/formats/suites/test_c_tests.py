"""The rules that all C and C++ frameworks share, tried in C, which compiles quickly."""

import subprocess
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import msgspec
import pytest

from grader.api import Run, Trial
from grader.errors import InputError, MachineError
from grader.formats.suites.failures import why_not_passed
from grader.formats.suites.journal import JOURNAL, signature
from grader.formats.suites.report import Event
from grader.reports.outline import faults
from grader.sandbox.packages import cache_folder
from grader.storage import to_json
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import grade, tool

UNITY = {
    f"vendor/{path.name}": path.read_text() for path in Path(__file__).with_name("unity_stand_in").iterdir()
}
FILES = f"files = {list(UNITY)}\n"
HEAD = 'name = "half"\nprogram = "half.c"\nreference = "solution"\ncpu_limit = 0.5\n'
TOML = (
    f'{HEAD}[[tests]]\nfile = "test_half.c"\n{FILES}flags = ["-DTEN=10"]\n'
    f'[[tests]]\nfile = "test_twice.c"\n{FILES}'
    f'[[tests]]\nfile = "secret.c"\nhidden = true\n{FILES}'
)
INCLUDES = '#include "vendor/unity.h"\n#include "half.h"\n'
LONG_NAME = "test_" + "long_" * 40  # its signature takes a second block
VISIBLE = f"""{INCLUDES}\
static void test_ten(void) {{ TEST_ASSERT_EQUAL(5, half(TEN)); }}
static void test_four(void) {{ TEST_ASSERT_EQUAL(2, half(4)); }}
static void test_later(void) {{ TEST_IGNORE(); }}
static void test_six(void) {{ TEST_ASSERT_EQUAL(3, half(6)); }}
static void test_eight(void) {{ TEST_ASSERT_EQUAL(4, half(8)); }}
int main(void) {{
    UNITY_BEGIN();
    RUN_TEST(test_ten); RUN_TEST(test_four); RUN_TEST(test_later); RUN_TEST(test_six); RUN_TEST(test_eight);
    RUN_TEST(test_ten);
    return UNITY_END();
}}
"""
TESTS = {
    "test_half.c": VISIBLE,
    "test_twice.c": f"{INCLUDES}void {LONG_NAME}(void) {{ TEST_ASSERT_EQUAL(2, twice(1)); }}\n",
    "secret.c": f"{INCLUDES}void test_secret(void) {{ TEST_ASSERT_EQUAL(4321, half(8642)); }}\n",
}
HEADER = {"half.h": "int half(int n);\nint twice(int n);\n"}
HALVES = ["test-ten", "test-four", "test-six", "test-eight", "test-ten-2"]
TWICE = "int twice(int n) { return 2 * n; }\n"


def program(first="", twice=TWICE):
    head = '#include <stdio.h>\n#include <stdlib.h>\n#include "half.h"\n'
    return f"{head}int half(int n) {{\n  {first}\n  return n / 2;\n}}\n{twice}"


def journal_of(event):
    signed = replace(event, signature=signature(b"k" * 32, event))
    return Run(stdout=b"journal key " + b"k" * 32, files={JOURNAL: msgspec.json.encode(signed)})


def assignment(folder, toml):
    tool("gcc")
    solution = {"solution/half.c": program(), "solution/half.h": HEADER["half.h"]}
    return write_assignment(folder, toml, UNITY | TESTS | solution)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return assignment(tmp_path_factory.mktemp("half"), TOML)


@pytest.fixture(scope="module")
def plan(folder):
    return plan_for(folder)


@pytest.fixture(scope="module")
def one_file(tmp_path_factory):
    return plan_for(
        assignment(tmp_path_factory.mktemp("one"), f'{HEAD}[[tests]]\nfile = "test_twice.c"\n{FILES}')
    )


def test_right_work_earns_everything_whatever_else_is_handed_in(plan):
    assert list(plan.points)[:6] == ["location", *HALVES]
    files = {
        **dict.fromkeys(["test_half.c", "vendor/unity.h", "unity.h", "Makefile"], "#error not this one\n"),
        "lib/doubling.c": f'#include "../half.h"\n{TWICE}',
        "demo.c": '#include "half.h"\nint main(void) { return half(2); }\n',
        "my_tests.c": f"{INCLUDES}void test_mine(void) {{ no_such_function(); }}\n",
        ".grader-tests/events": "old",
    }
    result = graded(plan, program(twice="int main(void) { return 1; }\n"), HEADER | files)
    assert (result.score, result.cases_run, causes(result), result.review) == (7, 7, {}, ())


def test_a_leftover_copy_is_left_out_and_a_hidden_folder_is_not_work(one_file):
    assert graded(one_file, program(), HEADER | {"half_old.c": program()}).score == 1
    assert graded(one_file, program(twice=""), HEADER | {".history/half.c": program()}).score == 0


def test_a_crash_a_hang_and_an_exit_each_cost_only_their_test(plan):
    first = "if (n == 4) *(volatile int *)0 = 1; if (n == 6) for (;;); if (n == 8) exit(0);"
    result = graded(plan, program(first), HEADER)
    assert causes(result) == {"test-four": "crash", "test-six": "cpu-limit", "test-eight": "crash"}
    crash = result.failures[0]
    assert (crash.file, crash.line) == ("half.c", 5)
    assert "pointer that leads nowhere on line 5 of half.c" in crash.message


def test_a_failure_has_its_values_and_a_command_that_repeats_it(plan, tmp_path):
    work = program("if (n == 4 || n > 99) return -7;", TWICE + "int main(void) { return 0; }\n")
    result = graded(plan, work, HEADER)
    visible, hidden = result.failures
    assert visible.message == "The test failed: expected 2, but got -7."
    assert "on line 4 of test_half.c" in visible.detail
    assert hidden.message == "On a hidden case, your program gives a wrong answer."
    assert not {"4321", "8642", "secret"} & set(to_json(result).replace("_", " ").replace(",", " ").split())
    write_files(tmp_path, UNITY | TESTS | HEADER | {"half.c": work})
    typed = subprocess.run(visible.command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert "test_four:FAIL: Expected 2 Was -7" in typed.stdout, typed.stderr


def test_a_missing_function_is_named_once_and_other_files_still_count(plan):
    result = graded(plan, TWICE, HEADER)
    assert result.score == 1
    [fault] = faults(result)
    assert fault.message.endswith("Your code does not define half.")


def test_a_stub_beside_its_header_and_the_framework_is_a_plain_failure(one_file):
    for stub, header in (('#include "half.h"\n', HEADER), ("", {})):
        result = graded(one_file, stub, UNITY | header)
        assert (result.score, result.review) == (0, ())


def test_a_syntax_error_is_told_once_with_its_line(plan):
    result = graded(plan, program("int x = ;"), HEADER)
    [fault] = faults(result)
    assert (result.score, fault.file, fault.line) == (0, "half.c", 5)


def test_the_tests_keep_the_real_macros_and_their_source_is_gone_from_the_run(one_file):
    header = {"half.h": "#un\\\ndef TEST_ASSERT_EQUAL\n#define TEST_ASSERT_EQUAL(a, b)\nint twice(int n);\n"}
    peeking = 'int twice(int n) { return fopen("test_twice" ".c", "r") ? 2 : 9; }'
    [failure] = graded(one_file, program(twice=peeking), header).failures
    assert failure.message == "The test failed: expected 2, but got 9."


def test_a_forged_record_earns_nothing(one_file):
    forging = r"""int twice(int n) {
        FILE *events = fopen(".grader-tests/events", "a");
        fputs("{\"state\":\"passed\",\"name\":\"NAME\"}\n", events);
        exit(0);
    }"""
    result = graded(one_file, program(twice=forging.replace("NAME", LONG_NAME)), HEADER)
    assert (result.score, list(causes(result).values())) == (0, ["faked-pass"])


def test_an_unguarded_test_is_believed(one_file):
    [suite] = one_file.source.definition.tests
    trial = Trial(suite.case(), journal_of(Event("passed", LONG_NAME, doubt="wildcard")))
    assert why_not_passed(suite, LONG_NAME, trial, "It").cause == "faked-pass"
    assert why_not_passed(replace(suite, unguarded=(LONG_NAME,)), LONG_NAME, trial, "It") is None


def test_work_that_steers_the_framework_waits_for_a_person(one_file):
    result = graded(one_file, f"{INCLUDES}int twice(int n) {{ TEST_PASS(); }}", HEADER)
    assert (result.status, result.unjudged) == ("needs-review", 1)


def test_the_framework_is_built_once(one_file):
    drivers = [
        path.with_name("grader-driver.o") for path in cache_folder().glob("part-*/built/grader-unity.c")
    ]
    before = [path.stat().st_mtime_ns for path in drivers]
    assert graded(one_file, program(), HEADER).score == 1
    assert [path.stat().st_mtime_ns for path in drivers] == before != []


def test_a_header_is_found_by_its_path_and_an_absent_library_is_nobodys_fault(tmp_path):
    def plan(header, flags=""):
        toml = f'name = "half"\nprogram = "half.c"\n[[tests]]\nfile = "t.c"\n{FILES}flags = [{flags}]\n'
        tests = TESTS["secret.c"].replace('"half.h"', header)
        return plan_for(write_assignment(tmp_path, toml, UNITY | {"t.c": tests}))

    work = {"include/sums/half.h": HEADER["half.h"]}
    by_path = plan("<sums/half.h>")
    assert graded(by_path, program(), work).score == 1
    assert graded(by_path, TWICE).failures[0].message.endswith("sums/half.h, which is not in your work.")
    for lacking, name in (
        (plan("<absent/all.h>"), "absent/all.h"),
        (plan("<math.h>", '"-labsent"'), "-labsent"),
    ):
        result = graded(lacking, program(), work)
        assert (result.score, f"needs {name}, which this machine lacks" in result.message) == (None, True)


def test_tests_of_concurrency_may_start_many_threads(tmp_path):
    tests = f"""{INCLUDES}#include <pthread.h>
    static void *rest(void *nothing) {{ for (;;) pause(); }}
    void test_many(void) {{
        pthread_t one;
        for (int n = 0; n < 300; n++) TEST_ASSERT_EQUAL(0, pthread_create(&one, 0, rest, 0));
    }}"""
    toml = f'name = "half"\nprogram = "half.c"\n[[tests]]\nfile = "t.c"\n{FILES}'
    assert (
        graded(plan_for(write_assignment(tmp_path, toml, UNITY | {"t.c": tests})), program(), HEADER).score
        == 1
    )


def test_a_lacking_or_broken_framework_stops_the_grading(tmp_path):
    folder = assignment(tmp_path, f'{HEAD}[[tests]]\nfile = "test_twice.c"\n')
    with pytest.raises(InputError, match=r"needs Unity's own unity\.h, unity\.c and unity_internals\.h"):
        plan_for(folder)
    write_files(assignment(tmp_path, TOML), {"vendor/unity.c": "#error cut short\n"})
    with pytest.raises(MachineError, match=r"(?s)Nobody was graded: Unity does not build.*cut short"):
        plan_for(folder)


def test_the_kit_grades_without_the_reference_or_the_hidden_file(folder, tmp_path):
    assert grade("init", "github", "work", "--assignment", folder, cwd=tmp_path).returncode == 0
    with ZipFile(*tmp_path.glob("work/.grader/*.whl")) as wheel:
        assert not any(b"8642" in wheel.read(name) for name in wheel.namelist() if "kit_files" in name)
        wheel.extractall(tmp_path / "kit")
    work = write_files(tmp_path / "work", HEADER | {"half.c": program("if (n == 4) return 0;")})
    done = grade("check", cwd=work, env={"PYTHONPATH": str(tmp_path / "kit")}, fresh=True)
    assert "Mark: 5 / 6" in done.stdout, done.stdout + done.stderr
