"""What lies outside an assignment's folder, and settings that would do nothing."""

import json
import subprocess
import sys

import pytest

from grader.course.settings import Settings
from grader.errors import InputError
from grader.formats.catalogue import find_source
from grader.model.run import Isolation
from grader.plan.draws import find_draws
from grader.plan.identity import running_identity
from tests.formats.folder.folders import (
    DOUBLE,
    HEAD,
    MODULE,
    assignment_with_data,
    case,
    plan_for,
    write_assignment,
)
from tests.git_support import write_files
from tests.support import grade

CHECKS = """\
import helper
from grader.api import check

@check(5)
def short(case, run):
    assert len(run.text) <= helper.LONGEST
"""


def test_an_edit_to_a_checks_helper_changes_the_marks(tmp_path):
    write_assignment(tmp_path / "task", f'{HEAD}module = "m.py"\n{case("a", 21)}', {"m.py": CHECKS})
    write_files(tmp_path, {"roster.csv": "id,repo\ns,work\n", "work/hw/double.py": DOUBLE})
    for longest, score in ((100, 6), (1, 1)):
        write_files(tmp_path, {"lib/helper.py": f"LONGEST = {longest}"})
        grade(
            "--roster",
            "roster.csv",
            "--assignment",
            "task",
            cwd=tmp_path,
            env={"PYTHONPATH": str(tmp_path / "lib")},
        )
        assert json.loads((tmp_path / "grades/results.json").read_bytes())["students"][0]["score"] == score


def test_draws_are_kept_only_if_they_read_nothing_outside_the_folder(tmp_path):
    reading = MODULE.replace("Number(n)", f"open({str(tmp_path / 'data')!r}).read()")
    outside = write_assignment(tmp_path / "outside", HEAD + 'module = "m.py"', {"m.py": reading})
    source = find_source(Settings(assignment=outside))
    for data in ("old", "new"):
        draws = find_draws(source, None, 0, write_files(tmp_path, {"data": data}))
        write_files(tmp_path, {draws.file_name: draws.stored(source.assignment())})
        assert {each.data for each in draws.cases} == {data}
    inside = find_source(Settings(assignment=assignment_with_data(tmp_path / "inside")))
    assert "once" not in find_draws(inside, None, 0, tmp_path).file_name


def test_an_edit_in_the_environment_of_python_makes_programs_run_again(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    library = next(tmp_path.glob("lib/*/site-packages"))
    assignment, isolation = (
        find_source(Settings()).assignment(),
        Isolation("none", python=tmp_path / "bin/python"),
    )
    identities = []
    for files in ({"own/a.py": "A = 1"}, {"own/__pycache__/a.pyc": ""}, {"own/a.py": "A = 2"}):
        write_files(library, files)
        identities.append(running_identity(assignment, isolation))
    assert identities[0] == identities[1] != identities[2]


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"match": "exact"}, "which double lacks"), ({"labels": {"steps": "x"}}, "labels are for")],
)
def test_a_setting_of_another_assignment_is_refused(tmp_path, setting, message):
    with pytest.raises(InputError, match=message):
        plan_for(write_assignment(tmp_path, HEAD + case("a", 1)), **setting)


@pytest.mark.parametrize(
    ("top", "own", "said"),
    [
        ('data = ["words.txt"]', 'answer = "2"', "`data` has no effect"),
        ('verbatim = ["a.out"]', 'answer = "2"', "`verbatim` has no effect on a.out"),
        ("tolerance = 1", 'compare = "status"', "`tolerance` has no effect"),
        ('ignore = ["line-order"]', 'compare = "contains"\nanswer = "2"', '"line-order" has no effect'),
        ('ignore = ["prompts"]', 'output = "out"\nanswer = "2"', '"prompts" has no effect'),
        ('ignore = ["prompts", "line-order"]', 'answer = "2"', ""),
    ],
)
def test_a_key_with_no_effect_is_named(tmp_path, top, own, said):
    notice = plan_for(write_assignment(tmp_path, f"{HEAD}{top}\n{case('a', 1, own)}")).notice
    assert said in notice if said else not notice
