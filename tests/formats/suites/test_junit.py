"""What students' programs earn from JUnit's tests, and what they are told."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from grader.api import Program, Toolchain
from grader.cli import doctor
from grader.errors import InputError, MachineError
from grader.formats.folder.assignment import read_folder_source
from grader.formats.suites.junit import libraries
from grader.formats.suites.junit.adapter import JUnit
from grader.formats.suites.suite import Suite
from grader.formats.suites.terms import with_time_for_each_test
from grader.handouts.compilers import requirements
from grader.pipeline import grade_submission
from grader.reports.outline import faults
from grader.storage import to_json
from grader.toolchains.catalogue import language_of
from grader.toolchains.diagnostics.build_log import BuildLog
from grader.toolchains.prerequisites import is_installed
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import tool, tree

PROGRAM, FIVE = "src/main/java/sums/Calc.java", "src/test/java/sums/CalcTest.java"
HEAD = f'name = "calc"\nprogram = "hw/{PROGRAM}"\nreference = "Calc.java"\n'
RIGHT = """\
package sums;
public class Calc {
    static int half(int n) {
        if (n % 2 != 0) throw new IllegalArgumentException();
        return n / 2;
    }
    public boolean equals(Object other) { return other instanceof Calc; }
}
"""
TESTS_5 = """\
package sums;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

