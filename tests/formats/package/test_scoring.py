"""The rules of scoring, on runs that are made up so that many rules can be tried quickly."""

import pytest

from grader.api import Run, Skip
from grader.formats.package.assignment import read_package_source
from grader.judge.verdicts import Judge, judge_run, share_of
from tests.formats.package.packages import LEGACY, NEWER, cases, write_package

DATA = cases({"sample/1": 1, "secret/a/1": 2, "secret/a/2": 3, "secret/b/1": 4, "secret/b/2": 5})


def groups(file, **keys):
    folders = {"top": "", "sample": "sample/", "secret": "secret/", "a": "secret/a/", "b": "secret/b/"}
    return {f"data/{folders[name]}{file}": "{" + text + "}" for name, text in keys.items()}


def legacy(**keys):
    subtasks = {
        "top": "on_reject: continue, grader_flags: ignore_sample",
        "secret": "grader_flags: accept_if_any_accepted",
        "a": "grader_flags: min, accept_score: 30",
        "b": "grader_flags: min, accept_score: 70",
    }
    return LEGACY + "type: scoring", groups("testdata.yaml", **subtasks | keys)


def newer(**keys):
    subtasks = {"a": "max_score: 30", "b": "max_score: 70"}
    return NEWER + "type: scoring", groups("test_group.yaml", **subtasks | keys)


def judged(tmp_path, package, wrong):
    problem, files = package
    assignment = read_package_source(write_package(tmp_path, problem, DATA | files)).assignment()
    trials = [
        judge_run(assignment, case, Run(stdout=b"x" if case.name in wrong else case.answer.encode()), None)
        for case in assignment.cases
    ]
    points = {check.id: check.points for check in assignment.checks[1:]}
    return points, Judge(assignment.checks[1:], [check for check in points if points[check]]).verdicts(
        trials, {}
    )


@pytest.mark.parametrize(
    ("package", "wrong", "score", "most"),
    [
        ((LEGACY, {}), [], 100, 100),
        ((LEGACY, {}), ["secret/b/2"], 0, 100),
        ((NEWER, {}), ["sample/1"], 0, 100),
        ((LEGACY + "type: scoring", {}), [], 5, 5),
        ((LEGACY + "type: scoring", {}), ["secret/b/2"], 0, 5),
        (legacy(), ["sample/1", "secret/a/1"], 70, 100),
        ((NEWER + "type: scoring", legacy()[1]), ["secret/b/1"], 30, 100),
        (legacy(top="grader_flags: ignore_sample"), ["sample/1"], 0, 100),
        (legacy(secret="grader_flags: always_accept, on_reject: break"), ["secret/a/1"], 0, 100),
        (legacy(secret="grader_flags: always_accept, on_reject: break"), ["secret/b/1"], 30, 100),
        (legacy(secret="grader_flags: first_error"), ["secret/b/1"], 0, 100),
        (legacy(secret="grader_flags: sum max always_accept"), ["secret/b/1"], 30, 70),
        (legacy(b="grader_flags: avg always_accept, accept_score: 70"), ["secret/b/1"], 65, 100),
        (legacy(b="grader_flags: always_accept, accept_score: 9, reject_score: 2"), ["secret/b/1"], 41, 48),
        (newer(), ["sample/1", "secret/b/2"], 30, 100),
        (newer(secret="require_pass: sample"), ["sample/1"], 0, 100),
        (newer(b="max_score: 70, score_aggregation: sum"), ["secret/b/2"], 65, 100),
        (newer(b="max_score: 70, score_aggregation: min"), ["secret/b/2"], 30, 100),
        (newer(b="max_score: 70, require_pass: secret/a"), ["secret/a/2"], 0, 100),
        (
            newer(a="max_score: 30, require_pass: sample", b="max_score: 70, require_pass: [secret/a]"),
            ["sample/1"],
            0,
            100,
        ),
        (newer(secret="score_aggregation: min"), [], 30, 30),
        (newer(secret="score_aggregation: pass-fail"), ["secret/a/1"], 0, 100),
        ((NEWER + "type: scoring", {}), ["secret/a/1"], 75, 100),
    ],
)
def test_the_mark_is_the_packages_score(tmp_path, package, wrong, score, most):
    points, verdicts = judged(tmp_path, package, wrong)
    assert sum(points[check] * share_of(verdicts[check]) for check in points) == pytest.approx(score)
    assert sum(points.values()) == most
    all_right = judged(tmp_path, package, [])[1]
    assert sum(points[check] * share_of(all_right[check]) for check in points) == pytest.approx(most)


def test_each_subtask_is_a_check_and_one_that_waits_says_for_what(tmp_path):
    points, verdicts = judged(tmp_path, newer(b="max_score: 70, require_pass: secret/a"), ["secret/a/2"])
    assert points == {"sample": 0, "secret/a": 30, "secret/b": 70}
    waiting = verdicts["secret/b"]
    assert waiting == Skip(waiting.message)
    assert str(waiting.message) == "These cases pass, but they count only once others do. See secret/a."
