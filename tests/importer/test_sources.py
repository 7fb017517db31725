"""Starter repositories, Gradescope autograders, and folders of inputs and answers."""

import pytest

from grader.errors import InputError
from grader.importer.places import read_material
from grader.importer.suites import switching_off
from tests.formats.suites.notebooks import graded_cell, notebook, ok_question
from tests.git_support import write_files
from tests.importer.sources import C_PROGRAM, PYTEST, imported

JUNIT = "import org.junit.Test;\npublic class CalcTest { @Test public void adds() { new Calc(); } }"
RUST = "fn main() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {}\n}\n"
CATCH = '#include "catch.hpp"\n#include "vec.h"\nTEST_CASE("size") {}\n'
JEST = "const add = require('./add');\ntest('adds', () => expect(add(1, 2)).toBe(3));\n"
DOCTEST = 'def add(a, b):\n    """\n    >>> add(1, 2)\n    3\n    """\n'


@pytest.mark.parametrize(
    ("source", "program", "home", "tests"),
    [
        (
            {"calc.py": "", "test_calc.py": PYTEST, "conftest.py": "", "setup.py": ""},
            "calc.py", None, {"file": "test_calc.py", "files": ["conftest.py"]},
        ),
        (
            {"add.js": "", "add.test.js": JEST, "package.json": "{}", ".babelrc.js": ""},
            "add.js", None, {"file": "add.test.js", "files": [".babelrc.js", "package.json"]},
        ),
        (
            {"hw/src/main/java/Calc.java": "", "hw/src/test/java/CalcTest.java": JUNIT, "hw/pom.xml": ""},
            "hw/src/main/java/Calc.java", "hw", {"file": "src/test/java/CalcTest.java", "files": ["pom.xml"]},
        ),
        (
            {"src/main.rs": RUST, "Cargo.toml": ""},
            "src/main.rs", ".", {"file": "src/main.rs", "files": ["Cargo.toml"]},
        ),
        (
            {"vec.cpp": "", "vec.h": "", "tests.cpp": CATCH, "catch.hpp": "", "makefile": ""},
            "vec.cpp", None, {"file": "tests.cpp", "files": ["catch.hpp"]},
        ),
        ({"hw.py": DOCTEST, "tools.py": DOCTEST}, "hw.py", None, {"doctest": True}),
    ],
)  # fmt: skip
def test_a_starter_gives_its_program_and_its_tests(source, program, home, tests):
    toml = imported(source).toml
    assert (toml["program"], toml.get("home"), toml["tests"]) == (program, home, [tests])
    assert toml["starter"] == "starter"


def test_what_students_write_is_never_replaced_by_the_starters():
    test = (
        PYTEST
        + "import spell_check, test_tools\nopen('words.txt'), open('answers.txt'), open('README.md'), '*.csv'"
    )
    code = dict.fromkeys(["calc.py", "spell_check.py", "test_tools.py"], "")
    data = dict.fromkeys(
        ["words.txt", "answers.txt", "README.md", "logo.png", "tests/data/a.csv", "tests/other.json"], ""
    )
    result = imported(code | data | {"test_calc.py": test}, {"calc.py": "add = max", "answers.txt": "42"})
    assert result.toml["tests"][0]["files"] == ["test_tools.py", "tests/data/a.csv", "words.txt"]
    assert {path for path in result.files if path.startswith("solution/")} == {
        "solution/calc.py",
        "solution/spell_check.py",
        "solution/answers.txt",
    }
    assert "calc.py and spell_check.py are the student's" in result.assumed


def test_numbered_files_that_a_test_reads_are_no_cases():
    files = dict.fromkeys(["input1.txt", "output1.txt"], "")
    toml = imported(
        files | {"calc.py": "", "test_calc.py": PYTEST + "f'input{n}.txt', f'output{n}.txt'"}
    ).toml
    assert ("case" in toml, toml["tests"][0]["files"]) == (False, [*files])


