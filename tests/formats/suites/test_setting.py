"""Setting work with `[[tests]]`: the instructor's mistakes, and the manual's example."""

import json
import re
import shlex
from io import BytesIO
from zipfile import ZipFile

import pytest

from grader.api import Run, Trial
from grader.errors import InputError
from grader.formats.folder.reader import read_definition
from grader.formats.suites.journal import DRIVERS_FOLDER, JOURNAL, signature
from grader.formats.suites.report import Event
from grader.handouts.wheel import build_wheel
from grader.judge.hangs import rest_of
from grader.pipeline import grade_submission
from grader.repos.folder import read_folder
from tests.formats.folder.folders import HEAD, plan_for, write_assignment
from tests.git_support import write_files
from tests.support import ROOT, grade, tree

TESTS = '[[tests]]\nfile = "test_it.py"\n'


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        (HEAD + '[[tests]]\nfile = "absent.py"', "tests 1: file: cannot read absent.py"),
        (
            HEAD + '[[tests]]\nfile = "notes.txt"',
            "for no test framework that the grader knows.*a Python file",
        ),
        (HEAD + TESTS + TESTS, "tests 2: file: test_it.py is already listed"),
        (HEAD + TESTS + 'files = ["solution.py"]', "would give solution.py away"),
        (HEAD + TESTS + 'files = ["double.py"]', "double.py is the student's program"),
        (HEAD + TESTS + 'hidden = true\n[[tests]]\nfile = "other.py"\nfiles = ["test_it.py"]', "is hidden"),
        (HEAD.replace("double.py", "double.c") + TESTS, "must be in Python"),
        (HEAD.replace("reference", "# ") + TESTS, "the list of tests comes from running it"),
        (HEAD + 'packages = ["--index-url=x"]\n' + TESTS, "must be a name"),
        (HEAD + 'packages = ["x @ file:///x"]\n' + TESTS, "must be a name"),
    ],
)
def test_a_mistake_in_the_keys_is_named(tmp_path, toml, said):
    files = dict.fromkeys(("test_it.py", "other.py", "double.py", "notes.txt"), "")
    with pytest.raises(InputError, match=said):
        read_definition(write_assignment(tmp_path, toml, files))


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        (
            "def test_sum(): assert 1 + 1 == 3",
            r"the reference does not pass test_sum.*assert \(1 \+ 1\) == 3",
        ),
        ("def test_sum(numbers): pass", "fixture 'numbers' not found.*under `files`"),
        ("import helper", "imports helper on line 1 of hw/test_it.py.*under `files`"),
        ("\0".join("def test_sum(): pass"), "line 1 of hw/test_it.py, because it was not saved as UTF-8"),
        ("def check_sum(): pass", "no test ran"),
    ],
)
def test_nobody_is_graded_on_tests_that_the_reference_does_not_pass(tmp_path, tests, said):
    with pytest.raises(InputError, match=f"(?s)^test_it.py: .*{said}"):
        plan_for(write_assignment(tmp_path, HEAD + TESTS, {"test_it.py": tests}))


def test_after_two_hangs_the_rest_get_less_time(tmp_path):
    toml = HEAD + TESTS + 'names = ["a", "b", "c", "d"]'
    assignment = plan_for(write_assignment(tmp_path, toml, {"test_it.py": ""})).assignment
    trials, [case], limits = [], assignment.cases, []
    while case:
        limits.append(case.cpu_limit)
        signed = {"state": "collected", "signature": signature(b"", Event("collected"))}
        events = json.dumps({**signed, "names": case.harness.tests, "lasting": case.harness.tests}).encode()
        trials.append(
            Trial(case, Run(files={JOURNAL: events}, limit="cpu-limit", seconds=case.cpu_limit or 30))
        )
        case = rest_of(trials)
    assert limits == [None, None, 3, 3]


PARTS = {
    "py": (
        "def {name}(): return 1",
        "test_{name}.py",
        "from {name} import *\ndef test_it(): assert {name}()",
    ),
    "java": (
        "class {name} {{ static int one = 1; }}",
        "{name}Test.java",
        "public class {name}Test {{ @org.junit.Test public void it() {{ assert {name}.one == 1; }} }}",
    ),
}


@pytest.mark.parametrize(("ending", "is_an_upload"), [("py", False), ("py", True), ("java", True)])
def test_work_in_several_files_keeps_the_points_of_those_that_are_there(ending, is_an_upload, tmp_path):
    code, test_file, test = PARTS[ending]
    toml, files = f'name = "parts"\nprogram = "hw/List.{ending}"\nreference = "solution"\n', {}
    for name in ("List", "Lists"):
        toml += f'[[tests]]\nfile = "{test_file.format(name=name)}"\n'
        files[test_file.format(name=name)] = test.format(name=name)
        files[f"solution/{name}.{ending}"] = code.format(name=name)
    plan = plan_for(write_assignment(tmp_path, toml, files), ignore_folders=is_an_upload)
    path = f"{'' if is_an_upload else 'hw/'}Lists.{ending}"
    result = grade_submission(plan, tree({path: code.format(name="Lists")}))
    assert (result.score, result.max_score, result.program) == (1, 2, path.replace("Lists", "List"))
    assert [each.startswith("There is no") for each in result.review] == [True]


def test_a_student_cannot_put_files_beside_the_driver(tmp_path):
    write_files(tmp_path, {f"hw/{DRIVERS_FOLDER}/pytest.py": "", "hw/double.py": ""})
    assert list(read_folder(tmp_path).files) == ["hw/double.py"]


def test_a_kit_asks_for_our_version_of_pytest():
    with ZipFile(BytesIO(build_wheel("kit", "", {}).content)) as wheel:
        [metadata] = (wheel.read(name).decode() for name in wheel.namelist() if name.endswith("METADATA"))
    assert f"Requires-Dist: pytest=={pytest.__version__}\n" in metadata


def test_the_manuals_example(tmp_path):
    page = (ROOT / "docs/set-work/test-files.md").read_text(encoding="utf-8")
    write_files(tmp_path, dict(re.findall(r"`([\w./]+)`:\n\n```\w+\n(.*?)```", page, re.DOTALL)))
    verify, check, *shown = re.search(r"```console\n(.*?)```", page, re.DOTALL)[1].splitlines()
    verified = grade(*shlex.split(verify)[2:], cwd=tmp_path)
    assert verified.returncode == 0, verified.stdout + verified.stderr
    report = grade(*shlex.split(check)[2:], cwd=tmp_path).stdout
    assert [line for line in shown if line not in report] == []
