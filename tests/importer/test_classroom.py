"""GitHub Classroom's and Classroom 50's tests, as cases, test files and points."""

import json
import re

import pytest

from grader.errors import InputError
from grader.importer.selections import selection_of
from tests.importer.sources import AUTOGRADING, C_PROGRAM, PYTEST, classroom, imported

CALC = {"calc.py": "", "test_calc.py": PYTEST, "tests/test_more.py": PYTEST}
NAMES = {"test_calc.py": ["test_add", "Sums::test_zero"], "tests/test_more.py": ["test_add[1]", "test_big"]}


def test_a_step_that_starts_the_program_is_a_plain_case():
    step = {
        "run": "python3 calc.py -v",
        "input": "1\r\n2",
        "output": "\r\n a\r\nb\r\nc ",
        "comparison": "exact",
    }
    result = imported({"calc.py": ""} | classroom(step))
    assert result.toml == {
        "name": "hw",
        "program": "calc.py",
        "starter": "starter",
        "case": [
            {"name": "step 1", "args": ["-v"], "stdin": "1\n2", "answer": " a\nb\nc", "compare": "trimmed"}
        ],
    }
    assert "each test has one" in result.assumed


@pytest.mark.parametrize(
    ("step", "keys"),
    [
        ({"output": "7"}, {"compare": "contains", "answer": "7"}),
        ({"output": "^(?<n>7)$", "comparison": "regex"}, {"compare": "regex", "answer": r"^\s*(?P<n>7)\s*$"}),
        ({"comparison": "exact"}, {"compare": "status"}),
        ({"comparison": "Exact", "input": "1"}, {"compare": "trimmed", "stdin": "1", "answer": ""}),
        ({"output": "7", "points": "2"}, {"compare": "contains", "answer": "7", "points": 2}),
    ],
)
def test_comparisons_mean_what_they_meant(step, keys):
    result = imported({"calc.py": ""} | classroom({"run": "python calc.py"} | step))
    assert result.toml["case"] == [{"name": "step 1"} | keys]


@pytest.mark.parametrize(
    ("steps", "tests"),
    [
        ({"pytest": 8}, {"test_calc.py": {"points": 4}, "tests/test_more.py": {"points": 4}}),
        ({"python3 -m pytest -q tests/": 3}, {"tests/test_more.py": {"points": 3}}),
        (
            {"cd tests && pytest": 3, "pytest test_calc.py": 1},
            {"test_calc.py": {"points": 1}, "tests/test_more.py": {"points": 3}},
        ),
        ({"python -m unittest tests.test_more": None}, {"tests/test_more.py": {}}),
        (
            {"timeout 9 pytest --tb short -k 'more and not big'": 2},
            {"tests/test_more.py": {"points": 2, "names": ["test_add[1]"]}},
        ),
        (
            {"pytest test_calc.py::test_add": 1, "pytest -k 'zero or nothing'": 5},
            {"test_calc.py": {"points": {"test_add": 1, "Sums::test_zero": 5}}},
        ),
        (
            {"pytest tests/test_more.py::test_add": 2},
            {"tests/test_more.py": {"points": 2, "names": ["test_add[1]"]}},
        ),
    ],
)
def test_a_commands_points_go_to_the_tests_that_it_ran(steps, tests):
    setup = "sudo -H pip3 install pytest numpy==2.3.1"
    source = classroom(*({"run": run, "points": points, "setup": setup} for run, points in steps.items()))
    result = imported(CALC | source, names=NAMES)
    assert {each.pop("file"): each for each in result.toml["tests"]} == tests
    assert result.toml["packages"] == ["numpy==2.3.1"]
    assert all(f"{file}: no step ran it" in result.left_out for file in NAMES.keys() - tests.keys())


@pytest.mark.parametrize(
    ("step", "why"),
    [
        ({"run": "pytest --deselect tests"}, "it chooses its tests with --deselect"),
        ({"run": "pytest -k 'not ('"}, "it chooses its tests with -k"),
        ({"run": "ls && python -m doctest calc.py"}, "it starts a test framework"),
        ({"run": "go test"}, "it starts a test framework"),
        ({"run": "npm install"}, "it only sets up"),
        ({"run": "pytest test_gone.py"}, "no test was found that it runs"),
        ({"run": "pytest | grep passed"}, "it starts a test framework"),
        ({"run": "git log | wc -l"}, "it runs git"),
        ({"run": "echo ${{ github.actor }}"}, "it uses a value that only GitHub Actions has"),
        ({"run": "python calc.py", "output": r"\p{L}", "comparison": "regex"}, "its pattern is not one"),
    ],
)
def test_a_step_that_cannot_be_carried_over_is_listed_with_its_points(step, why):
    result = imported(CALC | classroom({"run": "pytest", "points": 1}, step | {"points": 5}), names=NAMES)
    assert f'"step 2" (5 points): {why}' in result.left_out
    assert "case" not in result.toml
    assert sum(each["points"] for each in result.toml["tests"]) == 1