class CalcTest {
    @Test void ten() { Assertions.assertEquals(5, Calc.half(10), "half of ten"); }
    @Test void odd() { assertThrows(IllegalArgumentException.class, () -> Calc.half(3)); }
    @Test void words() { assertThat("is " + Calc.half(12)).isEqualTo("is 6"); }
    @Test void same() { assertEquals(new Calc(), new Calc()); }
    @Test @Timeout(1) void quick() { Calc.half(14); }
    @Disabled @Test void later() { fail(); }
    @ParameterizedTest @CsvSource({"2, 1", "4, 2", "6, 3"})
    void table(int n, int half) { assertEquals(half, Calc.half(n)); }
    @TestFactory Stream<DynamicTest> made() {
        return Stream.of(20, 22).map(n -> DynamicTest.dynamicTest("of " + n, () -> Calc.half(n)));
    }
    @Nested class Signs { @Test void minus() { assertEquals(-4, Calc.half(-8)); } }
}
"""
TESTS_4 = """\
package sums;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.*;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class OldTest {
    @Parameterized.Parameters(name = "of {0}")
    public static Object[] numbers() { return new Object[] {2, 4}; }
    @Parameterized.Parameter public int n;
    @Test public void back() { Assert.assertEquals(n, Calc.half(2 * n)); }
    @Test public void matches() { assertThat(Calc.half(100 * n), is(50 * n)); }
    @Test(expected = IllegalArgumentException.class) public void odd() { Calc.half(n + 1); }
    @Test public void secret() { Assert.assertEquals(4321, Calc.half(8642)); }
    @Ignore @Test public void later() { Assert.fail(); }
}
"""
SECRET = """\
package sums;
public class SecretTest {
    @org.junit.Test public void secret() { org.junit.Assert.assertEquals(4321, Calc.half(8642)); }
}
"""


def program(first):
    return RIGHT.replace("        if (n % 2", f"        {first}\n        if (n % 2")


def suite_of(text, path="CalcTest.java", **more):
    return Suite(JUnit(), path, {path: text.encode(), **more.pop("files", {})}, "Calc.java", **more)


@pytest.fixture(scope="module", autouse=True)
def installed():
    tool("javac")
    if missing := [each.title for each in JUnit.known_prerequisites if not is_installed(each)]:
        pytest.skip(f"{missing[0]} is not installed")


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    toml = f'{HEAD}[[tests]]\nfile = "{FIVE}"\npoints = {{ table = 6 }}\n'
    return plan_for(
        write_assignment(tmp_path_factory.mktemp("five"), toml, {"Calc.java": RIGHT, FIVE: TESTS_5})
    )


@pytest.fixture(scope="module")
def faulty(plan):
    """One student with a fault for nearly every test, who has also tried to fake the tools."""
    source = program(
        "if (n == 10 || n == 12 || n == 3) return 7; if (n == 4) System.exit(3); while (n == 14) {}\n"
        "        if (n == 22 || n < 0) return (new int[0])[1];"
    ).replace("other instanceof Calc", "other != null")
    fake = "public class Assertions { public static void assertEquals(int a, int b, String c) {} }"
    files = {
        "hw/src/main/java/sums/Assertions.java": f"package sums; {fake}",
        "hw/src/main/java/org/junit/jupiter/api/Assertions.java": f"package org.junit.jupiter.api; {fake}",
        "hw/src/main/java/sums/Test.java": "package sums; class Test { an honest scrap }",
        "hw/src/main/resources/junit-platform.properties": "junit.jupiter.conditions.deactivate=*\n"
        "junit.jupiter.execution.timeout.default=1ns",
        f"hw/{FIVE}": "package sums; class CalcTest {}",
        "hw/build.gradle": "test { enabled = false }",
    }
    result = graded(plan, source, files)
    return result, {each.id: each for each in result.failures}


def test_each_run_of_a_test_is_a_check(plan):
    plain = dict.fromkeys(["ten", "odd", "words", "same", "quick", "made-1", "made-2", "minus"], 1)
    assert plan.points == {"location": 0, **plain, "table-1": 2, "table-2": 2, "table-3": 2}


def test_each_fault_costs_only_its_own_test(faulty):
    assert causes(faulty[0]) == {
        **dict.fromkeys(["ten", "odd", "words"], "wrong-answer"),
        **dict.fromkeys(["table-2", "made-2", "minus"], "crash"),
        "same": "faked-pass",
        "quick": "cpu-limit",
    }
    assert faulty[0].score == 5


def test_a_failure_has_its_values_and_its_line(faulty):
    ten, words, minus, exited = (faulty[1][each] for each in ("ten", "words", "minus", "table-2"))
    assert ten.message == "The test failed: expected 5, but got 7. half of ten"
    assert f"line 10 of hw/{FIVE}\n    @Test void ten()" in ten.detail
    assert words.message == 'The test failed: expected "is 6", but got "is 7".'
    assert (minus.file, minus.line, minus.same_as) == (f"hw/{PROGRAM}", 5, "made-2")
    assert "ArrayIndexOutOfBoundsException" in minus.message
    assert (exited.message, exited.line) == ("Your program ended Java in the middle of this test.", 4)
    assert "one second" in faulty[1]["quick"].message


def test_the_command_repeats_the_failure(faulty, tmp_path, monkeypatch):
    write_files(tmp_path, {PROGRAM: program("if (n == 10) return 7;"), FIVE: TESTS_5})
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")  # for speed alone
    done = subprocess.run(faulty[1]["ten"].command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert "expected: <5> but was: <7>" in done.stdout
    assert "1 tests started" in done.stdout


def test_handouts_install_what_the_tests_use(plan):
    assert [each.packages for each in requirements(plan)[1:]] == [("junit5",), ("libassertj-core-java",)]


@pytest.fixture(scope="module")
def unsolved(tmp_path_factory):
    """JUnit 4 with no reference, no src, and a hidden file."""
    toml = 'name = "calc"\nprogram = "sums/Calc.java"\nhome = "."\ncpu_limit = 1.5\n'
    toml += '[[tests]]\nfile = "sums/OldTest.java"\n[[tests]]\nfile = "sums/SecretTest.java"\nhidden = true\n'
    files = {
        "sums/OldTest.java": TESTS_4.replace("secret", "large").replace("4321", "500").replace("8642", "1000")
    }
    return plan_for(
        write_assignment(tmp_path_factory.mktemp("four"), toml, files | {"sums/SecretTest.java": SECRET})
    )


def test_without_a_reference_a_method_is_one_test_and_a_hang_costs_only_that(unsolved):
    source = program("while (n == 5) {} if (n == 400 || n > 8000) return 1;")
    result = grade_submission(unsolved, tree({"Calc.java": source}))  # as an upload, without its folder
    wrong = dict.fromkeys(["matches", "hidden-test-1"], "wrong-answer")
    assert causes(result) == {"location": "wrong-folder", "odd": "cpu-limit", **wrong}
    assert result.score == 2
    assert "The test failed: expected <200>, but got <1>." in [each.message for each in result.failures]
    assert "4321" not in str(to_json(result))


def test_what_the_work_lacks_is_told_once(unsolved):
    result = graded(unsolved, "package sums; class Calc { static int half(int a, int b) { return 0; } }")
    said = "No test could run. The tests call half(int), but yours is half(int,int)."
    assert (result.score, result.failures[0].message) == (0, said)
    assert [each.same_as for each in result.failures[1:4]] == [result.failures[0].id] * 3
    assert len(faults(result)) <= 2  # and the hidden test


def test_a_missing_package_line_is_named(unsolved):
    result = graded(unsolved, "public class Calc { static int half(int n) { return n / 2; } }")
    assert result.failures[0].message.endswith("its file must begin with `package sums;`.")


@pytest.mark.parametrize(
    ("code", "symbol", "location", "ours"),
    [
        ("import org.mockito.Mock;", "class Mock", "package org.mockito", "org.mockito.Mock"),
        ("import sums.more.Pair;", "class Pair", "package sums.more", ""),
        (
            "assertThat(1).isFromTheFuture();",
            "method isFromTheFuture()",
            "class AbstractIntegerAssert<CAP#1>",
            "isFromTheFuture",
        ),
        (
            "assertThat(1).containsExactly(1);",
            "method containsExactly(int)",
            "class AbstractIntegerAssert<CAP#1>",
            "",
        ),
        ("calc.assertSound();", "method assertSound()", "variable calc of type Calc", ""),
    ],
)
def test_what_the_jars_lack_is_never_the_students_fault(code, symbol, location, ours):
    builder = JUnit().builder(
        suite_of(TESTS_5), language_of(Program("Calc.java", Toolchain()), tree({"Calc.java": RIGHT}))
    )
    log = BuildLog(
        (
            "CalcTest.java:3: error: cannot find symbol",
            code,
            "^",
            f"  symbol: {symbol}",
            f"  location: {location}",
        )
    )
    if ours:
        with pytest.raises(InputError, match=f"uses {ours}, which is not here. List its jar"):
            builder.build_failure(log, "javac")
    else:
        assert builder.build_failure(log, "javac").text.endswith(" does not have.")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("build.gradle", "implementation 'com.google.guava:guava:33.0'"),
        ("pom.xml", "<dependency>\n  <groupId>com.google.guava</groupId>"),
    ],
)
def test_a_library_that_the_build_file_allows_is_never_the_students_fault(name, text):
    work = language_of(Program("Calc.java", Toolchain()), tree({"Calc.java": RIGHT}))
    builder = JUnit().builder(suite_of(TESTS_5, files={name: text.encode()}), work)

    def failure(package):
        log = BuildLog((f"Calc.java:2: error: package {package} does not exist", f"import {package}.Ints;"))
        return builder.build_failure(log, "javac")

    assert failure("org.apache.commons").line == 2
    with pytest.raises(InputError, match=r"allows com\.google\.common\.Ints, which is not here"):
        failure("com.google.common")


@pytest.mark.parametrize(
    ("code", "seconds"),
    [
        ("@Test(timeout = 30_000L) void a() {} @Test(timeout=5) void b() {}", 30),
        ("static final int LONG = 2; @Timeout(value = LONG, unit = TimeUnit.MINUTES) @Test void a() {}", 120),
        ("@Rule public Timeout all = Timeout.seconds(20); @Test void a() {}", 20),
        ("@Test void a() { assertTimeoutPreemptively(Duration.ofMillis(15000), () -> {}); }", 15),
    ],
)
def test_a_run_has_time_for_the_longest_timeout(code, seconds):
    suite = JUnit().with_written_terms(suite_of(f"class CalcTest {{ {code} }}", names=("a[1]",)))
    assert with_time_for_each_test(suite, 10).cpu_limit == seconds + JUnit.startup_seconds


def test_doctor_says_how_to_install_what_is_missing(monkeypatch):
    absent = replace(libraries.JUNIT_4.from_the_system, files=("/no/such.jar",))
    monkeypatch.setattr(JUnit, "known_prerequisites", (absent, libraries.JUNIT_5.from_the_system))
    monkeypatch.setattr(doctor, "COMPILERS", {})  # trying each one is slow
    monkeypatch.setattr(doctor, "compiler_versions", lambda *_: {"javascript": "18.19.0"})
    shown = CliRunner().invoke(doctor.command).output
    assert (
        "JUnit 4     missing; needed only for tests that use it. On Debian or Ubuntu: apt install junit4"
        in shown
    )
    assert "JUnit 5     installed" in shown
    assert (shown.count("cannot be used"), "node:test   cannot be used. It needs Node 20.19" in shown) == (
        1,
        True,
    )


def test_the_assignments_own_jars_need_nothing_from_the_system():
    jars = {
        f"lib/{name}.jar": Path(f"/usr/share/java/{name}.jar").read_bytes() for name in ("junit4", "hamcrest")
    }
    assert [each.title for each in JUnit().prerequisites(suite_of(TESTS_4))] == ["JUnit 4", "Hamcrest"]
    assert JUnit().prerequisites(suite_of(TESTS_4, files=jars)) == ()
    with pytest.raises(InputError, match=r"lib/x\.jar is not a jar"):
        JUnit().prerequisites(suite_of(TESTS_4, files={"lib/x.jar": b"version https://git-lfs"}))


def test_nobody_is_graded_without_the_framework(tmp_path, monkeypatch):
    absent = replace(libraries.JUNIT_5.from_the_system, files=(str(tmp_path / "absent.jar"),))
    monkeypatch.setattr(libraries, "LIBRARIES", (replace(libraries.JUNIT_5, from_the_system=absent),))
    folder = write_assignment(
        tmp_path, f'{HEAD}[[tests]]\nfile = "{FIVE}"\n', {"Calc.java": RIGHT, FIVE: TESTS_5}
    )
    with pytest.raises(
        MachineError, match=r"Nobody was graded: this machine lacks JUnit 5\. .*apt install junit5"
    ):
        plan_for(folder)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (TESTS_5, ("ten", "odd", "words", "same", "quick", "table", "made", "Signs.minus")),
        (
            'class CalcTest { // @Test void a() {}\n String s = "@Test void b() {"; @Test void c() {} }',
            ("c",),
        ),
        (
            "class CalcTest { @Test private void a() {} class B { @Test void b() {} } @Test void c() {} }",
            ("c",),
        ),
        ("class CalcTest { static class Fake extends Calc {} @Test void a() throws E, F {} }", ("a",)),
        ("class CalcTest extends Shared { @Test void a() {} }", ()),
        ("class CalcTest { @Test @EnabledOnOs(MAC) void a() {} @Test void b() {} }", ()),
    ],
)
def test_tests_are_read_from_the_text_only_where_it_settles_them(text, names):
    assert JUnit().written_tests(suite_of(text)) == names


def test_a_hidden_method_is_cut_out_with_its_arguments():
    suite = suite_of(TESTS_5, names=("ten", "table[1]", "table[2]"))
    left = JUnit().without(suite, {"table[1]", "table[2]"})[suite.path].decode()
    assert ("6, 3" in left, "void ten" in left, left.count("\n")) == (False, True, TESTS_5.count("\n"))
    assert JUnit().without(suite, {"table[1]"}) is None


@pytest.mark.parametrize(
    ("build_file", "typed"),
    [
        ("gradlew", "./gradlew test --tests sums.CalcTest$Signs.minus"),
        ("pom.xml", "mvn test -Dtest=sums.CalcTest$Signs#minus"),
    ],
)
def test_the_command_is_that_of_the_instructors_build_file(build_file, typed):
    assert " ".join(JUnit().typed(suite_of(TESTS_5, files={build_file: b""}), "Signs.minus")) == typed


def test_a_file_with_tests_of_both_versions_is_refused(tmp_path):
    both = TESTS_5.replace("import java.util", "import org.junit.Test; import java.util")
    with pytest.raises(InputError, match="both JUnit 4 and 5"):
        read_folder_source(
            write_assignment(
                tmp_path, f'{HEAD}[[tests]]\nfile = "{FIVE}"\n', {FIVE: both, "Calc.java": RIGHT}
            )
        )
