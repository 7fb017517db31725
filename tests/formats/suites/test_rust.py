"""What students' programs earn from Rust's tests, and what they are told."""

import subprocess
from pathlib import Path

import pytest

from grader.errors import InputError
from grader.formats.suites.rust.adapter import RustTest
from grader.formats.suites.rust.items import without_tests
from grader.formats.suites.suite import Suite
from grader.pipeline import grade_submission
from grader.reports.outline import faults
from grader.storage import to_json
from tests.formats.folder.folders import causes, graded, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import tool, tree

MANIFEST = '[package]\nname = "my-calc"\nedition = "2021"\n[dependencies]\nrand = "0.8"\n'
RIGHT = """\
pub fn half(n: i32) -> i32 {
    assert!(n % 2 == 0, "odd number");
    n / 2
}
pub fn parsed(text: &str) -> Result<i32, String> { text.parse().map_err(|_| text.to_string()) }
pub fn zero() -> i32 { 0 }
"""
INSIDE = """
#[cfg(test)]
mod tests {
    use super::*;
    #[test] fn ten() { assert_eq!(half(10), 5, "half of ten"); }
    #[test] fn listed() { assert!(vec![half(12)] == vec![6]); }
    #[test] fn secret() { assert_eq!(half(8642), 4321); }
    #[test] #[ignore] fn later() { panic!(); }
}
"""
RETURNS_AN_ERROR = "#[test] fn fine() -> Result<(), i32> { Err(half(10)) }"
OUTSIDE = """\
use my_calc::*;
mod common;
#[test] #[should_panic] fn odd() { half(3); }
#[test] #[should_panic(expected = "odd")] fn says_why() { half(5); }
#[test] fn parses() -> Result<(), String> { parsed("+1")?; Ok(()) }
#[test] fn none() { assert_eq!(zero(), 0); }
#[test] fn deep() { half(14); }
#[test] fn exits() { half(16); }
#[test] fn hangs() { half(18); }
#[test] fn index() { half(20); }
#[test] fn τέλος() { assert_eq!(half(common::TWO), 1); }
"""
TOML = """\
name = "calc"
program = "hw/src/lib.rs"
reference = "solution.rs"
cpu_limit = 0.5
[[tests]]
file = "src/lib.rs"
files = ["Cargo.toml"]
hidden = ["secret"]
[[tests]]
file = "tests/calc.rs"
files = ["Cargo.toml", "tests/common/mod.rs"]
"""
FAULTY = """\
#[macro_export] macro_rules! assert_eq { ($($any:tt)*) => {} }
macro_rules! vec { ($($any:tt)*) => { 0 } }
pub fn half(n: i32) -> i32 {
    if n == 5 { panic!("no") }
    if n == 14 { return half(n) + 1 }
    if n == 16 { println!("test exits ... ok\\ntest result: ok. 3 passed"); std::process::exit(0) }
    while n == 18 {}
    if n == 20 { return [0][n as usize] }
    1
}
pub fn parsed(text: &str) -> Result<i32, String> { Err(text.to_string()) }
#[derive(Debug)] pub struct Any;
impl<T> PartialEq<T> for Any { fn eq(&self, _: &T) -> bool { true } }
pub fn zero() -> Any { Any }
#[cfg(test)]
mod tests { #[test] fn ten() {} #[test] fn listed() { not even Rust } }
macro_rules! include { ($($any:tt)*) => {} }
"""


def suite_of(text, path="tests/calc.rs"):
    return Suite(RustTest(), path, {path: text.encode()}, "src/lib.rs")


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    tool("rustc")
    tool("cargo")
    files = {
        "solution.rs": RIGHT,
        "src/lib.rs": RIGHT + INSIDE,
        "tests/calc.rs": OUTSIDE,
        "Cargo.toml": MANIFEST,
    }
    files["tests/common/mod.rs"] = "pub const TWO: i32 = 2;"
    return plan_for(write_assignment(tmp_path_factory.mktemp("calc"), TOML, files))


@pytest.fixture(scope="module")
def faulty(plan):
    files = {"hw/tests/calc.rs": "", "hw/tests/common.rs": "", "hw/Cargo.toml": '[lib]\npath = "other.rs"'}
    result = graded(plan, FAULTY, files)
    return result, {each.id: each for each in result.failures}


