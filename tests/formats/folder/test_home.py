"""`home`: the folder in which a program is built and started."""

import tomllib

import pytest

from grader.errors import InputError
from grader.finder import find_program
from grader.formats.folder.assignment import read_folder_source
from tests.formats.folder.folders import DOUBLE, case, causes, graded, plan_for, write_assignment
from tests.support import tree

HEAD = 'name = "double"\nprogram = "hw/src/double.py"\nreference = "solution"\nfiles = ["factor.txt"]\n'


def folder_with(tmp_path, home, reference="solution/src/double.py"):
    toml = f'{HEAD}home = "{home}"\n{case("two", "2")}'
    return write_assignment(tmp_path, toml, {reference: DOUBLE, "factor.txt": "2"})


def test_runs_start_there_beside_the_instructors_files(tmp_path):
    plan = plan_for(folder_with(tmp_path, "hw"))
    assert causes(graded(plan, "print(int(open('factor.txt').read()) * int(input()))")) == {}
    assert graded(plan, "print(5)").failures[0].command.endswith(" src/double.py")
    assert tomllib.loads(plan.source.kit_files()["assignment/assignment.toml"].decode())["home"] == "hw"


@pytest.mark.parametrize(
    ("path", "home"),
    [("hw/src/double.py", "hw"), ("mine/hw1/src/double.py", "mine/hw1"), ("src/double.py", ""),
     ("hw/code/double.py", "hw"), ("other/double.py", "other")],
)  # fmt: skip
def test_it_moves_with_a_misplaced_project(tmp_path, path, home):
    assignment = read_folder_source(folder_with(tmp_path, "hw")).assignment()
    assert find_program(assignment, tree({path: DOUBLE})).folder == home


@pytest.mark.parametrize("reference", ["solution/hw/src/double.py", "solution/double.py"])
def test_a_reference_folder_stands_for_it_or_for_the_programs_folder(tmp_path, reference):
    assignment = read_folder_source(folder_with(tmp_path, ".", reference)).assignment()
    assert list(assignment.reference().files) == ["hw/src/double.py"]


def test_it_must_hold_the_program(tmp_path):
    with pytest.raises(InputError, match=r"home: the program, hw/src/double\.py, must be in or below h\."):
        read_folder_source(folder_with(tmp_path, "h"))