MARKED = b"""
pytestmark = pytest.mark.unit
@pytest.mark.q1
class Sums:
    @pytest.mark.slow
    def test_big(self): pass
"""
TAGGED = b'TEST_CASE("a", "[one][fast]") {}\nTEST_CASE("b", "[two]") {}'


@pytest.mark.parametrize(
    ("line", "file", "source", "chosen", "others"),
    [
        ("pytest -m 'unit and q1 and slow'", "test_a.py", MARKED, "Sums::test_big[1]", "test_other"),
        ("pytest -m 'not q1'", "test_a.py", MARKED, "test_other", "Sums::test_big"),
        ('./tests "[One]~[two]" -r compact', "tests.cpp", TAGGED, "a", "b"),
        ("./tests [two],[three]", "tests.cpp", TAGGED, "b", "a"),
        ("mvn -Dtest=CalcTest#a+b -f pom.xml test", "CalcTest.java", b"", "b", "c"),
        ("./gradlew clean build --tests '*Test.a'", "CalcTest.java", b"", "a", "b"),
        ("python3 ok -q add --local", "calc.py", b"", "add", "mul"),
    ],
)
def test_a_runners_options_choose_its_tests(line, file, source, chosen, others):
    selection = selection_of(line)
    assert (selection.holds(file, chosen, source), selection.holds(file, others, source)) == (True, False)
    assert not selection.takes_whole([file])


def test_no_step_runs_tests_that_the_student_can_change():
    files = {"calc.py": '""">>> 1\n1"""', "mine.py": PYTEST, "test1.py": "assert 1", "diff.sh": ""}
    runs = ["python3 -m doctest calc.py", "pytest mine.py", "python3 test1.py", "sh diff.sh calc.py"]
    result = imported(files | classroom(*({"run": run, "points": 2} for run in runs)))
    assert result.toml["tests"] == [{"file": "mine.py", "points": 2}, {"doctest": True, "points": 2}]
    assert [each["files"] for each in result.toml["case"]] == [["test1.py"], ["diff.sh"]]
    assert "Students do not write diff.sh" in result.assumed


def test_a_pattern_brings_the_instructors_files():
    files = dict.fromkeys(["lib.c", "test_lib.c", "tests/1.in", "tests/1.out"], "")
    files["all.sh"] = "for each in tests/*.in; do ./t < $each | diff - ${each%in}out; done"
    toml = imported(files | classroom({"setup": "gcc *.c -o t", "run": "sh all.sh"})).toml
    assert (toml["files"], toml["case"][0]["files"]) == (
        ["test_lib.c"],
        ["all.sh", "tests/1.in", "tests/1.out"],
    )


@pytest.mark.parametrize("run", ["make test && ./test", "cd build && ctest"])
def test_a_step_that_builds_and_starts_tests_gives_its_points_to_them(run):
    files = {"f.cpp": "", "tests.cpp": '#include "catch.hpp"\nTEST_CASE("a") {}'}
    toml = imported(files | classroom({"run": run, "points": 3})).toml
    assert ("case" in toml, toml["tests"]) == (False, [{"file": "tests.cpp", "points": 3}])


def test_a_tool_from_pip_is_started_as_a_module():
    toml = imported({"a.py": ""} | classroom({"setup": "pip install flake8", "run": "flake8 a.py"})).toml
    assert toml["case"][0]["command"] == ["python", "-m", "flake8", "a.py"]


def test_scripts_that_students_write_are_never_replaced():
    steps = classroom(*({"run": f"sh {name}.sh", "output": "1"} for name in "ab"))
    result = imported({"a.sh": "", "b.sh": ""} | steps, {"a.sh": "echo 1"})
    assert (result.toml["program"], ["files" in each for each in result.toml["case"]]) == (
        "a.sh",
        [False] * 2,
    )


def test_an_npm_script_is_looked_up():
    test = "require('node:test')('a', () => require('./f'));"
    files = {"f.js": "", "a.test.js": test, "b.test.js": test}
    files["package.json"] = json.dumps({"scripts": {"test": "node --test b.test.js"}})
    result = imported(files | classroom({"run": "npm test", "points": 4}))
    assert [(each["file"], each["points"]) for each in result.toml["tests"]] == [("b.test.js", 4)]