def test_only_well_known_imports_are_installed():
    result = imported({"calc.py": "import os, sklearn\nimport turtles\n", "test_calc.py": PYTEST})
    assert result.toml["packages"] == ["scikit-learn"]
    assert "The work may use scikit-learn" in result.assumed
    assert "Whatever provides turtles." in result.left_out
    source = {"hw.ipynb": notebook(graded_cell("a", "import nose\nassert x"))}
    assert imported(source, {"hw.ipynb": notebook("import numpy")}).toml["packages"] == ["numpy", "pynose"]


def test_a_required_plugin_is_switched_on_or_listed():
    result = imported({"calc.py": "", "test_calc.py": PYTEST, "requirements.txt": "pytest_mock\npytest-odd"})
    assert result.toml["tests"][0]["files"] == ["conftest.py"]
    assert result.files["conftest.py"].strip() == b"pytest_plugins = ['pytest_mock']"
    assert "Whatever pytest-odd does" in result.left_out


def test_what_is_named_as_secret_or_holds_an_answer_is_hidden():
    tests = {"test_a.py": "", "test_b.py": "import test_oracle", "test_hidden.py": ""}
    source = {path: PYTEST + more for path, more in tests.items()} | {"calc.py": "", "test_oracle.py": ""}
    cases = dict.fromkeys(["public/1.in", "public/1.out", "private/2.in", "private/2.out"], "")
    toml = imported(source | cases).toml
    assert [each.get("hidden") for each in toml["tests"]] == [None, True, True]
    assert {each["name"]: each.get("hidden") for each in toml["case"]} == {"1": None, "2": True}


def test_a_lone_solution_stands_for_the_students_file(tmp_path):
    write_files(tmp_path, {"calc.py": "", "tools.py": "", "calc_solution.py": "right"})
    material = read_material(tmp_path, tmp_path / "calc_solution.py")
    assert (material.source.keys(), material.solution) == ({"calc.py", "tools.py"}, {"calc.py": b"right"})


def test_every_notebook_with_tests_is_marked_and_gets_its_data(tmp_path):
    source = notebook("### BEGIN SOLUTION\nimport helpers\nopen('a.csv')", graded_cell("a", "assert 1"))
    others = {"essay.ipynb": notebook(""), "a.csv": "", "b.csv": "", "helpers.py": ""}
    write_files(tmp_path, {"p1.ipynb": source, "p2.ipynb": source} | others)
    material = read_material(tmp_path, None)
    assert material.solution.keys() == {"p1.ipynb", "p2.ipynb"}
    result = imported(material.source, material.solution)
    files = ["a.csv", "helpers.py"]
    assert result.toml["tests"] == [{"notebook": each, "files": files} for each in (True, "p2.ipynb")]
    assert "essay.ipynb" in result.left_out


def test_a_notebooks_tests_are_never_dropped_in_silence():
    source = {"hw.ipynb": notebook(graded_cell("a", "assert x")), "input.csv": "", "output.csv": ""}
    assert imported(source).toml["tests"] == [{"notebook": True}]
    assert "The tests in hw.ipynb" in imported(source | {"test_calc.py": PYTEST}).left_out


def test_oks_settings_say_which_questions_count():
    settings = '{"src": ["hw.py"], "default_tests": ["add", "q1"]}'
    questions = {f"tests/{name}.py": ok_question(name, ">>> 1\n1") for name in ("q1", "q2")}
    result = imported({"hw.py": DOCTEST, "a.py": DOCTEST, "hw.ok": settings} | questions)
    assert result.toml["tests"] == [{"doctest": True, "files": [*questions], "names": ["add", "q1[1]"]}]
    assert result.left_out == "q2: not among OK's default_tests.\nAny tests or questions in a.py."


def test_otters_autograder():
    source = {"run_autograder": "", "otter_config.json": "{}", "requirements.txt": "otter-grader==5\nnumpy"}
    source |= {"tests/q1.py": ok_question("q1", ">>> 1\n1"), "files/a.csv": ""}
    toml = imported(source, {"lab.ipynb": notebook("open('a.csv')")}).toml
    assert toml["tests"] == [{"notebook": True, "files": ["tests/q1.py", "a.csv"]}]
    assert (toml["program"], toml["packages"]) == ("lab.ipynb", ["numpy"])


