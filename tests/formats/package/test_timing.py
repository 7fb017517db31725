"""Which submissions set the time limit of a package that gives none."""

from types import SimpleNamespace

import pytest

from grader.api import Run, Trial
from grader.course.settings import Settings
from grader.formats.package.assignment import read_package_source
from tests.formats.package.packages import CASES, write_package

NEWER = "problem_format_version: 2025-09\n"
# Each program is the seconds that it takes on the sample, and on the secret cases.
SUBMISSIONS = {
    "accepted/quick.py": "0.1, 0.9",
    "accepted/slow.py": "0.1, 1.4",
    "wrong_answer/w.py": "0.1, 2.2",
    "run_time_error/r.py": "0.1, 1.9",
    "time_limit_exceeded/t.py": "4, 50",
    "brute_force/b.py": "1, 20",
}
NO_WRONG = "wrong_answer: {use_for_time_limit: false}\n"


def run_instead(program, cases):
    [code] = program.files.values()
    times = list(map(float, code.split(b",")))
    return [Trial(case, Run(seconds=times[case.name.startswith("secret")])) for case in cases]


@pytest.mark.parametrize(
    ("problem", "rules", "limit"),
    [
        ("", "", 7),
        (NEWER, "", 5),
        (NEWER + "limits: {time_resolution: 0.1, time_multipliers: {ac_to_time_limit: 1.6}}", "", 3.6),
        (NEWER, NO_WRONG, 4),
        (NEWER, NO_WRONG + "run_time_error: {permitted: [AC, RTE, TLE]}", 3),
        (NEWER, "time_limit_exceeded/*.{py,c}:\n  authors: {name: A}\n  sample: {permitted: [AC]}", 8),
        (NEWER, "brute_force/b.py: {use_for_time_limit: lower}", 40),
    ],
)
def test_the_limit_leaves_room_for_each_that_may_not_be_too_slow(tmp_path, problem, rules, limit):
    files = {
        f"submissions/{name}": code for name, code in (SUBMISSIONS | {"submissions.yaml": rules}).items()
    }
    source = read_package_source(write_package(tmp_path, problem, CASES | files))
    settings = Settings(roster=tmp_path / "roster.csv", out=tmp_path / "out")
    assert source.completed(SimpleNamespace(run_instead=run_instead), settings).time_limit == limit