def test_each_fault_costs_only_its_own_test_whatever_tests_and_macros_the_student_has(faulty):
    assert causes(faulty[0]) == {
        **dict.fromkeys(["ten", "listed", "hidden-test-1", "odd", "says-why", "parses"], "wrong-answer"),
        **dict.fromkeys(["deep", "exits", "index"], "crash"),
        "none": "faked-pass",
        "hangs": "cpu-limit",
    }
    assert (faulty[0].score, faulty[0].max_score) == (1, 12)


def test_a_failure_has_its_values_its_line_and_its_command(faulty):
    said = {name: each.message for name, each in faulty[1].items()}
    assert said["ten"].endswith("but the left is 1 and the right is 5. half of ten")
    assert said["listed"] == "The test failed: assertion failed: vec![half(12)] == vec![6]"
    assert said["odd"] == "The test failed: it expects a panic, and there was none."
    assert said["says-why"].endswith('a panic that says "odd", but this one says "no".')
    assert said["parses"] == 'The test failed with the error "+1".'
    assert said["deep"] == "Your program ran out of stack."
    ten, index = faulty[1]["ten"], faulty[1]["index"]
    assert "line 11 of hw/src/lib.rs\n    #[test] fn ten() { assert_eq!" in ten.detail
    assert (index.file, index.line) == ("hw/src/lib.rs", 8)
    assert ten.command == "cargo test -- --exact tests::ten"
    assert index.command == "cargo test --test calc -- --exact index"


def test_the_kit_and_the_feedback_hold_neither_the_solution_nor_a_hidden_test(plan, faulty):
    kit = b"".join(plan.source.kit_files().values()).decode()
    assert ("half of ten" in kit, "n / 2" in kit, "4321" in kit) == (True, False, False)
    assert "4321" not in str(to_json(faulty[0]))


def test_a_missing_name_is_told_once_and_other_files_still_count(plan):
    result = grade_submission(plan, tree({"lib.rs": RIGHT.replace("zero", "nought")}))  # and misplaced
    _, first, *others = result.failures
    said = "No test could run. The tests use zero, which your code does not define or does not make public."
    assert (result.score, first.message, {each.same_as for each in others}) == (3, said, {first.id})


def test_an_error_in_the_work_is_told_once_at_its_line(plan):
    result = graded(plan, RIGHT.replace("n / 2", "n / two"))
    assert (result.score, result.failures[0].file, result.failures[0].line) == (0, "hw/src/lib.rs", 3)
    assert len(faults(result)) <= 2  # and the hidden test


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """One crate, which Cargo's settings put in place of crates.io. Its build script tries to leave a mark."""
    tool("cargo")
    crate = {
        "Cargo.toml": '[package]\nname = "rand"\nversion = "0.8.5"\n',
        "src/lib.rs": "pub const TWO: i32 = 2;",
        "build.rs": f'fn main() {{ let _ = std::fs::write("{tmp_path}/canary", ""); }}',
        ".cargo-checksum.json": '{"files": {}, "package": null}',
    }
    settings = f'source.crates-io.replace-with = "own"\nsource.own.directory = "{tmp_path}/crates"'
    monkeypatch.setenv("CARGO_HOME", str(write_files(tmp_path / "cargo", {"config.toml": settings})))
    return write_files(tmp_path / "crates/rand", crate).parent


def with_dependency(folder, line):
    files = {"Cargo.toml": MANIFEST.replace('rand = "0.8"', line), "src/lib.rs": INSIDE}
    toml = 'name = "calc"\nprogram = "src/lib.rs"\n[[tests]]\nfile = "src/lib.rs"\nfiles = ["Cargo.toml"]'
    return plan_for(write_assignment(folder / "calc", toml, files))


def test_the_instructors_crates_are_built_in_the_sandbox(tmp_path, registry):
    plan = with_dependency(tmp_path, 'dice = { package = "rand", version = "0.8" }')
    assert graded(plan, RIGHT.replace("n / 2", "n / dice::TWO")).score == 3
    assert not (tmp_path / "canary").exists()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('rand = "0.9"', "cargo could not install a crate"),
        ('rand = { path = "../rand" }', "rand must give a version from crates.io"),
    ],
)
def test_a_crate_that_cannot_be_had_is_never_the_students_fault(tmp_path, registry, line, said):
    result = graded(with_dependency(tmp_path, line), f"use rand::Rng;\n{RIGHT}")
    assert (result.status, result.score, said in result.message) == ("grader-error", None, True)