def test_of_several_projects_one_must_be_chosen():
    source = {f"{week}/{name}": RUST for week in ("w1", "w2") for name in ("Cargo.toml", "src/main.rs")}
    with pytest.raises(InputError, match="w1 and w2, which are separate projects"):
        imported(source)
    assert imported(source, program="w2/src/main.rs").toml["home"] == "w2"
    assert imported(source, {"w1/src/main.rs": "fn main() {}"}).toml["home"] == "w1"


def test_a_solution_is_kept_apart_from_the_source_and_finds_its_folder(tmp_path):
    write_files(tmp_path, {"src/calc.py": "", "solutions/calc.py": "old", "tests/key/calc.py": "right"})
    material = read_material(tmp_path, tmp_path / "tests/key")
    assert (material.source, material.solution) == ({"src/calc.py": b""}, {"src/calc.py": b"right"})


def test_a_folder_of_solutions_may_be_where_students_work(tmp_path):
    write_files(tmp_path, {"solutions/calc.py": "", "test_calc.py": PYTEST})
    assert read_material(tmp_path, None).solution == {"calc.py": b""}
    write_files(tmp_path, {"test_calc.py": PYTEST.replace("calc", "solutions.calc")})
    assert read_material(tmp_path, None).solution == {}


def test_tests_that_do_not_count_are_listed():
    source = {"Calc.java": "", "CalcTest.java": JUNIT.replace("@Test", "\n@Ignore @Test"), "calc_spec.rb": ""}
    assert imported(source).left_out.splitlines() == [
        "Any tests in CalcTest.java that are switched off by `@Ignore`.",
        "calc_spec.rb: no test of a known framework was found there.",
    ]


def test_a_choice_between_headers_switches_no_test_off():
    assert not switching_off(b'#ifdef IN_TEST\n#include <catch.hpp>\n#else\n#include "catch.hpp"\n#endif\n')
    assert switching_off(b"#ifdef RUN_ALL\n#include <list>\nTEST_CASE() {}\n#endif\n") == "#ifdef RUN_ALL"


GRADESCOPE = {
    "run_autograder": "cp /autograder/submission/calc.py /autograder/source/\npython3 run_tests.py",
    "setup.sh": "#!/bin/sh\napt-get install -y python3 graphviz\n"
    "pip3 install -r /autograder/source/requirements.txt\nln a b",
    "requirements.txt": "gradescope-utils>=0.3.1\nnumpy",
    "run_tests.py": "JSONTestRunner(visibility='after_due_date').run(suite)",
    "tests/test_calc.py": f"import gradescope_utils, oracle\n{PYTEST}",
    "tests/test_plain.py": PYTEST,
    "oracle.py": "",
    "calc.py": "left by the last run",
}


@pytest.mark.parametrize("solution", [{}, {"calc.py": "add = max"}])
def test_a_gradescope_autograder(solution):
    result = imported(GRADESCOPE, solution)
    assert (result.toml["program"], result.toml["packages"]) == ("calc.py", ["numpy"])
    assert result.toml["tests"] == [
        {"file": "tests/test_calc.py", "hidden": True, "files": ["oracle.py"]},
        {"file": "tests/test_plain.py", "hidden": True, "points": 0},
    ]
    assert "Installing graphviz with apt" in result.left_out
    assert "`ln a b`, in setup.sh" in result.left_out