def test_points_for_building_are_kept():
    toml = imported({"src/main.rs": "fn main() {}"} | classroom({"run": "cargo build", "points": 3})).toml
    assert toml["case"] == [{"name": "step 1", "points": 3, "command": ["true"], "compare": "status"}]


def test_with_no_steps_the_starters_tests_are_used():
    assert len(imported(CALC | classroom()).toml["tests"]) == 2


def test_one_build_serves_all_and_the_makefile_is_the_instructors():
    steps = classroom(
        {"run": "make", "points": 1},
        {"run": "./sum < data.txt | sort", "output": "3", "points": 2},
        {"run": "./check.sh", "setup": "chmod +x check.sh", "points": 2},
    )
    files = {
        "sum.c": C_PROGRAM,
        "Makefile": "sum: sum.c",
        "data.txt": "",
        "check.sh": "#!/bin/sh\ncat a.txt",
        "a.txt": "",
    }
    result = imported(files | steps)
    assert (result.toml["build"], result.toml["files"], result.toml["tools"]) == (
        ["make"],
        ["Makefile"],
        ["sort"],
    )
    assert [(each["command"], each.get("files")) for each in result.toml["case"]] == [
        (["true"], None),
        (["sh", "-c", "./sum < data.txt | sort"], ["data.txt"]),
        (["./check.sh"], ["a.txt", "check.sh"]),
    ]
    assert "sum.c" not in result.files


def test_an_error_in_one_of_two_programs_costs_only_its_own_cases():
    steps = [{"setup": f"gcc {name}.c -o {name}", "run": f"./{name}", "output": "1"} for name in "ab"]
    result = imported(
        {"a.c": C_PROGRAM, "b.c": C_PROGRAM} | classroom(*steps, {"run": "./a 2", "output": "2"})
    )
    assert result.toml["build"] == ["true"]
    assert [each["command"][2] for each in result.toml["case"]] == [
        "(gcc a.c -o a) </dev/null >&2 && ./a",
        "(gcc b.c -o b) </dev/null >&2 && ./b",
        "(gcc a.c -o a) </dev/null >&2 && ./a 2",
    ]


def test_slips_that_would_fail_everyone_are_mended_aloud():
    asking = 'int main(void) { int n; printf("Number: "); scanf("%d", &n); printf("%d", n); }'
    steps = classroom(
        {"run": "gcc sum.c - sum"}, {"run": "./sum", "input": "1", "output": "1", "comparison": "exact"}
    )
    result = imported({"sum.c": asking} | steps)
    assert "build" not in result.toml
    assert "does not make ./sum" in result.left_out
    assert result.toml["case"][1] == {
        "name": "step 2", "stdin": "1", "answer": "1", "compare": "trimmed", "ignore": ["prompts"],
    }  # fmt: skip
    assert "Prompts are ignored" in result.assumed


def test_steps_that_all_change_folder_give_the_home():
    result = imported(
        {"hw1/src/a.py": "", "other.py": ""} | classroom({"run": "cd hw1 && python3 src/a.py", "output": "1"})
    )
    assert (result.toml["program"], result.toml["home"]) == ("hw1/src/a.py", "hw1")
    assert "command" not in result.toml["case"][0]


def test_names_stay_text_and_apart():
    name = 'x"\n[[case]]\x1b'
    steps = [
        {"name": each, "run": "python a.py", "output": '"""\\\n\n.'} for each in (name, name, "builds", "!")
    ]
    cases = imported({"a.py": ""} | classroom(*steps, {"name": name, "run": "curl x"})).toml["case"]
    assert [each["name"] for each in cases] == [name, f"{name} 2", "builds 3", "! 4"]
    assert cases[0]["answer"] == '"""\\\n\n.'


WORKFLOW = """\
on: push
jobs:
  grade:
    steps:
      - uses: actions/checkout@v4
      - run: pip install -r requirements.txt
      - uses: someone/linter@v1
      - name: Bond
        uses: classroom-resources/autograding-io-grader@v1
        with:
          {test-name: bond, command: python calc.py, expected-output: 007, comparison-method: exact,
          max-score: 2}
      - uses: classroom-resources/autograding-command-grader@v1
        with: {test-name: more, command: pytest tests, max-score: 3}
      - name: All
        uses: classroom-resources/autograding-python-grader@v1
        with: {max-score: 4}
      - uses: classroom-resources/autograding-grading-reporter@v1
"""


