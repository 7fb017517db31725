"""What a change to the grader's own code makes a roster run do again."""

import json
import os
import shutil
import subprocess
import sys

import grimp
import pytest

from grader.plan.identity import NOT_JUDGING_CODE, RUNNING_CODE
from tests.classroom.support import PROGRAMS
from tests.git_support import write_files
from tests.support import ROOT

# Grades the class in the current folder, and prints how often each costly step was taken.
GRADE_AND_COUNT = """
import json
from pathlib import Path
from unittest.mock import patch

from grader.classroom import code, run, team_grader
from grader.sandbox.session import Sandbox
from tests.classroom.support import Class, ThreadPool

def spy(owner, name):
    return patch.object(owner, name, autospec=True, side_effect=getattr(owner, name)).start()

run.LocalPool = ThreadPool
ran, judged, lexed = spy(Sandbox, "run"), spy(team_grader, "judge_with_kept_runs"), spy(code, "read_sources")
Class(Path.cwd()).grade()
runs = [call for call in ran.call_args_list if "double.py" in call.args[1].argv[0]]
print(json.dumps({"runs": len(runs), "judged": judged.call_count, "lexed": lexed.called}))
"""


class Copy:
    """A copy of the grader that can be edited, and a class that it grades."""

    def __init__(self, folder, small_class):
        self.folder, self._class = folder, small_class
        for package in ("grader", "reference"):
            shutil.copytree(ROOT / package, folder / package)

    def edit(self, path, old, new):
        file = self.folder / "grader" / path
        text = file.read_text("utf-8")
        assert old in text
        file.write_text(text.replace(old, new, 1), "utf-8")

    def touch(self, path):
        self.edit(path, '"""', '"""Changed. ')

    def grade(self):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (self.folder, ROOT)))}
        command = [sys.executable, "-c", GRADE_AND_COUNT]
        done = json.loads(subprocess.check_output(command, cwd=self._class.folder, env=environment))
        assert self._class.scores == {"a": 4}
        return done

    @property
    def machine(self):
        findings = json.loads((self._class.out / "findings.json").read_bytes())
        return findings["students"][0]["submissions"][0]["graded_by"]["machine"]


def test_each_change_redoes_only_what_it_can_alter(small_class, tmp_path_factory):
    copy = Copy(tmp_path_factory.mktemp("copy"), small_class)
    write_files(small_class.folder, {"work/a/double.py": PROGRAMS[4]})
    small_class.roster("a")
    everything, machine = copy.grade(), copy.machine
    assert (everything["runs"] > 1, everything["judged"], everything["lexed"]) == (True, 1, True)

    copy.touch("reports/pages.py")
    write_files(copy.folder, {"grader/reports/new_report.py": "print('A new report')"})
    copy.edit("__init__.py", '__version__ = "', '__version__ = "1')
    copy.edit("reasons/en/class.toml", "The last commit made by", "The latest commit made by")
    assert (copy.grade(), copy.machine) == ({"runs": 0, "judged": 0, "lexed": False}, machine)

    copy.touch("similarity/tokens.py")
    assert (copy.grade(), copy.machine) == ({"runs": 0, "judged": 0, "lexed": True}, machine)

    copy.touch("formats/comparisons/comparison.py")
    assert copy.grade() == {"runs": 0, "judged": 1, "lexed": False}
    assert copy.machine != machine

    copy.touch("sandbox/session.py")
    assert copy.grade() == everything | {"lexed": False}

    # The toolchains' code is no part of the runs' identity, but what it asks of the sandbox is in their keys.
    copy.edit(
        "toolchains/equipment.py", "Needs(parts, stack_mb=", "Needs(environment=(('NEW', '1'),), stack_mb="
    )
    assert copy.grade() == everything


def modules(graph, parts):
    names = {"grader." + part.removesuffix(".py").replace("/", ".") for part in parts}
    return {module for module in graph.modules if any(f"{module}.".startswith(f"{name}.") for name in names)}


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("grader", cache_dir=None)


def test_the_sandbox_uses_no_code_that_kept_runs_overlook(imports):
    running = modules(imports, RUNNING_CODE)
    sandbox = running - {"grader.toolchains.sandboxes"}
    used = {each for module in sandbox for each in imports.find_modules_directly_imported_by(module)}
    assert used - running <= {"grader.errors", "grader.storage", "grader.text"}  # for errors and locks


def test_the_judge_uses_no_code_that_kept_findings_overlook(imports):
    assert all((ROOT / "grader" / part).exists() for part in (*RUNNING_CODE, *NOT_JUDGING_CODE))
    used = imports.find_upstream_modules("grader.judge", as_package=True)
    assert used & modules(imports, NOT_JUDGING_CODE) == set()