def test_an_autograder_for_work_in_c():
    test = f"import subprocess, tools\nopen('/autograder/source/data/1.txt')\n{PYTEST}"
    source = {
        "run_autograder": "cp /autograder/submission/sum.c .\ngcc sum.c -o sum  # build\npython3 run.py",
        "run.py": "loader.discover('tests')",
        "tools.py": "import gradescope_utils",
        "data/1.txt": "",
        "tests/test_sum.py": test,
        "tests/old_test.py": test,
    }
    result = imported({f"staff/{path}": text for path, text in source.items()}, {"sum.c": C_PROGRAM})
    assert (result.toml["program"], result.toml["build"]) == ("sum.c", ["gcc", "sum.c", "-o", "sum"])
    assert result.toml["tests"] == [{"file": "tests/test_sum.py", "files": ["data/1.txt", "tools.py"]}]
    assert b"open('./data/1.txt')" in result.files["tests/test_sum.py"]
    assert "tests/old_test.py: the runner does not find it" in result.left_out


@pytest.mark.parametrize(
    ("stdin", "answer"),
    [
        ("tests/*.in", "tests/*.out"),
        ("t*.in", "t*.ans"),
        ("input*.txt", "expected_output*.txt"),
        ("cases/in/*.txt", "cases/out/*.txt"),
        ("tests/case*/input.txt", "tests/case*/output.txt"),
        ("test_*_input.txt", "test_*_expected.txt"),
        ("t/test*.txt", "t/test*.out"),
        ("testInput*.txt", "testOutput*.txt"),
        ("inputs/input_*.txt", "outputs/output_*.txt"),
    ],
)
def test_inputs_and_answers_under_their_usual_names_are_one_entry(stdin, answer):
    files = {pattern.replace("*", number): "" for pattern in (stdin, answer) for number in ("01", "11", "21")}
    result = imported(files | {"README.md": ""}, {"sum.c": C_PROGRAM})
    assert result.toml["case"] == [{"stdin_file": stdin, "answer_file": answer}]
    assert result.files.keys() == {*files, "solution/sum.c"}
    assert "3 cases" in result.assumed


def test_a_file_with_no_partner_is_listed():
    result = imported(dict.fromkeys(["1.in", "1.out", "2.in", "3.out"], ""), program="sum.py")
    assert result.toml["case"] == [{"name": "1", "stdin_file": "1.in", "answer_file": "1.out"}]
    assert result.left_out == "2.in: no answer goes with it.\n3.out: no input goes with it."


def test_each_case_may_have_its_command_its_errors_and_its_status():
    runs = {
        1: "./find a t/1.in",
        2: "cat t/2.in | ./find a",
        3: "./find t/3.in",
        4: "./find | ./find",
        5: "./find t/5.in",
    }
    files = {
        f"t/{n}.{ending}": text
        for n, run in runs.items()
        for ending, text in {"run": run, "out": "", "rc": "0"}.items()
    }
    files |= {"t/1.in": "", "t/2.in": "", "t/3.rc": "1\n", "t/3.err": "", "t/3.desc": "no file\n"}
    result = imported(files | {"README.md": "Write `find.c`."})
    assert result.toml["program"] == "find.c"
    assert result.toml["case"] == [
        {"name": "1", "args": ["a", "t/1.in"], "files": ["t/1.in"], "answer_file": "t/1.out"},
        {"name": "2", "args": ["a"], "stdin_file": "t/2.in", "answer_file": "t/2.out"},
        {
            "name": "3: no file", "args": ["t/3.in"], "status": 1, "output": ["-", "/dev/stderr"],
            "answer_file": {"-": "t/3.out", "/dev/stderr": "t/3.err"},
        },
        {"name": "4", "command": ["sh", "-c", "./a.out | ./a.out"], "answer_file": "t/4.out"},
    ]  # fmt: skip
    assert "it reads t/5.in, which is missing" in result.left_out


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"calc.py": "", "notes.txt": ""}, "No tests were found"),
        ({"assignment.toml": ""}, "has an assignment.toml already"),
        ({"1.in": "", "1.out": ""}, "Give --solution, or name it with --program"),
        ({"1.in": "", "1.out": "", "a.py": "", "b.py": ""}, "could be a.py and b.py"),
        ({"a/run_autograder": "", "b/run_autograder": ""}, "autograders in a and b"),
        ({"hw.ipynb": notebook("# BEGIN QUESTION")}, "Run `otter assign`"),
        ({"cat/t/1.run": "", "grep/t/1.run": ""}, "cat and grep, which are separate projects"),
        ({"run_autograder": "./mine.sh"}, "runs no test file of a framework"),
    ],
)
def test_what_cannot_be_told_is_asked_for(source, message):
    with pytest.raises(InputError, match=message):
        imported(source)


