"""The share of a check that is earned case by case. Nothing is run."""

from dataclasses import replace

import pytest

from grader.api import Assignment, Case, Failure, Run, check
from grader.formats.folder.assignment import read_folder_source
from grader.judge.verdicts import Judge, judge_run, share_of
from tests.formats.folder.folders import HEAD, STRATEGY, write_assignment


@pytest.mark.parametrize(
    ("ran", "failed", "share"),
    [
        ("abcdxy", "", 1),
        ("abcdxy", "y", 0.6),
        ("abcdxy", "ay", 0.45),
        ("abcdxy", "a", 0.85),
        ("abcdxy", "abcdxy", 0),
        ("abx", "b", 0.15),  # as after a hang
        ("abcd", "b", 0.45),
    ],
)
def test_listed_cases_earn_one_by_one_and_the_others_together(ran, failed, share):
    @check(1)
    def right(case, run):
        return Failure("Wrong.") if case.stdin in failed else None

    checks = [replace(right, listed_share=0.6)]
    trials = [judge_run(Assignment(checks=checks), Case(stdin=each), Run(), None) for each in ran]
    cases = [Case(stdin=each) for each in "abcdxy"]
    judge = Judge(checks, (), {"right": {Case(stdin=each).input for each in "abcd"}}, cases, cases[:4])
    assert share_of(judge.verdicts(trials, {})["right"]) == pytest.approx(share)
    if failed == "a":  # where nothing is listed, the draws that stand in are among the others too
        assert share_of(replace(judge, own_cases=()).verdicts(trials, {})["right"]) == pytest.approx(0.45)


@pytest.mark.parametrize(("key", "share"), [("", 0), ("listed_share = 0.4", 0.4)])
def test_generated_has_a_share_only_if_asked_and_the_kit_keeps_it(tmp_path, key, share):
    toml = f'{HEAD}module = "inputs.py"\n[generated]\npoints = 7\n{key}'
    source = read_folder_source(write_assignment(tmp_path, toml, {"inputs.py": STRATEGY}))
    assert source.assignment().checks[-1].listed_share == share
    assert f"listed_share = {share}".encode() in source.kit_files()["assignment/assignment.toml"]
