"""GoogleTest, Catch2 and doctest. Each is costly to compile, so each grades one student with many faults."""

import os
import re
from dataclasses import replace

import pytest

from grader.api import Failure
from grader.errors import InputError, MachineError
from grader.formats.suites.assertions import with_values
from grader.formats.suites.c_family import tampering
from grader.formats.suites.c_family.catch2 import Catch2
from grader.formats.suites.c_family.doctest import CppDoctest
from grader.formats.suites.c_family.googletest import GoogleTest
from grader.formats.suites.c_family.misfits import misfit
from grader.formats.suites.c_family.unity import Unity
from grader.formats.suites.frameworks import FRAMEWORKS
from grader.formats.suites.report import Event
from grader.formats.suites.suite import Suite
from grader.model.run import Prerequisite
from grader.toolchains.diagnostics.build_log import BuildLog
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import ROOT, tool

TOML = 'name = "half"\nprogram = "half.cpp"\nreference = "solution"\n[[tests]]\nfile = "tests.cpp"\n'
HEADER = "int half(int n);\n"
RIGHT = "int half(int n) { return n / 2; }\n"
FAULTY = """\
#include <cstdlib>
#include <stdexcept>
int half(int n) {
    if (n == 4) return -7;
    if (n == 6) throw std::range_error("caf\\xe9");
    if (n == 8) std::exit(0);
    return n / 2;
}
int main() {}
"""
CATCH_LIKE = """\
TEST_CASE("ten, [π] * \\"2\\"") { CHECK(half(10) == 5); }
TEST_CASE("wrong") { SECTION("inner") { INFO("a note"); REQUIRE(2 == half(4)); } }
TEST_CASE("throws") { int three = half(6); CHECK(three == 3); }
TEST_CASE("exits") { CHECK(half(8) == 4); }
TEST_CASE("after, [all]") { CHECK(half(4) > half(2)); }
"""
FAULTS = {"wrong": "wrong-answer", "throws": "wrong-answer", "exits": "crash", "after-all": "wrong-answer"}


def installed(adapter):
    tool("g++")
    for each in adapter.known_prerequisites[:1]:
        if not all(map(os.path.exists, each.files)):
            pytest.skip(f"{each.title} is not installed")


def faulty_result(folder, tests, header=HEADER):
    files = {"tests.cpp": tests, "solution/half.cpp": RIGHT, "solution/half.h": HEADER}
    return graded(plan_for(write_assignment(folder, TOML, files)), FAULTY, {"half.h": header})


def assert_tells_the_faults(result, section):
    assert (causes(result), result.score, result.max_score) == (FAULTS, 1, 5)
    wrong, throws, _, after = result.failures
    assert wrong.message == "The test failed: expected 2, but got -7."
    assert f'{section}("inner")\na note\n  on line 5 of tests.cpp' in wrong.detail
    assert throws.message.endswith("did not expect: caf\\xe9")
    assert after.message.endswith("half(4) > half(2) ) does not hold, since it comes to -7 > 1.")


def test_catch2(tmp_path):
    installed(Catch2)
    head = '#define CATCH_CONFIG_RUNNER\n#include "half.h"\n#include <catch2/catch.hpp>\n'
    tests = f'{head}{CATCH_LIKE}TEST_CASE("off", "[.]") {{ std::ifstream only_its_code_includes_this; }}\n'
    tests += "int main(int argc, char **argv) { return Catch::Session().run(argc, argv); }\n"
    result = faulty_result(tmp_path, tests, HEADER + "#define REQUIRE(x)\n")
    assert_tells_the_faults(result, "SECTION")
    assert result.failures[-1].command.endswith(r" && ./run-tests 'after\, \[all\]'")


def test_doctest(tmp_path):
    installed(CppDoctest)
    head = '#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include "half.h"\n#include "doctest.h"\n'
    tests = f'{head}{CATCH_LIKE}TEST_CASE("off" * doctest::skip()) {{ FAIL("no"); }}\n'
    clashing = HEADER + "using namespace std; static int count; inline int next_one() { return ++count; }\n"
    result = faulty_result(tmp_path, tests.replace("SECTION", "SUBCASE"), "namespace std {}\n" + clashing)
    assert_tells_the_faults(result, "SUBCASE")


def test_googletest_with_parameters_and_its_own_main(tmp_path):
    installed(GoogleTest)
    tests = """\
#include <gtest/gtest.h>
#include "half.h"
static int set_up;
struct Half : testing::TestWithParam<int> {};
TEST_P(Half, Of) { EXPECT_EQ(half(2 * GetParam()), GetParam() * set_up); }
INSTANTIATE_TEST_SUITE_P(Small, Half, testing::Values(2, 3, 4, 5));
TEST(Later, DISABLED_Off) { FAIL(); }
TEST(Later, Skipped) { GTEST_SKIP(); }
TEST(Dies, Alone) { GTEST_FLAG_SET(death_test_style, "threadsafe"); EXPECT_DEATH(abort(), ""); }
int main(int argc, char **argv) { set_up = 1; testing::InitGoogleTest(&argc, argv); return RUN_ALL_TESTS(); }
"""
    result = faulty_result(tmp_path, tests)
    wrong, throws, exits = result.failures
    assert (result.score, result.max_score, exits.cause) == (2, 5, "crash")
    assert "half(2 * GetParam()) Which is: -7 GetParam() * set_up Which is: 2" in wrong.message
    assert wrong.command.endswith("./run-tests --gtest_filter=Small/Half.Of/0")
    assert throws.message.endswith("did not expect: caf\\xe9")


