"""A class graded with `[[function]]`, beside a plain loop of pytest on the listed calls alone.

Run with `python benchmarks/functions.py ASSIGNMENT PROGRAMS [--jobs N]`. PROGRAMS is a folder with one Python
file for each student. The pytest loop runs them with NO SANDBOX, unless `--confine` names a command that
confines the whole loop, such as `bwrap ...`. So give it only programs that you trust, or confine it.
"""

import argparse
import runpy
import shlex
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from statistics import median

from costs import compile_grader, grade_class, graded, measure

_TESTS = """\
import pytest
from {module} import *

@pytest.mark.parametrize(("call", "answer"), {pairs!r})
def test_call(call, answer):
    assert eval(call) == answer
"""


def lay_out(folder: Path, programs: list[Path], program: str, tests: str) -> None:
    for number, path in enumerate(programs):
        (student := folder / "work" / f"s{number}").mkdir(parents=True)
        # A comment of their own, or the grader would run identical programs only once.
        (student / program).write_bytes(path.read_bytes() + f"\n# {number}\n".encode())
    rows = "".join(f"s{number},work/s{number}\n" for number in range(len(programs)))
    (folder / "roster.csv").write_text(f"id,repo\n{rows}")
    (folder / "test_calls.py").write_text(tests)


def listed_tests(assignment: Path, keys: dict) -> str:
    reference = runpy.run_path(str(assignment / keys["reference"]))
    pairs = [(call, eval(call, reference)) for function in keys["function"] for call in function["calls"]]
    return _TESTS.format(module=Path(keys["program"]).stem, pairs=pairs)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("assignment", type=Path)
    parser.add_argument("programs", type=Path)
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--most", type=int, help="use only so many of the programs")
    parser.add_argument("--confine", type=shlex.split, default=[])
    given = parser.parse_args()
    keys = tomllib.loads((given.assignment / "assignment.toml").read_text())
    programs, tests = sorted(given.programs.glob("*.py"))[: given.most], listed_tests(given.assignment, keys)
    options = "--assignment", given.assignment.resolve(), "--jobs", given.jobs
    compile_grader()
    with tempfile.TemporaryDirectory() as scratch:
        whole, quarter = Path(scratch, "whole"), Path(scratch, "quarter")
        lay_out(whole, programs, keys["program"], tests)
        lay_out(quarter, programs[::4], keys["program"], tests)
        ours, fewer = (grade_class(folder, "out", *options) for folder in (whole, quarter))
        students = graded(whole / "out")
        # Without plug-ins, which would make each start slower.
        one = f"cd {{}} && {sys.executable} -m pytest -q -p no:cacheprovider ../../test_calls.py"
        one += " && touch passed || true"
        loop = f"ls -d work/* | xargs -P {given.jobs} -I {{}} sh -c {shlex.quote(one)}"
        command = [*given.confine, shutil.which("sh"), "-c", loop]
        theirs = measure(command, whole, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        passed = len(list(whole.glob("work/*/passed")))
    short = sum(each["score"] != each["max_score"] for each in students)
    calls = median(each["cases_run"] for each in students)
    print(f"{len(students)} students, {given.jobs} at once. {calls:.0f} calls each; {short} lose points.")
    print(f"{passed} pass under pytest.")
    for name, cost in (("grade", ours), ("pytest", theirs)):
        print(f"{name:8}{cost.clock:7.1f} s {cost.cpu:7.1f} CPU s")
    print(f"pytest takes {theirs.clock / ours.clock:.2f} times as long, {theirs.cpu / ours.cpu:.2f} the CPU.")
    print(f"Memory: {fewer.megabytes:.0f} MB for a quarter, {ours.megabytes:.0f} MB for all of it.")


if __name__ == "__main__":
    main()