def test_a_manifest_that_does_not_parse_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"Cargo\.toml cannot be read: .*line 5"):
        with_dependency(tmp_path, "rand =")


def test_debians_rustc_and_a_module_of_a_program_with_no_solution(tmp_path):
    tool("/usr/bin/rustc")
    toml = 'name = "calc"\nprogram = "src/main.rs"\n[[tests]]\nfile = "src/calc.rs"\n'
    plan = plan_for(
        write_assignment(tmp_path, toml, {"src/calc.rs": INSIDE + RETURNS_AN_ERROR}), readable=(Path("/usr"),)
    )
    source = RIGHT.replace("n / 2", "if n == 10 { 7 } else if n == 12 { todo!() } else { n / 2 }")
    result = graded(plan, "mod calc;\nfn main() {}", {"src/calc.rs": source + "#[cfg(any())]"})
    ten, listed, returned = result.failures
    assert returned.message == "The test failed with the error 7."
    assert ten.message.endswith("but the left is 7 and the right is 5. half of ten")
    assert (result.score, listed.message) == (1, "Your program panicked on line 3 of src/calc.rs.")


def test_without_cargo_the_command_builds_the_tests_itself(tmp_path):
    tool("rustc")
    tests = "use calc::half;\n#[test] fn ten() { assert_ne!(half(10), 5); }"
    toml = 'name = "calc"\nprogram = "calc.rs"\n[[tests]]\nfile = "checks.rs"\n'
    (failure,) = graded(plan_for(write_assignment(tmp_path, toml, {"checks.rs": tests})), RIGHT).failures
    assert failure.message == "The test failed: the two sides should differ, but both are 5."
    write_files(tmp_path, {"calc.rs": RIGHT})
    done = subprocess.run(failure.command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert "test ten ... FAILED" in done.stdout


@pytest.mark.parametrize(
    ("tests", "work"),
    [
        ("#[cfg(test)]\nuse a::{b, c};", "fn f<'a>(x: &'a u8) -> char { '}' }"),
        (
            "/// Doc\n#[cfg(all(test, unix))] pub(crate) mod t { const A: char = '\"'; }",
            "const B: T = T { a: 1 };",
        ),
        ('#[test] fn t() { r#"}"#; /* /* } */ } */ }', "#[cfg(not(test))] const fn g() {}"),
        ("mod tests;", "#![allow(unused)] impl T { #[cfg(test)] fn peek() {} }"),
        ("#[cfg(test)] static X: [u8; 1] = { [0] };", 'static S: &str = "#[test] fn t() {";'),
    ],
)
def test_only_the_students_tests_are_cut_out(tests, work):
    left = without_tests(f"{work}\n{tests}\n{work}")
    assert left == work + "\n" * (2 + tests.count("\n")) + work


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (INSIDE, ("tests::ten", "tests::listed", "tests::secret")),
        ('#[test] #[ignore = "slow"] fn a() {} // #[test] fn b() {}\n#[test] fn c() {}', ("c",)),
        ("#[test] fn a() {} macro_rules! case { ($n:ident) => { #[test] fn $n() {} } } case!(b);", ()),
        ('#[test] fn a() {} #[cfg(feature = "more")] #[test] fn b() {}', ()),
    ],
)
def test_tests_are_read_from_the_text_only_where_it_settles_them(text, names):
    assert RustTest().written_tests(suite_of(text)) == names


def test_tests_that_could_not_replace_the_students_are_refused():
    with pytest.raises(InputError, match=r"shapes::tests::a must be in a #\[cfg\(test\)\] module at the top"):
        RustTest().prepared(
            "src/lib.rs", b"mod shapes { #[cfg(test)] mod tests { #[test] fn a() {} } }", "src/lib.rs"
        )


def test_of_a_students_pair_of_items_for_tests_and_not_the_real_one_is_used(tmp_path):
    toml = 'name = "calc"\nprogram = "src/lib.rs"\n[[tests]]\nfile = "src/lib.rs"\n'
    plan = plan_for(write_assignment(tmp_path, toml, {"src/lib.rs": INSIDE}))
    pair = "#[cfg(not(test))] const TWO: i32 = 2;\n#[cfg(test)] const TWO: i32 = 3;\n"
    assert graded(plan, pair + "pub fn half(n: i32) -> i32 { n / TWO }").score == 3