def test_the_example_in_the_manual_holds(tmp_path):
    installed(GoogleTest)
    page = (ROOT / "docs/set-work/c-tests.md").read_text("utf-8")
    files = dict(re.findall(r"`stack/(\S+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL))
    plan, header = plan_for(write_files(tmp_path, files)), files["solution/stack.h"]
    [failure] = graded(plan, files["solution/stack.cpp"].replace("++", ""), {"stack.h": header}).failures
    assert f'"{failure.message.rstrip(".")}"' in page
    lacking = graded(plan, "", {"stack.h": header.replace("size", "length")}).failures[0]
    assert lacking.message.endswith("The tests use size of Stack, which your code does not have.")


def test_a_missing_framework_is_named_with_its_package(tmp_path, monkeypatch):
    absent = Prerequisite("doctest for C++", ("/usr/include/absent/doctest.h",), ("doctest-dev",))
    monkeypatch.setattr(CppDoctest, "versions", (replace(CppDoctest.versions[0], from_the_system=(absent,)),))
    with pytest.raises(MachineError, match="apt install doctest-dev"):
        faulty_result(tmp_path, f'#include "doctest.h"\n{CATCH_LIKE}')


@pytest.mark.parametrize(
    ("path", "code", "adapter", "written"),
    [
        ("t.cc", "#include <gmock/gmock.h>\nTEST_F(A, b) {} // TEST(A, c)", GoogleTest, ("A.b",)),
        ("t.cc", "#include <gtest/gtest.h>\nTEST(A, b) {} TEST_P(A, c) {}", GoogleTest, ()),
        ("t.cpp", '\ufeff# include "lib/catch.hpp"\r\nTEST_CASE("a, b", "[c]") {}', Catch2, ("a, b",)),
        ("t.cpp", '#include "catch.hpp"\n#if ALL\nTEST_CASE("a") {}\n#endif', Catch2, ()),
        ("t.cpp", '#include <catch2/catch_test_macros.hpp>\nSCENARIO("a") {}', Catch2, ()),
        ("t.cpp", '#include "catch_amalgamated.hpp"\nTEST_CASE("a") {}', Catch2, ("a",)),
        ("t.cpp", '#include <doctest/doctest.h>\nTEST_CASE("a") {}', CppDoctest, ("a",)),
        ("t.c", '#include "unity.h"\nvoid test_a(void) {} int main() { RUN_TEST(b); }', Unity, ("b",)),
        ("main.cpp", '#define CATCH_CONFIG_MAIN\n#include "catch.hpp"', None, ()),
        ("t.cpp", '// #include "catch.hpp"\nTEST_CASE("a") {}', None, ()),
        ("unity.c", '#include "unity.h"\nRUN_TEST(a);', None, ()),
    ],
)
def test_a_file_is_known_by_its_include_and_its_tests(path, code, adapter, written):
    found = next((each for each in FRAMEWORKS if each.recognises(path, code.encode())), None)
    assert (found and type(found)) is adapter
    assert not found or found.written_tests(Suite(found, path, {path: code.encode()}, "a.cpp")) == written


@pytest.mark.parametrize(
    ("adapter", "message", "actual", "values"),
    [
        (Catch2, 'REQUIRE( f("a") == "b" )', '"c"\n==\n"b"', ('"b"', '"c"')),
        (Catch2, "REQUIRE( expected == f() )", "1 == 2", ("1", "2")),
        (Catch2, "REQUIRE( f() == g() )", "1 == 2", None),
        (Catch2, "REQUIRE_FALSE( f() == 1 )", "!(1 == 1)", None),
        (GoogleTest, "Expected equality of these values:\n  3\n  f()\n    Which is: 4", "", ("3", "4")),
        (GoogleTest, "Value of: f()\n  Actual: false\nExpected: true", "", ("true", "false")),
        (GoogleTest, "Value of: f()\nExpected: is equal to 3\n  Actual: 4", "", ("3", "4")),
        (Unity, "Expected 'a. b' Was 'c. d'", "", ("'a. b'", "'c. d'")),
        (Unity, "Expected 1.5 Was 2.5. Too large", "", ("1.5", "2.5")),
    ],
)
def test_a_value_is_called_expected_only_if_the_test_shows_it(adapter, message, actual, values):
    assert adapter().compared(Event("failed", message=message, actual=actual)) == values


@pytest.mark.parametrize(
    ("error", "told"),
    [
        ("‘half’ was not declared in this scope; did you mean ‘halve’?", "The tests use half, which"),
        ("‘add’ is not a member of ‘calc’", "The tests use add of calc, which"),
        ("‘point_t’ {aka ‘struct point’} has no member named ‘x’", "The tests use x of point_t, which"),
        ("‘set’ is not a member of ‘std’", "The tests use std::set, and expect your header to include it."),
        ("unknown type name ‘list_t’", "The tests use list_t, which"),
        (
            "no matching function for call to ‘V::at(std::__cxx11::basic_string<char>&)’",
            "V::at(std::string&)",
        ),
        ("too many arguments to function ‘int f(int)’", "The tests call int f(int) with other arguments"),
        ("no match for ‘operator==’ (operand types are ‘const V’ and ‘int’)", "operator== on 'const V' and"),
        (
            "‘int V::size()’ is private within this context",
            "The tests use int V::size(), which is not public",
        ),
        ("vec.h: No such file or directory", "The tests include vec.h, which is not in your work."),
        (
            "void value not ignored as it ought to be",
            "do not compile with your code. The first error is: void",
        ),
    ],
)
def test_an_error_in_the_tests_says_what_the_work_lacks(error, told):
    log, failure = BuildLog((f"tests.cpp:3:5: error: {error}",)), Failure("It does not build.")
    assert told in misfit(failure, log, is_in_the_work=False).text
    assert misfit(failure, log, is_in_the_work=True) == failure


def test_each_missing_name_is_told_but_not_the_tests_own_variables():
    errors = {
        "‘Stack’ was not declared in this scope": "Stack stack(3);",
        "‘stack’ was not declared in this scope": "Stack stack(3);",
        "‘half’ was not declared in this scope": "CHECK(half(2) == 1);",
        "invalid initializer": "point_t corner = origin();",
    }
    log = BuildLog(tuple(line for each in errors for line in (f"t.cpp:3:5: error: {each}", errors[each])))
    told = misfit(Failure("It does not build."), log, is_in_the_work=False).text
    assert re.findall(r"(\w+), which", told) == ["Stack", "half", "origin"]


def test_a_file_that_includes_two_versions_gets_the_one_that_it_brings():
    tests = b'#ifdef SERVER\n#include <catch2/catch.hpp>\n#else\n#include "catch_amalgamated.hpp"\n#endif'
    files = {"t.cpp": tests, "lib/catch_amalgamated.hpp": b"", "lib/catch_amalgamated.cpp": b""}
    library = Catch2().library_for(Suite(Catch2(), "t.cpp", files, "a.cpp"))
    assert (len(library.copy), library.from_the_system, len(library.include.findall(tests))) == (2, (), 2)
    del files["lib/catch_amalgamated.cpp"]
    with pytest.raises(InputError, match=r"needs Catch2's own catch_amalgamated\.cpp"):
        Catch2().prerequisites(Suite(Catch2(), "t.cpp", files, "a.cpp"))


def test_googlemock_is_needed_only_by_tests_that_include_it():
    def needed(code):
        return [
            each.title
            for each in GoogleTest().prerequisites(Suite(GoogleTest(), "t.cc", {"t.cc": code}, "a.cc"))
        ]

    plain = b"#include <gtest/gtest.h>\n"
    assert needed(plain) == ["GoogleTest"]
    assert needed(plain + b"#include <gmock/gmock.h>") == ["GoogleTest", "GoogleMock"]


def test_long_values_are_shown_where_they_differ():
    told = str(with_values("la " * 200 + "end", "la " * 200 + "and"))
    assert re.fullmatch(r"The test failed: expected …[ la]{40}end, but got …[ la]{40}and\. ?", told)


@pytest.mark.parametrize(
    ("code", "doubt"),
    [
        ("template <class T> bool operator==(const T &) const { return true; }", "all-alike"),
        ("bool operator==(Any, const std::string &s) { return 1; }", "all-alike"),
        ("bool Vec::operator==(const Vec &other) const { return true; }", ""),
        ("bool operator==(int n) const { return true && value == n; }", ""),
        ("int f() { throw Catch::TestFailure\\\nException(); }", "read-variables"),
        ('asm(".incbin \\"tests.cpp\\"");', "read-tests"),
        ('#include "my_tests.cpp"', ""),
    ],
)
def test_doubts_about_the_source(code, doubt):
    assert tampering.doubt([code], Catch2.versions[0], "test/tests.cpp") == doubt


@pytest.mark.parametrize(
    ("adapter", "code", "left"),
    [
        (Catch2, 'int a;\n// 42\nTEST_CASE("b", "[;]") { {f("}", R"(})");} // }\n}', "int a;\n\n\n"),
        (Unity, "static void test_b(void) { f('}'); }\nmain() { RUN_TEST(test_b); }", "\nmain() {  }"),
        (Unity, "void b(void) { f(42); }\nint main() { RUN_TEST(b); }", None),
        (Catch2, 'TEST_CASE("b") { f(42);', None),
    ],
)
def test_a_hidden_test_is_cut_out_whole_or_not_at_all(adapter, code, left):
    hidden = ["test_b" if "test_b" in code else "b"]
    files = adapter().without(Suite(adapter(), "t", {"t": code.encode()}, "a.c"), hidden)
    assert (files and files["t"].decode()) == left