def files_by_test(source):
    return {each["file"]: each.get("files", []) for each in imported(source).toml["tests"]}


def test_hidden_data_goes_to_a_visible_test_only_by_name():
    reads = PYTEST + "CASES = glob('cases/*.json')\n"
    data = ["tests/cases/hidden/1.json", "tests/cases/public/2.json", "tests/cases/secret_words.json"]
    tests = {"tests/test_hidden.py": reads, "tests/test_calc.py": reads + "open('secret_words.json')"}
    source = {"calc.py": "", **tests, **dict.fromkeys(data, "")}
    assert files_by_test(source) == {"tests/test_hidden.py": data, "tests/test_calc.py": data[1:]}
    assert "Students may see tests/cases/secret_words.json" in imported(source).assumed


def test_a_frameworks_settings_go_with_its_tests():
    settings = {"setup.cfg": "[metadata]\nname = calc", "tox.ini": "[pytest]\nxfail_strict = true"}
    assert files_by_test({"calc.py": "", "test_calc.py": PYTEST, **settings}) == {"test_calc.py": ["tox.ini"]}


def test_a_jest_file_gets_the_set_up_and_only_its_own_snapshots():
    source = {
        "jest.config.js": "module.exports = { setupFilesAfterEnv: ['<rootDir>/more'], roots: ['calc'] }",
        **dict.fromkeys(["a.test.js", "b.test.js"], "const calc = require('./calc'); test('it', () => {});"),
        **dict.fromkeys(["calc.js", "more.js", "__snapshots__/b.test.js.snap"], ""),
    }
    shared = ["jest.config.js", "more.js"]
    assert files_by_test(source) == {
        "a.test.js": shared,
        "b.test.js": ["__snapshots__/b.test.js.snap", *shared],
    }


def test_a_frameworks_settings_say_which_files_are_tests():
    settings = '[tool.pytest.ini_options]\ntestpaths = ["tests"]\npython_files = ["check_*.py"]'
    tests = dict.fromkeys(["tests/check_it.py", "tests/test_old.py", "bonus/check_more.py"], PYTEST)
    assert list(files_by_test({"calc.py": "", "pyproject.toml": settings, **tests})) == ["tests/check_it.py"]
    manifest = '{"jest": {"testPathIgnorePatterns": ["<rootDir>/extra/"]}}'
    tests = dict.fromkeys(["a.test.js", "extra/b.test.js"], "require('./calc'); test('it', () => {});")
    result = imported({"calc.js": "", "package.json": manifest, **tests})
    assert "extra/b.test.js, which the framework's settings leave out." in result.left_out


def test_a_task_that_is_named_like_a_checker_is_the_students():
    source = {"calc.py": "", "test_calc.py": f"import grade\n{PYTEST}"}
    assert files_by_test(source | {"grade.py": "# TODO"}) == {"test_calc.py": []}
    assert "Students do not write grade.py" in imported(source | {"grade.py": "LIMIT = 5"}).assumed


def test_the_definitions_that_cmake_always_gives_become_flags():
    cmake = "target_compile_definitions(unit PRIVATE PART2 N=3)\nif(ALL)\nadd_definitions(-DALL)\nendif()"
    test = '#include <gtest/gtest.h>\n#include "calc.h"\nTEST(A, B) {}'
    source = {"calc.cpp": "", "calc.h": "", "calc_test.cpp": test, "CMakeLists.txt": cmake}
    assert imported(source).toml["tests"][0]["flags"] == ["-DPART2", "-DN=3"]