def test_a_workflow_outranks_an_older_file():
    source = {".github/workflows/classroom.yml": WORKFLOW, "requirements.txt": "pytest\r\nrich  # colour\r\n"}
    result = imported(CALC | source | classroom({"run": "false"}), names=NAMES)
    assert result.toml["case"] == [{"name": "bond", "points": 2, "answer": "007", "compare": "trimmed"}]
    assert [each["points"] for each in result.toml["tests"]] == [2, 5]
    assert result.toml["packages"] == ["rich"]
    assert re.findall("action (.*)", result.left_out) == ["someone/linter@v1."]


@pytest.mark.parametrize("is_published", [False, True])
def test_classroom_50(is_published):
    io = {"type": "io", "run": "python3 calc.py", "points": 1}
    tests = [
        {"name": "setup", "type": "run", "run": "python3 -m pip install rich", "points": 0},
        io
        | {"name": "a", "input-file": "1.txt", "expected-file": "2.txt", "comparison": "exact", "timeout": 3},
        io | {"name": "b", "expected": "^7", "comparison": "regex", "failure-details": "none"},
        {"name": "c", "type": "run", "run": 'bash "$CLASSROOM50_BUNDLE_DIR/check.sh"', "exit-code": 4},
    ]
    given = {"schema": "classroom50/tests/v1", "tests": tests} if is_published else tests
    result = imported(
        {"calc.py": "", "1.txt": "", "2.txt": "", "check.sh": "", "tests.json": json.dumps(given)}
    )
    assert result.toml["case"] == [
        {"name": "a", "stdin_file": "1.txt", "answer_file": "2.txt", "compare": "trimmed", "cpu_limit": 3},
        {"name": "b", "hidden": True, "answer": "(?m)^7", "compare": "regex"},
        {
            "name": "c",
            "points": 0,
            "command": ["bash", "./check.sh"],
            "files": ["check.sh"],
            "status": 4,
            "compare": "status",
        },
    ]
    assert result.files.keys() == {"1.txt", "2.txt", "check.sh", "starter/calc.py"}


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        (AUTOGRADING, '{"tests": [', "autograding.json is not valid JSON"),
        (AUTOGRADING, '{"tests": [{"name": "a"}]}', "missing required field `run` - at `$.tests[0]`"),
        (AUTOGRADING, '{"tests": [{"name": "a", "run": "curl x"}]}', '"a": it runs curl'),
        (".github/workflows/a.yml", WORKFLOW.replace("steps:", "steps: ["), "a.yml is not valid YAML"),
        (".github/workflows/a.yml", WORKFLOW.replace("exact", "equal"), "or regex, not 'equal'"),
        (".github/workflows/a.yml", WORKFLOW.replace("score: 2", "score: two"), 'a.yml, step "Bond"'),
    ],
)
def test_a_broken_file_is_named(path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        imported({"calc.py": "", path: text})


@pytest.mark.parametrize("run", ["make check", "bash ci/run.sh", "chmod +x ci/run.sh && ./ci/run.sh"])
def test_a_framework_behind_a_makefile_or_a_script_runs_the_instructors_tests(run):
    wrappers = {
        "Makefile": "check:\n\t@pytest test_calc.py\n",
        "ci/run.sh": "#!/bin/sh\npytest test_calc.py\n",
    }
    result = imported(CALC | wrappers | classroom({"run": run, "points": 2}))
    assert (result.toml["tests"], "case" in result.toml) == ([{"file": "test_calc.py", "points": 2}], False)


def test_a_script_beside_the_settings_is_the_instructors_and_hidden_data_stays_hidden():
    script, data = ".github/classroom/run.sh", ["tests/hidden/1.in", "tests/public/1.in"]
    steps = classroom(*({"run": f"sh {script} {part}"} for part in ("public", "hidden")))
    result = imported({"calc.py": "", script: "cat tests/$1/*.in", **dict.fromkeys(data, "")} | steps)
    public, hidden = result.toml["case"]
    assert (public["files"], public.get("hidden")) == ([script, data[1]], None)
    assert (hidden["files"], hidden["hidden"]) == ([script, *data], True)


def test_jests_pattern_for_names_does_not_look_at_the_files():
    selection = selection_of("npx jest -t sort")
    assert [selection.holds("sort.test.js", each) for each in ("sort numbers", "merge")] == [True, False]


def test_a_workflows_variables_are_listed():
    step = "{uses: x/autograding-command-grader@v1, env: {WHO: me}, with: {command: python3 calc.py}}"
    workflow = {".github/workflows/classroom.yml": f"jobs: {{it: {{steps: [{step}]}}}}"}
    assert "The variable WHO" in imported({"calc.py": ""} | workflow).left_out
